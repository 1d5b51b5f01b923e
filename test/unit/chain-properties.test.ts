import fc from "fast-check";
import { expect, test } from "vitest";
import { kindOf } from "../../src/detect/kinds/index.js";
import { qualifiedResourceOf } from "../../src/model/objects.js";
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
  MINUTE,
  NOW,
  ofJob,
  running,
  slim,
  storeOf,
  viewsIn,
} from "../builders.js";
import { aClaim, aCronJob, aNode, anObject, aResourceClaim, deleted, usingClaim } from "../objects.js";

const CONFIG = configWith({ otherResources: ["replicasets.apps", "topics.example.com"] });
const { constantFrom: oneOf } = fc;
const deletion = (...finalizers) => oneOf({}, deleted(1, ...finalizers), deleted(100, ...finalizers));
const spark = (role) => ({ labels: { "spark-app-selector": "app", "spark-role": role } });

const anyPod = fc
  .tuple(
    oneOf("a", "b", "c"),
    oneOf("Running", "Running", "Succeeded"),
    oneOf("node-1", "node-2"),
    oneOf({}, usingClaim),
    oneOf(
      {},
      ofJob(),
      controlledBy("Job", "work"),
      controlledBy("ReplicaSet", "web"),
      spark("driver"),
      spark("executor"),
    ),
    oneOf({}, {}, {}, { deletionTimestamp: ago(100) }),
  )
  .map(([name, phase, nodeName, volumes, owner, going]) => {
    const main = container("main", phase === "Running" ? running() : exited(0));
    return aPod([main], { name, phase, spec: { nodeName, ...volumes }, ...owner, ...going });
  });

const anyObject = fc.oneof(
  { weight: 5, arbitrary: anyPod },
  fc
    .tuple(oneOf("True", "False", "Unknown"), oneOf(1, 100), oneOf("node-1", "node-2"))
    .map(([ready, since, name]) => aNode(ready, since, { name })),
  deletion("kubernetes.io/pvc-protection").map(aClaim),
  fc
    .tuple(oneOf(1, 3), oneOf({}, { active: 0, conditions: [condition("Failed", true, 100)] }))
    .map(([size, status]) =>
      aJob({ ...controlledBy("CronJob", "nightly"), spec: { parallelism: size, completions: size }, status }),
    ),
  fc
    .tuple(oneOf("Allow", "Forbid"), fc.boolean(), oneOf([], [{ uid: "uid-work" }]))
    .map(([concurrencyPolicy, suspend, active]) =>
      aCronJob({ concurrencyPolicy, suspend }, { active, lastScheduleTime: ago(600) }),
    ),
  deletion("foregroundDeletion").map((going) => anObject("apps/v1", "ReplicaSet", "web", going)),
  deletion("example.com/hold").map((going) => anObject("example.com/v1", "Topic", "orders", going)),
  fc
    .tuple(fc.subarray(["a", "b"]), deletion("x/y"))
    .map(([pods, going]) => aResourceClaim("gpu", pods, undefined, going)),
  oneOf(aNamespace(), aNamespace("ci", { deletionTimestamp: ago(100) })),
);

const newStore = (clock) =>
  new Store({ config: CONFIG, scope: EVERYWHERE, origin: "watch", clock, localClock: () => NOW });
const RESOURCES = newStore(Date.now).sources.map(({ resource }) => resource);
const anyStep = fc.oneof(
  { weight: 12, arbitrary: fc.record({ put: anyObject }) },
  { weight: 3, arbitrary: fc.record({ remove: anyObject }) },
  { weight: 1, arbitrary: fc.record({ cut: oneOf(...RESOURCES), denied: fc.boolean() }) },
  { weight: 1, arbitrary: fc.record({ beginList: oneOf("pods", ...RESOURCES) }) },
  { weight: 2, arbitrary: fc.constant({ beginReread: true }) },
  { weight: 2, arbitrary: fc.constant({ finish: true }) },
  { weight: 4, arbitrary: fc.record({ sweepAfter: fc.integer({ min: 0, max: 20 * MINUTE }) }) },
);

function resourceOf(object) {
  const slimmed = slim(object);
  return kindOf(slimmed).kind === "" ? qualifiedResourceOf(slimmed.type) : kindOf(slimmed).resource;
}

