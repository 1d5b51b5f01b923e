// A cluster of its own, since an API that does not answer keeps every namespace from going.
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import {
  accountKubeconfig,
  createNamespace,
  runCli,
  scratchFile,
  startCluster,
  startExporter,
  waitFor,
} from "../harness/index.js";
import { job, patchStatus, pod, podSpec, shell, sleeper, unpullable } from "../scenes/workloads.js";

const HOLD = "example.com/operator";
const WIDGETS = "widgets.example.com";
const GRACE = { stuck: "1s", "pending-timeout": "1s" };
const READ = ["get", "list", "watch"];
/** All that the chart of 0.1.0 granted for watching, less its rights on nodes. */
const FIRST_RIGHTS = [
  { apiGroups: [""], resources: ["pods", "namespaces"], verbs: READ },
  { apiGroups: ["batch"], resources: ["jobs"], verbs: READ },
  { apiGroups: ["batch"], resources: ["cronjobs"], verbs: ["get"] },
  { apiGroups: [""], resources: ["events"], verbs: ["list"] },
];

let cluster: Awaited<ReturnType<typeof startCluster>>;
let exporter: Awaited<ReturnType<typeof startExporter>>;
const remove = (namespace, ...names) => cluster.kubectl(["delete", "--wait=false", "-n", namespace, ...names]);
const held = (apiVersion, kind, namespace) => ({
  apiVersion,
  kind,
  metadata: { namespace, name: "held", finalizers: [HOLD] },
});
const quota = (namespace, hard) => ({
  apiVersion: "v1",
  kind: "ResourceQuota",
  metadata: { namespace, name: "quota" },
  spec: { hard },
});
const cronJob = (namespace, name, containers, spec = {}) => ({
  apiVersion: "batch/v1",
  kind: "CronJob",
  metadata: { namespace, name },
  spec: { schedule: "@every 2s", jobTemplate: { spec: { template: { spec: podSpec(containers) } } }, ...spec },
});

function limbo(args, kubeconfig = cluster.kubeconfig, config = {}) {
  return runCli([
    ...args,
    "--kubeconfig",
    kubeconfig,
    "--config",
    scratchFile("limbo.yaml", { grace: GRACE, ...config }),
  ]);
}

async function scan(namespace, ...flags) {
  const { stdout, stderr } = await limbo(["scan", "-n", namespace, "-o", "json", ...flags]);
  expect(stdout, stderr).not.toBe("");
  return JSON.parse(stdout).findings;
}

function eventually(read, expected) {
  return vi.waitFor(async () => expect(await read()).toMatchObject(expected), { timeout: 120_000, interval: 1000 });
}

/** Waits until the exporter and a scan both report just these. */
async function bothFind(namespace, expected) {
  const watched = async () => (await exporter.findings()).filter((each) => each.namespace === namespace);
  await eventually(watched, expected);
  expect(await scan(namespace)).toMatchObject(expected);
}

beforeAll(async () => {
  cluster = await startCluster();
  const config = { grace: GRACE, otherResources: [WIDGETS] };
  // It starts before the resource exists, as when an operator is installed later.
  exporter = await startExporter({ kubeconfig: cluster.kubeconfig, config });
  const version = { name: "v1", served: true, storage: true, schema: { openAPIV3Schema: { type: "object" } } };
  await cluster.apply({
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    metadata: { name: WIDGETS },
    spec: {
      group: "example.com",
      scope: "Namespaced",
      names: { plural: "widgets", kind: "Widget" },
      versions: [version],
    },
  });
  await waitFor("the resource to be served", () => cluster.list(WIDGETS));
});

afterAll(async () => {
  await exporter?.stop();
  await cluster?.stop();
});

