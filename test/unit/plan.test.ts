import { describe, expect, test } from "vitest";
import { explainPod } from "../../src/report/explanation.js";
import { assess } from "../../src/state/assess.js";
import { Causes } from "../../src/state/causes.js";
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
  finished,
  heldBySidecar,
  JOB_FINALIZER,
  MINUTE,
  NOW,
  ofJob,
  running,
  slim,
  storeOf,
  waiting,
  withBadImage,
} from "../builders.js";

const actionOf = (objects, remediation?) => findingOf(objects, { settings: remediation && { remediation } }).action;
const cronJobsJob = (more = {}) => aJob({ ...controlledBy("CronJob", "nightly"), ...more });
const awx = (more = {}) =>
  aPod([container("worker", exited(0)), container("authenticator", running())], {
    labels: { "ansible-awx": "x" },
    ...more,
  });

function refusalsOf([pod, ...others], rule?, now = NOW) {
  const store = storeOf([pod, ...others], { now, settings: { remediation: { rules: rule ? [rule] : [] } } });
  const { guards } = explainPod(store.situationOf(slim(pod)), { config: store.config, now });
  expect(guards).not.toEqual([]);
  return guards.filter(({ why }) => why).map(({ guard }) => guard);
}

describe("by default", () => {
  test.each([
    ["an ownerless pod under a sidecar", [heldBySidecar()], "complete-pod"],
    ["a Job's", [heldBySidecar(ofJob(), 1), aJob()], "complete-pod"],
    ["another controller's", [heldBySidecar(controlledBy("Runner", "r"))], null],
    ["that of a Job managed elsewhere", [heldBySidecar(ofJob()), aJob({ spec: { managedBy: "example.com/x" } })], null],
    ["AWX's", [awx()], "delete-pod"],
    ["one with AWX's labels that a Job would run again", [awx(ofJob()), aJob()], "complete-pod"],
    ["an ownerless pod with a bad image", [withBadImage()], "delete-pod"],
    ["one that is meant to run for ever", [withBadImage({ spec: { restartPolicy: "Always" } })], null],
    [
      "one whose other main is at work",
      [aPod([container("a", running()), container("b", waiting("ErrImagePull"))], { phase: "Pending" })],
      null,
    ],
    [
      "one in which only a sidecar runs",
      [aPod([container("istio-proxy", running()), container("b", waiting("ErrImagePull"))], { phase: "Pending" })],
      "delete-pod",
    ],
    ["a plain Job's", [withBadImage(ofJob()), aJob()], null],
    ["a CronJob's", [withBadImage(ofJob()), cronJobsJob()], "fail-job"],
    ["a CronJob's after a success", [withBadImage(ofJob()), cronJobsJob({ status: { succeeded: 1 } })], null],
    [
      "a CronJob's after a success that is not yet counted",
      [withBadImage(ofJob()), cronJobsJob({ status: { uncountedTerminatedPods: { succeeded: ["x"] } } })],
      null,
    ],
    [
      "a CronJob's whose sibling is at work",
      [withBadImage(ofJob()), cronJobsJob(), aPod([container("main", running())], { name: "sibling", ...ofJob() })],
      null,
    ],
  ])("the action for %s", (_, objects, action) => expect(actionOf(objects)).toBe(action));

  test("a pod that cannot start gets an hour to heal", () => {
    expect([59, 60].map((age) => refusalsOf([withBadImage({ age })]))).toEqual([["not-due"], []]);
  });
});

describe("rules", () => {
  const rule = { condition: "pending-timeout", action: "evict-pod" };
  const pod = withBadImage({ labels: { tier: "batch" } });

  test.each([
    [{ reasons: ["ImagePull"] }, { reasons: ["Creating"] }],
    [{ namespaces: ["c*"] }, { namespaces: ["prod"] }],
    [{ owner: { kind: "None", name: "ta*" } }, { owner: { kind: "Job" } }],
    [{ selector: "tier in (batch, web),!canary" }, { selector: "tier!=batch" }],
  ])("select by %j", (matching, other) => {
    expect([matching, other].map((more) => actionOf(pod, { rules: [{ ...rule, ...more }] }))).toEqual([
      "evict-pod",
      "delete-pod",
    ]);
  });

  test("are tried in order, and `none` turns a default off", () => {
    expect(actionOf(pod, { rules: [{ action: "none" }, rule] })).toBeNull();
  });
});

