import { describe, expect, test } from "vitest";
import { referencesOf, resourceOf } from "../../src/cli/reference.js";
import { slimEvent } from "../../src/model/slim.js";
import { siblingsText } from "../../src/report/siblings.js";
import { Survey } from "../../src/report/survey.js";
import { viewpointOf, wayOutOf } from "../../src/report/way-out.js";
import {
  ago,
  aJob,
  aNamespace,
  aPod,
  condition,
  container,
  controlledBy,
  EVERYWHERE,
  exited,
  findingOf,
  finished,
  heldBySidecar,
  JOB_FINALIZER,
  ofJob,
  running,
  slim,
  storeOf,
  viewsIn,
  waiting,
  withBadImage,
} from "../builders.js";
import { runCli, scratchFile } from "../harness/index.js";
import { aClaim, aCronJob, aNode, anObject, deleted, usingClaim } from "../objects.js";

const commandsOf = (objects, options = {}) => findingOf(objects, options).wayOut.map(({ command }) => command);
const one = (text) => [expect.stringContaining(text)];
const OPTED_OUT = { annotations: { "kube-limbo/remediate": "false" } };
const widget = (metadata) => anObject("acme.test/v1", "Widget", "held", metadata);

describe("a deleted pod", () => {
  const stopped = aPod([container("main", exited(0))], deleted(120));
  const alive = aPod([container("main", running())], deleted(120));

  test.each([
    ["no container runs, and its node is Ready", [stopped, aNode()], one("--force")],
    ["its node is not known", [stopped], []],
    ["a container will not die", [alive, aNode()], one("crictl")],
    ["its node is silent", [stopped, aNode("Unknown")], one("out-of-service")],
    ["its node is alive but not Ready", [stopped, aNode("False")], []],
  ])("when %s", (_, objects, expected) => {
    expect(commandsOf(objects)).toEqual(expected);
  });

  test("with a debug container says so before it is killed", () => {
    const status = { ...alive.status, ephemeralContainerStatuses: [container("shell", running()).status] };
    const spec = { ...alive.spec, ephemeralContainers: [{ name: "shell" }] };
    expect(findingOf([{ ...alive, spec, status }, aNode()]).wayOut[0].risk).toContain("debug container shell");
  });

  test("on a silent node names that node's pods, and no others", () => {
    const on = (name, nodeName) => aPod([container("main", running())], { name, namespace: "db", spec: { nodeName } });
    const [{ risk }] = findingOf([alive, aNode("Unknown"), on("beside", "node-1"), on("away", "node-2")]).wayOut;
    expect(risk).toContain("Its pods are: ci/task, db/beside.");
  });
});

test("a Job's way out has the safest of its pods' first", () => {
  const on = (name, nodeName) =>
    aPod([container("main", running())], { name, spec: { nodeName }, ...ofJob(), ...deleted(120, JOB_FINALIZER) });
  const objects = [aJob(), on("a", "node-1"), on("b", "node-2"), aNode("Unknown")];
  expect(commandsOf(objects)).toEqual([...one("crictl"), ...one("out-of-service")]);
});

