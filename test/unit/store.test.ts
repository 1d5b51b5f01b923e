import { expect, test } from "vitest";
import { createMetrics } from "../../src/metrics/exposition.js";
import { OwnerTable } from "../../src/state/owners.js";
import { Store } from "../../src/state/store.js";
import {
  aJob,
  aNamespace,
  aPod,
  configWith,
  container,
  controlledBy,
  EVERYWHERE,
  exited,
  finished,
  MINUTE,
  NOW,
  ofJob,
  running,
  slim,
  viewsIn,
  waiting,
  withBadImage,
} from "../builders.js";
import { parseMetrics } from "../harness/index.js";

const PODS = { resource: "pods", namespace: undefined };

const cleared = (name, more = {}) => ({
  namespace: "ci",
  owner: { kind: "None", name },
  condition: "pending-timeout",
  action: "delete-pod",
  outcome: "done",
  at: NOW,
  ...more,
});

function watching(settings?, { synced = true } = {}) {
  let now = NOW;
  const store = new Store({
    config: configWith(settings),
    scope: EVERYWHERE,
    origin: "watch",
    clock: () => now,
    localClock: () => NOW,
  });
  const status = { mode: "dry-run", recent: [] };
  const counters = createMetrics({ store, owners: new OwnerTable(store), status: () => status, version: "1" });
  if (synced) for (const source of store.sources) store.feed.synced(source);
  store.sweep();
  return {
    store,
    counters,
    status,
    tell: (change, ...objects) => {
      for (const object of objects) store.feed.apply(change, slim(object));
      store.sweep();
    },
    wait: (minutes) => {
      now += minutes * MINUTE;
      store.sweep();
    },
    reasons: () => viewsIn(store).map(({ reason }) => reason),
    metrics: async () => parseMetrics((await counters.render()).toString()),
  };
}

test("a grace that runs out, and an action that falls due, show without any event", async () => {
  const { tell, wait, metrics } = watching();
  const counts = async () => [
    (await metrics()).value("limbo_pending_timeout_pods"),
    (await metrics()).value("limbo_remediable_pods"),
  ];
  tell("ADDED", withBadImage({ age: 0 }));
  expect(await counts()).toEqual([0, 0]);
  wait(15);
  expect(await counts()).toEqual([1, 0]);
  wait(45);
  expect(await counts()).toEqual([1, 1]);
});

test("before the first sync the counts are absent, not zero", async () => {
  const { samples } = await watching(undefined, { synced: false }).metrics();
  expect(samples.map(({ name }) => name).filter((name) => /^limbo_.*(pods|objects|last_sync|info)/.test(name))).toEqual(
    ["limbo_build_info"],
  );
});

test("no grace runs out while the data is stale, and the last counts stay", () => {
  const { store, tell, wait, reasons } = watching();
  tell("ADDED", withBadImage({ name: "old" }), withBadImage({ name: "young", age: 14 }));
  store.feed.failed(PODS, "cut");
  wait(30);
  expect(reasons()).toHaveLength(1);
  store.feed.synced(PODS);
  wait(0);
  expect(reasons()).toHaveLength(2);
});

test("a scrape between a pod's change and the next sweep sees no gap", async () => {
  const { store, tell, metrics } = watching();
  tell("ADDED", withBadImage({ resourceVersion: "1" }));
  store.feed.apply("MODIFIED", slim(withBadImage({ resourceVersion: "2" })));
  expect((await metrics()).value("limbo_pods")).toBe(1);
});

test("a pod seen before its Job is no orphan, until the Job has had time to show", () => {
  const { tell, wait, reasons } = watching();
  tell("ADDED", finished(ofJob()));
  expect(reasons()).toEqual([]);
  wait(1);
  expect(reasons()).toEqual(["JobGone"]);
});

test("a Job whose pod was deleted counts from when that pod was last seen", () => {
  const { tell, wait, reasons } = watching();
  const pod = aPod([container("main", running())], ofJob());
  tell("ADDED", aJob({ status: { active: 0 } }), pod);
  tell("DELETED", pod);
  wait(14);
  expect(reasons()).toEqual([]);
  wait(1);
  expect(reasons()).toEqual(["NoPods"]);
});

