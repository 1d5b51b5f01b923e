import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, onTestFailed, onTestFinished, type TestContext, test } from "vitest";
import { alertmanagerFile } from "../../tools/rules/routing.js";
import { buildImage } from "../deploy/image.js";
import { forward, install, prepareNamespace } from "../deploy/release.js";
import {
  type ApiObject,
  createNamespace,
  type Exporter,
  type OwnCluster,
  runCli,
  scratchDir,
  scratchFile,
  startAlertmanager,
  startDevicePlugin,
  startExporter,
  startPrometheus,
  type Watch,
  waitFor,
  watchObjects,
} from "../harness/index.js";
import {
  addResources,
  completing,
  type FullNode,
  type FullNodeOptions,
  fateOf,
  fillNodes,
  hasEnded,
  hasStopped,
  recordReservations,
  startCompletingCluster,
  takingOne,
  withPriority,
} from "../scenes/full-node.js";
import { job, jobOutcome, pod, podSpec, SIDECARS, shell, sleeper } from "../scenes/workloads.js";

const EVERY_SIDECAR: FullNodeOptions["sidecars"] = ["exits 0", "exits 143", "ignores SIGTERM"];

let cluster: OwnCluster;
let reservations: ReturnType<typeof recordReservations>;
let pods: Watch;
let nodes: Watch;
let image: Promise<string>;
const taints: unknown[] = [];

beforeAll(async () => {
  // Only the last tests need it, and they report a failure of the build.
  image = buildImage(`localhost/kube-limbo:${JSON.parse(readFileSync("package.json", "utf8")).version}`);
  image.catch(() => {});
  cluster = await startCompletingCluster({ nodes: 3 });
  reservations = recordReservations(cluster);
  pods = watchObjects(cluster, "/api/v1/pods");
  nodes = watchObjects(cluster, "/api/v1/nodes", ({ spec }) => taints.push(...(spec.taints ?? [])));
});
afterAll(async () => {
  await Promise.all([reservations, pods, nodes].map((watch) => watch?.stop()));
  await cluster?.stop();
});

function podsIn(namespace: string) {
  return pods.all().filter(({ metadata }) => metadata.namespace === namespace);
}

async function exporterFor(namespace: string, context: TestContext): Promise<Exporter> {
  const config = completing(namespace, "watch");
  const exporter = await startExporter({ kubeconfig: cluster.kubeconfig, config, args: ["-n", namespace] });
  context.onTestFinished(async () => void (await exporter.stop()));
  context.onTestFailed(() => console.log(exporter.logs().map(({ evidence, ...line }) => JSON.stringify(line))));
  return exporter;
}

function noReservationFor(namespace: string): Promise<unknown> {
  return waitFor(`the reservations for ${namespace} to go`, () => reservations.now(namespace).length === 0);
}

async function expectNoHarm(scene: FullNode): Promise<void> {
  const succeeded = Array(scene.pods).fill("Succeeded");
  expect(await scene.fates()).toEqual({ held: succeeded, waiting: succeeded });
  expect(reservations.all(scene.namespace).length).toBeGreaterThanOrEqual(scene.pods);
  await noReservationFor(scene.namespace);
  expect(taints).toEqual([]);
}