describe("a command that does what an action does", () => {
  const claim = aClaim(deleted(120, "kubernetes.io/pvc-protection"));
  const oneOff = [withBadImage(ofJob()), aJob()];

  test.each([
    ["a claim's finished pod", [claim, finished({ spec: usingClaim })], "/pods/task"],
    ["a one-off Job", oneOff, "activeDeadlineSeconds"],
    ["a pod's finalizer", [finished(deleted(120, "acme.test/hold"))], "acme.test/hold"],
  ])("is printed for %s, unless a rule forbids acting", (_, objects, text) => {
    expect(commandsOf(objects)).toEqual(one(text));
    const settings = { remediation: { rules: [{ namespaces: ["ci"], action: "none" }] } };
    expect(commandsOf(objects, { settings })).toEqual([]);
  });

  test.each([
    ["a claim's pod that still runs", [claim, aPod([container("main", running())], { spec: usingClaim })]],
    ["a claim's pod that has opted out", [claim, finished({ spec: usingClaim, ...OPTED_OUT })]],
    ["a claim's pod that its Job has not counted", [claim, finished({ spec: usingClaim, ...ofJob() }), aJob()]],
    ["a Job that has done work", [oneOff[0], aJob({ spec: { completions: 2 }, status: { succeeded: 1 } })]],
    ["a Job with a pod at work", [...oneOff, aPod([container("main", running())], { name: "other", ...ofJob() })]],
    ["a run that its CronJob would not repeat", [oneOff[0], aJob(controlledBy("CronJob", "nightly")), aCronJob()]],
    ["a finalizer that its Job still needs", [finished({ ...ofJob(), ...deleted(120, JOB_FINALIZER) }), aJob()]],
  ])("is not printed for %s", (_, objects) => {
    expect(commandsOf(objects)).toEqual([]);
  });

  test("goes through fix, with the same flags, only if fix would take it", () => {
    const [pod, flags] = [heldBySidecar(), ["--context", "a b", "--config", "/etc/limbo.yaml"]];
    const wayOut = (settings?) => wayOutOf(slim(pod), viewpointOf(storeOf([pod], { settings }), flags));
    expect(wayOut()[0].command).toBe(
      `test "$(kubectl --context 'a b' -n ci get pod task -o 'jsonpath={.metadata.uid}')" = uid-task && kube-limbo fix ci/task --yes --context 'a b' --config /etc/limbo.yaml`,
    );
    expect(wayOut({ remediation: { actions: ["delete-pod"] } })).toEqual([]);
  });
});

describe("a finalizer", () => {
  test.each([
    "kubernetes.io/pvc-protection",
    "kubernetes.io/pv-protection",
    "resource.kubernetes.io/delete-protection",
    "customresourcecleanup.apiextensions.k8s.io",
    "snapshot.storage.kubernetes.io/pvc-as-source-protection",
    "foregroundDeletion",
    "orphan",
  ])("%s is never removed", (finalizer) => {
    expect(commandsOf([widget(deleted(120, finalizer))])).toEqual([]);
  });

  test("of a snapshot is removed like any add-on's", () => {
    const finalizer = "snapshot.storage.kubernetes.io/volumesnapshot-bound-protection";
    const [{ command, risk }] = findingOf([widget(deleted(120, finalizer))]).wayOut;
    expect(command).toContain(finalizer);
    expect(risk).toContain("A restore");
  });

  test.each([
    ["foregroundDeletion", /^The garbage collector/],
    ["snapshot.storage.kubernetes.io/pvc-as-source-protection", /^A VolumeSnapshot/],
    ["service.kubernetes.io/load-balancer-cleanup", /its load balancer/],
  ])("%s has advice of its own", (finalizer, advice) => {
    expect(findingOf([widget(deleted(120, finalizer))]).advice).toMatch(advice);
  });

  test("kubernetes is never removed from a namespace", () => {
    const namespace = (...finalizers) => ({
      ...aNamespace("old", { uid: "uid-old", deletionTimestamp: ago(120) }),
      spec: { finalizers },
    });
    expect(commandsOf([namespace("kubernetes")])).toEqual([]);
    expect(commandsOf([namespace("kubernetes", "acme.test/hold")])).toEqual(
      one('"remove","path":"/spec/finalizers/1"'),
    );
  });

  test.each([{ uid: undefined }, { name: "--all" }])("is not removed from an object with %j", (metadata) => {
    expect(commandsOf([widget({ ...deleted(120, "acme.test/hold"), ...metadata })])).toEqual([]);
  });

  const service = (name, state) => aPod([container("main", state)], { name, spec: { restartPolicy: "Always" } });
  test.each([
    [[service("web", running())], "seems to be gone"],
    [[service("acme-db-0", running())], "may be gone, unless it is among ci/acme-db-0"],
    [[service("acme-operator-x", waiting("CrashLoopBackOff"))], "not Ready, as ci/acme-operator-x"],
    [[service("acme-operator-x", running())], "running, as ci/acme-operator-x"],
  ])("has a controller that the pods show (%#)", (pods, text) => {
    const survey = new Survey(true);
    for (const pod of pods) survey.add(slim(pod));
    expect(survey.controllerOf("acme.test/hold", slim(widget({})))).toContain(text);
  });

  test.each([
    ["service.kubernetes.io/load-balancer-cleanup", "web", "ci", "unlikely to be gone"],
    ["controller.cattle.io/namespace-auth", "rancher-x", "cattle-system", "unless it is among cattle-system/rancher-x"],
    ["external-attacher/disk-acme-test", "external-secrets-controller-x", "ci", "seems to be gone"],
  ])("%s is not misjudged beside the pod %s", (finalizer, name, namespace, text) => {
    const survey = new Survey(true);
    survey.add(slim(aPod([container("main", running())], { name, namespace, spec: { restartPolicy: "Always" } })));
    expect(survey.controllerOf(finalizer, slim(widget({})))).toContain(text);
  });
});