test("past maxOwners new owners fold, sums stay exact, and an owner keeps its series", async () => {
  const { tell, metrics } = watching({ maxOwners: 2 });
  const series = async () =>
    Object.fromEntries(
      (await metrics()).select("limbo_pending_timeout_pods").map(({ labels, value }) => [labels.owner_name, value]),
    );
  const [a, b, c, d] = ["a", "b", "c", "d"].map((name) => withBadImage({ name }));
  tell("ADDED", c, d);
  await series();
  tell("ADDED", a, b);
  tell("MODIFIED", c, d);
  expect(await series()).toEqual({ c: 1, d: 1, "(other)": 2 });
  tell("DELETED", c, a);
  expect(await series()).toEqual({ b: 1, d: 1 });
});

test("owners named by free text keep their own series", async () => {
  const platforms = [
    { name: "own", match: [{ annotations: { who: "*" } }], owner: { kind: "Own", from: [{ annotation: "who" }] } },
  ];
  const { tell, metrics } = watching({ platforms });
  const names = ['x",reason="y', "x\\n", "x # HELP", "x,reason:y"];
  tell("ADDED", ...names.map((who, index) => withBadImage({ name: `pod-${index}`, annotations: { who } })));
  expect((await metrics()).select("limbo_pending_timeout_pods").map(({ labels }) => labels.owner_name)).toEqual(names);
});

test("an action's counter is born at 0, and goes some time after its namespace", async () => {
  const { tell, wait, counters, metrics } = watching();
  const done = async () =>
    (await metrics()).select("limbo_remediations_total", { outcome: "done" }).map(({ value }) => value);
  tell("ADDED", aNamespace(), withBadImage());
  expect(await done()).toEqual([0]);
  counters.countOutcome(cleared("task"));
  tell("DELETED", withBadImage(), aNamespace());
  expect(await done()).toEqual([1]);
  wait(16);
  expect(await done()).toEqual([]);
});

test("a failure shows though another namespace's series went since the last scrape", async () => {
  const { tell, wait, counters, metrics } = watching();
  const count = (namespace, outcome, at) => counters.countOutcome(cleared("task", { namespace, outcome, at }));
  tell("ADDED", aNamespace());
  count("deleted", "done", NOW);
  await metrics();
  wait(16);
  count("ci", "failed", NOW + 16 * MINUTE);
  expect((await metrics()).value("limbo_remediations_total", { outcome: "failed" })).toBe(1);
  expect((await metrics()).select("limbo_remediations_total", { namespace: "deleted" })).toEqual([]);
});

test("a forged ownerReference cannot take over another owner's series", async () => {
  const { tell, metrics } = watching();
  tell(
    "ADDED",
    withBadImage({ name: "forged", ...controlledBy("Task,owner_name:a", "b") }),
    withBadImage({ name: "real", ...controlledBy("Task", "a,owner_name:b") }),
  );
  const series = (await metrics()).select("limbo_pending_timeout_pods");
  expect(series.map(({ labels, value }) => [labels.owner_kind, value])).toEqual([
    ["(other)", 1],
    ["Task", 1],
  ]);
});

test("holds and the phase lock are absent while unknown, and follow the status", async () => {
  const { status, metrics } = watching();
  const shown = async () => (await metrics()).text.match(/^limbo_(held_nodes|node_hold|phase_lock).*/gm);
  expect(await shown()).toBeNull();
  Object.assign(status, { phaseLock: false, heldNodes: [{ name: "node-1", expiresAt: 90_000 }] });
  expect(await shown()).toEqual([
    "limbo_phase_lock 0",
    "limbo_held_nodes 1",
    'limbo_node_hold_expiry_timestamp_seconds{node="node-1"} 90',
  ]);
  Object.assign(status, { phaseLock: undefined, heldNodes: [] });
  expect(await shown()).toEqual(["limbo_held_nodes 0"]);
});

test.each(["before", "after"])("the annotations of a Job seen %s its pod cover that pod, and can change", (order) => {
  const { tell, store } = watching();
  const pod = aPod([container("tunnel", running()), container("work", exited(0))], ofJob());
  const reasonAfter = (annotations) => {
    tell("MODIFIED", aJob({ annotations }));
    return viewsIn(store).find(({ kind }) => kind === "Pod")?.reason;
  };
  const mains = { "kube-limbo/main-containers": "work" };
  for (const object of order === "before" ? [aJob(), pod] : [pod, aJob()]) tell("ADDED", object);
  const changes = [{}, mains, { ...mains, "kube-limbo/ignore": "true" }, mains, {}];
  expect(changes.map(reasonAfter)).toEqual([undefined, "Succeeded", undefined, "Succeeded", undefined]);
});

