import fc from "fast-check";
import { expect, test } from "vitest";
import { detectPod } from "../../src/detect/pod.js";
import { POD_REASONS } from "../../src/model/finding.js";
import { Store } from "../../src/state/store.js";
import {
  ago,
  aJob,
  aNamespace,
  aPod,
  condition,
  configWith,
  container,
  controlledBy,
  EVERYWHERE,
  exited,
  JOB_FINALIZER,
  MINUTE,
  NOW,
  ofJob,
  running,
  slim,
  storeOf,
  viewsIn,
} from "../builders.js";

const RUNS = { seed: 20260611, numRuns: 2000 };
/** Turns on the rows that are off by default. */
const CONFIG = configWith({ grace: { finished: "1h", running: "4h", queued: "1h" } });
const maybe = (arbitrary) => fc.option(arbitrary, { nil: undefined, freq: 2 });
const rarely = (arbitrary) => fc.oneof({ weight: 5, arbitrary: fc.constant(undefined) }, { weight: 1, arbitrary });
const time = fc.oneof(
  { weight: 8, arbitrary: fc.integer({ min: -30, max: 500 }).map(ago) },
  { weight: 1, arbitrary: fc.constantFrom(null, "1970-01-01T00:00:00Z") },
);
const terminated = fc.record({
  terminated: fc.record({
    exitCode: fc.constantFrom(0, 0, 1, 137),
    reason: rarely(fc.constantFrom("StartError", "RestartingAllContainers")),
    startedAt: time,
    finishedAt: time,
  }),
});
const state = fc.oneof(
  fc.constant({}),
  terminated,
  terminated,
  fc.record({ running: fc.record({ startedAt: time }) }),
  fc.record({
    waiting: fc.record({
      reason: maybe(fc.constantFrom("ErrImagePull", "CrashLoopBackOff", "CreateContainerConfigError")),
      message: maybe(fc.string()),
    }),
  }),
);
const policy = fc.constantFrom("Never", "Never", "OnFailure", "Always");
const containersNamed = (names, minLength) =>
  fc.uniqueArray(
    fc.record({
      name: fc.constantFrom(...names),
      restartPolicy: rarely(policy),
      state,
      lastState: maybe(terminated),
      restartCount: fc.constantFrom(0, 0, 1, 9),
    }),
    { selector: ({ name }) => name, minLength, maxLength: 3 },
  );
const specs = (containers) => containers.map(({ name, restartPolicy }) => ({ name, image: "x", restartPolicy }));
const podCondition = fc.record({
  type: fc.constantFrom("Ready", "ContainersReady", "PodScheduled", "DisruptionTarget", "AllContainersRestarting"),
  status: fc.constantFrom("True", "False", "Unknown"),
  reason: maybe(fc.constantFrom("ContainersNotReady", "Unschedulable", "SchedulingGated")),
  lastTransitionTime: time,
});

const anyPod = fc
  .record({
    name: fc.constantFrom("a", "b", "c"),
    apps: containersNamed(["main", "worker", "istio-proxy", "authenticator", "wait", "constructor"], 1),
    inits: containersNamed(["setup", "proxy"], 0),
    owner: fc.constantFrom(
      {},
      ofJob("one"),
      ofJob("two"),
      controlledBy("Job", "one"),
      controlledBy("ReplicaSet", "web"),
      { finalizers: [JOB_FINALIZER] },
    ),
    labels: fc.constantFrom({}, {}, { "ansible-awx": "x" }, { "workflows.argoproj.io/workflow": "w" }),
    annotations: rarely(
      fc.dictionary(
        fc.constantFrom(
          "kube-limbo/main-containers",
          "kubectl.kubernetes.io/default-container",
          "kube-limbo/completed-at",
          "kube-limbo/max-runtime",
        ),
        fc.constantFrom("", "main", "worker,main", "?", "1h"),
      ),
    ),
    creationTimestamp: time,
    deletionTimestamp: rarely(time),
    nodeName: fc.constantFrom("node", "node", undefined),
    restartPolicy: policy,
    phase: fc.constantFrom("Running", "Running", "Pending", "Succeeded", "Failed", "Unknown", undefined),
    startTime: time,
    reason: rarely(fc.constantFrom("Evicted", "OutOfcpu")),
    conditions: fc.uniqueArray(podCondition, { selector: ({ type }) => type }),
  })
  .map(({ apps, inits, owner, nodeName, restartPolicy, phase, reason, startTime, conditions, ...metadata }) => ({
    kind: "Pod",
    metadata: { namespace: "ci", uid: `uid-${metadata.name}`, ...metadata, ...owner },
    spec: { nodeName, restartPolicy, containers: specs(apps), initContainers: specs(inits) },
    status: { phase, reason, startTime, conditions, containerStatuses: apps, initContainerStatuses: inits },
  }));