describe("a one-off Job", () => {
  const refused = (message) =>
    aPod([container("main", {})], {
      ...ofJob(),
      phase: "Pending",
      spec: { nodeName: undefined },
      status: { containerStatuses: [], conditions: [condition("PodScheduled", false, 600, { message })] },
    });

  test("gets a deadline if its claim does not exist, but not while it waits for room", () => {
    expect(commandsOf([refused('persistentvolumeclaim "data" not found'), aJob()])).toEqual(
      one("activeDeadlineSeconds"),
    );
    expect(commandsOf([refused("3 Insufficient cpu"), aJob()])).toEqual([]);
  });

  test.each([
    ['secret "db" not found', one("activeDeadlineSeconds")],
    ["the volume is busy", []],
  ])("whose volume fails with: %s", (message, expected) => {
    const pod = aPod([container("main", waiting("ContainerCreating"))], { ...ofJob(), phase: "Pending" });
    const store = storeOf([pod, aJob()], { origin: "dump" });
    const involvedObject = { kind: "Pod", ...pod.metadata };
    store.addEvent(
      slimEvent({ involvedObject, reason: "FailedMount", message, type: "Warning", lastTimestamp: ago(1) }),
    );
    store.feed.apply("MODIFIED", slim(pod));
    store.sweep();
    expect(
      viewsIn(store)
        .find(({ kind }) => kind === "Pod")
        .wayOut.map(({ command }) => command),
    ).toEqual(expected);
  });
});

describe("the advice", () => {
  const namespace = (reason, message) => ({
    ...aNamespace("old", { uid: "uid-old", deletionTimestamp: ago(120) }),
    status: {
      phase: "Terminating",
      conditions: [condition("NamespaceDeletionContentFailure", true, 119, { reason, message })],
    },
  });
  const undiscovered = namespace(
    "DiscoveryFailed",
    "unable to retrieve the complete list of server APIs: acme.test/v1: stale",
  );
  const available = anObject(
    "apiregistration.k8s.io/v1",
    "APIService",
    "v1.acme.test",
    { namespace: undefined },
    { status: { conditions: [condition("Available", true)] } },
  );
  const tainted = {
    ...aNode("Unknown"),
    spec: { taints: [{ key: "node.kubernetes.io/out-of-service", effect: "NoExecute" }] },
  };
  const claim = aClaim(deleted(120, "kubernetes.io/pvc-protection"));

  test.each([
    ["an APIService that was not read", [undiscovered], /APIService v1\.acme\.test.*explain ns\/old/],
    ["an APIService that answers again", [undiscovered, available], /is Available again/],
    ["a dead webhook", [namespace("ContentDeletionFailed", 'failed calling webhook "v.acme.test"')], /^A webhook/],
    ["a node that has the taint", [aPod([container("main", running())]), tainted], /^The taint has not cleared/],
    [
      "a pod whose owner may run it again",
      [claim, finished({ spec: usingClaim, ...controlledBy("TaskRun", "build") })],
      /TaskRun build has ended/,
    ],
  ])("fits %s", (_, objects, advice) => expect(findingOf(objects).advice).toMatch(advice));
});

