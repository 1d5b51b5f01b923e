import { load } from "js-yaml";
import { describe, expect, test } from "vitest";
import { modeIn } from "../../src/config/remediation.js";
import { whyOverBudget } from "../../src/policy/budget.js";
import { explainPod } from "../../src/report/explanation.js";
import {
  aJob,
  aPod,
  configWith,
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
  slim,
  storeOf,
} from "../builders.js";

const GRACE = { finished: "1h", running: "1h" };
const settingsWith = (...rules) => ({ grace: GRACE, remediation: { rules } });
const actionOf = (objects, ...rules) => findingOf(objects, { settings: settingsWith(...rules) }).action;
function explained([pod, ...others], ...rules) {
  const store = storeOf([pod, ...others], { settings: settingsWith(...rules) });
  return explainPod(store.situationOf(slim(pod)), { config: store.config, now: NOW });
}
const refusalsOf = (objects, rule) =>
  explained(objects, rule)
    .guards.filter(({ why }) => why)
    .map(({ guard }) => guard);

const evicted = aPod([container("web", exited(137))], {
  phase: "Failed",
  spec: { restartPolicy: "Always" },
  status: { reason: "Evicted" },
  ...controlledBy("ReplicaSet", "web"),
});
const overdue = aPod([container("main", running())], ofJob());
const proxyDied = aPod([container("main", running()), container("istio-proxy", exited(137))]);
const queued = aPod([container("main", {})], {
  phase: "Pending",
  age: 5000,
  spec: { nodeName: undefined, schedulingGates: [{ name: "example.com/queue" }] },
});
const DELETE_LEFTOVER = { condition: "leftover", action: "delete-pod" };

describe("a reason whose pods may be working, or waiting on purpose", () => {
  const broad = ["stuck", "pending-timeout", "main-terminated", "finalizer-orphan"].map((condition) => ({
    condition,
    action: "delete-pod",
    acceptRerun: true,
  }));

  test.each([
    ["Evicted", [evicted]],
    ["Completed", [finished()]],
    ["Overdue", [overdue, aJob()]],
    ["ContainerDied", [proxyDied]],
    ["Queued", [queued]],
  ])("%s has no action by default or under broad rules, and has one when it is named", (reason, objects) => {
    expect(findingOf(objects, { settings: settingsWith() })).toMatchObject({ reason, action: null });
    expect(actionOf(objects, ...broad)).toBeNull();
    const named = { reasons: [reason], action: "delete-pod", acceptRerun: true };
    expect(actionOf(objects, ...broad, named)).toBe("delete-pod");
    expect(actionOf(objects, { namespaces: ["ci"], action: "none" }, named)).toBeNull();
  });
});

const argo = (labels) => ({
  labels: { "workflows.argoproj.io/workflow": "w", ...labels },
  ...controlledBy("Workflow", "w"),
});

test.each([
  ["a ReplicaSet's", [evicted], []],
  ["one with no controller", [finished()], []],
  ["one that its Job has released", [finished(controlledBy("Job", "work")), aJob()], []],
  ["one that Argo has read", [finished(argo({ "workflows.argoproj.io/completed": "true" }))], []],
  ["one that Argo has not read", [finished(argo({}))], ["unread"]],
  ["one of an unknown controller", [finished(controlledBy("Runner", "r"))], ["unread"]],
  [
    "one of a Job that is managed elsewhere",
    [finished(controlledBy("Job", "work")), aJob({ spec: { managedBy: "example.com/x" } })],
    ["unread"],
  ],
  ["Tekton's", [finished({ labels: { "tekton.dev/taskRun": "r" }, ...controlledBy("TaskRun", "r") })], ["unread"]],
])("deleting a leftover pod, %s", (_, objects, refusals) => {
  expect(refusalsOf(objects, { ...DELETE_LEFTOVER, acceptRerun: true })).toEqual(refusals);
});

test("a finished pod that its Job has not counted is no leftover", () => {
  expect(actionOf([finished(ofJob()), aJob()], DELETE_LEFTOVER)).toBeNull();
});

test("leftover pods leave a quarter of the budget to other findings", () => {
  const allows = (spent, isCleanUp) =>
    !whyOverBudget(8 - spent, { actions: 8, per: MINUTE }, isCleanUp ? "leftover" : "stuck");
  expect([allows(5, true), allows(6, true), allows(7, false), allows(8, false)]).toEqual([true, false, true, false]);
});

