// The enforcing pipeline, from an alert to the write, against an API server in memory and under a fake clock.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { afterEach, beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { ApiError } from "../../src/cluster/errors.js";
import { followCluster } from "../../src/cluster/follow.js";
import { postToPod } from "../../src/cluster/port-forward.js";
import { COMPLETED_ANNOTATION, HOLD_TAINT, STATE_NAME } from "../../src/model/names.js";
import { ACTION_NAMES } from "../../src/model/remediation.js";
import { SECOND } from "../../src/model/time.js";
import { Worker } from "../../src/remediation/worker.js";
import { OwnerTable } from "../../src/state/owners.js";
import { Store } from "../../src/state/store.js";
import {
  ago,
  aJob,
  aNamespace,
  aPod,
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
  waiting,
  withBadImage,
} from "../builders.js";
import { MemoryApi, refusal } from "../faults/memory-api.js";
import { scratchDir, startExporter, waitFor } from "../harness/index.js";

// The fake clock replaces only the global timers.
vi.mock("node:timers/promises", async (original) => ({
  ...(await original<object>()),
  setTimeout: (delay, value, { signal } = {}) =>
    new Promise((resolve, reject) => {
      const abort = () => reject(signal.reason);
      if (signal?.aborted) return abort();
      signal?.addEventListener("abort", abort);
      setTimeout(() => resolve(signal?.removeEventListener("abort", abort) ?? value), delay);
    }),
}));
vi.mock("node:fs/promises", { spy: true });
vi.mock("../../src/cluster/port-forward.js");

beforeEach(() => void vi.useFakeTimers({ now: NOW, toFake: ["setTimeout", "clearTimeout", "Date", "performance"] }));
afterEach(() => void vi.useRealTimers());

const TICK = 100;
const TOLERATES_ALL = { tolerations: [{ operator: "Exists" }] };
const NO_NODES = ({ resource }) => resource !== "nodes";

const aNode = (name = "node-1", { taints = [], labels = {} } = {}) => ({
  apiVersion: "v1",
  kind: "Node",
  metadata: { name, uid: `uid-${name}`, labels },
  spec: { taints },
});
const aHold = (secondsLeft) => ({ key: HOLD_TAINT, value: `${NOW / SECOND + secondsLeft}`, effect: "NoSchedule" });
const aState = (data) => ({
  apiVersion: "v1",
  kind: "ConfigMap",
  metadata: { namespace: "kube-limbo", name: STATE_NAME },
  data,
});
const queued = (spec = {}, more = {}) =>
  aPod([container("main", waiting("ContainerCreating"))], {
    name: "queued",
    namespace: "other",
    phase: "Pending",
    age: 0,
    spec: { nodeName: undefined, ...spec },
    ...more,
  });
const begun = (more = {}) => heldBySidecar({ annotations: { [COMPLETED_ANNOTATION]: ago(0) }, ...more });
const apiWith = (...objects) => new MemoryApi(aNamespace(), aNode(), ...objects);
const holdsIn = (taints) => taints.filter(({ key }) => key === HOLD_TAINT);

/** The writes to nodes, pods and Jobs, each in a few words. */
function stepsIn(api) {
  return api.writes.flatMap(({ verb, resource, name, subresource, body, at }) => {
    if (resource === "configmaps" || resource === "events") return [];
    if (resource === "nodes")
      return { at, what: `${holdsIn(body.spec.taints).length > 0 ? "taint" : "untaint"} ${name}` };
    return { at, what: `${body.status?.phase ?? subresource ?? verb} ${name}` };
  });
}