test("explain takes a kind's short name in a dump, and the name as a word of its own", async () => {
  const dump = scratchFile(
    "service.json",
    JSON.stringify(anObject("v1", "Service", "web", deleted(120, "acme.test/hold"))),
  );
  const { stdout } = await runCli(["explain", "svc", "web", "-n", "ci", "-f", dump, "--now", ago(0)]);
  expect(stdout).toContain("Service ci/web is a finding");
});

test("a stuck member of a gang shows what its healthy siblings hold", () => {
  const resources = { requests: { cpu: "8", memory: "32Gi", "nvidia.com/gpu": "4" } };
  const of = (name) => ({ labels: { "training.kubeflow.org/job-name": name } });
  const worker = (name, gang) => aPod([container("main", running(), { resources })], { name, ...of(gang) });
  const stuck = withBadImage(of("bert"));
  const store = storeOf([stuck, worker("a", "bert"), worker("b", "bert"), worker("c", "other")]);
  expect(siblingsText(slim(stuck), store)).toBe(
    "2 other pods of its gang hold 8 nvidia.com/gpu, 16 CPU, 64Gi of memory while they wait: a, b",
  );
  expect([...store.objectsOf("pods")].map(({ name }) => name)).toEqual([stuck.metadata.name]);
});

test.each([
  ["ci/task", undefined, ["ci//task"]],
  ["task", "ci", ["ci//task"]],
  ["ci/Jobs.v1.batch/x", undefined, ["ci/jobs.batch/x"]],
  ["pvc/x", "ml", ["ml/persistentvolumeclaims/x", "pvc//x"]],
  ["job/x", "job", ["job//x", "job/jobs.batch/x"]],
  ["ns/old", undefined, ["ns//old", "old/namespaces/old"]],
  ["no/x", "ci", ["/nodes/x", "no//x"]],
])("%s with -n %s means %j", (text, flagged, expected) => {
  const meanings = referencesOf(text, { ...EVERYWHERE, only: flagged && [flagged] });
  expect(meanings.map(({ namespace, type, name }) => [namespace, type && resourceOf(type), name].join("/"))).toEqual(
    expected,
  );
});

test("explain draws the chain of a dump, and gives it as JSON", async () => {
  const items = [
    aNamespace("ci", { deletionTimestamp: ago(120) }),
    aClaim(deleted(120, "kubernetes.io/pvc-protection")),
    finished({ spec: usingClaim }),
  ];
  const dump = scratchFile("dump.json", JSON.stringify({ apiVersion: "v1", kind: "List", items }));
  const explain = async (...args) => (await runCli(["explain", ...args, "-f", dump, "--now", ago(0)])).stdout;
  const [text, json] = await Promise.all([explain("ns/ci"), explain("ci/task", "-o", "json")]);

  expect(text).toContain(`Held by:    namespace/ci (Terminating)
            └─ pvc/data (stuck/FinalizerHeld)
               ├─ pod/task (finished, Succeeded)
               └─ finalizer kubernetes.io/pvc-protection
`);
  expect(text).toMatch(/Way out: .*pods\/task.*\n +Risk: .*the claim data goes/);
  expect(JSON.parse(json)).toMatchObject({
    verdict: "none",
    holdsUp: [{ name: "data", next: [{ kind: "Namespace" }] }],
  });
});
