// Findings that depend on a pod's node, group or probes, each beside the healthy twin that must stay quiet.
import { describe, expect, test } from "vitest";
import { groupFollowedBy, groupPartOf } from "../../src/detect/group.js";
import { nextStepFor } from "../../src/report/advice.js";
import { assess } from "../../src/state/assess.js";
import {
  ago,
  aJob,
  aPod,
  condition,
  configWith,
  container,
  controlledBy,
  exited,
  finished,
  heldBySidecar,
  MINUTE,
  NOW,
  ofJob,
  running,
  slim,
  waiting,
} from "../builders.js";

const DAY = 24 * 60;
const always = { restartPolicy: "Always" };

function assessed([subject, ...others], { settings = undefined, changedAt = undefined, ...more } = {}) {
  const config = configWith(settings);
  const pod = slim(subject);
  const parts = [subject, ...others]
    .map((object) => groupPartOf(slim(object), config))
    .filter((part) => part && part.group === groupFollowedBy(pod, config));
  return assess({ pod, job: { is: "none" }, group: { parts, changedAt }, ...more }, config, NOW);
}

function reasonOf(objects, options?) {
  const { verdict } = assessed([objects].flat(), options);
  return verdict.is === "finding" ? verdict.finding.reason : undefined;
}

function unready(name, state, options = {}) {
  const { spec, status } = container(name, state, options);
  return { spec, status: { ...status, ready: false, started: !spec.startupProbe } };
}

describe("NodeNotReady", () => {
  const web = (more = {}) => aPod([container("web", running())], { spec: always, ...more });
  const node = (ready, minutes) => ({ node: { ready, readySince: NOW - minutes * MINUTE } });

  test.each([
    ["a Ready pod on a silent node", web(), node("Unknown", 15), "NodeNotReady"],
    ["one on a node that says it is not Ready", web(), node("False", 15), "NodeNotReady"],
    ["a held pod, which cannot be stopped there", heldBySidecar(), node("Unknown", 15), "NodeNotReady"],
    [
      "a finished pod whose deletion waits for the node",
      finished({ deletionTimestamp: ago(60) }),
      node("Unknown", 90),
      "NodeNotReady",
    ],
    ["a pod on a node that only just fell silent", web(), node("Unknown", 14), undefined],
    ["a new pod on a node that has long been down", web({ age: 14 }), node("Unknown", 600), undefined],
    ["a finished pod", finished(), node("Unknown", 90), undefined],
    ["a pod on a Ready node", web(), node("True", 90), undefined],
  ])("for %s", (_, pod, options, reason) => expect(reasonOf(pod, options)).toBe(reason));
});

describe("StillRunning", () => {
  const beside = (main, spec = {}) =>
    aPod([container("main", main)], { init: [container("tunnel", running(), always)], spec });

  test.each([
    ["a native sidecar outlives the work", beside(exited(0, 16)), "StillRunning"],
    ["it outlives failed work", beside(exited(1, 16)), "StillRunning"],
    ["it may still take its time to stop", beside(exited(0, 60), { terminationGracePeriodSeconds: 3600 }), undefined],
    ["the main will be started again", beside(exited(1, 60), { restartPolicy: "OnFailure" }), undefined],
    ["the main is at work", beside(running()), undefined],
  ])("where %s", (_, pod, reason) => expect(reasonOf(pod)).toBe(reason));
});

