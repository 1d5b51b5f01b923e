// The findings beyond a pod that fails to start or to stop: each with the near misses that must stay silent.
import { describe, expect, test } from "vitest";
import {
  ago,
  aJob,
  aNamespace,
  aPod,
  condition,
  container,
  controlledBy,
  exited,
  findingOf,
  finished,
  heldBySidecar,
  MINUTE,
  NOW,
  ofJob,
  running,
  storeOf,
  viewsIn,
  waiting,
} from "../builders.js";

const DAY = 24 * 60;
const reasonOf = (objects, options?) => findingOf(objects, options)?.reason;
/** The reason a minute before a grace of this many minutes ends, and when it ends. */
const around = (minutes, make, options?) => [minutes - 1, minutes].map((at) => reasonOf(make(at), options));
const main = container("main", running());
const ARGO = { labels: { "workflows.argoproj.io/workflow": "w" } };
const TEKTON = { labels: { "tekton.dev/taskRun": "t" } };
const PROW = { labels: { "created-by-prow": "true" } };
const AIRFLOW = { labels: { kubernetes_pod_operator: "True" } };

describe("a dead pod that was meant to run for ever", () => {
  const unknown = { terminated: { exitCode: 137, reason: "ContainerStatusUnknown", startedAt: null } };
  const dead = (status, state = unknown, more = {}) =>
    aPod([container("app", state)], { phase: "Failed", spec: { restartPolicy: "Always" }, status, ...more });
  const bare = { conditions: [], containerStatuses: [] };
  const disruption = condition("DisruptionTarget", true, 90, {
    reason: "TerminationByKubelet",
    message: "low on memory",
  });

  test.each([
    ["Rejected", "OutOfnvidia.com/gpu", { ...bare, reason: "OutOfnvidia.com/gpu" }],
    ["Rejected", "SomeNewPredicate", { ...bare, reason: "SomeNewPredicate" }],
    ["Rejected", "UnexpectedAdmissionError", { reason: "UnexpectedAdmissionError" }],
    [
      "Rejected",
      "DiskPressure",
      { ...bare, reason: "Evicted", message: "Pod was rejected: The node had condition: [DiskPressure]." },
    ],
    [
      "Rejected",
      "DiskPressure",
      { ...bare, reason: "Evicted", message: "Pod The node had condition: [DiskPressure]." },
    ],
    ["Evicted", "low on resource", { ...bare, reason: "Evicted", message: "The node was low on resource: memory." }],
    ["Evicted", "emptyDir", { reason: "Evicted", message: "Usage of emptyDir volume exceeds the limit." }],
    ["Evicted", "Preempting", { reason: "Preempting" }],
    ["Evicted", "Terminated", { reason: "Terminated" }],
    ["Evicted", "TerminationByKubelet: low on memory", { conditions: [disruption] }],
  ])("is %s, and names %s and its node", (reason, cause, status) => {
    const finding = findingOf(dead(status));
    expect(finding).toMatchObject({
      condition: "leftover",
      reason,
      action: null,
      detail: expect.stringContaining(cause),
    });
    expect(finding.detail).toContain("node-1");
  });

  test("is Evicted even if a node's shutdown left it Completed", () => {
    expect(around(60, (at) => dead({}, exited(0, at), { phase: "Succeeded" }))).toEqual([undefined, "Evicted"]);
  });

  test("without timestamps counts from its conditions, and not from its init container's end", () => {
    const init = [container("setup", exited(0, 590))];
    const evicted = (at) =>
      dead(
        { reason: "Evicted", conditions: [condition("Ready", false, 500), condition("DisruptionTarget", true, at)] },
        unknown,
        { init },
      );
    expect(around(60, evicted)).toEqual([undefined, "Evicted"]);
  });

  test("can be a Ray worker, whatever its restartPolicy", () => {
    const worker = (more) => aPod([container("ray", exited(137))], { phase: "Failed", ...more });
    expect([worker(controlledBy("RayCluster", "r")), worker({})].map((pod) => reasonOf(pod))).toEqual([
      "Evicted",
      undefined,
    ]);
  });

  test("is one of 12,000 that share their text", () => {
    const pods = Array.from({ length: 12_000 }, (_, index) =>
      dead({ reason: "Evicted" }, unknown, { name: `web-${index}` }),
    );
    const findings = [...storeOf(pods).findings()].map(({ finding }) => finding);
    expect([findings.length, new Set(findings.map(({ owner }) => owner)).size]).toEqual([12_000, 1]);
  });
});