describe("a rule's owner", () => {
  const keda = { "scaledjob.keda.sh/name": "queue" };
  const ofKeda = [heldBySidecar({ ...ofJob("queue-x4k7d"), labels: keda }), aJob({ name: "queue-x4k7d" })];
  const metaflow = { annotations: { "metaflow/flow_name": "Train" } };
  const shard = [heldBySidecar({ name: "shard-2-load-x4k7d" })];
  const protecting = (owner) => ({ rules: [{ owner, action: "none" }] });

  test.each([
    [{ kind: "Job", name: "queue" }, ofKeda],
    [{ kind: "Job", name: "queue-x4*" }, ofKeda],
    [{ kind: "Job" }, [heldBySidecar(ofJob()), cronJobsJob()]],
    [{ kind: "CronJob", name: "nightly" }, [heldBySidecar({ ...ofJob(), ...metaflow }), cronJobsJob()]],
    [{ kind: "None", name: "task" }, [heldBySidecar(metaflow)]],
    [{ name: "shard-2-load" }, shard],
    [{ kind: "None", name: "*-2-load" }, shard],
    [{ name: "etl-2-load" }, [heldBySidecar({ labels: { "workflows.argoproj.io/workflow": "etl-2-load-x4k7d" } })]],
  ])("%j protects a pod that is reported under another, and acts on nothing by that name", (owner, objects) => {
    expect(actionOf(objects, protecting(owner))).toBeNull();
    expect(actionOf(objects, protecting({ ...owner, name: "other" }))).toBe("complete-pod");
    const acting = { owner, condition: "main-terminated", action: "evict-pod", acceptRerun: true };
    expect(actionOf(objects, { rules: [acting] })).toBe("complete-pod");
  });

  test.each([
    ["None", "shard-2-load", "shard-load"],
    ["Job", "backfill-2024", "backfill"],
    ["Workflow", "etl-2-load", "etl-load"],
    ["PyTorchJob", "run-0f8fad5b-d9cb-469f-a165-70867728950e-train", "run-train"],
    ["cronjob", "nightly", "CronJob"],
  ])("%s/%s cannot exist, and the error says to write %s", (kind, name, spelling) => {
    expect(() => actionOf(shard, protecting({ kind, name }))).toThrow(new RegExp(`rules\\[0\\].*write "${spelling}"`));
  });

  test.each(["CronJob", "Deployment", "StatefulSet", "AirflowDag", "SparkApplication", "*"])(
    "of the kind %s keeps the numbers in its name",
    (kind) => expect(actionOf(heldBySidecar(), protecting({ kind, name: "db-2" }))).toBe("complete-pod"),
  );

  test("carries no escape or direction-changing character", () => {
    const odd = "a\u001b[2J\u202eb\u061c\u{e0041}\n";
    const owners = [{ annotations: { "metaflow/flow_name": odd } }, controlledBy(odd, odd)].map(
      (metadata) => findingOf(heldBySidecar(metadata)).owner,
    );
    const shown = "a\\u001b[2J\\u202eb\\u061c\\udb40\\udc41 ";
    expect(owners).toEqual([
      { kind: "MetaflowFlow", name: shown },
      { kind: shown, name: shown },
    ]);
  });
});