describe.concurrent("on a full node", () => {
  test.for([
    { which: "tolerate every taint", tolerant: true },
    { which: "have a high priority", priority: "high" },
  ] as const)("no pod is rejected, if those that wait $which", async (options, context) => {
    const scene = await fillNodes(cluster, "waited-for", { ...options, pods: 3, sidecars: EVERY_SIDECAR });

    await exporterFor(scene.namespace, context);

    await expectNoHarm(scene);
  });

  test("an urgent Job's next pod preempts the reservation, and no bystander on this node or another", async (context) => {
    const namespace = await createNamespace(cluster, "urgent");
    const [, home, other] = cluster.nodes;
    const resource = `example.com/${namespace}`;
    await Promise.all([
      addResources(cluster, { [resource]: 2 }, home),
      addResources(cluster, { [resource]: 1 }, other),
    ]);
    const bystander = (nodeName: string): object =>
      pod(namespace, nodeName, [sleeper("work", takingOne(resource))], { spec: { nodeName, ...withPriority("low") } });
    await cluster.apply(bystander(home), bystander(other));
    await waitFor("the bystanders to run", () => podsIn(namespace).map(fateOf).join() === "Running,Running");
    await exporterFor(namespace, context);

    const containers = [shell("work", "true", takingOne(resource)), SIDECARS["ignores SIGTERM"]];
    const template = podSpec(containers, { ...withPriority("high"), terminationGracePeriodSeconds: 5 });
    await cluster.apply(job(namespace, "urgent", template, { completions: 3, backoffLimit: 0 }));

    await waitFor("the Job to end", async () => jobOutcome(await cluster.get("job", "urgent", namespace)), 300_000);
    await noReservationFor(namespace);
    expect(podsIn(namespace).map(fateOf)).toEqual(["Running", "Running", "Succeeded", "Succeeded", "Succeeded"]);
    expect(reservations.preempted(namespace)).not.toEqual([]);
  });

  const reserved = ({ namespace }: FullNode) => reservations.now(namespace).length > 0;
  const completed = ({ namespace }: FullNode) => podsIn(namespace).some(hasEnded);
  const stopped = ({ namespace }: FullNode) => podsIn(namespace).filter(hasEnded).every(hasStopped);
  const always = () => true;

  test.for([
    { when: "as it reserves the room", killOnce: reserved, backOnce: always },
    { when: "while the containers stop", killOnce: completed, backOnce: always },
    { when: "and back only after they have stopped", killOnce: completed, backOnce: stopped },
  ])("an exporter that is killed $when leaves no reservation, and no pod is rejected", async (stage, context) => {
    const scene = await fillNodes(cluster, "killed", { nodes: [cluster.nodes[1]], graceSeconds: 8 });
    const exporter = await exporterFor(scene.namespace, context);

    await waitFor("that stage of a completion", () => reserved(scene) && stage.killOnce(scene));
    await exporter.stop("SIGKILL");
    await waitFor("the time to come back", () => stage.backOnce(scene));
    expect(reserved(scene), "the reservation outlives the exporter").toBe(true);
    await exporter.restart();

    await expectNoHarm(scene);
  });

  test("with the exporter killed for good, the pod that waits gets the room once the reservation expires", async (context) => {
    const scene = await fillNodes(cluster, "abandoned", { pods: 1, graceSeconds: 5 });
    const exporter = await exporterFor(scene.namespace, context);

    await waitFor("the phase to be set", () => reserved(scene) && completed(scene));
    await exporter.stop("SIGKILL");

    expect(await scene.fates()).toEqual({ held: ["Succeeded"], waiting: ["Succeeded"] });
    const [{ metadata }] = reservations.all(scene.namespace);
    const [{ status }] = podsIn(scene.neighbour);
    expect(Date.parse(status.startTime) + 1000).toBeGreaterThan(
      Date.parse(metadata.annotations["kube-limbo/expires-at"]),
    );
    // Another test's exporter may have deleted it by now.
    expect(reservations.now(scene.namespace).every(hasEnded)).toBe(true);
  });

  test("fix reserves the room for its completions, and leaves no reservation", async () => {
    const scene = await fillNodes(cluster, "fix", { nodes: [cluster.nodes[2]], tolerant: true });
    const config = scratchFile("limbo.yaml", completing(scene.namespace, "alert"));

    const flags = ["-n", scene.namespace, "--kubeconfig", cluster.kubeconfig, "--config", config];
    expect(await runCli(["fix", "--yes", ...flags])).toMatchObject({ code: 0 });

    await expectNoHarm(scene);
  });

  test.for([0, 1])(
    "a reservation harms no pod and keeps no device of a plugin that has %d spare",
    async (spare, context) => {
      const namespace = await createNamespace(cluster, "devices");
      const [resource, signals] = [`example.com/${namespace}`, scratchDir("signals")];
      const plugin = await startDevicePlugin(cluster, cluster.nodes[2], resource, 2 + spare);
      context.onTestFinished(plugin.stop);
      const spec = { terminationGracePeriodSeconds: 120, volumes: [{ name: "signals", hostPath: { path: signals } }] };
      const sidecar = shell("istio-proxy", "until [ -e /signals/stop ]; do sleep 0.5; done", {
        volumeMounts: [{ name: "signals", mountPath: "/signals" }],
      });
      const start = (name: string, devices: number, script = "", ...sidecars: object[]): Promise<void> => {
        const work = shell("work", `echo $DEVICES; ${script}`, { resources: { limits: { [resource]: devices } } });
        return cluster.apply(pod(namespace, name, [work, ...sidecars], { spec }));
      };
      const until = (name: string, holds: (pod: ApiObject) => unknown): Promise<unknown> =>
        waitFor(`the pod ${name}`, () => podsIn(namespace).some((each) => each.metadata.name === name && holds(each)));
      const devicesOf = async (name: string): Promise<string[]> =>
        (await cluster.kubectl(["logs", name, `--namespace=${namespace}`])).trim().split(" ");
      await start("running", 1, "sleep 86400");
      await start("held", 1, "", sidecar);
      for (const name of ["running", "held"]) await until(name, (each) => fateOf(each) === "Running");

      await exporterFor(namespace, context);
      await until("held", hasEnded);
      if (spare) {
        // The kubelet gives the spare device to the reservation before it rejects that, and must take it back at once.
        await waitFor("the reservation to be given a device", () => plugin.allocations.length === 3);
        await start("wants-the-spare", 1);
        await until("wants-the-spare", hasEnded);
      }
      await start("wants-the-rest", 1 + spare);
      await until("wants-the-rest", ({ status }) => status.conditions?.[0].reason === "Unschedulable");
      expect(reservations.now(namespace)).toHaveLength(1);
      writeFileSync(join(signals, "stop"), "");
      await until("wants-the-rest", hasEnded);

      expect(podsIn(namespace).map(fateOf)).toEqual(["Running", ...Array(2 + spare).fill("Succeeded")]);
      const given = [...(await devicesOf("running")), ...(await devicesOf("wants-the-rest"))];
      expect(new Set(given).size).toBe(2 + spare);
    },
  );
});