/** A watcher also remembers when it saw something go, which a fresh list cannot know. */
function comparable(store) {
  const remembers = ["NoPods", "ShortOfPods", "NotScheduling", "LeaderEnded"];
  const views = viewsIn(store).map((view) => (remembers.includes(view.reason) ? { ...view, since: "" } : view));
  const lent = [...store.findings()].flatMap(({ finding }) =>
    finding.lent ? [[finding.object.name, finding.lent]] : [],
  );
  return { views, lent: Object.fromEntries(lent), counts: RESOURCES.map((resource) => store.count(resource)) };
}

/** Plays the steps to a store that watches, and returns it with the objects that are left. */
function play(steps) {
  let [now, version] = [NOW, 0];
  const truth = new Map();
  const store = newStore(() => now);
  const sourceOf = (name) => store.sources.find(({ resource }) => resource === name);
  const objectsOf = (resource) => [...truth.values()].filter((object) => resourceOf(object) === resource);
  const broken = new Set(RESOURCES);
  /** For each list under way, the events that its watch will bring. */
  const backlogs = new Map();
  /** Reads that have begun. Other things happen before they end. */
  const endings = [];

  function beginList(resource) {
    if (backlogs.has(resource)) return;
    backlogs.set(resource, []);
    const listing = store.feed.beginList(sourceOf(resource));
    for (const object of objectsOf(resource)) listing.add(slim(object));
    endings.push(() => {
      listing.commit();
      for (const [change, object] of backlogs.get(resource)) store.feed.apply(change, slim(object));
      store.feed.synced(sourceOf(resource));
      backlogs.delete(resource);
      broken.delete(resource);
    });
  }

  function beginReread() {
    const reread = store.feed.beginReread(now);
    const isSelected = ({ spec }) =>
      reread.selections.some(({ nodeName }) => (nodeName ?? spec.nodeName) === spec.nodeName);
    const pods = reread && objectsOf("pods").filter(isSelected);
    if (reread) endings.push(() => [pods.map(slim).forEach(reread.add), reread.commit()]);
  }

  function tell(change, object) {
    const resource = resourceOf(object);
    if (backlogs.has(resource)) backlogs.get(resource).push([change, object]);
    else if (!broken.has(resource)) store.feed.apply(change, slim(object));
  }

  const finishAll = () => endings.splice(0).map((end) => end());
  for (const resource of RESOURCES) beginList(resource);
  finishAll();
  store.sweep();

  for (const { put, remove, cut, ...step } of steps) {
    const key = `${(put ?? remove)?.kind}/${(put ?? remove)?.metadata.name}`;
    if (put) {
      const object = { ...put, metadata: { ...put.metadata, resourceVersion: String(++version) } };
      tell(truth.has(key) ? "MODIFIED" : "ADDED", object);
      truth.set(key, object);
    } else if (remove && truth.has(key)) {
      tell("DELETED", truth.get(key));
      truth.delete(key);
    } else if (cut) {
      broken.add(cut);
      store.feed.failed(sourceOf(cut), "cut", step.denied ? "forbidden" : undefined);
    } else if (step.beginList) beginList(step.beginList);
    else if (step.beginReread) beginReread();
    else if (step.finish) endings.shift()?.();
    else if (step.sweepAfter !== undefined) {
      now += step.sweepAfter;
      store.sweep();
    }
  }

  finishAll();
  for (const resource of [...broken]) beginList(resource);
  finishAll();
  now += 15 * MINUTE;
  store.sweep();
  beginReread();
  finishAll();
  store.sweep();
  return { store, objects: [...truth.values()], now };
}

test("any order of changes to the objects of a chain leaves the same findings as a fresh scan", () => {
  const reached = new Set();
  fc.assert(
    fc.property(fc.array(anyStep, { minLength: 10, maxLength: 50, size: "max" }), (steps) => {
      const { store, objects, now } = play(steps);
      const watched = comparable(store);
      expect(watched).toEqual(comparable(storeOf(objects, { now, config: CONFIG })));
      for (const { kind, reason } of watched.views) reached.add(`${kind} ${reason}`);
    }),
    { seed: 20260611, numRuns: 1000 },
  );
  expect([...reached]).toEqual(
    expect.arrayContaining([
      "Pod NodeNotReady",
      "Pod LeaderEnded",
      "Job ShortOfPods",
      "CronJob NotScheduling",
      "PersistentVolumeClaim FinalizerHeld",
      "ReplicaSet FinalizerHeld",
      "Topic FinalizerHeld",
      "Namespace NamespaceTerminating",
    ]),
  );
});
