// The real loop, from a trigger to the write, against an API server in memory and under a fake clock.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { afterEach, beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { ApiError } from "../../src/cluster/errors.js";
import { followCluster } from "../../src/cluster/follow.js";
import { postToPod } from "../../src/cluster/port-forward.js";
import { COMPLETED_ANNOTATION, RESERVATION_NAMESPACE, STATE_NAME } from "../../src/model/names.js";
import { ACTION_NAMES } from "../../src/model/remediation.js";
import { SECOND } from "../../src/model/time.js";
import { plannedOf } from "../../src/policy/plan.js";
import { ARMED_FOR, Controller, MAX_ARMED_OWNERS } from "../../src/remediation/controller.js";
import { Fix } from "../../src/remediation/fix.js";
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
  storeOf,
  waiting,
  withBadImage,
} from "../builders.js";
import { denial, MemoryApi, refusal } from "../faults/memory-api.js";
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

beforeEach(
  () =>
    void vi.useFakeTimers({ now: NOW, toFake: ["setTimeout", "clearTimeout", "setImmediate", "Date", "performance"] }),
);
afterEach(() => void vi.useRealTimers());

const TICK = 100;

const aNode = (name = "node-1", { taints = [], labels = {} } = {}) => ({
  apiVersion: "v1",
  kind: "Node",
  metadata: { name, uid: `uid-${name}`, labels },
  spec: { taints },
});
const aState = (data, uid = "uid-state") => ({
  apiVersion: "v1",
  kind: "ConfigMap",
  metadata: { namespace: "kube-limbo", name: STATE_NAME, uid },
  data,
});
const aReservation = (secondsLeft, name = "task") =>
  aPod([container("reservation", waiting())], {
    name: `reservation-uid-${name}`,
    namespace: RESERVATION_NAMESPACE,
    phase: "Pending",
    labels: { "kube-limbo/reservation": "true" },
    annotations: { "kube-limbo/expires-at": ago(-secondsLeft / 60), "kube-limbo/reserved-for": `ci/${name}` },
  });
const begun = (more = {}) => heldBySidecar({ annotations: { [COMPLETED_ANNOTATION]: ago(0) }, ...more });
const many = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const apiWith = (...objects) =>
  new MemoryApi(aNamespace(), aNamespace(RESERVATION_NAMESPACE, { uid: "uid-home" }), aNode(), ...objects);
const withFolder = (more = {}) => ({ evidence: { directory: scratchDir("evidence"), ...more } });
const filesIn = ({ evidence: { directory } }) =>
  readdirSync(directory).map((name) => readFileSync(join(directory, name), "utf8"));
const WATCH = { trigger: "watch" };
const RESERVED = ["reserve task", "Succeeded task", "release task"];

/** The writes to pods and Jobs, each in a few words. */
function stepsIn(api) {
  return api.writes.flatMap(({ verb, resource, namespace, name, subresource, body, at }) => {
    if (resource === "configmaps" || resource === "events") return [];
    if (namespace !== RESERVATION_NAMESPACE)
      return { at, what: `${body.status?.phase ?? subresource ?? verb} ${name}` };
    const held = (name ?? body.metadata.name).replace("reservation-uid-", "");
    return { at, what: `${verb === "create" ? "reserve" : "release"} ${held}` };
  });
}

function delay(api, duration) {
  const send = api.send.bind(api);
  api.send = (request) => new Promise((resolve) => setTimeout(resolve, duration)).then(() => send(request));
}

/** The server takes the first real write that matches, and its answer never arrives. */
function loseAnswer(api, matches, afterwards = () => {}) {
  const send = api.send.bind(api);
  let lost = false;
  api.send = async (request) => {
    const answer = await send(request);
    if (lost || request.query?.dryRun || !matches(request)) return answer;
    lost = true;
    afterwards();
    throw new Error("the connection was cut");
  };
}

/** The most reservations that stood at once among the pods whose names match. */
function mostReserved(steps, pattern = /./) {
  let count = 0;
  const own = steps.filter((step) => pattern.test(step));
  return Math.max(0, ...own.map((step) => (count += { reserve: 1, release: -1 }[step.split(" ")[0]] ?? 0)));
}

