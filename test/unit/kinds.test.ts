import { describe, expect, test } from "vitest";
import { storeFromDumps } from "../../src/cli/snapshot.js";
import { createMetrics } from "../../src/metrics/exposition.js";
import { findingsMatching } from "../../src/report/page-query.js";
import { OwnerTable } from "../../src/state/owners.js";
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
  finished,
  heldBySidecar,
  MINUTE,
  NOW,
  ofJob,
  running,
  slim,
  storeOf,
  viewsIn,
} from "../builders.js";
import { parseMetrics, scratchFile } from "../harness/index.js";
import { aClaim, aCronJob, aNode, anObject, aResourceClaim, deleted, usingClaim } from "../objects.js";

const PROTECTION = "kubernetes.io/pvc-protection";
const HOUR = 60;
const linesOf = (store) => viewsIn(store).map(({ kind, name, reason }) => `${kind}/${name} ${reason}`);
const found = (...objects) => linesOf(storeOf(objects));
const working = (options = {}) => aPod([container("main", running())], options);
const aTopic = (metadata = {}) => anObject("kafka.strimzi.io/v1beta2", "KafkaTopic", "orders", metadata);

async function metricsOf(store) {
  const status = () => ({ mode: "dry-run", recent: [] });
  const { render } = createMetrics({ store, owners: new OwnerTable(store), status, version: "1" });
  return parseMetrics((await render()).toString());
}

test("the page's search finds an object by the name that scan prints", () => {
  const store = storeOf([aClaim(deleted(HOUR, "acme.test/hold"))]);
  const count = (q) => findingsMatching({ store, owners: new OwnerTable(store) }, { q }).length;
  expect(["ci/pvc/data", "pvc/data", "pvc/other"].map(count)).toEqual([1, 1, 0]);
});

describe("a CronJob", () => {
  const lastRun = (minutes, more = {}) => ({ lastScheduleTime: ago(minutes), ...more });
  const run = (status = {}) => aJob({ ...controlledBy("CronJob", "nightly"), status });
  const active = { active: [{ uid: "uid-work" }] };
  const ended = (minutes) => run({ active: 0, conditions: [condition("Failed", true, minutes)] });
  const startedAs = (suffix) => aJob({ name: `nightly-${suffix}`, ...controlledBy("CronJob", "nightly") });
  const minuteOf = (minutesAgo) => Date.parse(ago(minutesAgo)) / 60_000;
  const forbid = { concurrencyPolicy: "Forbid" };
  // NOW is noon, so this was last due ten hours ago.
  const daily = { schedule: "0 2 * * *", timeZone: "Etc/UTC" };

  test.for([
    ["has missed a run", [aCronJob({}, lastRun(2 * HOUR))]],
    ["has never run", [aCronJob()]],
    ["has been run only by hand", [aCronJob(daily), startedAs(minuteOf(10 * HOUR) * 60)]],
    ["allows overlap, so its running Job explains nothing", [aCronJob({}, lastRun(3 * HOUR, active)), run()]],
    ["still lists a Job that ended long ago", [aCronJob(forbid, lastRun(3 * HOUR, active)), ended(2 * HOUR)]],
    ["misses each short deadline", [aCronJob({ ...daily, startingDeadlineSeconds: 2 }, lastRun(34 * HOUR))]],
    ["has missed a daily run, with no time zone", [aCronJob({ schedule: "0 2 * * *" }, lastRun(34 * HOUR))]],
  ])("is a finding if it %s", ([, objects]) => {
    expect(found(...objects)).toEqual(["CronJob/nightly NotScheduling"]);
  });

  test.for([
    ["is due just now", [aCronJob({}, lastRun(HOUR))]],
    ["has a Job of its last run, which its status omits", [aCronJob(daily), startedAs(minuteOf(10 * HOUR))]],
    ["is suspended", [aCronJob({ suspend: true }, lastRun(50 * HOUR))]],
    ["is hidden", [aCronJob({}, {}, { annotations: { "kube-limbo/ignore": "true" } })]],
    ["waits for its Job", [aCronJob(forbid, lastRun(3 * HOUR, active)), run()]],
    ["waited for a Job that has just ended", [aCronJob(forbid, lastRun(3 * HOUR)), ended(1)]],
    [
      "skipped a run that its Job outlasted",
      [aCronJob({ ...forbid, ...daily, startingDeadlineSeconds: 600 }, lastRun(34 * HOUR)), ended(8 * HOUR)],
    ],
    [
      "was resumed after its deadline",
      [
        aCronJob({ ...daily, startingDeadlineSeconds: 600 }, lastRun(34 * HOUR), {
          managedFields: [{ time: ago(HOUR) }],
        }),
      ],
    ],
    ["runs at 02:00 on a control plane eight hours ahead", [aCronJob({ schedule: "0 2 * * *" }, lastRun(18 * HOUR))]],
    ["has a schedule that never comes", [aCronJob({ schedule: "0 0 30 2 *" })]],
  ])("is quiet if it %s", ([, objects]) => {
    const store = storeOf(objects);
    expect([...linesOf(store), ...[...store.inGrace()].filter(({ graceEndsAt }) => graceEndsAt <= NOW)]).toEqual([]);
  });

  test("is quiet in a dump that may lack its active Job", () => {
    expect(linesOf(storeOf([aCronJob(forbid, lastRun(3 * HOUR, active))], { origin: "dump" }))).toEqual([]);
  });
});