/** An enforcing worker with its watches, and with the loops that src/exporter.ts gives it. */
async function start(api, remediation = {}, settings = {}) {
  const config = configWith({ ...settings, remediation: { mode: "enforce", ...remediation } });
  const store = new Store({ config, scope: EVERYWHERE, origin: "watch", clock: api.now });
  const lines = [];
  const note = (fields, message) => void lines.push({ msg: message, ...fields });
  const log = { debug() {}, info: note, warn: note, error: note };
  const stop = new AbortController();
  const { signal } = stop;
  const counters = { countOutcome() {}, countRefusal() {} };
  const worker = new Worker({
    cluster: api,
    store,
    owners: new OwnerTable(store),
    counters,
    log,
    signal,
    hardStopSignal: signal,
  });
  void followCluster(api, EVERYWHERE, store.feed, log, signal);
  void worker.holds.follow(signal);
  onTestFinished(() => stop.abort());

  const until = async (condition) => {
    while (!condition()) {
      if (signal.aborted) throw new Error("the test has ended");
      await vi.advanceTimersByTimeAsync(TICK);
      store.sweep();
      worker.resume();
      if (Date.now() % SECOND === 0) void Promise.all([worker.refresh(), worker.releaseNodes()]);
    }
  };
  const pass = (duration) => {
    const end = Date.now() + duration;
    return until(() => Date.now() >= end);
  };
  const alert = () =>
    worker.offer(
      [...store.findings()].map(({ finding: { condition, owner, object } }) => ({
        condition,
        owner,
        namespace: object.namespace,
        alert: { name: "LimboRemediate" },
      })),
    );
  const results = () => lines.filter(({ outcome, guard }) => outcome || guard);
  /** Alerts, and gives the next outcomes or refusals once the nodes have had time to open. */
  const remediate = async (count = 1) => {
    const known = results().length;
    alert();
    await until(() => results().length >= known + count);
    await pass(2 * SECOND);
    return results().slice(known);
  };
  await until(() => store.ready);
  await pass(SECOND);
  return { worker, lines, until, pass, alert, results, remediate, steps: () => stepsIn(api).map(({ what }) => what) };
}

describe("an alert leads to the write of", () => {
  const cronJob = {
    apiVersion: "batch/v1",
    kind: "CronJob",
    metadata: { namespace: "ci", name: "nightly", uid: "uid-nightly" },
    spec: { schedule: "0 * * * *", concurrencyPolicy: "Forbid" },
    status: { lastScheduleTime: ago(600), active: [{ uid: "uid-work" }] },
  };
  const CASES = {
    "complete-pod": [[heldBySidecar(ofJob(), 1), aJob()], [], ["taint node-1", "Failed task", "untaint node-1"]],
    "delete-pod": [[withBadImage()], [], ["delete task"]],
    "evict-pod": [[withBadImage()], [{ reasons: ["ImagePull"], action: "evict-pod" }], ["eviction task"]],
    "remove-finalizer": [[finished({ ...ofJob(), deletionTimestamp: ago(60) })], [], ["patch task"]],
    "fail-job": [[withBadImage(ofJob()), aJob(controlledBy("CronJob", "nightly")), cronJob], [], ["patch work"]],
    "stop-sidecars": [[heldBySidecar()], [{ condition: "main-terminated", action: "stop-sidecars" }], ["patch task"]],
    "fail-pod": [[withBadImage()], [{ reasons: ["ImagePull"], action: "fail-pod" }], ["patch task"]],
  };

  test.each(ACTION_NAMES)("%s, with its evidence, its Event and its share of the budget", async (action) => {
    const [objects, rules, writes] = CASES[action];
    const api = apiWith(...objects);
    vi.mocked(postToPod).mockImplementation(async () => void api.stopContainers("task", "Succeeded"));
    const { remediate, steps, pass, lines, worker } = await start(api, { rules });
    // The store waits before it believes that a Job is gone.
    await pass(MINUTE);
    expect(steps(), "before the alert").toEqual([]);

    expect(await remediate()).toMatchObject([{ action, outcome: "done" }]);

    expect(steps()).toEqual(writes);
    expect(lines.filter(({ evidence }) => evidence)).toMatchObject([{ evidence: { action, uid: "uid-task" } }]);
    expect(api.all("events")).toMatchObject([{ action, metadata: { namespace: "ci" } }]);
    expect(worker.status().budgetRemaining).toBe(99);
  });

  test.each(ACTION_NAMES)("nothing for %s in a dry run or a pause", async (action) => {
    const [objects, rules] = CASES[action];
    for (const [mode, data, result] of [
      ["dry-run", {}, { outcome: "dry-run" }],
      ["enforce", { pause: "{}" }, { guard: "paused" }],
    ]) {
      const api = apiWith(...objects, aState(data));
      const { remediate, steps, pass } = await start(api, { mode, rules });
      await pass(MINUTE);
      expect(await remediate()).toMatchObject([{ action, ...result }]);
      expect(mode === "dry-run" ? api.writes : steps()).toEqual([]);
    }
  });
});