describe("a rate-limited pull", () => {
  const IMAGE = "registry.example/main:1";
  const BACK_OFF = `Back-off pulling image "${IMAGE}"`;
  const pulling = (message, more = {}) =>
    aPod([container("main", waiting("ImagePullBackOff", message))], { phase: "Pending", ...more });
  const failed = (minutes, message) => ({
    about: { kind: "Pod", namespace: "ci", name: "task", uid: "uid-task" },
    ...{ type: "Warning", reason: "Failed", message, count: 1, lastSeenAt: NOW - minutes * MINUTE },
  });
  const limited = (minutes) => failed(minutes, `Failed to pull image "${IMAGE}": 429 Too Many Requests`);
  const missing = (minutes) => failed(minutes, `Failed to pull image "${IMAGE}": not found`);

  test.each([
    "unexpected status code https://registry.example/v2/main/manifests/1: 429 Too Many Requests",
    "toomanyrequests: Rate exceeded",
    "pull QPS exceeded",
    "received unexpected HTTP status: 429",
    `failed to copy: ${"layer ".repeat(300)}: 429 Too Many Requests`,
  ])("has no default (%#), though a rule may act on it", (cause) => {
    const message = `${BACK_OFF}: ErrImagePull: ${cause}`;
    expect(actionOf(pulling(message))).toBeNull();
    expect(actionOf([pulling(message, ofJob()), cronJobsJob()])).toBeNull();
    expect(actionOf(pulling(message), { rules: [{ reasons: ["ImagePull"], action: "delete-pod" }] })).toBe(
      "delete-pod",
    );
  });

  test("is not read into an image's name", () => {
    expect(actionOf(pulling('failed to resolve "envoyproxy/ratelimit:429": envoyproxy/ratelimit:429: not found'))).toBe(
      "delete-pod",
    );
  });

  test.each([
    ["only an Event says so", BACK_OFF, [limited(3), failed(1, "Error: ImagePullBackOff")], "none"],
    ["a later Event says otherwise", BACK_OFF, [missing(3), limited(30)], "remedy"],
    ["the status says otherwise", `${BACK_OFF}: ErrImagePull: not found`, [limited(3)], "remedy"],
  ])("where %s", (_, message, events, is) => {
    const pod = slim(pulling(message));
    const causes = new Causes();
    for (const event of events) causes.add(event);
    const planWith = (known) => assess({ pod, job: { is: "none" }, events: known }, configWith(), NOW).plan.is;
    expect([planWith(events), planWith(causes.of(pod))]).toEqual([is, is]);
  });
});

describe("a Helm hook's bare pod", () => {
  const hook = withBadImage({ annotations: { "helm.sh/hook": "pre-upgrade" } });

  test("is failed, and left alone where that is not allowed", () => {
    expect([actionOf(hook), actionOf(hook, { actions: ["delete-pod"] })]).toEqual(["fail-pod", null]);
  });

  test.each(["delete-pod", "evict-pod"])("is kept from a rule's %s", (action) => {
    expect(refusalsOf([hook], { reasons: ["ImagePull"], action })).toEqual(["rerun"]);
  });
});

test.each([controlledBy("flyteworkflow", "run"), {}])(
  "a Flyte pod with no primary container is completed only after a success, even by a rule (%#)",
  (owner) => {
    const metadata = { labels: { "workflow-name": "w", "execution-id": "e", "node-id": "n1" }, ...owner };
    for (const rules of [[], [{ condition: "main-terminated", action: "complete-pod" }]])
      expect([0, 1].map((code) => actionOf(heldBySidecar(metadata, code), { rules }))).toEqual(["complete-pod", null]);
  },
);

describe("no rule overrides the guard", () => {
  const anything = (condition, action = "delete-pod", more = {}) => ({ condition, action, acceptRerun: true, ...more });
  const optOut = { annotations: { "kube-limbo/remediate": "False" } };
  const deleted = (finalizers) => finished({ deletionTimestamp: ago(60), finalizers });

  test.each([
    [
      "unconfirmed",
      [aPod([container("main", exited(0)), container("upload", running())])],
      anything("main-terminated"),
    ],
    [
      "protected-pod",
      [withBadImage({ annotations: { "kubernetes.io/config.mirror": "x" } })],
      anything("pending-timeout"),
    ],
    [
      "protected-pod",
      [withBadImage({ spec: { priorityClassName: "system-node-critical" } })],
      anything("pending-timeout"),
    ],
    ["opted-out", [withBadImage(optOut)], anything("pending-timeout")],
    ["opted-out", [withBadImage(), aNamespace("ci", optOut)], anything("pending-timeout")],
    ["opted-out", [withBadImage(ofJob()), aJob(optOut)], anything("pending-timeout")],
    ["excluded-namespace", [withBadImage({ namespace: "kube-system" })], anything("pending-timeout")],
    ["not-applicable", [deleted(["example.com/x"])], anything("stuck")],
    [
      "not-applicable",
      [deleted(["example.com/x"])],
      anything("stuck", "remove-finalizer", { finalizers: ["example.com/y"] }),
    ],
    ["not-applicable", [withBadImage()], anything("pending-timeout", "fail-job")],
    ["not-applicable", [awx()], anything("main-terminated", "stop-sidecars")],
    ["not-applicable", [heldBySidecar({ spec: { hostNetwork: true } })], anything("main-terminated", "stop-sidecars")],
  ])("%s (%#)", (guard, objects, rule) => {
    expect(refusalsOf(objects, rule)).toEqual([guard]);
    expect(actionOf(objects, { rules: [rule] })).toBeNull();
  });

  test("of the allowed actions", () => {
    expect([["delete-pod"], []].map((actions) => actionOf(withBadImage(), { actions }))).toEqual(["delete-pod", null]);
  });

  test("that only complete-pod follows a main's exit at once, and no pod is removed in the minute after", () => {
    const dueAfter = (action) => (seconds) => {
      const settings = {
        grace: { "main-terminated": "0s" },
        remediation: { rules: [{ condition: "main-terminated", action }] },
      };
      return [...storeOf([heldBySidecar()], { settings, now: NOW - 120 * MINUTE + seconds * 1000 }).findings()][0].due;
    };
    expect([0].map(dueAfter("complete-pod"))).toEqual([true]);
    for (const action of ["delete-pod", "evict-pod"])
      expect([0, 59, 60].map(dueAfter(action))).toEqual([false, false, true]);
  });

  test("that a Job which a dump does not show keeps its finalizer", () => {
    const settings = { remediation: { rules: [anything("stuck", "remove-finalizer")] } };
    expect(findingOf(finished(ofJob()), { settings, origin: "dump" }).action).toBeNull();
  });
});

