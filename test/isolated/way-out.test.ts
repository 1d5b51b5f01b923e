// Each scene runs the printed commands as they stand. It has a cluster of its own, since it stops a node, and an API
// that does not answer keeps every namespace from going.
import { dirname } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { createNamespace, type OwnCluster, run, runCli, scratchFile, startCluster, waitFor } from "../harness/index.js";
import {
  job,
  jobOutcome,
  patchStatus,
  pod,
  podSpec,
  sleeper,
  unpullable,
  unscheduledPod,
} from "../scenes/workloads.js";

const [HOLD, KEEP] = ["widgets.acme.test/hold", "backup.other.test/keep"];
const WIDGETS = "widgets.acme.test";
const PATIENCE = 180_000;
const config = scratchFile("limbo.yaml", { grace: { stuck: "1s", "pending-timeout": "1s" } });

let cluster: OwnCluster;

async function explain(...args: string[]) {
  const flags = ["-o", "json", "--kubeconfig", cluster.kubeconfig, "--config", config];
  const { stdout, stderr } = await runCli(["explain", ...args, ...flags]);
  expect(stdout, stderr).not.toBe("");
  return JSON.parse(stdout);
}

const wayOutOf = (...args: string[]) =>
  waitFor(
    `a way out for ${args[0]}`,
    async () => {
      const { wayOut } = await explain(...args);
      return wayOut.length > 0 && wayOut;
    },
    PATIENCE,
  );

/** With no KUBECONFIG, so that the command has to carry its own. */
const sh = (command: string) =>
  run("sh", ["-c", command], { env: { PATH: `${dirname(cluster.address.kubectl)}:${process.env.PATH}` } });
const take = async ({ command }) => expect(await sh(command)).toMatchObject({ code: 0 });
const isRefused = async ({ command }) => expect((await sh(command)).code).not.toBe(0);

const find = async (kind, name, namespace?) =>
  (await cluster.list(kind, namespace)).find((each) => each.metadata.name === name);
const until = (what, condition) => waitFor(what, condition, PATIENCE);
const gone = (kind, name, namespace?) => until(`${name} to go`, async () => !(await find(kind, name, namespace)));
const inPhase = (phase, name, namespace) =>
  until(`${name} to be ${phase}`, async () => (await find("pods", name, namespace))?.status.phase === phase);
const remove = (namespace, ...names) => cluster.kubectl(["delete", "--wait=false", "-n", namespace, ...names]);
const versionOf = async (kind, name, namespace?) => (await find(kind, name, namespace)).metadata.resourceVersion;

/** Makes the object again under its name, and shows that the command for its predecessor leaves it alone. */
async function sparesNamesake(way, kind, object) {
  const { name, namespace } = object.metadata;
  await cluster.apply(object);
  const before = await find(kind, name, namespace);
  await isRefused(way);
  const { metadata, spec } = await find(kind, name, namespace);
  expect([metadata.uid, metadata.finalizers, metadata.deletionTimestamp, spec]).toEqual([
    before.metadata.uid,
    before.metadata.finalizers,
    undefined,
    before.spec,
  ]);
}

beforeAll(async () => {
  cluster = await startCluster({ nodes: 2, controllerManagerFlags: ["--node-monitor-grace-period=30s"] });
  const version = { name: "v1", served: true, storage: true, schema: { openAPIV3Schema: { type: "object" } } };
  const names = { plural: "widgets", kind: "Widget", shortNames: ["wd"] };
  await cluster.apply({
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    metadata: { name: WIDGETS },
    spec: { group: "acme.test", scope: "Namespaced", names, versions: [version] },
  });
  await waitFor("the resource to be served", () => cluster.list(WIDGETS));
});

afterAll(() => cluster?.stop());