describe("the hold on a node", () => {
  test("begins 2 s before the phase is set, ends 1 s after the containers have stopped, and keeps other taints", async () => {
    const taints = [{ key: "gpu", value: "true", effect: "NoExecute", timeAdded: ago(60) }];
    const late = { key: "maintenance", effect: "NoSchedule" };
    const api = apiWith(aNode("node-1", { taints }), heldBySidecar());
    api.before = ({ verb, resource }) => {
      if (verb !== "patch" || resource !== "nodes") return;
      // Someone else's taint comes between our read and our write.
      api.change("nodes", "node-1", { spec: { taints: [...taints, late] } });
      api.before = () => undefined;
    };

    await (await start(api)).remediate();

    const [taint, phase, untaint] = stepsIn(api);
    expect([taint.what, phase.what, untaint.what]).toEqual(["taint node-1", "Succeeded task", "untaint node-1"]);
    expect(phase.at - taint.at).toBeGreaterThanOrEqual(2 * SECOND);
    expect(untaint.at - phase.at).toBeGreaterThanOrEqual(api.timeToStop + SECOND);
    const [held, released] = api.writes
      .filter(({ resource }) => resource === "nodes")
      .map(({ body }) => body.spec.taints);
    expect(held).toEqual([...taints, late, { key: HOLD_TAINT, value: expect.any(String), effect: "NoSchedule" }]);
    expect(held[2].value * SECOND).toBeGreaterThan(phase.at + 30 * SECOND);
    expect(released).toEqual([...taints, late]);
  });

  test("covers a node's pods in one wave, and leaves a gap before the next", async () => {
    const api = apiWith(...["a", "b", "c"].map((name) => heldBySidecar({ name })));
    const { remediate, steps, pass } = await start(api);

    await remediate(3);
    api.add(heldBySidecar({ name: "d" }));
    await pass(SECOND);
    await remediate();

    expect(
      steps()
        .map((step) => step.split(" ")[0])
        .join(),
    ).toBe("taint,Succeeded,Succeeded,Succeeded,untaint,taint,Succeeded,untaint");
    const [opened, closed] = stepsIn(api).slice(4);
    expect(closed.at - opened.at).toBeGreaterThan(10 * SECOND);
  });

  test("covers 50 pods in one wave though each request takes 200 ms, and takes each from the budget", async () => {
    const api = apiWith(...Array.from({ length: 50 }, (_, index) => heldBySidecar({ name: `pod-${index}` })));
    const send = api.send.bind(api);
    api.send = (request) => new Promise((resolve) => setTimeout(resolve, 200)).then(() => send(request));
    const { alert, until, steps, worker } = await start(api, { budget: { actions: 60 } });

    alert();
    await until(() => steps().includes("untaint node-1"));

    expect(steps().filter((step) => step.startsWith("Succeeded"))).toHaveLength(50);
    expect(worker.status().budgetRemaining).toBe(10);
  });

  test("is taken once by two replicas that get the same alerts", async () => {
    const api = apiWith(...["a", "b"].map((name) => heldBySidecar({ name })));
    const [one, two] = [await start(api), await start(api)];

    one.alert();
    two.alert();
    await one.until(() => one.steps().includes("untaint node-1"));
    await two.pass(30 * SECOND);

    expect(one.steps().sort()).toEqual(["Succeeded a", "Succeeded b", "taint node-1", "untaint node-1"]);
  });

  test.each([
    [5, 1],
    [50, 3],
  ])("is on no more than %i percent of six nodes, and on at least one", async (maxPercent, most) => {
    const names = Array.from({ length: 6 }, (_, index) => `node-${index}`);
    const api = apiWith(
      ...names.flatMap((name) => [aNode(name), heldBySidecar({ name: `on-${name}`, spec: { nodeName: name } })]),
    );
    const { remediate, steps } = await start(api, { nodeHold: { maxPercent } });

    expect(await remediate(6)).toMatchObject(Array(6).fill({ outcome: "done" }));

    let held = 0;
    const counts = steps().map((step) => (held += { taint: 1, untaint: -1 }[step.split(" ")[0]] ?? 0));
    expect([Math.max(...counts), held]).toEqual([most, 0]);
  });

  test("ends at its expiry if the containers never stop", async () => {
    const api = apiWith(heldBySidecar());
    api.timeToStop = 60 * MINUTE;
    const { alert, until, steps } = await start(api);

    alert();
    await until(() => steps().length === 3);

    const expiry = holdsIn(api.writes.find(({ resource }) => resource === "nodes").body.spec.taints)[0].value * SECOND;
    expect(stepsIn(api)[2]).toEqual({
      what: "untaint node-1",
      at: expect.toSatisfy((at) => at >= expiry && at <= expiry + 2 * SECOND),
    });
  });

  test.each([
    ["has expired", aHold(-1), [], 0, 3],
    ["has no expiry", { ...aHold(0), value: "soon" }, [], 0, 3],
    ["covers no pod", aHold(3600), [], 12, 17],
    [
      "covers only a pod whose annotation is in the future",
      aHold(3600),
      [aPod([container("main", running())], { annotations: { [COMPLETED_ANNOTATION]: ago(-600) } })],
      12,
      17,
    ],
  ])("is removed by the next start if it %s", async (_, hold, pods, soonest, latest) => {
    const api = apiWith(aNode("node-1", { taints: [hold] }), aState({ pause: "{}" }), ...pods);
    const { pass, worker } = await start(api);

    await pass(latest * SECOND);

    expect(stepsIn(api)).toEqual([
      { what: "untaint node-1", at: expect.toSatisfy((at) => at >= NOW + soonest * SECOND) },
    ]);
    expect(worker.status().heldNodes).toEqual([]);
  });

  test("that was left behind stays until the containers under it have stopped", async () => {
    const api = apiWith(aNode("node-1", { taints: [aHold(60)] }), begun({ phase: "Succeeded" }));
    const { pass, steps, worker } = await start(api);

    await pass(25 * SECOND);
    expect([steps(), worker.status().heldNodes]).toEqual([[], [{ name: "node-1", expiresAt: NOW + MINUTE }]]);
    api.stopContainers("task");
    await pass(3 * SECOND);

    expect(steps()).toEqual(["untaint node-1"]);
  });

  test("is counted, and not touched, in a dry run", async () => {
    const api = apiWith(aNode("node-1", { taints: [aHold(-1)] }));
    const { pass, worker } = await start(api, { mode: "dry-run" });
    await pass(20 * SECOND);
    expect([api.writes, worker.status().heldNodes.length]).toEqual([[], 1]);
  });

  test("must be in place: if the taint is denied, no phase is set and no budget is used", async () => {
    const api = apiWith(heldBySidecar());
    api.before = ({ verb, resource }) => {
      if (verb === "patch" && resource === "nodes") throw refusal(422, "Invalid");
    };
    const { remediate, steps, worker } = await start(api);

    expect(await remediate()).toMatchObject([
      { guard: "node-room", why: expect.stringContaining("could not be held") },
    ]);
    expect([steps(), worker.status().budgetRemaining]).toEqual([[], 100]);
  });

  test.each([
    ["paused", aState({ pause: "{}" })],
    ["node-room", queued(TOLERATES_ALL)],
  ])("is not taken if %s has come to refuse while the pod waited for its wave", async (guard, object) => {
    const api = apiWith(aNode("node-2", { taints: [aHold(10)] }), heldBySidecar());
    const { alert, pass, until, results, steps } = await start(api);
    alert();
    await pass(3 * SECOND);

    api.add(object);
    await until(() => results().length > 0);

    expect([results(), steps()]).toMatchObject([[{ guard }], ["untaint node-2"]]);
  });
});