describe("a finished pod", () => {
  const keeping = (settings) => ({ settings });
  const anHour = keeping({ grace: { finished: "1h" } });
  const ended = (at, exitCode = 0, more = {}) =>
    aPod([container("base", exited(exitCode, at))], {
      phase: exitCode ? "Failed" : "Succeeded",
      age: 99 * DAY,
      ...more,
    });

  test("is kept for ever unless a keeping time is set", () => {
    expect(reasonOf(ended(90 * DAY))).toBeUndefined();
    expect(reasonOf(ended(90 * DAY, 137, { status: { reason: "Evicted" } }))).toBeUndefined();
    expect(around(60, ended, anHour)).toEqual([undefined, "Completed"]);
    expect(findingOf(ended(60, 3), anHour)).toMatchObject({
      reason: "Errored",
      action: null,
      detail: expect.stringContaining("base exited 3"),
    });
  });

  test("has its namespace's keeping time, else its platform's", () => {
    const platforms = [{ name: "airflow", grace: { finished: "2h" } }];
    expect(around(120, (at) => ended(at, 0, AIRFLOW), keeping({ platforms }))).toEqual([undefined, "Completed"]);
    expect(reasonOf(ended(DAY), keeping({ platforms }))).toBeUndefined();
    const both = keeping({ platforms, namespaceGrace: { "c*": { finished: "3h" } } });
    expect(around(180, (at) => ended(at, 0, AIRFLOW), both)).toEqual([undefined, "Completed"]);
    expect(reasonOf(ended(DAY, 0, { namespace: "other" }), both)).toBeUndefined();
  });

  test("is a leftover only once its Job has released it", () => {
    const elsewhere = aJob({ spec: { managedBy: "example.com/other" } });
    expect(reasonOf([finished(ofJob()), elsewhere], anHour)).toBeUndefined();
    expect(reasonOf([finished(ofJob()), aJob()], anHour)).toBe("FinalizerHeld");
    expect(reasonOf([finished(controlledBy("Job", "work")), aJob()], anHour)).toBe("Completed");
  });
});

describe("a container that died beside a running main", () => {
  const beside =
    (name, exitCode, more = {}, spec = {}) =>
    (at) =>
      aPod([main, container(name, exited(exitCode, at), spec)], more);

  test.each([
    ["istio-proxy", 0, 15, {}],
    ["linkerd-proxy", 137, 15, {}],
    ["db", 0, 15, { image: "gcr.io/alloydb-connectors/alloydb-auth-proxy:1" }],
    ["vault-agent", 1, 60, {}],
    ["upload", 137, 60, {}],
  ])("%s with exit %d is a finding after %d minutes", (name, exitCode, minutes, spec) => {
    expect(around(minutes, beside(name, exitCode, {}, spec))).toEqual([undefined, "ContainerDied"]);
    expect(findingOf(beside(name, exitCode, {}, spec)(minutes))).toMatchObject({
      action: null,
      detail: expect.stringContaining(`${name} exited ${exitCode}`),
    });
  });

  test("is no finding after a clean exit of anything but a proxy, or when it will be restarted", () => {
    expect(reasonOf(beside("vault-agent", 0)(3 * DAY))).toBeUndefined();
    expect(reasonOf(beside("istio-proxy", 1, { spec: { restartPolicy: "OnFailure" } })(120))).toBeUndefined();
    const native = container("istio-proxy", exited(1), { restartPolicy: "Always" });
    expect(reasonOf(aPod([main], { init: [native] }))).toBeUndefined();
  });

  test("gets 15 minutes where the others wait for it, but only if it was killed with its wrapper", () => {
    const step =
      (exitCode, more = {}) =>
      (at) =>
        aPod(
          [
            container("step-a", { terminated: { ...exited(exitCode, at).terminated, ...more } }),
            container("step-b", running()),
          ],
          TEKTON,
        );
    expect(around(15, step(137))).toEqual([undefined, "ContainerDied"]);
    expect(around(60, step(1))).toEqual([undefined, "ContainerDied"]);
    expect(around(60, step(137, { message: '[{"key":"StartedAt"}]' }))).toEqual([undefined, "ContainerDied"]);
    expect(reasonOf(step(0)(2 * DAY))).toBeUndefined();
  });
});