/** An enforcing controller with its watches. After `kill` none of its requests arrives any more. */
async function start(api, remediation = {}, settings = {}, { settle = SECOND } = {}) {
  const config = configWith({ ...settings, remediation: { mode: "enforce", ...remediation } });
  const store = new Store({ config, scope: EVERYWHERE, origin: "watch", clock: api.now });
  const lines = [];
  const note = (fields, message) => void lines.push({ msg: message, ...fields });
  const log = { debug() {}, info: note, warn: note, error: note };
  const stop = new AbortController();
  const { signal } = stop;
  const cluster = { ...api, send: (request) => (signal.aborted ? new Promise(() => {}) : api.send(request)) };
  const counters = { countOutcome() {}, countRefusal() {} };
  const owners = new OwnerTable(store);
  const controller = new Controller({
    cluster,
    store,
    scope: EVERYWHERE,
    owners,
    counters,
    webhookOpen: true,
    log,
    signal,
  });
  void followCluster(cluster, store.sources, store.feed, log, signal);
  void controller.run();
  const sweep = () => {
    if (signal.aborted) return;
    store.sweep();
    controller.dispatch();
    setTimeout(sweep, TICK);
  };
  sweep();
  let ended = false;
  onTestFinished(() => {
    ended = true;
    stop.abort();
  });

  const until = async (condition) => {
    while (!condition()) {
      if (ended) throw new Error("the test has ended");
      await vi.advanceTimersByTimeAsync(TICK);
    }
  };
  const pass = (duration) => {
    const end = Date.now() + duration;
    return until(() => Date.now() >= end);
  };
  const alert = (name?) =>
    controller.offer(
      [...store.findings()]
        .filter(({ finding }) => (name ?? finding.owner.name) === finding.owner.name)
        .map(({ finding: { condition, owner, object } }) => ({
          condition,
          owner,
          namespace: object.namespace,
          alert: { name: "LimboRemediate" },
        })),
    );
  const results = () => lines.filter(({ outcome, guard }) => outcome || guard);
  /** Alerts, and gives the next outcomes or refusals. */
  const remediate = async (count = 1) => {
    const known = results().length;
    alert();
    await until(() => results().length >= known + count);
    await pass(SECOND);
    return results().slice(known);
  };
  await until(() => store.ready);
  await pass(settle);
  const steps = () => stepsIn(api).map(({ what }) => what);
  return { controller, store, lines, until, pass, alert, results, remediate, steps, kill: () => stop.abort() };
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
    "complete-pod": [[heldBySidecar(ofJob(), 1), aJob()], [], ["reserve task", "Failed task", "release task"]],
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
    const { remediate, steps, pass, lines, controller } = await start(api, { rules });
    // The store waits before it believes that a Job is gone.
    await pass(MINUTE);
    expect(steps(), "before the alert").toEqual([]);

    expect(await remediate()).toMatchObject([{ action, outcome: "done" }]);

    expect(steps()).toEqual(writes);
    expect(lines.filter(({ evidence }) => evidence)).toMatchObject([{ evidence: { action, uid: "uid-task" } }]);
    expect(api.all("events")).toMatchObject([{ action, metadata: { namespace: "ci" } }]);
    expect(controller.status().budgetRemaining).toBe(99);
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
      expect(mode === "dry-run" ? [...api.writes, ...api.dryRuns] : steps()).toEqual([]);
    }
  });
});

describe("the trigger", () => {
  test("watch needs no alert, and says so in the evidence", async () => {
    const { until, results, lines } = await start(apiWith(heldBySidecar()), WATCH);
    await until(() => results().length > 0);
    expect([results(), lines.find(({ evidence }) => evidence).evidence.trigger]).toMatchObject([
      [{ outcome: "done" }],
      { by: "watch" },
    ]);
  });

  test("alert arms its owner for pods that fall due later, and no other owner", async () => {
    const api = apiWith(withBadImage({ name: "task-1" }), withBadImage({ name: "other" }));
    const { alert, pass, steps } = await start(api);
    alert("task");
    await pass(ARMED_FOR - 10 * SECOND);
    api.add(withBadImage({ name: "task-2" }));
    await pass(20 * SECOND);
    api.add(withBadImage({ name: "task-3" }));
    await pass(MINUTE);
    expect(steps()).toEqual(["delete task-1", "delete task-2"]);
  });

  test("stops a backlog soon after a silence", async () => {
    const api = apiWith(...many(200, (index) => heldBySidecar({ name: `task-${index}` })));
    api.timeToStop = 25 * SECOND;
    const { alert, pass } = await start(api, { budget: { actions: 1000 } });
    const lastAlertAt = Date.now();
    alert();
    await pass(10 * MINUTE);

    const starts = stepsIn(api).filter(({ what }) => what.startsWith("reserve"));
    expect(starts.length).toSatisfy((count) => count > 40 && count < 200);
    expect(starts.at(-1).at - lastAlertAt).toBeLessThanOrEqual(ARMED_FOR);
  });

  test("keeps a bounded number of owners armed, and duplicates take no room", async () => {
    const { controller } = await start(apiWith());
    const hint = (name) => ({ condition: "stuck", namespace: "ci", owner: { kind: "None", name }, alert: {} });
    expect(controller.offer(many(MAX_ARMED_OWNERS, (index) => hint(`${index}`)))).toBe(true);
    expect([controller.offer([hint("0")]), controller.offer([hint("new")])]).toEqual([true, false]);
  });
});