describe("the guard node-room", () => {
  const HELD = ["taint node-1", "Succeeded task", "untaint node-1"];
  const UNHELD = ["Succeeded task"];
  const slow = heldBySidecar({ spec: { terminationGracePeriodSeconds: 301 } });
  const inZone = (operator) => ({
    ...TOLERATES_ALL,
    affinity: {
      nodeAffinity: {
        requiredDuringSchedulingIgnoredDuringExecution: {
          nodeSelectorTerms: [{ matchExpressions: [{ key: "zone", operator, values: ["a"] }] }],
        },
      },
    },
  });
  const zoned = aNode("node-1", { labels: { zone: "a" } });
  const onlyOurs = { tolerations: [{ key: HOLD_TAINT, operator: "Exists" }] };
  const ownPodsOnly = (call) => NO_NODES(call) && !call.query?.fieldSelector?.startsWith("spec.nodeName");
  const accepting = { acceptUnheldNode: true };
  const ofLongJob = (spec = {}) => [heldBySidecar({ ...ofJob(), spec }), aJob({ spec: { completions: 2 } })];

  async function tryWith(objects, remediation, allows) {
    const api = apiWith(heldBySidecar(), ...objects);
    api.allows = allows ?? api.allows;
    const { remediate, steps } = await start(api, remediation);
    return [await remediate(), steps()];
  }

  test.for([
    ["an ordinary pod waits", HELD, [queued()]],
    ["a tolerating pod selects other nodes", HELD, [zoned, queued({ ...TOLERATES_ALL, nodeSelector: { zone: "b" } })]],
    ["a tolerating pod's affinity rules the node out", HELD, [zoned, queued(inZone("NotIn"))]],
    [
      "another taint keeps a tolerating pod off",
      HELD,
      [aNode("node-1", { taints: [{ key: "gpu", effect: "NoSchedule" }] }), queued(onlyOurs)],
    ],
    ["a pod tolerates only NoExecute", HELD, [queued({ tolerations: [{ operator: "Exists", effect: "NoExecute" }] })]],
    ["the tolerating pod is a DaemonSet's", HELD, [queued(TOLERATES_ALL, controlledBy("DaemonSet", "agent"))]],
    [
      "the tolerating pod is another replica of ours",
      HELD,
      [queued(onlyOurs, controlledBy("ReplicaSet", "kube-limbo"))],
    ],
    ["maxGrace allows a long grace", HELD, [slow], { nodeHold: { maxGrace: "6m" } }],
    ["the node can be held, whatever acceptUnheldNode says", HELD, [queued()], accepting],
    [
      "the node is Fargate's",
      UNHELD,
      [aNode("node-1", { labels: { "eks.amazonaws.com/compute-type": "fargate" } }), slow, queued(TOLERATES_ALL)],
    ],
    ["only the pod claims to be Fargate's", HELD, [heldBySidecar({ spec: { schedulerName: "fargate-scheduler" } })]],
    ["it has no right on nodes and no pod waits", UNHELD, [], {}, NO_NODES],
    ["it has no right on nodes, a pod waits, and that is accepted", UNHELD, [queued()], accepting, NO_NODES],
    ["it cannot see who waits, and that is accepted", UNHELD, [], accepting, ownPodsOnly],
  ])("lets a completion pass where %s", async ([, steps, objects, remediation, allows]) => {
    expect(await tryWith(objects, remediation, allows)).toMatchObject([[{ outcome: "done" }], steps]);
  });

  test.for([
    ["a waiting pod tolerates every taint", /pod other\/queued tolerates/, [queued(TOLERATES_ALL)]],
    ["one tolerates the hold by its key", /pod other\/queued tolerates/, [queued(onlyOurs)]],
    ["a tolerating pod's affinity fits the node", /pod other\/queued/, [zoned, queued(inZone("In"))], accepting],
    ["its Job's next pod would tolerate the hold", /next pod of Job work tolerates/, ofLongJob(TOLERATES_ALL)],
    ["the grace is past maxGrace", /5m1s.*maxGrace/, [slow], accepting],
    [
      "the node is a virtual kubelet",
      /virtual kubelet/,
      [aNode("node-1", { labels: { type: "virtual-kubelet" } })],
      accepting,
    ],
    [
      "the node has a virtual kubelet's taint",
      /virtual kubelet/,
      [aNode("node-1", { taints: [{ key: "virtual-kubelet.io/provider", effect: "NoSchedule" }] })],
    ],
    [
      "it has no right on nodes and a pod waits",
      /other\/queued.*patch nodes.*acceptUnheldNode/,
      [queued()],
      {},
      NO_NODES,
    ],
    [
      "it may only read nodes and a pod waits",
      /other\/queued/,
      [queued()],
      {},
      (call) => NO_NODES(call) || call.verb !== "patch",
    ],
    ["it has no right on nodes and its Job has more to run", /next pod of Job work/, ofLongJob(), {}, NO_NODES],
    ["it cannot see who waits", /cannot see.*acceptUnheldNode/, [], {}, ownPodsOnly],
  ])("refuses where %s", async ([, why, objects, remediation, allows]) => {
    expect(await tryWith(objects, remediation, allows)).toMatchObject([
      [{ guard: "node-room", why: expect.stringMatching(why) }],
      [],
    ]);
  });

  test("still sees a waiting pod when the list of them has to start again", async () => {
    const api = apiWith(heldBySidecar(), queued(), queued({}, { name: "second" }));
    api.allows = NO_NODES;
    const { remediate } = await start(api);
    api.pageSize = 1;
    api.before = ({ query }) => {
      if (!query.continue) return;
      api.before = () => undefined;
      throw refusal(429, "TooManyRequests");
    };

    expect(await remediate()).toMatchObject([{ guard: "node-room" }]);
  });
});