describe("a Job with a pod at work", () => {
  const withPod = (spec, status = {}, pod = {}) => found(aJob({ spec, status }), working({ ...ofJob(), ...pod }));
  const three = { parallelism: 3, completions: 3 };

  test("is a finding if it wants more", () => {
    expect(withPod(three)).toEqual(["Job/work ShortOfPods"]);
    expect(withPod({ parallelism: 2, completions: undefined })).toEqual(["Job/work ShortOfPods"]);
  });

  test.for([
    ["is on its last completion", [three, { succeeded: 2 }]],
    ["has given up its other indexes", [three, { failed: 2, failedIndexes: "1-2" }]],
    ["is a work queue that has had a success", [{ parallelism: 3, completions: undefined }, { succeeded: 1 }]],
    ["has them all, by its status", [three, { active: 3 }]],
    ["has just made that pod", [three, {}, { age: 5 }]],
    ["is about to fail", [three, { conditions: [condition("FailureTarget", true)] }]],
    ["is managed elsewhere", [{ ...three, managedBy: "example.com/queue" }]],
  ])("is quiet if it %s", ([, given]) => {
    expect(withPod(...given)).toEqual([]);
  });

  test("is quiet while it backs off from a failure", () => {
    const failed = aPod([container("main", exited(1, 3))], {
      name: "b",
      phase: "Failed",
      ...controlledBy("Job", "work"),
    });
    expect(found(aJob({ spec: three }), working(ofJob()), failed)).toEqual([]);
  });
});

describe("a deleted claim", () => {
  const claim = aClaim(deleted(HOUR, PROTECTION));

  test("names the finished pod that keeps it, and not one that has no node", () => {
    const unbound = finished({ name: "unbound", spec: { ...usingClaim, nodeName: undefined } });
    const store = storeOf([claim, finished({ spec: usingClaim }), unbound]);
    expect(viewsIn(store)).toMatchObject([
      { kind: "PersistentVolumeClaim", detail: expect.stringMatching(/names it: task \(Succeeded\)$/) },
    ]);
    const [{ object: pod }] = store.holdersOf(slim(claim));
    expect(store.heldUpBy(pod)).toMatchObject([{ name: "data" }]);
  });

  test("does not advise deleting a pod that is at work", () => {
    expect(viewsIn(storeOf([claim, working({ spec: usingClaim })]))[0].advice).not.toMatch(/Delete each/);
  });

  test("leaves the finding to a deleted pod that keeps it", () => {
    expect(found(claim, working({ spec: usingClaim, ...deleted(HOUR) }))).toEqual(["Pod/task Terminating"]);
  });

  test("stands in for its deleted volume, which otherwise names it", () => {
    const bound = { spec: { claimRef: { namespace: "ci", name: "data" } }, status: { phase: "Bound" } };
    const going = { ...deleted(HOUR, "kubernetes.io/pv-protection"), namespace: undefined };
    const volume = anObject("v1", "PersistentVolume", "disk", going, bound);
    expect(found(volume, claim)).toEqual(["PersistentVolumeClaim/data FinalizerHeld"]);
    expect(viewsIn(storeOf([volume, aClaim()]))).toMatchObject([
      { name: "disk", detail: expect.stringContaining("claim ci/data") },
    ]);
  });

  test("is quiet within its grace, and so is one that is not deleted", () => {
    expect(found(aClaim(deleted(5, PROTECTION)), finished({ spec: usingClaim }))).toEqual([]);
    expect(found(aClaim({ finalizers: [PROTECTION] }), finished({ spec: usingClaim }))).toEqual([]);
  });
});