describe("a reservation", () => {
  test("asks for all that the pod holds, comes before the phase, and goes 1 s after the containers have stopped", async () => {
    const requests = { cpu: "1100m", "example.com/gpu": "2", "hugepages-2Mi": "4Mi", "ephemeral-storage": "1k" };
    const containers = [container("main", exited(0), { resources: { requests } }), container("istio-proxy", running())];
    const api = apiWith(aPod(containers, { spec: { overhead: { cpu: "100m" } } }));

    await (await start(api)).remediate();

    const [, phase, release] = stepsIn(api);
    expect(stepsIn(api).map(({ what }) => what)).toEqual(RESERVED);
    expect(release.at - phase.at).toBeGreaterThanOrEqual(api.timeToStop + SECOND);
    const { metadata, spec } = api.writes.find(({ verb, resource }) => verb === "create" && resource === "pods").body;
    const limits = { "example.com/gpu": "2", "hugepages-2Mi": "4194304" };
    expect(spec.containers[0].resources).toEqual({
      requests: { cpu: "1200m", memory: "0", "ephemeral-storage": "1000", ...limits },
      limits,
    });
    expect(Date.parse(metadata.annotations["kube-limbo/expires-at"])).toBeGreaterThan(phase.at + 30 * SECOND);
  });

  test("stands ten times at most on a node, and on every node at once", async () => {
    const on = (node) => many(25, (index) => heldBySidecar({ name: `${node}x-${index}`, spec: { nodeName: node } }));
    const api = apiWith(...["a", "b", "c"].flatMap(on));
    const { remediate, steps } = await start(api);

    expect(await remediate(75)).toMatchObject(Array(75).fill({ outcome: "done" }));
    expect([/ ax/, / bx/, / cx/, /./].map((pods) => mostReserved(steps(), pods))).toEqual([10, 10, 10, 30]);
  });

  test.each([
    [5, 1],
    [50, 3],
  ])("is on no more than %i percent of six nodes, and on at least one", async (maxPercent, most) => {
    const names = many(6, (index) => `node-${index}`);
    const api = apiWith(
      ...names.flatMap((name) => [aNode(name), heldBySidecar({ name: `on-${name}`, spec: { nodeName: name } })]),
    );
    const { remediate, steps } = await start(api, { nodeHold: { maxPercent } });

    expect(await remediate(6)).toMatchObject(Array(6).fill({ outcome: "done" }));
    expect(mostReserved(steps())).toBe(most);
  });

  test("is made once by two replicas, which spend and report each completion once", async () => {
    const api = apiWith();
    const [one, two] = [await start(api, WATCH), await start(api, WATCH)];

    api.add(...many(30, (index) => heldBySidecar({ name: `task-${index}` })));
    await one.pass(2 * MINUTE);

    expect(one.steps().sort()).toEqual(
      many(30, (index) => RESERVED.map((step) => `${step}-${index}`))
        .flat()
        .sort(),
    );
    expect([...one.results(), ...two.results()].filter(({ outcome }) => outcome)).toMatchObject(
      Array(30).fill({ outcome: "done" }),
    );
    expect([one.controller.status().budgetRemaining, api.all("events").length]).toEqual([70, 30]);
  });

  test("goes at its expiry if the containers never stop, and holds up no other node meanwhile", async () => {
    const api = apiWith(heldBySidecar());
    api.timeToStop = 60 * MINUTE;
    const { until, pass, steps, results, controller } = await start(api, WATCH);
    await until(() => steps().length === 2);
    expect(controller.status().heldNodes).toEqual([{ name: "node-1", expiresAt: NOW + MINUTE }]);

    api.timeToStop = SECOND;
    api.add(heldBySidecar({ name: "next", spec: { nodeName: "node-2" } }));
    await pass(10 * SECOND);
    expect(results()).toMatchObject([{ pod: "next", outcome: "done" }]);
    await pass(5 * MINUTE);

    expect(stepsIn(api).slice(5)).toEqual([
      { what: "release task", at: expect.toSatisfy((at) => at >= NOW + MINUTE && at <= NOW + 75 * SECOND) },
    ]);
    expect(results()[1]).toMatchObject({
      pod: "task",
      outcome: "failed",
      message: expect.stringContaining("no effect"),
    });
  });

  test("is no finding, and a dry run counts it and leaves it", async () => {
    const api = apiWith(aReservation(-1), {
      ...aReservation(60, "copy"),
      metadata: { ...aReservation(60, "copy").metadata, namespace: "ci" },
    });
    const { pass, controller, store } = await start(api, { mode: "dry-run" });
    await pass(20 * SECOND);
    expect([api.writes, controller.status().heldNodes.length]).toEqual([[], 1]);
    expect([...store.findings()].map(({ finding }) => finding.object.namespace)).toEqual(["ci"]);
  });

  test("that the server refuses holds the completion back, in the server's words and at no cost", async () => {
    const api = apiWith(heldBySidecar());
    api.before = ({ verb, resource, body }) => {
      if (verb === "create" && resource === "pods" && !body.metadata.annotations["kube-limbo/probe"])
        throw new ApiError(403, "exceeded quota: small");
    };
    const { remediate } = await start(api, { acceptUnheldNode: true });
    const before = api.writes.length;

    expect(await remediate()).toMatchObject([{ guard: "node-room", why: expect.stringContaining("exceeded quota") }]);
    expect(api.writes.slice(before)).toEqual([]);
  });
});