describe("fail-pod", () => {
  const rule = { reasons: ["Overdue"], action: "fail-pod" };
  const ignoring = { action: "Ignore", onExitCodes: { operator: "In", values: [143] } };

  test("ends work only if the rule accepts that, and never against a podFailurePolicy", () => {
    expect(refusalsOf([overdue, aJob()], rule)).toEqual(["rerun"]);
    expect(refusalsOf([overdue, aJob()], { ...rule, acceptRerun: true })).toEqual([]);
    const wary = aJob({ spec: { podFailurePolicy: { rules: [ignoring] } } });
    expect(refusalsOf([overdue, wary], { ...rule, acceptRerun: true })).toEqual(["failure-policy"]);
  });

  test("does not turn a success into a failure unasked", () => {
    expect(refusalsOf([heldBySidecar()], { condition: "main-terminated", action: "fail-pod" })).toEqual(["rerun"]);
  });
});

describe("the rule to paste", () => {
  test.each([
    ["delete-pod", [evicted]],
    ["fail-pod", [overdue, aJob()]],
    ["complete-pod", [heldBySidecar(controlledBy("Runner", "r"))]],
  ])("gives %s once it is pasted", (action, objects) => {
    expect(actionOf(objects, ...load(explained(objects).rule))).toBe(action);
  });

  test.each([
    ["a guard would refuse", [finished(argo({}))], []],
    ["the main may be doing useful work", [proxyDied], []],
    ["a default acts", [heldBySidecar()], []],
    ["a rule says none", [evicted], [{ condition: "leftover", action: "none" }]],
  ])("is not offered where %s", (_, objects, rules) => expect(explained(objects, ...rules).rule).toBeUndefined());
});

describe("enforcement", () => {
  const modeWith = (remediation, namespace, labels?, remedy?) =>
    modeIn(configWith({ remediation: { mode: "enforce", ...remediation } }).remediation, namespace, labels, remedy);

  test.each([
    [{ enforceNamespaces: ["ci-*"] }, "ci-7", {}, "enforce"],
    [{ enforceNamespaces: ["ci-*"] }, "prod", {}, "dry-run"],
    [{ enforceNamespaceSelector: "limbo=on" }, "prod", { limbo: "on" }, "enforce"],
    [{ enforceNamespaceSelector: "limbo=on" }, "prod", {}, "dry-run"],
    [{ enforceNamespaceSelector: "limbo=on", enforceNamespaces: ["ci"] }, "ci", {}, "enforce"],
    [{ enforceNamespaceSelector: "!frozen" }, "unseen", undefined, "dry-run"],
  ])("under %j, %s with labels %j is in %s", (remediation, namespace, labels, mode) => {
    expect(modeWith(remediation, namespace, labels)).toBe(mode);
  });

  test("a rule can stay a dry run", () => expect(modeWith({}, "ci", {}, { dryRun: true })).toBe("dry-run"));

  test.each(["", " ", "a b c"])("the selector %j is an error, and never means everywhere", (selector) => {
    expect(() => modeWith({ enforceNamespaceSelector: selector }, "ci")).toThrow("enforceNamespaceSelector");
  });
});

describe("a limit on a pod that has run for ten hours, under a general one of an hour", () => {
  const rule = { reasons: ["Overdue"], action: "fail-pod", acceptRerun: true };
  const own = (value) => aPod([container("main", running())], { annotations: { "kube-limbo/max-runtime": value } });
  const gitlab = (value) =>
    aPod([container("build", running())], {
      labels: { "manager.runner.gitlab.com/name": "r" },
      annotations: { "job.runner.gitlab.com/timeout": value },
    });
  const findingUnder = (objects) => findingOf(objects, { settings: settingsWith(rule) });

  test.each(["1w", "1w2d", "11H", "PT11H", "P1D", "PT660M", "10h 30m", "86400"])("of %s is not reached", (value) => {
    expect([own(value), gitlab(value)].map(findingUnder)).toEqual([undefined, undefined]);
  });

  test.each(["2H", "PT2H", " 2h"])("of %s is read as two hours", (value) => {
    expect(findingUnder(own(value))).toMatchObject({
      action: "fail-pod",
      detail: expect.stringContaining("limit is 2h"),
    });
  });

  test("that cannot be read is explained, even where no other limit applies", () => {
    const store = storeOf([own("soon")]);
    const { verdict } = explainPod(store.situationOf(slim(own("soon"))), { config: store.config, now: NOW });
    expect(verdict.why).toContain('"soon", which cannot be read');
  });

  test.each(["7200", "1M", "P1M", "forever", "0", "-1h"])("of %s protects it, and says so", (value) => {
    for (const pod of [own(value), gitlab(value)]) {
      expect(findingUnder(pod)).toMatchObject({
        action: null,
        detail: expect.stringContaining(`"${value}", which cannot be read`),
      });
      expect(refusalsOf([pod], rule)).toEqual(["unconfirmed"]);
    }
  });
});
