// The guards that protect work, asked as `explain` and the last check before an action ask them.
import { describe, expect, test } from "vitest";
import { COMPLETED_ANNOTATION } from "../../src/model/names.js";
import { explainPod } from "../../src/report/explanation.js";
import { assess } from "../../src/state/assess.js";
import {
  ago,
  aJob,
  aNamespace,
  aPod,
  configWith,
  container,
  controlledBy,
  exited,
  findingOf,
  heldBySidecar,
  NOW,
  ofJob,
  running,
  slim,
  storeOf,
  waiting,
  withBadImage,
} from "../builders.js";

/** Why each guard refuses the action on the first object. */
function refusalsOf([pod, ...others], rule?) {
  const store = storeOf([pod, ...others], { origin: "dump", settings: { remediation: { rules: rule ? [rule] : [] } } });
  const { guards } = explainPod(store.situationOf(slim(pod)), { config: store.config, now: NOW });
  expect(guards).not.toEqual([]);
  return Object.fromEntries(guards.filter(({ why }) => why).map(({ guard, why }) => [guard, why]));
}

const only = (guard, why?) => (why ? { [guard]: expect.stringMatching(why) } : {});

/** It started the stuck Job at 02:00 UTC, ten hours ago. */
const aCronJob = ({ spec = {}, status = {}, ...metadata } = {}) => ({
  apiVersion: "batch/v1",
  kind: "CronJob",
  metadata: { namespace: "ci", name: "nightly", uid: "uid-nightly", ...metadata },
  spec: { schedule: "0 * * * *", concurrencyPolicy: "Forbid", ...spec },
  status: { lastScheduleTime: ago(600), active: [{ uid: "uid-work" }], ...status },
});
const stuckRun = (cronJob = {}, job = {}, pod = {}) => [
  withBadImage({ ...ofJob(), ...pod }),
  aJob({ ...controlledBy("CronJob", "nightly"), ...job }),
  aCronJob(cronJob),
];

describe("failure-policy", () => {
  const on = (action, values, more = {}) => ({ action, onExitCodes: { operator: "In", values, ...more } });
  const jobWith = (...rules) => aJob({ spec: { podFailurePolicy: { rules } } });
  const failed = heldBySidecar(ofJob(), 1);
  const withEndedSidecar = (exitCode) =>
    aPod(
      [container("main", exited(1)), container("istio-proxy", running()), container("vault-agent", exited(exitCode))],
      ofJob(),
    );
  const withNativeSidecar = heldBySidecar(
    { ...ofJob(), init: [container("logs", running(), { restartPolicy: "Always" })] },
    1,
  );

  test.each([
    [
      "143 is ignored",
      failed,
      [on("Ignore", [143])],
      /istio-proxy may exit 143.*Ignore.*containerName: main in rules\[0\]/,
    ],
    [
      "ignoring 137 would bypass a later FailJob",
      failed,
      [on("FailJob", [42]), on("Ignore", [137]), on("FailJob", [1])],
      /in rules\[1\]/,
    ],
    ["counting 143 would bypass a later Ignore", failed, [on("Count", [143]), on("Ignore", [1])], /answers with Count/],
    [
      "counting 143 would hide a rule on a condition",
      failed,
      [on("Count", [143]), { action: "Ignore", onPodConditions: [{ type: "DisruptionTarget" }] }],
      /rules\[0\]/,
    ],
    [
      "a sidecar has already ended with an ignored code",
      withEndedSidecar(75),
      [on("Ignore", [75])],
      /vault-agent .*75/,
    ],
    ["a sidecar has already ended well", withEndedSidecar(0), [on("Ignore", [75])], undefined],
    ["the cure has been applied", failed, [on("Ignore", [143], { containerName: "main" })], undefined],
    ["the main's own code is ignored too", failed, [on("Ignore", [1, 143])], undefined],
    ["143 is counted, as it would be anyway", failed, [on("Count", [143])], undefined],
    ["the main succeeded", heldBySidecar(ofJob()), [on("Ignore", [143])], undefined],
    [
      "only a native sidecar, which the kubelet stops anyway, is named",
      withNativeSidecar,
      [on("Ignore", [143], { containerName: "logs" })],
      undefined,
    ],
  ])("where %s", (_, pod, rules, why) => {
    expect(refusalsOf([pod, jobWith(...rules)])).toEqual(only("failure-policy", why));
  });
});