describe("the guards phase-lock and node-room", () => {
  const UNHELD = ["Succeeded task"];
  const slow = heldBySidecar({ spec: { terminationGracePeriodSeconds: 301 } });
  const withMain = (more) => aPod([container("main", exited(0), more), container("istio-proxy", running())]);
  const withPort = withMain({ ports: [{ containerPort: 80, hostPort: 8080 }] });
  const accepting = { acceptUnheldNode: true };
  const noRight = { allows: ({ namespace }) => namespace !== RESERVATION_NAMESPACE };

  async function tryWith(objects, remediation = {}, server = {}) {
    const { remediate, steps } = await start(Object.assign(apiWith(heldBySidecar(), ...objects), server), remediation);
    return [await remediate(), steps()];
  }

  test.for([
    ["maxGrace allows a long grace", RESERVED, [slow], { nodeHold: { maxGrace: "6m" } }],
    ["room can be reserved, whatever acceptUnheldNode says", RESERVED, [], accepting],
    ["a host port is accepted", RESERVED, [withPort], accepting],
    [
      "the node is Fargate's",
      UNHELD,
      [aNode("node-1", { labels: { "eks.amazonaws.com/compute-type": "fargate" } }), slow],
    ],
    [
      "only the pod claims to be Fargate's",
      RESERVED,
      [heldBySidecar({ spec: { schedulerName: "fargate-scheduler" } })],
    ],
    ["it may not read nodes", RESERVED, [], {}, { allows: ({ resource }) => resource !== "nodes" }],
    ["it may not reserve, and that is accepted", UNHELD, [], accepting, noRight],
    ["a policy is missing, and that is accepted", UNHELD, [], accepting, { policies: ["lock", "keep"] }],
  ])("let a completion pass where %s", async ([, steps, ...scene]) => {
    expect(await tryWith(...scene)).toMatchObject([[{ outcome: "done" }], steps]);
  });

  test.for([
    ["the phase lock is missing", "phase-lock", /kube-limbo manifest/, [], accepting, { policies: ["admit", "keep"] }],
    ["any pod would be admitted", "node-room", /lacks a policy.*manifest/, [], {}, { policies: ["lock", "keep"] }],
    ["a reservation would not be kept", "node-room", /lacks a policy/, [], {}, { policies: ["lock", "admit"] }],
    ["it may not reserve", "node-room", /acceptUnheldNode.*403/, [], {}, noRight],
    ["the grace is past maxGrace", "node-room", /5m1s.*maxGrace/, [slow], accepting],
    ["the pod has a host port", "node-room", /host port 8080/, [withPort]],
    ["it has a DRA claim", "node-room", /claim gpu/, [heldBySidecar({ spec: { resourceClaims: [{ name: "gpu" }] } })]],
    [
      "it has a pod ENI",
      "node-room",
      /pod ENI/,
      [withMain({ resources: { limits: { "vpc.amazonaws.com/pod-eni": "1" } } })],
    ],
    [
      "the node is a virtual kubelet",
      "node-room",
      /virtual kubelet/,
      [aNode("node-1", { labels: { type: "virtual-kubelet" } })],
      accepting,
    ],
    [
      "the node has a virtual kubelet's taint",
      "node-room",
      /virtual kubelet/,
      [aNode("node-1", { taints: [{ key: "virtual-kubelet.io/provider", effect: "NoSchedule" }] })],
    ],
  ])("refuse where %s", async ([, guard, why, ...scene]) => {
    expect(await tryWith(...scene)).toMatchObject([[{ guard, why: expect.stringMatching(why) }], []]);
  });

  test("take no other denial for proof", async () => {
    const before = ({ body }) => {
      if (body?.metadata?.annotations?.["kube-limbo/probe-at"]) throw denial("no new annotations");
    };
    expect(await tryWith([], {}, { before })).toMatchObject([[{ guard: "phase-lock" }], []]);
  });
});