const anyJob = fc
  .record({
    name: fc.constantFrom("one", "two"),
    owner: fc.constantFrom({}, controlledBy("CronJob", "nightly")),
    uid: rarely(fc.constant("replaced")),
    deletionTimestamp: rarely(time),
    finalizers: maybe(fc.constant(["foregroundDeletion"])),
    annotations: fc.constantFrom(
      {},
      {},
      { "kube-limbo/main-containers": "worker" },
      { "kube-limbo/ignore": "true" },
      { "kube-limbo/max-runtime": "10m" },
    ),
    status: fc.constantFrom(
      {},
      { active: 0 },
      { succeeded: 1 },
      { active: 0, conditions: [condition("Failed", true, 100)] },
    ),
  })
  .map(({ name, owner, uid, ...rest }) => aJob({ name, ...rest, ...owner, ...(uid && { uid }) }));
const anyJobs = fc.uniqueArray(anyJob, { selector: (job) => job.metadata.name });
const podViews = (objects) => viewsIn(storeOf(objects, { config: CONFIG })).filter(({ kind }) => kind === "Pod");

test("detection never throws and gives at most one finding, and the pods reach every reason", () => {
  const reasons = new Set();
  fc.assert(
    fc.property(anyPod, anyJobs, (pod, jobs) => {
      const views = podViews([pod, ...jobs]);
      expect(views.length).toBeLessThanOrEqual(1);
      for (const { reason, detail } of views) {
        reasons.add(reason);
        expect(detail).not.toMatch(/undefined|NaN/);
      }
    }),
    { ...RUNS, numRuns: 6000 },
  );
  // A pod has no leader to lose without a group, and these are in none.
  expect([...reasons, "LeaderEnded"].sort()).toEqual(Object.values(POD_REASONS).flat().sort());
});

test("the order of the containers' statuses does not matter", () => {
  fc.assert(
    fc.property(anyPod, (pod) => {
      const { containerStatuses, initContainerStatuses, conditions } = pod.status;
      const status = {
        ...pod.status,
        containerStatuses: containerStatuses.toReversed(),
        initContainerStatuses: initContainerStatuses.toReversed(),
        conditions: conditions.toReversed(),
      };
      expect(podViews([{ ...pod, status }])).toEqual(podViews([pod]));
    }),
    RUNS,
  );
});

test("time alone ends no finding but a crash loop, and changes nothing before the time to look again", () => {
  fc.assert(
    fc.property(anyPod, fc.integer({ min: 1, max: 1000 }), (pod, minutes) => {
      const later = NOW + minutes * MINUTE;
      const [first, second] = [NOW, later].map((now) =>
        detectPod({ pod: slim(pod), job: { is: "none" }, config: CONFIG, now }),
      );
      const mustStay = first.is === "finding" && first.finding.reason !== "CrashLoop";
      if (mustStay || later < (first.lookAgainAt ?? Number.POSITIVE_INFINITY)) expect(second).toEqual(first);
    }),
    RUNS,
  );
});

const healthyPod = fc
  .record({
    age: fc.integer({ min: 0, max: 100_000 }),
    names: fc.subarray(["main", "worker", "istio-proxy", "wait", "gke-gcsfuse-sidecar"], { minLength: 1 }),
    labels: fc.constantFrom(
      {},
      { "workflows.argoproj.io/workflow": "w" },
      { "io.drone": "true" },
      { "jenkins/label": "x" },
    ),
    life: fc.constantFrom("serves", "works", "succeeded", "failed"),
  })
  .map(({ age, names, labels, life }) => {
    const phase = { succeeded: "Succeeded", failed: "Failed" }[life];
    const state = phase ? exited(Number(life === "failed"), age) : running(age);
    const spec = { restartPolicy: life === "serves" ? "Always" : "Never" };
    const owner = life === "serves" ? controlledBy("ReplicaSet", "web") : phase ? controlledBy("Job", "work") : ofJob();
    return aPod(
      names.map((name) => container(name, state)),
      { phase, age, labels, spec, ...owner },
    );
  });