test.each([
  ["delete-pod", "main-terminated", heldBySidecar(ofJob()), aJob()],
  ["evict-pod", "main-terminated", heldBySidecar(ofJob(), 1), aJob()],
  ["stop-sidecars", "main-terminated", heldBySidecar(ofJob()), aJob()],
  [
    "delete-pod",
    "main-terminated",
    aPod([container("step-build", exited(0)), container("istio-proxy", running())], {
      labels: { "tekton.dev/taskRun": "r" },
    }),
    aNamespace(),
  ],
  ["fail-job", "pending-timeout", withBadImage(ofJob()), cronJobsJob({ status: { succeeded: 2 } })],
  ["remove-finalizer", "stuck", finished({ ...ofJob(), finalizers: [JOB_FINALIZER] }), aJob()],
])("%s is refused where it would rerun a Job's work, unless the rule accepts that", (action, condition, pod, job) => {
  expect(refusalsOf([pod, job], { condition, action })).toEqual(["rerun"]);
  expect(refusalsOf([pod, job], { condition, action, acceptRerun: true })).toEqual([]);
});

describe("a Job's podFailurePolicy", () => {
  const on = (action, values, more = {}) => ({ action, onExitCodes: { operator: "In", values, ...more } });
  const jobWith = (...rules) => aJob({ spec: { podFailurePolicy: { rules } } });
  const REFUSED = ["failure-policy"];

  test.each([
    ["the sidecar's kill would fail the Job", 3, [on("FailJob", [137])], REFUSED],
    ["its SIGTERM would fail the index", 3, [on("FailIndex", [143])], REFUSED],
    ["all but the main's code fail the Job", 3, [on("FailJob", [3], { operator: "NotIn" })], REFUSED],
    ["the main's failure is ignored only by a later rule", 3, [on("FailJob", [137]), on("Ignore", [3])], REFUSED],
    ["the main would fail only its index", 3, [on("FailJob", [137]), on("FailIndex", [3])], REFUSED],
    ["the main succeeded", 0, [on("FailJob", [137])], []],
    ["the main itself fails the Job", 137, [on("FailJob", [137])], []],
    ["the main itself fails the index", 3, [on("FailIndex", [3, 137])], []],
    ["an earlier rule takes the main's failure", 3, [on("Count", [3]), on("FailJob", [137])], []],
    ["the rule names the main", 3, [on("FailJob", [137], { containerName: "main" })], []],
    ["the rule is for a code of the work's own", 3, [on("FailJob", [42])], []],
    ["the rule is for a condition", 3, [{ action: "FailJob", onPodConditions: [{ type: "ConfigIssue" }] }], []],
  ])("completing a pod where %s", (_, exitCode, rules, refusals) => {
    expect(refusalsOf([heldBySidecar(ofJob(), exitCode), jobWith(...rules)])).toEqual(refusals);
  });

  test.each(["delete-pod", "evict-pod"])(
    "a rule that accepts a rerun by %s does not accept the Job's end",
    (action) => {
      const rule = { condition: "main-terminated", action, acceptRerun: true };
      expect(refusalsOf([heldBySidecar(ofJob()), jobWith(on("FailJob", [137]))], rule)).toEqual(REFUSED);
      expect(refusalsOf([heldBySidecar(ofJob()), jobWith()], rule)).toEqual([]);
    },
  );
});