describe.concurrent("on a real cluster", () => {
  test("a custom resource with no operator is the finding, and its namespace is still counted", async () => {
    const namespace = await createNamespace(cluster, "operator");
    await cluster.apply(held("example.com/v1", "Widget", namespace));
    await remove(namespace, "namespace", namespace);
    // The scan is not told of the resource, and follows the namespace's conditions to it.
    await waitFor("the conditions", async () =>
      JSON.stringify(await cluster.get("namespace", namespace)).includes(WIDGETS),
    );
    await bothFind(namespace, [{ kind: "Widget", reason: "FinalizerHeld", detail: expect.stringContaining(HOLD) }]);
    const metrics = await exporter.metrics();
    expect(metrics.value("limbo_stuck_objects", { namespace, kind: "Widget" })).toBe(1);
    expect(metrics.value("limbo_stuck_namespaces", { namespace })).toBe(1);
    expect(await (await fetch(`${exporter.pageUrl}/?namespace=${namespace}`)).text()).toContain(
      "widget.example.com/held",
    );

    await cluster.kubectl([
      "patch",
      WIDGETS,
      "held",
      "-n",
      namespace,
      "--type=merge",
      '-p={"metadata":{"finalizers":null}}',
    ]);
    await waitFor("the finding to go", async () => !(await exporter.findings()).some(({ kind }) => kind === "Widget"));
  });

  test("a deleted claim names the finished pod that keeps it", async () => {
    const namespace = await createNamespace(cluster, "claim");
    const volumes = [{ name: "data", persistentVolumeClaim: { claimName: "scratch" } }];
    const spec = { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "1Mi" } } };
    // The kubelet fails a pod whose selector it does not match, so no volume need be provided.
    const task = pod(namespace, "task", [shell("main", "true")], {
      spec: { volumes, nodeName: cluster.nodes[0], nodeSelector: { no: "such" } },
    });
    await cluster.apply(
      { apiVersion: "v1", kind: "PersistentVolumeClaim", metadata: { namespace, name: "scratch" }, spec },
      task,
    );
    await waitFor(
      "the pod to end",
      async () => (await cluster.get("pod", "task", namespace)).status.phase === "Failed",
    );
    await remove(namespace, "pvc", "scratch");
    await bothFind(namespace, [{ kind: "PersistentVolumeClaim", detail: expect.stringContaining("task (Failed)") }]);
    await remove(namespace, "pod", "task");
    await bothFind(namespace, []);
  });

  test("a quota makes a CronJob and a Job findings, each with its Event", async () => {
    const namespace = await createNamespace(cluster, "quota");
    await cluster.apply(quota(namespace, { pods: "1", "count/jobs.batch": "1" }));
    await waitFor("the quota", async () => (await cluster.get("resourcequota", "quota", namespace)).status.used);
    await cluster.apply(job(namespace, "gang", podSpec([sleeper("main")]), { parallelism: 3, completions: 3 }));
    await cluster.apply(
      cronJob(namespace, "often", [sleeper("main")]),
      cronJob(namespace, "off", [sleeper("main")], { suspend: true }),
    );
    const detail = expect.stringMatching(/^FailedCreate: .*exceeded quota/);
    await bothFind(namespace, [
      { name: "gang", reason: "ShortOfPods", detail },
      { name: "often", reason: "NotScheduling", detail },
    ]);
  });

  test("a pod that reads Ready is a finding once its node is not, and so are its DRA devices", async () => {
    const namespace = await createNamespace(cluster, "node");
    // With no kubelet and no earlier Ready, nothing but this test changes the pod's status.
    await cluster.apply({ apiVersion: "v1", kind: "Node", metadata: { name: "off" }, spec: { unschedulable: true } });
    await cluster.apply(
      pod(namespace, "agent", [sleeper("main")], { spec: { nodeName: "off", tolerations: [{ operator: "Exists" }] } }),
    );
    const main = { name: "main", image: "x", imageID: "", ready: true, restartCount: 0, state: { running: {} } };
    await patchStatus(cluster, "pod", "agent", namespace, {
      phase: "Running",
      conditions: [{ type: "Ready", status: "True" }],
      containerStatuses: [main],
    });
    await bothFind(namespace, []);
    await patchStatus(cluster, "node", "off", namespace, {
      conditions: [{ type: "Ready", status: "False", lastTransitionTime: new Date().toISOString() }],
    });
    await bothFind(namespace, [{ name: "agent", reason: "NodeNotReady" }]);

    if (Number(cluster.version.split(".")[1]) < 34) return;
    const requests = [{ name: "gpu", exactly: { deviceClassName: "gpu.example.com" } }];
    await cluster.apply({
      apiVersion: "resource.k8s.io/v1",
      kind: "ResourceClaim",
      metadata: { namespace, name: "gpu" },
      spec: { devices: { requests } },
    });
    const { uid } = (await cluster.get("pod", "agent", namespace)).metadata;
    await patchStatus(cluster, "resourceclaim", "gpu", namespace, {
      allocation: { devices: { results: [{ request: "gpu", driver: "example.com", pool: "off", device: "gpu-0" }] } },
      reservedFor: [{ resource: "pods", name: "agent", uid }],
    });
    const resource = "deviceclass.resource.kubernetes.io/gpu.example.com";
    await waitFor(
      "the device",
      async () => (await exporter.metrics()).value("limbo_held_resources", { namespace, resource }) === 1,
    );
  });

  test("only --all-kinds finds a kind that nothing points to", async () => {
    const namespace = await createNamespace(cluster, "all");
    await cluster.apply(held("v1", "ConfigMap", namespace));
    await remove(namespace, "configmap", "held");
    await eventually(() => scan(namespace, "--all-kinds"), [{ kind: "ConfigMap", reason: "FinalizerHeld" }]);
    expect(await scan(namespace)).toEqual([]);
  });

  test("an account with the rights of 0.1.0 gets its findings, and is told what it misses", async ({
    onTestFinished,
  }) => {
    const namespace = await createNamespace(cluster, "old");
    await cluster.apply(
      cronJob(namespace, "sync", [unpullable("main")], { concurrencyPolicy: "Forbid", schedule: "@every 1h" }),
    );
    await cluster.kubectl(["create", "job", "manual", "--from=cronjob/sync", "-n", namespace]);
    const kubeconfig = await accountKubeconfig(cluster, namespace, FIRST_RIGHTS, { clusterWide: true });
    const limited = await startExporter({ kubeconfig, config: { grace: GRACE } });
    onTestFinished(() => limited.stop());
    // No action is planned for a run that its CronJob did not start, which only the CronJob shows.
    const expected = [{ reason: "ImagePull", action: null }, { reason: "PodsInLimbo" }];
    await bothFind(namespace, expected);

    const { stdout, stderr, code } = await limbo(["scan", "-n", namespace, "-o", "json"], kubeconfig);
    expect([code, JSON.parse(stdout).findings]).toMatchObject([0, expected]);
    const missed = ["nodes", "cronjobs", "persistentvolumeclaims"];
    for (const resource of missed)
      expect(stderr).toMatch(new RegExp(`${resource} were not read, so .*missing permission`));
    const doctor = await limbo(["doctor"], kubeconfig);
    for (const resource of missed)
      expect(doctor.stdout).toMatch(new RegExp(`warn +permission +cannot list, watch ${resource}`));

    const own = async () => (await limited.findings()).filter((each) => each.namespace === namespace);
    await eventually(own, [{ reason: "ImagePull" }, { reason: "PodsInLimbo" }]);
    const metrics = await limited.metrics();
    expect(metrics.value("limbo_watch_stale")).toBe(0);
    expect(missed.map((resource) => metrics.value("limbo_resource_unread", { resource }))).toEqual([1, 1, 1]);
    expect(await (await fetch(limited.pageUrl)).text()).toContain("Not read");
  });

  test("a mistyped namespace is an error, whoever asks, and an empty one is not", async () => {
    const empty = await createNamespace(cluster, "empty");
    const blind = FIRST_RIGHTS.slice(0, 2).map((rule) => ({ ...rule, resources: rule.resources.slice(0, 1) }));
    const [team, everywhere] = await Promise.all(
      [false, true].map((clusterWide) => accountKubeconfig(cluster, empty, blind, { clusterWide })),
    );
    const outcomes = [
      limbo(["scan", "-n", "typo"]),
      limbo(["scan", "-n", "typo", "--fail"], everywhere),
      limbo(["scan", "-n", empty, "--fail"], team),
    ];
    expect(await Promise.all(outcomes)).toMatchObject([
      { code: 2, stderr: expect.stringContaining("the namespace typo does not exist") },
      { code: 2, stderr: expect.stringContaining("the namespace typo is empty or does not exist") },
      { code: 0 },
    ]);
  });
});

test("a namespace that an API holds up names the APIService, and --all-kinds goes on without it", async () => {
  const namespace = await createNamespace(cluster, "api");
  const service = { namespace, name: "absent" };
  await cluster.apply({
    apiVersion: "apiregistration.k8s.io/v1",
    kind: "APIService",
    metadata: { name: "v1.dead.example.com" },
    spec: {
      group: "dead.example.com",
      version: "v1",
      service,
      insecureSkipTLSVerify: true,
      groupPriorityMinimum: 1,
      versionPriority: 1,
    },
  });
  await cluster.kubectl(["wait", "--for=condition=Available=False", "apiservice/v1.dead.example.com"]);
  await remove(namespace, "namespace", namespace);
  const detail = expect.stringMatching(/APIService v1.dead.example.com does not answer \(service\/absent/);
  await eventually(() => scan(namespace), [{ kind: "Namespace", detail }]);
  const { stdout, stderr } = await limbo(["scan", "--all-kinds"]);
  expect(stdout).toContain("configmap/held");
  expect(stderr).toMatch(/^kube-limbo: the API group dead.example.com was not read: .*\n$/);
});