describe("the chart clears quick and slow sidecars off three full nodes", () => {
  const token = "a-token-for-this-test";
  let scenes: Record<"alert" | "watch", FullNode>;

  beforeAll(async () => {
    const options = { nodes: cluster.nodes, pods: 3, sidecars: EVERY_SIDECAR, tolerant: true };
    const [alert, watch] = await Promise.all([
      fillNodes(cluster, "alerted", options),
      fillNodes(cluster, "watched", { ...options, priority: "high" }),
    ]);
    scenes = { alert, watch };
    // Each release must bring its own.
    await cluster.kubectl(["delete", "validatingadmissionpolicybinding,validatingadmissionpolicy", "--all"]);
    await cluster.importImage(await image);
  });

  async function installFor(trigger: "alert" | "watch", values: object = {}): Promise<string> {
    const home = `kube-limbo-${trigger}`;
    const enforceNamespaces = [scenes[trigger].namespace];
    await prepareNamespace(cluster, home, token);
    await install(cluster, home, {
      config: {
        grace: { "main-terminated": "0s" },
        remediation: { mode: "enforce", trigger, actions: ["complete-pod"], enforceNamespaces },
      },
      evidence: { claim: { create: false } },
      ...values,
    });
    onTestFailed(async () => console.log(await cluster.kubectl(["logs", `-n=${home}`, "deploy/kube-limbo"])));
    return home;
  }

  test("with no Prometheus, Alertmanager or token", async () => {
    await installFor("watch");

    await expectNoHarm(scenes.watch);
  });

  test("through Prometheus and Alertmanager", async () => {
    const scene = scenes.alert;
    const home = await installFor("alert", {
      webhook: { existingSecret: "kube-limbo-webhook" },
      rulesConfigMap: { enabled: true },
      alerts: { interval: "1s" },
    });
    expect(podsIn(scene.namespace).some(hasEnded), "nothing is done before an alert").toBe(false);

    const address = `127.0.0.1:${await forward(cluster, home, 8080)}`;
    const route = { webhookUrl: `http://${address}/webhook`, webhookTokenFile: scratchFile("token", token) };
    const timing = { groupWait: "1s", groupInterval: "1s", repeatInterval: "1s" };
    const alertmanager = await startAlertmanager({ config: alertmanagerFile(route, timing) });
    onTestFinished(alertmanager.stop);
    const { data } = await cluster.get("configmap", "kube-limbo-rules", home);
    const prometheus = await startPrometheus({
      targets: [{ target: address, labels: { namespace: home } }],
      ruleFiles: [scratchFile("rules.yml", data["kube-limbo.rules.yml"])],
      alertmanager,
    });
    onTestFinished(prometheus.stop);

    await expectNoHarm(scene);
    const value = async (query: string) => (await prometheus.query(query))[0]?.value;
    await waitFor("Prometheus to show every pod done and no node held", async () => {
      expect(await value(`sum(limbo_remediations_total{outcome="done"})`)).toBe(scene.pods);
      expect(await value("limbo_held_nodes")).toBe(0);
      return true;
    });
    expect(await value("max_over_time(limbo_held_nodes[10m])")).toBe(cluster.nodes.length);
    expect(await value(`sum(limbo_remediations_total{outcome=~"failed|blocked"}) or vector(0)`)).toBe(0);
  });
});