describe("a helper that waits for a dead main", () => {
  const pod = (name, helper, more) => (exitCode, reason?) => (at) =>
    aPod([container(name, exited(exitCode, at, { reason })), container(helper, running())], more);

  test.each([
    ["Argo", pod("main", "wait", ARGO)],
    ["Tekton", pod("step-a", "sidecar-tekton-log-results", TEKTON)],
    ["Prow", pod("test", "sidecar", PROW)],
  ])("on %s may be stopped after a StartError or a kill, and not after a plain failure", (_, ending) => {
    expect(around(5, ending(128, "StartError"))).toEqual([undefined, "Failed"]);
    expect(around(60, ending(137))).toEqual([undefined, "Failed"]);
    expect(around(60, ending(1))).toEqual([undefined, "Unconfirmed"]);
    expect(reasonOf(ending(0, "OOMKilled")(120))).toBe("Unconfirmed");
  });

  test.each([
    ["Airflow's", pod("base", "airflow-xcom-sidecar", AIRFLOW)],
    ["GitLab's", pod("build", "helper", { labels: { "manager.runner.gitlab.com/name": "r" } })],
    ["a bucket's, in Argo's pod,", pod("main", "gke-gcsfuse-sidecar", ARGO)],
  ])("is never %s helper", (_, ending) => {
    expect([ending(137), ending(128, "StartError")].map((make) => reasonOf(make(120)))).toEqual([
      "Unconfirmed",
      "Unconfirmed",
    ]);
  });
});

describe("a container that ended a day ago", () => {
  const shipper = container("shipper", running(9 * DAY));
  const second =
    (more = {}, first = shipper) =>
    (at) =>
      aPod([first, container("app", exited(0, at))], more);

  test("makes the pod Unconfirmed whatever the order", () => {
    expect(around(DAY, second())).toEqual([undefined, "Unconfirmed"]);
    expect(findingOf(second()(DAY)).detail).not.toContain("sidecars");
  });

  test("does not where the one that runs is known to be the work", () => {
    expect(reasonOf(second({ annotations: { "kube-limbo/main-containers": "shipper" } })(3 * DAY))).toBeUndefined();
    expect(reasonOf(second(AIRFLOW, container("base", running(9 * DAY)))(3 * DAY))).toBeUndefined();
  });

  test("does on Prow once the uploader has ended, and not while it waits for a second main", () => {
    const prow = (uploader) => (at) =>
      aPod([container("test", exited(0, at)), container("sidecar", uploader(at)), shipper], PROW);
    expect(
      around(
        DAY,
        prow((at) => exited(0, at)),
      ),
    ).toEqual([undefined, "Unconfirmed"]);
    expect(reasonOf(prow(running)(3 * DAY))).toBeUndefined();
  });

  test("is ContainerDied if it failed, and hides no limit that passes first", () => {
    expect(reasonOf(aPod([shipper, container("app", exited(1, 3 * DAY))]))).toBe("ContainerDied");
    expect(reasonOf(second({ annotations: { "kube-limbo/max-runtime": "1h" } })(90))).toBe("Overdue");
  });
});