describe("LeaderEnded", () => {
  const spark = (role, more = {}) => ({ labels: { "spark-role": role, "spark-app-selector": "a", ...more } });
  const BY_OPERATOR = { "sparkoperator.k8s.io/launched-by-spark-operator": "true" };
  const executor = (labels = {}, more = {}) =>
    aPod([container("executor", running())], { ...spark("executor", labels), ...more });
  const driver = (state, more = {}) =>
    aPod([container("spark-kubernetes-driver", state), container("istio-proxy", running())], {
      name: "driver",
      ...spark("driver"),
      ...more,
    });
  const ofMpi = controlledBy("MPIJob", "solve", "kubeflow.org/v2beta1");
  const worker = (state = running(), name = "solve-worker-0") => aPod([container("sshd", state)], { name, ...ofMpi });
  const launcherJob = (status = {}) => aJob({ name: "solve-launcher", ...ofMpi, status });
  const launcher = {
    name: "solve-launcher-x4k7d",
    ...ofJob("solve-launcher"),
    labels: { "training.kubeflow.org/job-role": "launcher", "training.kubeflow.org/job-name": "solve" },
  };
  const failedLauncher = aPod([container("mpirun", exited(1))], { phase: "Failed", ...launcher });

  test.each([
    ["its driver's work has ended", [executor(), driver(exited(0, 15))]],
    ["its driver is gone", [executor(BY_OPERATOR), driver(running(), spark("driver", { "spark-app-selector": "b" }))]],
    [
      "its launcher's Job has failed",
      [worker(), failedLauncher, launcherJob({ conditions: [condition("Failed", true, 15)] })],
    ],
    ["its launcher is gone", [worker()]],
  ])("where %s", (_, objects) => expect(reasonOf(objects)).toBe("LeaderEnded"));

  test.each([
    ["its driver is at work", [executor(BY_OPERATOR), driver(running())]],
    ["its driver has only just ended", [executor(), driver(exited(0, 14))]],
    ["its driver has only just gone", [executor(BY_OPERATOR)], { changedAt: NOW - MINUTE }],
    ["its driver runs outside the cluster", [executor()]],
    ["its driver's pod still owns it", [executor(BY_OPERATOR, controlledBy("Pod", "notebook", "v1"))]],
    ["its launcher's Job will try again", [worker(), failedLauncher, launcherJob()]],
    ["a dump has its launcher's pod and no Job", [worker(), aPod([container("mpirun", running())], launcher)]],
    ["the launcher waits for another worker", [worker(), worker(waiting("ContainerCreating"), "solve-worker-1")]],
    ["nothing is known of its group", [worker()], { group: undefined }],
  ])("is not raised where %s", (_, objects, options = {}) => expect(reasonOf(objects, options)).toBeUndefined());

  test("ranks below a main that has ended", () => {
    const held = aPod([container("executor", exited(0)), container("istio-proxy", running())], spark("executor"));
    expect(reasonOf([held, driver(exited(0))])).toBe("Succeeded");
  });

  test("is acted on only by a rule that names it", () => {
    const planUnder = (rule) =>
      assessed([worker()], {
        settings: { remediation: { rules: [{ ...rule, action: "delete-pod", acceptRerun: true }] } },
      }).plan.is;
    expect([{ condition: "stuck" }, { reasons: ["LeaderEnded"] }].map(planUnder)).toEqual(["none", "remedy"]);
  });
});

describe("a standby", () => {
  const image = { image: "registry.example/fluxcd/source-controller:v1" };
  const replica = (name, manager, more = {}) =>
    aPod([manager], { name, spec: always, ...controlledBy("ReplicaSet", "source-controller-84d5b7c6f9"), ...more });
  const standby = replica("b", unready("manager", running(), image));
  const leader = replica("a", container("manager", running(), image));
  const builtAs = (image) => [
    replica("b", unready("manager", running(), { image })),
    replica("a", container("manager", running(), { image })),
  ];

  test.each([
    ["beside its leader", [standby, leader], {}, undefined],
    ["just after its leader has gone", [standby], { changedAt: NOW - MINUTE }, undefined],
    [
      "just after its leader turned unready",
      [standby, replica("a", unready("manager", running(), image), { age: 1 })],
      {},
      undefined,
    ],
    ["from a hardened build", builtAs("registry.example/flux-source-controller-fips:1"), {}, undefined],
    ["of a product with a similar name", builtAs("registry.example/resource-controller:1"), {}, "NotReady"],
    ["with no leader", [standby], {}, "NotReady"],
    [
      "that is not running",
      [replica("b", container("manager", waiting("ImagePullBackOff"), image)), leader],
      {},
      "NotReady",
    ],
    [
      "of no such platform",
      [replica("b", unready("web", running())), replica("a", container("web", running()))],
      {},
      "NotReady",
    ],
  ])("%s", (_, objects, options, reason) => expect(reasonOf(objects, options)).toBe(reason));
});

describe("a startup probe that allows an hour", () => {
  const probe = { startupProbe: { failureThreshold: 360 } };
  const database = (age, started = age, more = {}) =>
    aPod([unready("db", running(started), { ...probe, ...more })], { spec: always, age });
  const behindSidecar = (age) =>
    aPod([container("main", waiting("PodInitializing"))], {
      phase: "Pending",
      age,
      init: [unready("cache", running(age), { ...probe, ...always })],
    });

  test.each([
    ["within it", database(59), undefined],
    ["within it, after a slow pull", database(80, 59), undefined],
    ["past it", database(60), "NotReady"],
    [
      "past it, though it was restarted",
      database(80, 19, { restarts: 1, last: exited(137, 19, { ranFor: 60 }) }),
      "NotReady",
    ],
    ["within it, in a native sidecar", behindSidecar(59), undefined],
    ["past it, in a native sidecar", behindSidecar(60), "Creating"],
  ])("%s", (_, pod, reason) => expect(reasonOf(pod)).toBe(reason));
});

test("Velero's pod has the half hour that Velero gives it", () => {
  const mover = (age) =>
    aPod([container("mover", {})], {
      phase: "Pending",
      age,
      spec: { nodeName: undefined },
      ...controlledBy("DataUpload", "u", "velero.io/v2alpha1"),
    });
  expect([29, 30].map((age) => reasonOf(mover(age)))).toEqual([undefined, "Unschedulable"]);
});