describe("rerun", () => {
  const atWork = (more = {}) =>
    aPod([container("main", running()), container("istio-proxy", waiting("ImagePullBackOff"))], {
      phase: "Pending",
      ...more,
    });
  const always = { spec: { restartPolicy: "Always" } };
  const ignoring = {
    spec: { podFailurePolicy: { rules: [{ action: "Ignore", onPodConditions: [{ type: "DisruptionTarget" }] }] } },
  };

  test.each([
    ["delete-pod", "a main at work", [atWork()], /main has begun its work/],
    ["evict-pod", "a Job's main at work", [atWork(ofJob()), aJob()], /main has begun its work/],
    ["fail-job", "a CronJob's main at work", [atWork(ofJob()), ...stuckRun().slice(1)], /has done work/],
    ["delete-pod", "a bare pod that is meant to run for ever", [withBadImage(always)], /nothing would make it again/],
    [
      "delete-pod",
      "another controller's finished work",
      [heldBySidecar(controlledBy("Runner", "r"))],
      /its Runner might run/,
    ],
    ["fail-job", "a Job with failed pods", stuckRun({}, { status: { failed: 1 } }), /an earlier pod/],
    [
      "fail-job",
      "a Job with a failure that is not yet counted",
      stuckRun({}, { status: { uncountedTerminatedPods: { failed: ["x"] } } }),
      /an earlier pod/,
    ],
    ["fail-job", "a Job that may have ignored a failure", stuckRun({}, ignoring, { age: 300 }), /an earlier pod/],
  ])("refuses %s for %s, unless the rule has acceptRerun", (action, _, objects, why) => {
    const rule = { reasons: ["ImagePull", "Succeeded"], action };
    expect(refusalsOf(objects, rule)).toEqual(only("rerun", why));
    expect(findingOf(objects, { settings: { remediation: { rules: [rule] } } }).action).toBeNull();
    expect(refusalsOf(objects, { ...rule, acceptRerun: true })).toEqual({});
  });

  test.each([
    ["delete-pod", "a Deployment's pod", [atWork({ ...always, ...controlledBy("ReplicaSet", "web") })]],
    ["delete-pod", "a pod whose main never started", [withBadImage()]],
    ["fail-job", "the first pod of a Job that ignores failures", stuckRun({}, ignoring)],
  ])("lets %s pass for %s", (action, _, objects) => {
    expect(refusalsOf(objects, { reasons: ["ImagePull"], action })).toEqual({});
  });
});

describe("an init container that has begun", () => {
  const afterInit = (name, more = {}, state = exited(0)) => withBadImage({ init: [container(name, state)], ...more });
  const [, job, cronJob] = stuckRun();

  test.each([
    ["delete-pod", [afterInit("dump")]],
    ["evict-pod", [afterInit("dump", {}, running())]],
    ["fail-pod", [afterInit("dump")]],
    ["delete-pod", [afterInit("prepare")]],
    ["fail-job", [afterInit("dump", ofJob()), job, cronJob]],
    ["fail-job", [...stuckRun(), afterInit("dump", { ...ofJob(), name: "sibling" }, running(1))]],
    [
      "delete-pod",
      [afterInit("restore", { spec: { restartPolicy: "Always" }, ...controlledBy("StatefulSet", "db") }, running())],
    ],
  ])("puts %s under rerun (%#)", (action, objects) => {
    expect(refusalsOf(objects, { reasons: ["ImagePull", "InitRunning"], action })).toEqual(only("rerun", /work/));
  });

  test.each([
    ["a mesh's", [afterInit("linkerd-init")], "delete-pod"],
    ["one that only waits", [afterInit("vault-agent-init")], "delete-pod"],
    ["Airflow's", [afterInit("git-sync-init", { labels: { kubernetes_executor: "True" } })], "delete-pod"],
    ["AWX's", [afterInit("authenticator", { labels: { "ansible-awx": "x" } })], "delete-pod"],
    ["one that has not begun", [afterInit("dump", {}, waiting("ErrImagePull"))], "delete-pod"],
    [
      "a native sidecar",
      [withBadImage({ init: [container("logs", running(), { restartPolicy: "Always" })] })],
      "delete-pod",
    ],
    ["a sibling's mesh", [...stuckRun(), afterInit("istio-init", { ...ofJob(), name: "sibling" })], "fail-job"],
    ["one before a main that has ended", [heldBySidecar({ init: [container("dump", exited(0))] })], "complete-pod"],
  ])("holds nothing back if it is %s", (_, objects, action) => expect(findingOf(objects).action).toBe(action));

  test("can be declared to only set up", () => {
    const actionUnder = (settings) => findingOf(afterInit("chown"), { settings }).action;
    expect([{}, { setUpInitContainers: ["chown"] }].map(actionUnder)).toEqual([null, "delete-pod"]);
  });
});