describe("any other object", () => {
  const terminating = (...conditions) => ({
    ...aNamespace("ci", { deletionTimestamp: ago(HOUR) }),
    status: { conditions },
  });

  test("is a finding only once deleted, held and past its grace", () => {
    const states = [{ finalizers: ["a/b"] }, deleted(5, "a/b"), deleted(HOUR), deleted(HOUR, "a/b")];
    expect(states.map((state) => found(aTopic(state)))).toEqual([[], [], [], ["KafkaTopic/orders FinalizerHeld"]]);
  });

  test("is not taken for its namesake", () => {
    const namesakes = [
      anObject("batch.volcano.sh/v1alpha1", "Job", "work", deleted(HOUR, "a/b")),
      anObject("longhorn.io/v1beta2", "Node", "node-1", deleted(HOUR, "a/b"), aNode("Unknown").status),
    ];
    expect(viewsIn(storeOf([...namesakes, aJob(), working(ofJob())]))).toMatchObject([
      { kind: "Node", apiVersion: "longhorn.io/v1beta2", reason: "FinalizerHeld" },
      { kind: "Job", apiVersion: "batch.volcano.sh/v1alpha1", reason: "FinalizerHeld" },
    ]);
  });

  test("that waits in the foreground leaves the finding to the end of the chain", () => {
    const waiting = deleted(HOUR, "foregroundDeletion");
    const owners = [
      anObject("apps/v1", "Deployment", "web", waiting),
      anObject("apps/v1", "ReplicaSet", "web-1", { ...waiting, ...controlledBy("Deployment", "web") }),
    ];
    const pod = working({ ...deleted(HOUR), ...controlledBy("ReplicaSet", "web-1") });
    expect(found(...owners, pod)).toEqual(["Pod/task Terminating"]);
    expect(found(...owners)).toEqual(["ReplicaSet/web-1 FinalizerHeld"]);
  });

  test("stands in for its deleted definition", () => {
    const going = { ...deleted(HOUR, "customresourcecleanup.apiextensions.k8s.io"), namespace: undefined };
    const definition = anObject(
      "apiextensions.k8s.io/v1",
      "CustomResourceDefinition",
      "kafkatopics.kafka.strimzi.io",
      going,
    );
    const user = anObject("kafka.strimzi.io/v1beta2", "KafkaUser", "app", deleted(5, "a/b"));
    expect(found(definition, aTopic(deleted(HOUR, "a/b")))).toEqual(["KafkaTopic/orders FinalizerHeld"]);
    expect(found(definition, user)).toEqual(["CustomResourceDefinition/kafkatopics.kafka.strimzi.io FinalizerHeld"]);
  });

  test("stands in for the namespace that it holds up, which the gauge still counts", async () => {
    const store = storeOf([terminating(), aTopic(deleted(HOUR, "a/b")), aNode("True", 600, deleted(HOUR, "a/b"))]);
    expect(linesOf(store)).toEqual(["Node/node-1 FinalizerHeld", "KafkaTopic/orders FinalizerHeld"]);
    expect((await metricsOf(store)).text.match(/^limbo_(stuck_|namespace_info).*/gm).sort()).toEqual([
      'limbo_namespace_info{namespace="ci",team=""} 1',
      'limbo_stuck_namespaces{namespace="ci"} 1',
      'limbo_stuck_objects{namespace="",kind="Node",reason="FinalizerHeld"} 1',
      'limbo_stuck_objects{namespace="ci",kind="KafkaTopic",reason="FinalizerHeld"} 1',
    ]);
  });

  test("does not hide an API that does not answer", () => {
    const message =
      "Discovery failed for some groups, 1 failing: unable to retrieve the complete list of server APIs: a.example/v1: stale";
    const namespace = terminating({ status: "True", reason: "DiscoveryFailed", message });
    const store = storeOf([namespace, aTopic(deleted(HOUR, "a/b"))]);
    expect(linesOf(store)).toEqual(["Namespace/ci NamespaceTerminating", "KafkaTopic/orders FinalizerHeld"]);
    expect(store.holdersOf(slim(namespace))).toMatchObject([{ object: { name: "orders" } }, { name: "v1.a.example" }]);
  });
});