test("a node's debug pod is overdue after a day, and no other pod is", () => {
  const shell = (name, age, more = {}) => aPod([container("debugger", running(age))], { name, age, ...more });
  const name = "node-debugger-worker-1-c8m4x";
  const pods = [
    shell(name, DAY),
    shell(name, DAY - 1),
    shell("shell", 9 * DAY),
    shell(name, 9 * DAY, controlledBy("Runner", "r")),
  ];
  expect(pods.map((pod) => reasonOf(pod))).toEqual(["Overdue", undefined, undefined, undefined]);
});

describe("planned restarts", () => {
  const last = { terminated: { exitCode: 137, reason: "RestartingAllContainers" } };
  const restarted = (restarts, state, more = {}) => aPod([container("main", state, { restarts, last })], more);

  test.each([
    ["in a loop, while it runs", restarted(70, running(1)), "CrashLoop"],
    ["in a loop, between two runs", restarted(70, waiting("PodInitializing"), { phase: "Pending" }), "CrashLoop"],
    ["in a loop that began late in a long life", restarted(400, running(1), { age: 30 * DAY }), "CrashLoop"],
    ["once an hour", restarted(10, running(1)), undefined],
    ["that have ended in a long run", restarted(70, running(10)), undefined],
  ])("%s", (_, pod, reason) => expect(reasonOf(pod)).toBe(reason));

  test("may be how the work is done, so a rule must accept the loss", () => {
    const settings = { remediation: { rules: [{ condition: "stuck", action: "delete-pod" }] } };
    expect(assessed([restarted(70, waiting("PodInitializing"))], { settings }).plan.refusal.guard).toBe("rerun");
  });
});

describe("advice follows the cause", () => {
  const unscheduled = (message) =>
    aPod([container("main", {})], {
      phase: "Pending",
      spec: { nodeName: undefined },
      status: {
        conditions: [
          condition("PodScheduled", false, 600, {
            message: `0/3 nodes are available: ${message}. preemption: 0/3 nodes are available: 3 No preemption victims found for incoming pod.`,
          }),
        ],
      },
    });
  const stopped = (reason, message) => aPod([container("main", waiting(reason, message))], { phase: "Pending" });
  const crashing = (last) =>
    aPod([container("main", waiting("CrashLoopBackOff"), { restarts: 9, last })], { spec: always });
  const CONTROL_PLANE = "1 node(s) had untolerated taint {node-role.kubernetes.io/control-plane: }";

  test.each([
    [/Create that PersistentVolumeClaim/, unscheduled('persistentvolumeclaim "data" not found')],
    [/StorageClass/, unscheduled("pod has unbound immediate PersistentVolumeClaims")],
    [/tied to a zone/, unscheduled(`${CONTROL_PLANE}, 2 node(s) didn't match PersistentVolume's node affinity`)],
    [/^Add capacity/, unscheduled(`${CONTROL_PLANE}, 2 Insufficient cpu`)],
    [/device plugin/, unscheduled("3 Insufficient nvidia.com/gpu")],
    [/nodeSelector/, unscheduled(`${CONTROL_PLANE}, 2 node(s) didn't match Pod's node affinity/selector`)],
    [/anti-affinity/, unscheduled("3 node(s) didn't match pod anti-affinity rules")],
    [/hostPort/, unscheduled("3 node(s) didn't have free ports for the requested pod ports")],
    [/toleration/, unscheduled("3 node(s) had untolerated taint(s)")],
    [/Uncordon/, unscheduled("3 node(s) were unschedulable")],
    [/runAsUser/, stopped("CreateContainerConfigError", "container has runAsNonRoot and image will run as root")],
    [/Add that key/, stopped("CreateContainerConfigError", "couldn't find key url in Secret ci/db")],
    [/Create what is missing/, stopped("CreateContainerConfigError", 'secret "db" not found')],
    [/rate-limited/, stopped("ErrImagePull", "429 Too Many Requests")],
    [/architecture/, stopped("ErrImagePull", "no match for platform in manifest: not found")],
    [/pull secret that may read/, stopped("ErrImagePull", "failed to authorize: 401 Unauthorized")],
    [
      /certificate/,
      stopped("ErrImagePull", "tls: failed to verify certificate: x509: certificate signed by unknown authority"),
    ],
    [/node can reach it/, stopped("ErrImagePull", "dial tcp: lookup registry.example: no such host")],
    [/name or tag/, stopped("ErrImagePull", "registry.example/main:1: not found")],
    [/memory limit/, crashing(exited(137, 1, { reason: "OOMKilled" }))],
    [/make it a Job/, crashing(exited(0, 1))],
    [/command/, crashing(exited(127, 1))],
  ])("%s", (advice, pod) => expect(nextStepFor(assessed([pod]).finding)).toMatch(advice));
});