describe("debugging", () => {
  const debugged = (state, more = {}) => ({
    spec: { ephemeralContainers: [{ name: "debugger" }] },
    status: { ephemeralContainerStatuses: state ? [{ name: "debugger", state }] : [] },
    ...more,
  });

  test.each([
    ["runs", running(5), /debug container debugger/],
    ["is being created", waiting("ContainerCreating"), /debugger/],
    ["has only been asked for", undefined, /debugger/],
    ["has ended", exited(0), undefined],
    ["cannot be pulled", waiting("ImagePullBackOff"), undefined],
  ])("where a debug container %s", (_, state, why) => {
    expect(refusalsOf([heldBySidecar(debugged(state))])).toEqual(only("debugging", why));
    const rule = { reasons: ["ImagePull"], action: "delete-pod", acceptRerun: true };
    expect(refusalsOf([withBadImage(debugged(state))], rule)).toEqual(only("debugging", why));
  });

  test.each([
    ["debugging", debugged(running(5))],
    ["opted-out", { annotations: { "kube-limbo/remediate": "false" } }],
  ])("fail-job asks %s about every pod that it would end", (guard, more) => {
    const [pod, job] = stuckRun().map(slim);
    const jobPods = [pod, slim(withBadImage({ ...ofJob(), name: "sibling", ...more }))];
    const { plan } = assess({ pod, job: { is: "found", job }, jobPods }, configWith(), NOW);
    expect(plan.refusal).toEqual({ guard, why: expect.stringContaining("sibling") });
  });
});

test.each([
  { annotations: { "kube-limbo/ignore": "yes" } },
  { labels: { "kube-limbo/ignore": "true" } },
  { annotations: { "kube-limbo/remediation": "false" } },
  { annotations: { "kube-limbo.io/ignore": "true" } },
  { annotations: { "kube-limbo/main-container": "istio-proxy" } },
])("a mistake such as %j protects the pod, and is named", (metadata) => {
  const [key] = Object.keys(metadata.annotations ?? metadata.labels);
  expect(refusalsOf([heldBySidecar(metadata)])).toEqual(only("opted-out", key));
});

describe("next-run, at 12:00 UTC", () => {
  test.each([
    [{}, undefined],
    [{ concurrencyPolicy: "Allow" }, /concurrencyPolicy Allow/],
    [{ concurrencyPolicy: "Replace" }, /concurrencyPolicy Replace/],
    [{ suspend: true }, /is suspended/],
    [{ schedule: "0 2 * * *" }, /before 2026-06-12T02:00:00Z/],
    [{ schedule: "@monthly" }, /before 2026-07-01T00:00:00Z/],
    [{ schedule: "@midnight" }, /before 2026-06-12T00:00:00Z/],
    [{ schedule: "0 2,11 ? * THU" }, undefined],
    [{ schedule: "0 11 1 * 4" }, undefined],
    [{ schedule: "5/20 * * * *" }, undefined],
    [{ schedule: "0 13 * * *" }, /before 2026-06-11T13:00:00Z/],
    [{ schedule: "0 13 * * *", timeZone: "Europe/Berlin" }, undefined],
    [{ schedule: "0 11 * * *", timeZone: "America/New_York" }, /before 2026-06-11T15:00:00Z/],
    [{ schedule: "CRON_TZ=America/New_York 0 11 * * *" }, /before 2026-06-11T15:00:00Z/],
    [{ schedule: "0 11 * * *", startingDeadlineSeconds: 7200 }, undefined],
    [{ schedule: "0 11 * * *", startingDeadlineSeconds: 1800 }, /past its startingDeadlineSeconds/],
    // The deadline would pass while the stuck Job ends.
    [{ schedule: "0 11 * * *", startingDeadlineSeconds: 3610 }, /past its startingDeadlineSeconds/],
    [{ schedule: "* * * * *", startingDeadlineSeconds: 10 }, undefined],
    [{ schedule: "@every 9h" }, undefined],
    [{ schedule: "@every 10h30m" }, /before 2026-06-11T12:30:00Z/],
    [{ schedule: "@every 9h", startingDeadlineSeconds: 600 }, /past its startingDeadlineSeconds/],
    [{ schedule: "@every 1m", startingDeadlineSeconds: 30 }, /past its startingDeadlineSeconds/],
    [{ schedule: "* * * * *", startingDeadlineSeconds: 0 }, /too short/],
    [{ schedule: "0 11 */1 * 5" }, /before 2026-06-12T11:00:00Z/],
    [{ schedule: "*/90 3,,4 * * *" }, undefined],
    [{ schedule: "0 0 30 2 *" }, /no later run/],
    [{ schedule: "soon" }, /cannot be read/],
    [{ timeZone: "Nowhere/Town" }, /cannot be read/],
  ])("for a CronJob with %j", (spec, why) => {
    expect(refusalsOf(stuckRun({ spec }))).toEqual(only("next-run", why));
    expect(findingOf(stuckRun({ spec }), { origin: "dump" }).action).toBe(why ? null : "fail-job");
  });

  test("is part of the plan, which says when to look again", () => {
    const [pod, job, cronJob] = stuckRun({ spec: { schedule: "0 13 * * *", startingDeadlineSeconds: 600 } }).map(slim);
    let now = NOW;
    const steps = [1, 2, 3, 4].map(() => {
      const { plan, verdict } = assess({ pod, job: { is: "found", job }, cronJob }, configWith(), now);
      now = verdict.lookAgainAt;
      return `${plan.is} until ${new Date(now).toISOString().slice(8, 19)}`;
    });
    expect(steps).toEqual([
      "forbidden until 11T13:00:00",
      "remedy until 11T13:08:30",
      "forbidden until 12T12:58:30",
      "remedy until 12T13:08:30",
    ]);
  });

  test("does not take UTC for granted where the Job shows a controller in another zone", () => {
    const job = { annotations: { "batch.kubernetes.io/cronjob-scheduled-timestamp": ago(600) } };
    const refusalsUnder = (schedule) => refusalsOf(stuckRun({ spec: { schedule } }, job));
    expect(refusalsUnder("0 11 * * *")).toEqual(only("next-run", /before 2026-06-12T02:00:00Z/));
    expect(refusalsUnder("0 2,11 * * *")).toEqual({});
  });

  test.each([
    ["a Job that was made by hand", stuckRun({ status: { active: [] } }), /did not start this Job/],
    [
      "one of two active Jobs",
      stuckRun({ status: { active: [{ uid: "uid-work" }, { uid: "x" }] } }),
      /another active Job/,
    ],
    ["a Job with no CronJob", [withBadImage(ofJob()), aJob()], /has no CronJob/],
  ])("refuses a rule for %s", (_, objects, why) => {
    expect(refusalsOf(objects, { reasons: ["ImagePull"], action: "fail-job" })).toEqual(only("next-run", why));
  });

  test("leaves the plan to be seen in a dump that lacks the CronJob", () => {
    expect(findingOf(stuckRun().slice(0, 2), { origin: "dump" }).action).toBe("fail-job");
  });
});