describe.concurrent("the way out", () => {
  test("of a StatefulSet's pod on a node that was stopped", async () => {
    const [[alive, stopped], namespace, other] = [
      cluster.nodes,
      await createNamespace(cluster, "set"),
      await createNamespace(cluster, "neighbour"),
    ];
    const labels = { app: "db" };
    const spec = podSpec([sleeper("db")], {
      restartPolicy: "Always",
      nodeSelector: { "kubernetes.io/hostname": stopped },
    });
    await cluster.apply(
      {
        apiVersion: "apps/v1",
        kind: "StatefulSet",
        metadata: { namespace, name: "db" },
        spec: { serviceName: "db", selector: { matchLabels: labels }, template: { metadata: { labels }, spec } },
      },
      pod(other, "beside", [sleeper("main")], { spec: { nodeName: stopped } }),
      pod(other, "elsewhere", [sleeper("main")], { spec: { nodeName: alive } }),
    );
    await Promise.all([inPhase("Running", "db-0", namespace), inPhase("Running", "elsewhere", other)]);
    const { uid } = (await find("pods", "db-0", namespace)).metadata;
    await cluster.stopNode(stopped);
    await remove(namespace, "pod", "db-0");
    await cluster.kubectl(["wait", "--for=condition=Ready=Unknown", `node/${stopped}`, "--timeout=180s"]);

    const [way, ...rest] = await wayOutOf(`${namespace}/db-0`);
    expect([way.risk, rest]).toEqual([expect.stringContaining(`${other}/beside`), []]);
    expect(way.risk).not.toContain("elsewhere");
    expect((await explain(`node/${stopped}`)).wayOut).toEqual([way]);
    await take(way);

    await until(
      "a new db-0",
      async () => ![uid, undefined].includes((await find("pods", "db-0", namespace))?.metadata.uid),
    );
    expect(await find("pods", "elsewhere", other)).toMatchObject({ status: { phase: "Running" } });
    await take({ command: /take the taint off with: (.*)/.exec(way.risk)[1] });
    expect(JSON.stringify((await cluster.list("nodes")).map((node) => node.spec))).not.toContain("out-of-service");
  });

  test("of a custom resource with no operator, in a Terminating namespace", async () => {
    const [namespace, other] = await Promise.all(["operator", "kept"].map((name) => createNamespace(cluster, name)));
    const widget = (where) => ({
      apiVersion: "acme.test/v1",
      kind: "Widget",
      metadata: { namespace: where, name: "held", finalizers: [HOLD] },
    });
    await cluster.apply(widget(namespace), widget(other));
    const untouched = await versionOf(WIDGETS, "held", other);
    await remove(namespace, "namespace", namespace);

    const ways = await wayOutOf(`ns/${namespace}`);
    expect(ways).toMatchObject([{ risk: expect.stringContaining("It seems to be gone") }]);
    for (const spelling of ["wd", WIDGETS])
      expect(await explain(`${spelling}/held`, "-n", namespace)).toMatchObject({ kind: "Widget", wayOut: ways });
    await take(ways[0]);

    await gone("namespaces", namespace);
    expect(await versionOf(WIDGETS, "held", other)).toBe(untouched);
  });

  test("of a claim that a finished pod holds", async () => {
    const namespace = await createNamespace(cluster, "claim");
    const claim = (name) => ({
      apiVersion: "v1",
      kind: "PersistentVolumeClaim",
      metadata: { namespace, name },
      spec: { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "1Mi" } } },
    });
    // The kubelet fails a pod whose selector it does not match, so no volume need be provided.
    const task = (name, claimName) =>
      pod(namespace, name, [sleeper("main")], {
        spec: {
          volumes: [{ name: "data", persistentVolumeClaim: { claimName } }],
          nodeName: cluster.nodes[0],
          nodeSelector: { no: "such" },
        },
      });
    await cluster.apply(claim("scratch"), claim("kept"), task("task", "scratch"), task("other", "kept"));
    await inPhase("Failed", "task", namespace);
    await remove(namespace, "pvc", "scratch");

    const [way, ...rest] = await wayOutOf("pvc/scratch", "-n", namespace);
    expect(rest).toEqual([]);
    expect((await explain(`${namespace}/task`)).holdsUp).toMatchObject([{ name: "scratch" }]);
    await take(way);

    await gone("persistentvolumeclaims", "scratch", namespace);
    const left = [
      ...(await cluster.list("persistentvolumeclaims", namespace)),
      ...(await cluster.list("pods", namespace)),
    ];
    expect(left.map(({ metadata }) => metadata.name)).toEqual(["kept", "other"]);
    await sparesNamesake(way, "pods", task("task", "kept"));
  });

  test("of a pod with foreign finalizers, one at a time", async () => {
    const namespace = await createNamespace(cluster, "finalizer");
    const held = unscheduledPod(namespace, "held", { finalizers: [HOLD, KEEP] });
    await cluster.apply(held);
    await remove(namespace, "pod", "held");

    const [first, second] = await wayOutOf(`${namespace}/held`);
    await take(first);
    expect((await find("pods", "held", namespace)).metadata.finalizers).toEqual([HOLD]);
    await take(second);

    await gone("pods", "held", namespace);
    await sparesNamesake(second, "pods", held);
  });

  test("of a namespace's own finalizers", async () => {
    const object = {
      apiVersion: "v1",
      kind: "Namespace",
      metadata: { name: "own", labels: { team: "ml" }, finalizers: [KEEP] },
      spec: { finalizers: [HOLD] },
    };
    await cluster.apply(object);
    await remove("own", "namespace", "own");
    await until("it to be emptied", async () => (await find("namespaces", "own")).spec.finalizers.length === 1);

    const [ofSpec, ofMetadata, ...rest] = await wayOutOf("ns/own");
    expect(rest).toEqual([]);
    await take(ofSpec);
    const { metadata, spec } = await find("namespaces", "own");
    expect([metadata, spec]).toEqual([expect.objectContaining({ finalizers: [KEEP] }), {}]);
    expect(metadata.labels.team).toBe("ml");
    await take(ofMetadata);

    await gone("namespaces", "own");
    await sparesNamesake(ofSpec, "namespaces", object);
  });

  test("of a one-off Job that cannot start", async () => {
    const namespace = await createNamespace(cluster, "job");
    const oneOff = (name) => job(namespace, name, podSpec([unpullable("main")], { nodeName: cluster.nodes[0] }));
    await cluster.apply(oneOff("backfill"), oneOff("other"));
    await until("a failed pull", async () =>
      JSON.stringify(await cluster.list("pods", namespace)).includes("ImagePull"),
    );

    const [way, ...rest] = await wayOutOf("job/backfill", "-n", namespace);
    expect(rest).toEqual([]);
    await take(way);

    await until(
      "the Job to fail",
      async () => jobOutcome(await find("jobs", "backfill", namespace))?.type === "Failed",
    );
    expect((await find("jobs", "other", namespace)).spec.activeDeadlineSeconds).toBeUndefined();
    await cluster.kubectl(["delete", "job", "backfill", "-n", namespace]);
    await sparesNamesake(way, "jobs", oneOff("backfill"));
  });
});