const podCounts = async (metrics) =>
  (await metrics())
    .select("limbo_remediated_pods_total")
    .map(({ labels, value }) => `${labels.owner_name} ${labels.outcome} ${value}`);

test.for([
  [{ mode: "enforce" }, ["task done 0"]],
  [{ mode: "enforce", enforceNamespaces: ["other"] }, ["task dry-run 0"]],
  [
    {
      mode: "enforce",
      rules: [{ condition: "pending-timeout", action: "delete-pod", after: "1h", mode: "dry-run" }],
    },
    ["task dry-run 0"],
  ],
  [{ mode: "dry-run" }, ["task dry-run 0"]],
  [{ mode: "disabled" }, []],
])("under %j an owner's counter is born once its action is due", async ([remediation, born]) => {
  const { tell, wait, metrics } = watching({ remediation });
  tell("ADDED", withBadImage({ name: "task", age: 30 }));
  expect(await podCounts(metrics)).toEqual([]);
  wait(30);
  expect(await podCounts(metrics)).toEqual(born);
});

test("owners' counters fold past maxOwners, last while an action is due, and go when idle", async () => {
  const { tell, wait, counters, metrics } = watching({ maxOwners: 2 });
  tell("ADDED", aNamespace(), withBadImage({ name: "a" }));
  for (const name of ["a", "b", "c", "d"]) counters.countOutcome(cleared(name, { outcome: "dry-run" }));
  expect(await podCounts(metrics)).toEqual(["a dry-run 1", "b dry-run 1", "(other) dry-run 2"]);
  wait(16);
  expect(await podCounts(metrics)).toEqual(["a dry-run 1"]);
  tell("DELETED", withBadImage({ name: "a" }));
  wait(16);
  expect(await podCounts(metrics)).toEqual([]);
});

test("the folded owners' counter lasts while one of them has an action due, and no longer", async () => {
  const { tell, wait, counters, metrics } = watching({ maxOwners: 1 });
  tell("ADDED", aNamespace(), withBadImage({ name: "a" }), withBadImage({ name: "b" }));
  expect(await podCounts(metrics)).toEqual(["a dry-run 0", "(other) dry-run 0"]);
  counters.countOutcome(cleared("b", { outcome: "dry-run" }));
  wait(16);
  expect(await podCounts(metrics)).toEqual(["a dry-run 0", "(other) dry-run 1"]);
  tell("DELETED", withBadImage({ name: "b" }));
  wait(16);
  expect(await podCounts(metrics)).toEqual(["a dry-run 0"]);
});

test("extended resources show as held on a node, and as freed only by an action that was done", async () => {
  const { tell, counters, metrics } = watching();
  const amounts = async (name) =>
    Object.fromEntries((await metrics()).select(name).map(({ labels, value }) => [labels.resource, value]));
  const asking = (name, resource, spec = {}) => {
    const resources = { requests: { [resource]: "4" }, limits: { [resource]: "4" } };
    return aPod([container("main", waiting("ImagePullBackOff"), { resources })], { name, phase: "Pending", spec });
  };
  tell("ADDED", asking("a", "nvidia.com/gpu"), asking("b", "nvidia.com/gpu"));
  tell("ADDED", asking("c", "example.com/none", { nodeName: undefined }));
  expect(await amounts("limbo_held_resources")).toEqual({ "nvidia.com/gpu": 8 });
  expect(await amounts("limbo_freed_resources_total")).toEqual({ cpu: 0, memory: 0, "nvidia.com/gpu": 0 });

  const freed = { cpu: 0.5, memory: 1024, "nvidia.com/gpu": 4 };
  for (const outcome of ["done", "dry-run", "failed", "gone"]) counters.countOutcome(cleared("a", { outcome, freed }));
  counters.countOutcome(cleared("b", { freed: { memory: Number.POSITIVE_INFINITY } }));
  expect(await amounts("limbo_freed_resources_total")).toEqual(freed);
});

test("a pause shows since when it has stood", async () => {
  const { status, metrics } = watching();
  const since = async () => (await metrics()).select("limbo_remediation_paused_since_timestamp_seconds");
  expect(await since()).toEqual([]);
  status.pause = { since: NOW };
  expect(await since()).toMatchObject([{ value: NOW / 1000 }]);
  status.pausedNamespaces = new Map([["ci", { since: 60_000 }]]);
  expect((await metrics()).value("limbo_namespace_paused_since_timestamp_seconds", { namespace: "ci" })).toBe(60);
});