describe("a completion that was left half done", () => {
  describe.each([
    ["paused", { pause: "{}" }, {}],
    ["budget", {}, { budget: { actions: 0 } }],
  ])("under the guard %s", (guard, data, remediation) => {
    test("is not shown by the annotation alone, which anyone can set", async () => {
      const { pass, results, steps } = await start(apiWith(begun(), aState(data)), { ...WATCH, ...remediation });
      await pass(MINUTE);
      expect([results(), steps()]).toMatchObject([[{ guard }], []]);
    });

    test("is not shown by a Job's release either", async () => {
      const { pass, results, steps } = await start(
        apiWith(begun(controlledBy("Job", "work")), aJob(), aState(data)),
        remediation,
      );
      await pass(MINUTE);
      expect([results(), steps()]).toMatchObject([[{ guard }], []]);
    });

    test("goes on from its reservation, with no alert", async () => {
      const { pass, results, steps } = await start(
        apiWith(heldBySidecar(), aReservation(60), aState(data)),
        remediation,
      );
      await pass(20 * SECOND);
      expect([results(), steps()]).toMatchObject([[{ outcome: "done" }], ["Succeeded task", "release task"]]);
    });

    test("has an overwritten phase put right", async () => {
      const { pass, results, steps } = await start(apiWith(begun({ phase: "Failed" }), aState(data)), remediation);
      await pass(20 * SECOND);
      expect([results(), steps()]).toMatchObject([[{ outcome: "done" }], ["Succeeded task"]]);
    });
  });

  test("keeps its reservation until the containers have stopped", async () => {
    const api = apiWith(begun({ phase: "Succeeded" }), aReservation(60));
    const { pass, steps } = await start(api);
    await pass(25 * SECOND);
    expect(steps()).toEqual([]);
    api.stopContainers("task");
    await pass(15 * SECOND);
    expect(steps()).toEqual(["release task"]);
  });

  test.each([
    ["has expired", [aReservation(-1), heldBySidecar()]],
    ["would expire before the containers stop", [aReservation(35), heldBySidecar()]],
    ["is for a pod that is gone", [aReservation(60)]],
  ])("loses a reservation that %s, and no phase is set under it", async (_, objects) => {
    const { pass, steps } = await start(apiWith(...objects));
    await pass(15 * SECOND);
    expect(steps()).toEqual(["release task"]);
  });

  test("begins nothing under a rule that is a dry run, however briefly someone else reserves", async () => {
    const api = apiWith(heldBySidecar(), aReservation(60));
    api.before = ({ verb, name }) =>
      verb === "get" &&
      api.get("pods", name ?? "")?.metadata.namespace === RESERVATION_NAMESPACE &&
      api.remove("pods", name);
    const rules = [{ condition: "main-terminated", action: "complete-pod", mode: "dry-run" }];
    const { pass, steps, results } = await start(api, { ...WATCH, rules });
    await pass(MINUTE);
    expect([steps(), results()]).toMatchObject([[], [{ outcome: "dry-run" }]]);
  });

  test("skips no guard on the pod", async () => {
    const optedOut = heldBySidecar({ annotations: { "kube-limbo/remediate": "false" } });
    const { pass, steps } = await start(apiWith(optedOut, aReservation(60)));
    await pass(2 * MINUTE);
    expect(steps()).toEqual(["release task"]);
  });

  test("is reported as failed if its Job may have counted the wrong phase", async () => {
    const { until, results } = await start(apiWith(begun({ phase: "Failed", ...controlledBy("Job", "work") }), aJob()));
    await until(() => results().length > 0);
    expect(results()).toMatchObject([{ outcome: "failed", message: expect.stringContaining("may have counted") }]);
  });

  test("gets its outcome into the evidence that the killed process saved", async () => {
    const [api, folder] = [apiWith(heldBySidecar()), withFolder()];
    const first = await start(api, { ...WATCH, ...folder }, {}, { settle: 0 });
    await first.until(() => first.steps().length === 2);
    first.kill();

    const second = await start(api, folder);
    await second.until(() => second.results().length > 0);

    expect(filesIn(folder).map((text) => JSON.parse(text))).toMatchObject([
      { outcome: "done", trigger: { by: "watch" } },
    ]);
  });

  test("is finished, 24 times over, by an exporter that is killed every second", async () => {
    const api = apiWith(...many(24, (index) => heldBySidecar({ name: `task-${index}` })));
    delay(api, 30);

    for (let life = 0; life < 60; life++) (await start(api, WATCH, {}, { settle: 300 + (life % 7) * TICK })).kill();

    const steps = stepsIn(api).map(({ what }) => what);
    expect(steps.sort()).toEqual(
      many(24, (index) => RESERVED.map((step) => `${step}-${index}`))
        .flat()
        .sort(),
    );
    expect(JSON.parse(api.get("configmaps", STATE_NAME).data.spends)).toHaveLength(24);
  });

  test("is not looked at again once it has settled, even if it ended Failed", async () => {
    const api = apiWith(heldBySidecar({}, 1));
    const { remediate, pass, store } = await start(api);
    expect(await remediate()).toMatchObject([{ outcome: "done" }]);
    const looks = [vi.spyOn(store, "situationOf"), vi.spyOn(store, "onPodAssessed")];
    api.before = vi.fn();

    await pass(5 * MINUTE);

    for (const look of looks) expect(look).not.toHaveBeenCalled();
    expect(api.before.mock.calls.filter(([{ name }]) => name === "task")).toEqual([]);
  });
});