test("the way out of a namespace that a dead APIService holds", async () => {
  const namespace = await createNamespace(cluster, "api");
  const service = { namespace: "default", name: "absent" };
  const api = {
    apiVersion: "apiregistration.k8s.io/v1",
    kind: "APIService",
    metadata: { name: "v1.dead.test" },
    spec: { group: "dead.test", version: "v1", service, groupPriorityMinimum: 1, versionPriority: 1 },
  };
  const others = (await cluster.list("apiservices")).length;
  await cluster.apply(api);
  await cluster.kubectl(["wait", "--for=condition=Available=False", "apiservice/v1.dead.test"]);
  await remove(namespace, "namespace", namespace);

  const [way, ...rest] = await wayOutOf(`ns/${namespace}`);
  expect(rest).toEqual([]);
  await take(way);

  await gone("namespaces", namespace);
  expect(await cluster.list("apiservices")).toHaveLength(others);
  await sparesNamesake(way, "apiservices", api);
});

test("the ways out that only a broken kubelet or controller leaves to take", async () => {
  await cluster.stop();
  cluster = await startCluster({ node: false });
  const namespace = "default";
  const stopped = pod(namespace, "stopped", [sleeper("main")], { spec: { nodeName: "ready" } });
  const jobTemplate = { spec: { template: { spec: podSpec([sleeper("main")]) } } };
  await cluster.apply(
    { apiVersion: "v1", kind: "ServiceAccount", metadata: { namespace, name: "default" } },
    { apiVersion: "v1", kind: "Node", metadata: { name: "ready" } },
    stopped,
    {
      apiVersion: "batch/v1",
      kind: "CronJob",
      metadata: { namespace, name: "often" },
      spec: { schedule: "@every 1s", concurrencyPolicy: "Forbid", jobTemplate },
    },
  );
  await patchStatus(cluster, "node", "ready", namespace, { conditions: [{ type: "Ready", status: "True" }] });
  await patchStatus(cluster, "cronjob", "often", namespace, {
    active: ["a", "b"].map((name) => ({ kind: "Job", namespace, name, uid: name })),
  });
  await remove(namespace, "pod", "stopped");

  const [[forced], [forget]] = await Promise.all([wayOutOf("default/stopped"), wayOutOf("default/cj/often")]);
  await Promise.all([forced, forget].map(take));

  expect(await cluster.list("pods", namespace)).toEqual([]);
  expect((await find("cronjobs", "often", namespace)).status.active).toBeUndefined();
  await sparesNamesake(forced, "pods", stopped);
});
