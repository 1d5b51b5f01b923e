import { expect, test } from "vitest";
import { createMetrics } from "../../src/metrics/exposition.js";
import { sourcesOf } from "../../src/model/feed.js";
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
  withBadImage,
} from "../builders.js";
import { parseMetrics } from "../harness/index.js";

const PODS = { resource: "pods", namespace: undefined };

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
  if (synced) for (const source of sourcesOf(EVERYWHERE)) store.feed.synced(source);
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
  const names = ['x",reason="y', "x\\n", "x\n# HELP", "x,reason:y"];
  tell("ADDED", ...names.map((who, index) => withBadImage({ name: `pod-${index}`, annotations: { who } })));
  expect((await metrics()).select("limbo_pending_timeout_pods").map(({ labels }) => labels.owner_name)).toEqual(names);
});

test("an action's counter is born at 0, and goes some time after its namespace", async () => {
  const { tell, wait, counters, metrics } = watching();
  const done = async () =>
    (await metrics()).select("limbo_remediations_total", { outcome: "done" }).map(({ value }) => value);
  tell("ADDED", aNamespace(), withBadImage());
  expect(await done()).toEqual([0]);
  counters.countOutcome({
    namespace: "ci",
    condition: "pending-timeout",
    action: "delete-pod",
    outcome: "done",
    at: NOW,
  });
  tell("DELETED", withBadImage(), aNamespace());
  expect(await done()).toEqual([1]);
  wait(16);
  expect(await done()).toEqual([]);
});

test("a failure shows though another namespace's series went since the last scrape", async () => {
  const { tell, wait, counters, metrics } = watching();
  const count = (namespace, outcome, at) =>
    counters.countOutcome({ namespace, condition: "stuck", action: "delete-pod", outcome, at });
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