describe.each([
  ["paused", { pause: "{}" }, {}],
  ["budget", {}, { budget: { actions: 0 } }],
])("resuming under the guard %s", (guard, data, remediation) => {
  test("takes no new hold for a Running pod, which anyone can annotate", async () => {
    const { until, results, steps } = await start(apiWith(begun(), aState(data)), remediation);
    await until(() => results().length > 0);
    expect([results(), steps()]).toMatchObject([[{ guard }], []]);
  });

  test("holds the node for a pod whose phase is terminal already", async () => {
    const api = apiWith(begun({ phase: "Succeeded" }), aState(data));
    const { pass, results, steps } = await start(api, remediation);
    await pass(20 * SECOND);
    expect(steps()).toEqual(["taint node-1"]);

    api.stopContainers("task");
    await pass(3 * SECOND);

    expect([results(), steps()]).toMatchObject([[{ outcome: "done" }], ["taint node-1", "untaint node-1"]]);
  });
});

test("a terminal pod whose containers never stop does not close its node past maxGrace", async () => {
  const api = apiWith(begun({ phase: "Succeeded", spec: { terminationGracePeriodSeconds: 3600 } }));
  const { pass, steps } = await start(api, { nodeHold: { maxGrace: "10s" } });
  await pass(MINUTE);
  expect(steps()).toEqual([]);
});