describe("owners take turns", () => {
  const shares = (steps, verb) =>
    ["first", "second"].map((owner) => steps.filter((step) => step.startsWith(`${verb} ${owner}`)).length);
  const backlogs = (make) =>
    ["first", "second"].flatMap((owner) => many(40, (index) => make({ name: `${owner}-${index}` })));

  test("at completions on one node, though one's alert comes first", async () => {
    const { alert, pass, steps } = await start(apiWith(...backlogs(heldBySidecar)), { budget: { actions: 40 } });
    alert("first");
    await pass(2 * SECOND);
    alert("second");
    await pass(2 * MINUTE);
    expect(shares(steps(), "Succeeded")).toEqual([20, 20]);
  });

  test("at a budget that one of them has used up", async () => {
    const { alert, pass, steps } = await start(apiWith(...backlogs(withBadImage)), {
      budget: { actions: 10, per: "1m" },
    });
    alert("first");
    await pass(10 * SECOND);
    alert("second");
    await pass(MINUTE);
    expect(shares(steps(), "delete")).toEqual([15, 5]);
  });

  test("though one has had no budget, and a backlog that only a fresh read refuses", async () => {
    const ports = [{ containerPort: 80, hostPort: 8080 }];
    const containers = [container("main", exited(0), { ports }), container("istio-proxy", running())];
    const api = apiWith(
      withBadImage({ name: "second-0" }),
      ...many(250, (index) => aPod(containers, { name: `first-${index}` })),
    );
    delay(api, 100);
    const { pass, steps } = await start(api, { ...WATCH, budget: { actions: 3 } });
    await pass(10 * SECOND);

    api.add(withBadImage({ name: "second-1" }));
    await pass(10 * SECOND);

    expect(steps()).toEqual(["delete second-0", "delete second-1"]);
  });

  test("while a kubelet that does not answer holds up only its own node", async () => {
    const far = many(40, (index) => heldBySidecar({ name: `far-${index}`, age: 700, spec: { nodeName: "far" } }));
    const api = apiWith(...far);
    api.before = ({ subresource, name }) => subresource === "log" && name.startsWith("far") && new Promise(() => {});
    const { until, results } = await start(api, { ...WATCH, ...withFolder() });

    api.add(heldBySidecar(), heldBySidecar({ name: "far-99" }));
    api.before = ({ subresource, name }) =>
      subresource === "log" && /^far-\d?[0-8]$/.test(name) && new Promise(() => {});
    await until(() => results().length === 2);

    expect(
      results()
        .map(({ pod, outcome }) => `${pod} ${outcome}`)
        .sort(),
    ).toEqual(["far-99 done", "task done"]);
  });
});

describe("a write that keeps going wrong", () => {
  const alertFor = async ({ alert, pass }, minutes) => {
    for (let minute = 0; minute < minutes; minute++) await pass(MINUTE * Number(alert()));
  };

  test.each([
    ["complete-pod", heldBySidecar(), 0],
    ["delete-pod", withBadImage(), 1],
  ])("is tried ever less often, and only as a dry run, once admission denies %s", async (_, pod, realTries) => {
    const api = apiWith(pod);
    const tries = [];
    api.before = (call) => {
      if (call.name !== "task" || call.verb === "get") return;
      if (!call.body.metadata?.annotations?.["kube-limbo/probe-at"]) tries.push(call);
      throw denial("frozen for the audit");
    };
    const exporter = await start(api);

    await alertFor(exporter, 20);

    expect([tries.length, tries.filter(({ dryRun }) => !dryRun).length]).toEqual([6, realTries]);
    expect(exporter.results()[0]).toMatchObject({ outcome: "blocked", message: expect.stringContaining("frozen") });
    expect(exporter.lines.filter(({ evidence }) => evidence)).toHaveLength(realTries);
    expect([exporter.steps(), api.all("events"), exporter.controller.status().budgetRemaining]).toEqual([[], [], 100]);
  });

  test("rests for an hour after it has taken from the budget three times in vain", async () => {
    vi.mocked(postToPod).mockResolvedValue(500);
    const exporter = await start(apiWith(heldBySidecar()), {
      rules: [{ condition: "main-terminated", action: "stop-sidecars" }],
    });

    await alertFor(exporter, 59);
    expect(exporter.results().map(({ outcome, guard }) => outcome ?? guard)).toEqual([
      "failed",
      "failed",
      "failed",
      "no-effect",
    ]);
    await alertFor(exporter, 3);
    expect(exporter.results()).toHaveLength(5);
  });

  test.each([409, 429, 503])("does not cost a completion its reservation for a passing %i", async (code) => {
    const api = apiWith(heldBySidecar());
    let faults = 2;
    api.before = ({ subresource, dryRun }) => {
      if (subresource === "status" && !dryRun && faults-- > 0) throw refusal(code, "Passing");
    };
    const { remediate, steps, controller } = await start(api);
    expect([await remediate(), steps(), controller.status().budgetRemaining]).toMatchObject([
      [{ outcome: "done" }],
      RESERVED,
      99,
    ]);
  });
});