describe("a pod past its limit", () => {
  const limit = (value) => ({ annotations: { "kube-limbo/max-runtime": value } });
  const runningFor =
    (more = {}) =>
    (at) =>
      aPod([container("build", running(at))], { age: 30 * DAY, ...more });
  const gitlab = (timeout, own = {}) => ({
    labels: { "manager.runner.gitlab.com/name": "r" },
    annotations: { "job.runner.gitlab.com/timeout": timeout, ...own },
  });
  const anHour = { settings: { grace: { running: "1h" } } };

  test("has none unless one is set", () => {
    for (const more of [{}, limit("soon"), limit("0"), gitlab("0s")])
      expect(reasonOf(runningFor(more)(20 * DAY))).toBeUndefined();
  });

  test("takes the annotation, then the platform's timeout and an hour, then the grace", () => {
    expect(around(60, runningFor(), anHour)).toEqual([undefined, "Overdue"]);
    expect(around(184, runningFor(gitlab("2h3m0.5s")), anHour)).toEqual([undefined, "Overdue"]);
    expect(around(600, runningFor(gitlab("1h0m0s", limit("10h").annotations)), anHour)).toEqual([undefined, "Overdue"]);
  });

  test("can have it from its Job", () => {
    expect(around(90, (at) => [runningFor(ofJob())(at), aJob(limit("90m"))])).toEqual([undefined, "Overdue"]);
  });

  test("is never one that is meant to run for ever", () => {
    for (const more of [{ spec: { restartPolicy: "Always" } }, controlledBy("RayCluster", "r")]) {
      expect(reasonOf(runningFor(more)(DAY), anHour)).toBeUndefined();
    }
  });
});

describe("a pod without a node", () => {
  const unscheduled =
    (spec, message?, more = {}) =>
    (age) =>
      aPod([container("main", {}, more)], {
        phase: "Pending",
        age,
        spec: { nodeName: undefined, ...spec },
        status: {
          conditions: message ? [condition("PodScheduled", false, age, { reason: "Unschedulable", message })] : [],
        },
      });
  const volcano = { schedulerName: "volcano" };
  const full = "0/3 nodes are available: 3 Insufficient cpu.";

  test.each([
    [{ schedulingGates: [{ name: "kueue.x-k8s.io/admission" }] }, undefined],
    [volcano, "3/6 tasks in gang unschedulable: pod group is not ready, 6 Pending, 6 minAvailable"],
    [volcano, "Pod ml/a can possibly be assigned to node-1, once minAvailable is satisfied"],
    [volcano, "0/3 nodes are unavailable: 3 Insufficient nvidia.com/gpu."],
    [{ schedulerName: "gangs" }, "PodGroup ml/a gets rejected due to Pod a-0 is unschedulable even after PostFilter"],
    [{ schedulerName: "yunikorn" }, "request is waiting for cluster resources become available"],
  ])("with %j and the answer %s is Queued after three days", (spec, message) => {
    expect(around(3 * DAY, unscheduled(spec, message))).toEqual([undefined, "Queued"]);
  });

  test.each([
    [volcano, undefined, "scheduler volcano has not answered"],
    [
      volcano,
      "0/3 nodes are unavailable: 3 node(s) didn't match Pod's node affinity/selector.",
      "scheduler volcano says",
    ],
    [{}, full, full],
  ])("with %j and the answer %s is Unschedulable", (spec, message, words) => {
    expect(findingOf(unscheduled(spec, message)(15))).toMatchObject({
      reason: "Unschedulable",
      detail: expect.stringContaining(words),
    });
  });

  test("is Queued when YuniKorn skips it, whatever the message", () => {
    const skipped = (age) => {
      const pod = unscheduled({ schedulerName: "yunikorn" }, "no headroom")(age);
      pod.status.conditions[0].reason = "SchedulingSkipped";
      return pod;
    };
    expect(around(3 * DAY, skipped)).toEqual([undefined, "Queued"]);
  });

  test.each(["internal.yunikorn.apache.org/placeholder", "yunikorn.apache.org/placeholder"])(
    "is a placeholder by %s",
    (key) => {
      const pod = unscheduled({}, full, { image: "registry.k8s.io/pause:3.7" })(9 * DAY);
      expect(reasonOf({ ...pod, metadata: { ...pod.metadata, annotations: { [key]: "true" } } })).toBeUndefined();
    },
  );

  test("is a placeholder in a mesh too, but with a node its other containers count", () => {
    const meshed = (nodeName) =>
      aPod([container("pause", {}, { image: "registry.k8s.io/pause:3.10" }), container("istio-proxy", {})], {
        phase: "Pending",
        init: [container("istio-init", nodeName ? waiting("ImagePullBackOff") : {})],
        spec: { nodeName, priority: -1 },
      });
    expect([undefined, "node-1"].map((node) => reasonOf(meshed(node)))).toEqual([undefined, "ImagePull"]);
  });

  test("is a placeholder only with both the pause image and a negative priority", () => {
    const pause = { image: "registry.k8s.io/pause:3.10" };
    const pods = [
      unscheduled({ priority: -1 }, full, pause),
      unscheduled({ priority: -1 }, full),
      unscheduled({}, full, pause),
    ];
    expect(pods.map((make) => reasonOf(make(9 * DAY)))).toEqual([undefined, "Unschedulable", "Unschedulable"]);
  });
});