describe.each(["annotations", "labels"])("kube-limbo/remediate among the %s", (field) => {
  const marked = (value) => ({ [field]: { "kube-limbo/remediate": value } });

  test.each([
    ["Pod", (mark) => stuckRun({}, {}, mark)],
    ["Job", (mark) => stuckRun({}, mark)],
    ["CronJob", (mark) => stuckRun(mark)],
    ["Namespace", (mark) => [...stuckRun(), aNamespace("ci", mark)]],
  ])('of a %s opts out with any value but "true"', (kind, objectsWith) => {
    for (const value of ["false", "no", "0", "ture", ""])
      expect(refusalsOf(objectsWith(marked(value))), value).toEqual(only("opted-out", new RegExp(`^${kind} `)));
    expect(refusalsOf(objectsWith(marked("true")))).toEqual({});
  });

  test("of a pod cannot undo its CronJob's opt-out", () => {
    expect(refusalsOf(stuckRun(marked("false"), {}, marked("true")))).toEqual(only("opted-out", /^CronJob /));
  });
});

test.each([
  ["fargate-scheduler", "system-node-critical", undefined],
  ["fargate-scheduler", "system-cluster-critical", /critical/],
  ["default-scheduler", "system-node-critical", /critical/],
])("protected-pod, for a pod of %s that is %s", (schedulerName, priorityClassName, why) => {
  expect(refusalsOf([heldBySidecar({ spec: { schedulerName, priorityClassName } })])).toEqual(
    only("protected-pod", why),
  );
});

test("a rule acts on a reason whose pods may still be working only if it names it", () => {
  const pod = heldBySidecar({ phase: "Succeeded", annotations: { [COMPLETED_ANNOTATION]: ago(60) } });
  const findingUnder = (...rules) => findingOf(pod, { settings: { remediation: { rules } } });
  const named = { reasons: ["StillRunning"], action: "delete-pod" };

  expect(findingUnder()).toMatchObject({ condition: "stuck", reason: "StillRunning", action: null });
  expect(findingUnder({ condition: "stuck", action: "delete-pod", acceptRerun: true }).action).toBeNull();
  expect(findingUnder(named).action).toBe("delete-pod");
  expect(findingUnder({ condition: "stuck", action: "none" }, named).action).toBeNull();
});

test("a limit that is set on the CronJob, where it has no effect, protects the pod from a general one", () => {
  const rules = [{ reasons: ["Overdue"], action: "fail-pod", acceptRerun: true }];
  const actionUnder = (annotations) =>
    findingOf([aPod([container("main", running())], ofJob()), ...stuckRun({ annotations }).slice(1)], {
      settings: { grace: { running: "1h" }, remediation: { rules } },
    }).action;
  expect([{}, { "kube-limbo/max-runtime": "2d" }].map(actionUnder)).toEqual(["fail-pod", null]);
});