describe("a passing fault", () => {
  test.each([
    ["the reservation", ({ method, path }) => method === "POST" && path.endsWith("/pods"), false, "done"],
    ["the phase, if the pod is then deleted", ({ path }) => path.endsWith("/status"), true, "gone"],
  ])(
    "that hides the answer for %s loses no record and no entry of the budget",
    async (_, matches, deletes, outcome) => {
      const [api, folder] = [apiWith(heldBySidecar()), withFolder()];
      loseAnswer(api, matches, () => deletes && api.remove("pods", "task"));
      const { remediate, steps, controller } = await start(api, folder);

      expect([await remediate(), steps(), controller.status().budgetRemaining]).toMatchObject([
        [{ outcome }],
        RESERVED,
        99,
      ]);
      expect(filesIn(folder).map((text) => JSON.parse(text).outcome)).toEqual([outcome]);
    },
  );

  test("in a probe is not taken for a missing policy, even where that would be accepted", async () => {
    const api = apiWith(heldBySidecar());
    let faults = 3;
    api.before = ({ dryRun }) => {
      if (dryRun && faults-- > 0) throw refusal(503, "ServiceUnavailable");
    };
    const { remediate, steps } = await start(api, { acceptUnheldNode: true });
    expect([await remediate(2), steps()]).toMatchObject([[{ guard: "stale-data" }, { outcome: "done" }], RESERVED]);
  });
});

describe("fix comes to an end", () => {
  async function fix(api, meanwhile = () => {}) {
    const config = configWith();
    const planned = plannedOf([...storeOf([heldBySidecar()]).findings()][0]);
    const results = [];
    const log = { debug() {}, info() {}, warn() {}, error() {} };
    meanwhile();
    const run = new Fix(api, config, [], { by: "fix", user: "test" });
    let succeeded: boolean;
    void run
      .carryOut([planned], log, new AbortController().signal, (_, result) => results.push(result))
      .then((all) => {
        succeeded = all;
      });
    for (let second = 0; second < 300 && succeeded === undefined; second++) await vi.advanceTimersByTimeAsync(SECOND);
    return [succeeded, results];
  }

  test.each([
    ["its credentials expire after the reservation", (api) => () => stepsIn(api).length > 0, 401],
    [
      "the server keeps failing the patch",
      () =>
        ({ subresource, dryRun }) =>
          subresource === "status" && !dryRun,
      500,
    ],
    [
      "the server keeps shedding the patch",
      () =>
        ({ subresource, dryRun }) =>
          subresource === "status" && !dryRun,
      429,
    ],
  ])("when %s", async (_, failsFor, code) => {
    const api = apiWith(heldBySidecar());
    api.before = (call) => {
      if (failsFor(api)(call)) throw refusal(code, "Fault");
    };
    expect(await fix(api)).toMatchObject([false, [{ outcome: "failed" }]]);
    expect(stepsIn(api).filter(({ what }) => what === "reserve task")).toHaveLength(1);
  });

  test("with success, when an exporter has completed the pod meanwhile", async () => {
    const api = apiWith(begun({ phase: "Succeeded" }));
    expect(await fix(api, () => api.stopContainers("task"))).toMatchObject([true, [{ outcome: "gone" }]]);
  });
});

test("two replicas fail a pod once, however long it takes to stop", async () => {
  const api = apiWith();
  api.stopContainers = () => {};
  const rules = [{ reasons: ["ImagePull"], action: "fail-pod" }];
  const [one] = [await start(api, { ...WATCH, rules }), await start(api, { ...WATCH, rules })];
  api.add(withBadImage());
  await one.pass(MINUTE);
  expect(one.steps()).toEqual(["patch task"]);
});

test("forged completions push no evidence out of the folder", async () => {
  const [api, folder] = [
    apiWith(...many(20, (index) => begun({ name: `forged-${index}`, phase: "Failed" }))),
    withFolder(),
  ];
  const { until, results } = await start(api, folder);
  await until(() => results().length === 20);
  expect(filesIn(folder)).toEqual([]);
});