test("Consul's proxy for one of several services is a sidecar only with its image", () => {
  const pod = (image) => aPod([container("app", exited(0)), container("consul-dataplane-web", running(), { image })]);
  expect(["hashicorp/consul-dataplane:1.6", "shop/web:1"].map((image) => reasonOf(pod(image)))).toEqual([
    "Succeeded",
    "Unconfirmed",
  ]);
});

test.each([
  ["etl.20260611.load", "etl.load"],
  ["etl-v1.20.3", "etl-v1.20.3"],
])("the pod %s has the owner %s", (name, owner) => {
  expect(findingOf(heldBySidecar({ name })).owner.name).toBe(owner);
});

describe("an init container", () => {
  test.each([
    ["vault-agent-init", 15],
    ["wait-gcs-ready", 15],
    ["consul-connect-inject-init", 15],
    ["consul-connect-inject-init-web", 15],
    ["restore-wait", 360],
  ])("named %s may run for %d minutes", (name, minutes) => {
    const pod = (at) =>
      aPod([container("main", waiting("PodInitializing"))], { phase: "Pending", init: [container(name, running(at))] });
    expect(around(minutes, pod)).toEqual([undefined, "InitRunning"]);
  });
});

describe("a planned restart of all containers", () => {
  const planned = { terminated: { exitCode: 137, reason: "RestartingAllContainers" } };
  const again = { restarts: 9, last: planned };
  const restarting = (holds, at) => ({ status: { conditions: [condition("AllContainersRestarting", holds, at)] } });
  const starting = (more) =>
    aPod([container("main", waiting("PodInitializing"), again)], {
      phase: "Pending",
      init: [container("fetch", waiting("PodInitializing"), again)],
      ...more,
    });

  test("is no failure at any step", () => {
    const proxy = container("istio-proxy", running());
    const steps = [
      aPod([container("main", exited(0)), proxy], restarting(true, 0)),
      aPod([container("main", planned), proxy]),
      starting({}),
      starting(restarting(false, 0)),
      aPod([container("main", running(0), again)]),
    ];
    expect(steps.map((pod) => reasonOf(pod))).toEqual(steps.map(() => undefined));
  });

  test("is a finding if it does not end", () => {
    for (const holds of [true, false])
      expect(around(15, (at) => starting(restarting(holds, at)))).toEqual([undefined, "Creating"]);
  });
});