describe("the record", () => {
  const failing = (api, matches, error) => {
    api.before = (call) => {
      if (matches(call)) throw error;
    };
  };
  const withFolder = (more = {}) => ({ evidence: { directory: scratchDir("evidence"), ...more } });
  const filesIn = ({ evidence: { directory } }) =>
    readdirSync(directory).map((name) => readFileSync(join(directory, name), "utf8"));

  test.each([
    ["get", "the API server's", refusal(404, "NotFound", { kind: "pods", name: "task" }), { outcome: "gone" }],
    ["delete", "the API server's", refusal(404, "NotFound", { kind: "pods", name: "task" }), { outcome: "gone" }],
    ["get", "a gateway's", new ApiError(404, 'pods "task" not found'), { guard: "stale-data" }],
    ["delete", "a gateway's", new ApiError(404, 'pods "task" not found'), { outcome: "failed" }],
  ])("of a %s that gets %s 404", async (verb, _, error, result) => {
    const api = apiWith(withBadImage());
    failing(api, (call) => call.verb === verb && call.name === "task", error);
    expect(await (await start(api)).remediate()).toMatchObject([result]);
  });

  test("does not take a Job behind a gateway's 404 for gone", async () => {
    const api = apiWith(finished({ ...ofJob(), deletionTimestamp: ago(60) }));
    failing(api, ({ name }) => name === "work", new ApiError(404, 'jobs.batch "work" not found'));
    const { remediate, pass, steps } = await start(api);
    await pass(MINUTE);
    expect([await remediate(), steps()]).toMatchObject([[{ guard: "job-unknown" }], []]);
  });

  test.each([
    ["is Terminating", refusal(403, "Forbidden", { causes: [{ reason: "NamespaceTerminating" }] }), ["default"]],
    ["has a full quota", refusal(403, "Forbidden"), []],
    ["is behind a gateway's 404", new ApiError(404, 'namespaces "ci" not found'), []],
    ["meets a server error", refusal(500, "InternalError"), []],
  ])("has its Event in the right place when the namespace %s", async (_, error, places) => {
    const api = apiWith(withBadImage());
    failing(
      api,
      ({ verb, resource, namespace }) => verb === "create" && resource === "events" && namespace === "ci",
      error,
    );

    expect(await (await start(api)).remediate()).toMatchObject([{ outcome: "done" }]);

    expect(api.all("events").map(({ metadata }) => metadata.namespace)).toEqual(places);
  });

  const LEAK = 'exec: "psql --password=hunter2": executable file not found';
  const startError = { terminated: { ...exited(128, 120, { reason: "StartError" }).terminated, message: LEAK } };
  const kubeletEvent = (reason) => ({
    kind: "Event",
    metadata: { namespace: "ci", name: reason },
    involvedObject: { uid: "uid-task" },
    reason,
    message: `Error: ${LEAK}`,
  });

  test.each([
    ["a StartError", aPod([container("main", startError), container("istio-proxy", running())])],
    ["a waiting message", aPod([container("main", waiting("CreateContainerError", LEAK))], { phase: "Pending" })],
    [
      "a crash loop",
      aPod([container("main", waiting("RunContainerError", LEAK), { restarts: 9, last: startError })], {
        spec: { restartPolicy: "OnFailure" },
      }),
    ],
  ])("holds no password from %s or the kubelet's Events", async (_, pod) => {
    const api = apiWith(pod, ...["Failed", "FailedPostStartHook", "Unhealthy"].map(kubeletEvent));
    const folder = withFolder();
    const rules = ["pending-timeout", "stuck"].map((condition) => ({
      condition,
      action: "delete-pod",
      acceptRerun: true,
    }));
    const { remediate, lines } = await start(api, { ...folder, rules });

    expect(await remediate()).toMatchObject([{ outcome: "done" }]);

    const [file] = filesIn(folder);
    const ours = api.all("events").filter(({ reason }) => reason === "LimboRemediated");
    expect([JSON.parse(file).events.length, ours.length]).toEqual([3, 1]);
    expect(JSON.stringify([lines, file, ours])).not.toContain("hunter2");
  });

  test("keeps the end of a long log, and says that the rest is missing", async () => {
    const api = apiWith(heldBySidecar());
    api.logs.main = `the start ${"x".repeat(100_000)}\nthe cause\n`;
    const folder = withFolder({ logLines: 2 });

    await (await start(api, folder)).remediate();

    const { logs, gaps } = JSON.parse(filesIn(folder)[0]);
    expect([logs.main, gaps]).toEqual([
      expect.stringMatching(/^x+\nthe cause\n$/),
      [expect.stringContaining("log of main")],
    ]);
  });

  test("on a full disk holds the action back, and leaves no file", async () => {
    const folder = withFolder();
    const { remediate, steps } = await start(apiWith(withBadImage()), folder);
    vi.mocked(writeFile).mockImplementationOnce(async (path) => {
      writeFileSync(path as string, "{");
      throw new Error("ENOSPC: no space left on device");
    });

    expect(await remediate()).toMatchObject([{ guard: "evidence", why: expect.stringContaining("ENOSPC") }]);
    expect([steps(), filesIn(folder)]).toEqual([[], []]);
  });
});