describe("the state ConfigMap", () => {
  test.each([
    ["deleted", () => undefined],
    ["replaced by an empty one", (api) => api.add(aState({}, "uid-new"))],
  ])("keeps a fresh pause when it is %s", async (_, replace) => {
    const api = apiWith(withBadImage(), aState({}));
    const { remediate, steps } = await start(api);

    api.change("configmaps", STATE_NAME, { data: { pause: "{}" } });
    api.remove("configmaps", STATE_NAME);
    replace(api);

    expect([await remediate(), steps()]).toMatchObject([[{ guard: "paused" }], []]);
    expect(api.get("configmaps", STATE_NAME).data).toHaveProperty("pause");
    api.change("configmaps", STATE_NAME, { data: { pause: null } });
    expect(await remediate()).toMatchObject([{ outcome: "done" }]);
  });

  test("is not refilled by its deletion under two replicas", async () => {
    const api = apiWith(...many(30, (index) => withBadImage({ name: `task-${index}` })));
    const [idle, busy] = [await start(api, { budget: { actions: 10 } }), await start(api, { budget: { actions: 10 } })];
    busy.alert();
    await busy.until(() => busy.steps().length === 10);

    api.remove("configmaps", STATE_NAME);
    idle.alert();
    await idle.pass(MINUTE);

    expect(idle.steps()).toHaveLength(10);
  });

  test("dates a pause that was written by hand from its write", async () => {
    const state = aState({ pause: "{}" });
    state.metadata.managedFields = [
      { time: ago(90), fieldsV1: { "f:data": { "f:spends": {} } } },
      { time: ago(5), fieldsV1: { "f:data": { "f:pause": {} } } },
    ];
    expect((await start(apiWith(state))).controller.status().pause.since).toBe(NOW - 5 * MINUTE);
  });
});

describe("the record", () => {
  const failing = (api, matches, error) => {
    api.before = (call) => {
      if (matches(call)) throw error;
    };
  };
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

  test("holds the cause that only an Event gave", async () => {
    const pod = aPod([container("main", waiting("ContainerCreating"))], { phase: "Pending" });
    const event = { ...kubeletEvent("FailedMount"), type: "Warning", message: 'secret "keys" not found' };
    const { remediate, lines } = await start(apiWith(pod, event), {
      rules: [{ reasons: ["Creating"], action: "delete-pod" }],
    });
    await remediate();
    expect(lines.find(({ evidence }) => evidence).evidence.detail).toContain('FailedMount: secret "keys" not found');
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
    const { remediate, steps, kill } = await start(apiWith(withBadImage()), folder);
    onTestFinished(() => void vi.mocked(writeFile).mockReset());
    vi.mocked(writeFile).mockImplementation(async (path) => {
      writeFileSync(path as string, "{");
      throw new Error("ENOSPC: no space left on device");
    });

    expect(await remediate()).toMatchObject([{ guard: "evidence", why: expect.stringContaining("ENOSPC") }]);
    kill();
    vi.useRealTimers();
    // A later try may still be on its way to the disk.
    await expect.poll(() => [steps(), filesIn(folder)], { timeout: 30_000 }).toEqual([[], []]);
  });
});

test("a pause that is set on a corrupt state outlasts that state's deletion", async () => {
  const api = apiWith(withBadImage(), aState({ spends: "[{" }));
  const { remediate, pass, steps, results } = await start(api);
  expect(await remediate()).toMatchObject([{ guard: "stale-data" }]);

  api.change("configmaps", STATE_NAME, { data: { pause: "{}" } });
  await pass(2 * SECOND);
  api.remove("configmaps", STATE_NAME);

  await pass(MINUTE);
  expect([results().at(-1), steps()]).toMatchObject([{ guard: "paused" }, []]);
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

test.each([
  ["alert", 1],
  ["watch", 0],
])(
  "serve under the trigger %s, with no token, warns %i times that nothing can trigger it",
  async (trigger, warnings) => {
    vi.useRealTimers();
    const api = apiWith();
    const { kubeconfig, close } = await api.listen();
    onTestFinished(close);
    const exporter = await startExporter({
      kubeconfig,
      config: { remediation: { mode: "enforce", trigger } },
      token: false,
    });
    onTestFinished(async () => void (await exporter.stop()));

    const state = await waitFor("its state", () => api.get("configmaps", STATE_NAME));

    expect(state.metadata.namespace, "where doctor and pause look").toBe("kube-limbo");
    expect(exporter.logs().filter(({ level, msg }) => level === 40 && /nothing can trigger/.test(msg))).toHaveLength(
      warnings,
    );
  },
);