test("a container that crashes under the restart threshold is named as the cause", () => {
  const crashing = container("app", waiting("CrashLoopBackOff"), {
    restarts: 3,
    last: exited(137, 1, { reason: "OOMKilled" }),
  });
  expect(findingOf(aPod([crashing], { spec: { restartPolicy: "Always" } }))).toMatchObject({
    reason: "NotReady",
    detail: expect.stringContaining("app has restarted 3 times; its last run was OOMKilled"),
  });
});

describe("a deleted Job", () => {
  const deleted = (finalizers, at = 60, more = {}) => aJob({ finalizers, deletionTimestamp: ago(at), ...more });

  test("is a finding while a finalizer holds it, whoever manages it", () => {
    expect(around(15, (at) => deleted(["example.com/hook"], at))).toEqual([undefined, "FinalizerHeld"]);
    expect(
      findingOf(deleted(["example.com/hook"], 60, { spec: { suspend: true, managedBy: "example.com/x" } })).detail,
    ).toContain("example.com/hook");
    expect(reasonOf(deleted([]))).toBeUndefined();
    expect(
      reasonOf(deleted(["example.com/hook"], 60, { annotations: { "kube-limbo/ignore": "true" } })),
    ).toBeUndefined();
  });

  test("may wait in the foreground for a pod's long termination grace", () => {
    const objects = [deleted(["foregroundDeletion"]), aPod([main], { ...ofJob(), deletionTimestamp: ago(-30) })];
    expect([0, 45].map((minutes) => reasonOf(objects, { now: NOW + minutes * MINUTE }))).toEqual([
      undefined,
      "FinalizerHeld",
    ]);
  });
});

describe("a Terminating namespace", () => {
  const message =
    "Some content in the namespace has finalizers remaining: kubernetes.io/pvc-protection in 1 resource instances";
  const conditions = [
    condition("NamespaceFinalizersRemaining", true, 20, { message }),
    condition("NamespaceDeletionDiscoveryFailure", false, 20, { message: "All resources successfully discovered" }),
  ];
  const namespace = (at = 60, more = {}) => ({
    ...aNamespace("ci", { deletionTimestamp: ago(at), ...more }),
    status: { phase: "Terminating", conditions },
  });
  const reasonsIn = (...objects) => viewsIn(storeOf([namespace(), ...objects])).map(({ reason }) => reason);

  test("is a finding that repeats the conditions that hold, and its own finalizers", () => {
    expect(around(15, namespace)).toEqual([undefined, "NamespaceTerminating"]);
    expect(findingOf(namespace())).toMatchObject({
      namespace: "ci",
      action: null,
      detail: `deleted, but not gone: ${message}`,
    });
    expect(findingOf(namespace(60, { finalizers: ["example.com/auth"] })).detail).toContain("example.com/auth");
    expect(reasonOf(aNamespace())).toBeUndefined();
  });

  test("is none while a pod or Job of its own explains it", () => {
    const held = { finalizers: ["example.com/hook"], deletionTimestamp: ago(60) };
    expect(reasonsIn(finished(held))).toEqual(["FinalizerHeld"]);
    expect(reasonsIn(aJob(held))).toEqual(["FinalizerHeld"]);
    expect(reasonsIn(aPod([main], { deletionTimestamp: ago(-30) }))).toEqual([]);
    expect(reasonsIn(finished({ ...held, namespace: "other" }))).toEqual(["NamespaceTerminating", "FinalizerHeld"]);
  });

  test("shows as a coming finding during its grace, as a pod does", () => {
    const store = storeOf([namespace(5), aPod([container("main", exited(0, 1)), container("istio-proxy", running())])]);
    const coming = [...store.inGrace()].map(({ finding, graceEndsAt }) => [
      finding.reason,
      (graceEndsAt - NOW) / MINUTE,
    ]);
    expect(coming).toEqual([
      ["Succeeded", 4],
      ["NamespaceTerminating", 10],
    ]);
  });
});