test("a pause that is set on a corrupt state outlasts that state's deletion", async () => {
  const api = apiWith(withBadImage(), aState({ spends: "[{" }));
  const { remediate, pass, steps } = await start(api);
  expect(await remediate()).toMatchObject([{ guard: "stale-data" }]);

  api.change("configmaps", STATE_NAME, { data: { pause: "{}" } });
  await pass(2 * SECOND);
  api.remove("configmaps", STATE_NAME);

  expect([await remediate(), steps()]).toMatchObject([[{ guard: "paused" }], []]);
  expect(api.get("configmaps", STATE_NAME).data).toMatchObject({ spends: "[]", pause: expect.any(String) });
});

test.each([
  ["warn", true],
  ["error", false],
])(
  "serve --log-level %s writes the audit log, and heeds the level in warning of a missing phase lock",
  async (level, warns) => {
    vi.useRealTimers();
    const api = apiWith(withBadImage());
    const { kubeconfig, close } = await api.listen();
    onTestFinished(close);
    const config = { remediation: { mode: "enforce", stateNamespace: "kube-limbo" } };
    const exporter = await startExporter({ kubeconfig, config, args: ["--log-level", level] });
    onTestFinished(async () => void (await exporter.stop()));
    await waitFor(
      "the lock to be missed",
      async () => (await exporter.metrics()).select("limbo_phase_lock")[0]?.value === 0,
    );

    await exporter.sendAlert({ condition: "pending-timeout", namespace: "ci", owner_kind: "None", owner_name: "task" });

    await waitFor("the outcome", () => exporter.logs().some(({ outcome }) => outcome));
    expect(exporter.logs().map(({ msg }) => msg)).toEqual([
      ...(warns ? [expect.stringContaining("no phase lock")] : []),
      "evidence before delete-pod",
      "delete-pod: done",
    ]);
    expect(api.all("pods")).toEqual([]);
  },
);