test("a healthy cluster has no findings and none coming, however old its pods are", () => {
  fc.assert(
    fc.property(healthyPod, (pod) => {
      const store = storeOf([pod, aJob(), aNamespace()]);
      expect([...store.findings(), ...store.inGrace()]).toEqual([]);
    }),
    { ...RUNS, numRuns: 500 },
  );
});

const RESOURCE_OF = { Pod: "pods", Job: "jobs", Namespace: "namespaces" };
const RESOURCES = Object.values(RESOURCE_OF);
const anyNamespace = fc.constantFrom(
  aNamespace(),
  aNamespace("ci", { deletionTimestamp: ago(5) }),
  aNamespace("ci", { annotations: { "kube-limbo/remediate": "false" } }),
);
const anyObject = fc.oneof(anyPod, anyPod, anyJob, anyNamespace);
const anyStep = fc.oneof(
  { weight: 6, arbitrary: fc.record({ put: anyObject }) },
  { weight: 2, arbitrary: fc.record({ remove: anyObject }) },
  { weight: 1, arbitrary: fc.record({ disconnect: fc.constantFrom(...RESOURCES) }) },
  { weight: 1, arbitrary: fc.record({ relist: fc.constantFrom(...RESOURCES), finish: fc.boolean() }) },
  { weight: 3, arbitrary: fc.record({ sweepAfter: fc.integer({ min: 0, max: 20 * MINUTE }) }) },
);

test("any sequence of events and disconnects leaves the same findings as a fresh list", () => {
  fc.assert(
    fc.property(fc.array(anyStep, { maxLength: 40, size: "max" }), (steps) => {
      let now = NOW;
      let version = 0;
      const truth = new Map();
      const broken = new Set(RESOURCES);
      const store = new Store({
        config: CONFIG,
        scope: EVERYWHERE,
        origin: "watch",
        clock: () => now,
        localClock: () => NOW,
      });
      const relist = (resource, finish = true) => {
        const source = { resource, namespace: undefined };
        const listing = store.feed.beginList(source);
        for (const object of truth.values()) if (RESOURCE_OF[object.kind] === resource) listing.add(slim(object));
        if (!finish) return;
        listing.commit();
        store.feed.synced(source);
        broken.delete(resource);
      };
      const tell = (change, object) => broken.has(RESOURCE_OF[object.kind]) || store.feed.apply(change, slim(object));
      for (const resource of RESOURCES) relist(resource);
      for (const source of store.sources) store.feed.synced(source);

      for (const { put, remove, disconnect, sweepAfter, ...step } of steps) {
        const key = `${(put ?? remove)?.kind}/${(put ?? remove)?.metadata.name}`;
        if (put) {
          const object = { ...put, metadata: { ...put.metadata, resourceVersion: String(++version) } };
          tell(truth.has(key) ? "MODIFIED" : "ADDED", object);
          truth.set(key, object);
        } else if (remove && truth.has(key)) {
          tell("DELETED", truth.get(key));
          truth.delete(key);
        } else if (disconnect) {
          broken.add(disconnect);
          store.feed.failed({ resource: disconnect, namespace: undefined }, "cut");
        } else if (step.relist) {
          relist(step.relist, step.finish);
        } else if (sweepAfter !== undefined) {
          now += sweepAfter;
          store.sweep();
        }
      }
      for (const resource of [...broken]) relist(resource);
      // A watcher also remembers when it last saw a Job's pod, which a fresh list cannot know.
      now += 15 * MINUTE;
      store.sweep();

      const fresh = storeOf([...truth.values()], { now, config: CONFIG });
      const comparable = (each) =>
        viewsIn(each).map((view) => (view.reason === "NoPods" ? { ...view, since: "" } : view));
      expect(comparable(store)).toEqual(comparable(fresh));
      expect(RESOURCES.map((resource) => store.count(resource))).toEqual(
        RESOURCES.map((resource) => fresh.count(resource)),
      );
    }),
    { ...RUNS, numRuns: 500 },
  );
});