test("a dump's Nodes and claims count wherever they stand, even far behind their pods", async () => {
  const others = Array.from({ length: 1200 }, (_, index) => finished({ name: `other-${index}` }));
  const pods = [working(), finished({ name: "user", spec: usingClaim }), ...others];
  const lines = [...pods, aNode("Unknown"), aClaim(deleted(HOUR, PROTECTION))].map((each) => JSON.stringify(each));
  const setting = { config: configWith(), scope: EVERYWHERE, clock: () => NOW };
  const store = await storeFromDumps([scratchFile("dump.json", lines.join("\n"))], setting);
  expect(viewsIn(store)).toMatchObject([{ reason: "NodeNotReady" }, { detail: expect.stringContaining("user") }]);
  expect(store.count("pods")).toBe(1202);
});

test("DRA devices count as held, once, and only by pods in limbo", async () => {
  const store = storeOf([
    heldBySidecar({ name: "a" }),
    working({ name: "b" }),
    aResourceClaim(
      "own",
      ["a"],
      [{ request: "gpus" }, { request: "any/small" }, { request: "gpus", adminAccess: true }],
    ),
    aResourceClaim("shared", ["a", "b"]),
    aResourceClaim("healthy", ["b"]),
  ]);
  const held = (await metricsOf(store)).select("limbo_held_resources");
  expect(Object.fromEntries(held.map(({ labels, value }) => [labels.resource, value]))).toEqual({
    "deviceclass.resource.kubernetes.io/gpu.example.com": 2,
    "deviceclass.resource.kubernetes.io/slice.example.com": 1,
  });
});

describe("a watch", () => {
  function watching() {
    let now = NOW;
    const clock = () => now;
    const store = new Store({ config: configWith(), scope: EVERYWHERE, origin: "watch", clock, localClock: clock });
    const sourceOf = (name) => store.sources.find(({ resource }) => resource === name);
    const pass = (minutes, ...silent) => {
      now += minutes * MINUTE;
      for (const source of store.sources) if (!silent.includes(source.resource)) store.feed.synced(source);
      store.sweep();
    };
    const tell = (change, ...objects) => {
      for (const object of objects) store.feed.apply(change, slim(object));
      store.sweep();
    };
    return { store, sourceOf, pass, tell };
  }

  test("is ready without a resource that never answers", () => {
    const { store, pass } = watching();
    pass(0, "nodes");
    expect(store.ready).toBe(false);
    pass(0.1, "nodes");
    expect([store.ready, store.freshness.whyStale()]).toEqual([true, undefined]);
  });

  test("turns off only the findings of a resource that is denied, until it is allowed again", async () => {
    const { store, sourceOf, pass, tell } = watching();
    pass(0);
    tell("ADDED", aCronJob(), aClaim(deleted(HOUR, PROTECTION)));
    store.feed.failed(sourceOf("cronjobs"), "no", "forbidden");
    pass(0, "cronjobs");
    expect([linesOf(store), store.freshness.whyStale()]).toEqual([
      ["PersistentVolumeClaim/data FinalizerHeld"],
      undefined,
    ]);
    const metrics = await metricsOf(store);
    expect([metrics.value("limbo_resource_unread"), metrics.value("limbo_watch_stale")]).toEqual([1, 0]);
    pass(0);
    expect(linesOf(store)).toHaveLength(2);
  });

  test("lets no grace run out on old news of a node", () => {
    const { store, pass, tell } = watching();
    pass(0);
    tell("ADDED", aNode("Unknown", 1), working());
    pass(20, "nodes");
    expect(linesOf(store)).toEqual([]);
    pass(0);
    expect(linesOf(store)).toEqual(["Pod/task NodeNotReady"]);
  });

  test("keeps no healthy pod, reads a lost node's pods once, and brings back none that went meanwhile", () => {
    const { store, pass, tell } = watching();
    const pods = ["stays", "goes"].map((name) => working({ name }));
    pass(0);
    tell("ADDED", aNode(), ...pods);
    expect([[...store.objectsOf("pods")], store.feed.beginReread(NOW)]).toEqual([[], undefined]);

    tell("MODIFIED", aNode("Unknown"));
    const reread = store.feed.beginReread(NOW);
    expect(reread.selections).toEqual([{ nodeName: "node-1" }]);
    tell("DELETED", pods[1]);
    for (const pod of pods) reread.add(slim(pod));
    reread.commit();
    tell("MODIFIED", aNode("False"));
    expect([linesOf(store), store.feed.beginReread(NOW)]).toEqual([["Pod/stays NodeNotReady"], undefined]);
  });
});
