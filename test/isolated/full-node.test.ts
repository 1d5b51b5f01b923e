import { readFileSync } from "node:fs";
import { dirname } from "node:path";
import { afterAll, beforeAll, beforeEach, expect, onTestFailed, onTestFinished, test } from "vitest";
import { HOLD_TAINT } from "../../src/model/names.js";
import { alertmanagerFile } from "../../tools/rules/routing.js";
import { phaseLock } from "../deploy/chart.js";
import { buildImage } from "../deploy/image.js";
import { forward, install, prepareNamespace } from "../deploy/release.js";
import {
  type Exporter,
  NODE_NAME,
  type OwnCluster,
  output,
  runCli,
  scratchFile,
  startAlertmanager,
  startCluster,
  startExporter,
  startPrometheus,
  type Watch,
  waitFor,
  watchObjects,
} from "../harness/index.js";
import {
  type FullNode,
  type FullNodeOptions,
  fillNode,
  hasEnded,
  hasHold,
  hasStopped,
  holdingNodes,
  recordHolds,
  takingOne,
} from "../scenes/full-node.js";
import { keepAlerting, refusalFor } from "../scenes/remediation.js";
import { pod, shell } from "../scenes/workloads.js";

// All scenes are set at the start, so that their pods fall due together. The tests then take the node in turn.
const SCENES = {
  tolerated: { pods: 1 },
  "killed-early": {},
  "killed-midway": { graceSeconds: 8 },
  "killed-late": {},
  fix: {},
  "by-hand": { pods: 1 },
  chart: { pods: 9, sidecars: ["exits 0", "exits 143", "ignores SIGTERM"] },
} satisfies Record<string, FullNodeOptions>;
const OTHER_TAINT = { key: "example.com/other", value: "kept", effect: "PreferNoSchedule" };

let cluster: OwnCluster;
let scenes: Record<keyof typeof SCENES, FullNode>;
let node: ReturnType<typeof recordHolds>;
let pods: Watch;
let image: Promise<string>;

beforeAll(async () => {
  cluster = await startCluster();
  node = recordHolds(cluster);
  pods = watchObjects(cluster, "/api/v1/pods");
  await cluster.apply(...(await phaseLock()).map(renamedLock));
  await cluster.kubectl(["taint", "node", NODE_NAME, `${OTHER_TAINT.key}=${OTHER_TAINT.value}:${OTHER_TAINT.effect}`]);
  const set = Object.entries(SCENES).map(async ([name, options]) => [name, await fillNode(cluster, name, options)]);
  scenes = Object.fromEntries(await Promise.all(set));
  // Only the last test needs it, and reports a failure of the build.
  image = buildImage(`localhost/kube-limbo:${JSON.parse(readFileSync("package.json", "utf8")).version}`);
  image.catch(() => {});
});
beforeEach(async () => {
  // A test that failed must not fail the next with its hold.
  await cluster.tryKubectl(["taint", "node", NODE_NAME, `${HOLD_TAINT}-`]);
  await waitFor("the node to be open", () => !node.isHeld());
});
afterAll(async () => {
  await Promise.all([node?.stop(), pods?.stop()]);
  await cluster?.stop();
});

/** The chart installs the lock under its own name later. */
function renamedLock({ metadata, spec, ...object }) {
  const name = "phase-lock";
  return { ...object, metadata: { ...metadata, name }, spec: spec.policyName ? { ...spec, policyName: name } : spec };
}

function heldPodsOf({ namespace }: FullNode) {
  return pods.all().filter(({ metadata }) => metadata.namespace === namespace);
}

async function exporterFor({ namespace }: FullNode): Promise<Exporter> {
  const config = holdingNodes(namespace);
  const exporter = await startExporter({ kubeconfig: cluster.kubeconfig, config, args: ["-n", namespace] });
  onTestFinished(async () => void (await exporter.stop()));
  onTestFinished(keepAlerting(exporter));
  onTestFailed(() => console.log(exporter.logs().map(({ evidence, ...line }) => JSON.stringify(line))));
  return exporter;
}

function cliFor({ namespace }: FullNode, ...args: string[]) {
  const config = scratchFile("limbo.yaml", holdingNodes(namespace));
  return runCli([...args, "-n", namespace, "--kubeconfig", cluster.kubeconfig, "--config", config]);
}

async function expectNoHarm(scene: FullNode): Promise<void> {
  const succeeded = Array(scene.pods).fill("Succeeded");
  expect(await scene.fates()).toEqual({ held: succeeded, waiting: succeeded });
  await waitFor("the hold to go", () => !node.isHeld());
  expect((await cluster.get("node", NODE_NAME)).spec.taints).toEqual([OTHER_TAINT]);
}

test("while a waiting pod tolerates every taint, complete-pod is refused in its name, and it is unharmed", async () => {
  const scene = scenes.tolerated;
  const spec = { tolerations: [{ operator: "Exists" }] };
  await cluster.apply(pod(scene.neighbour, "tolerant", [shell("work", "true", takingOne(scene.resource))], { spec }));
  const remove = () => cluster.kubectl(["delete", "pod", "tolerant", "-n", scene.neighbour, "--ignore-not-found"]);
  onTestFinished(async () => void (await remove()));
  const exporter = await exporterFor(scene);

  const { why } = await refusalFor(exporter, "work-0", "node-room");

  expect(why).toContain(`${scene.neighbour}/tolerant`);
  expect(await cluster.get("pod", "tolerant", scene.neighbour)).toMatchObject({ status: { phase: "Pending" } });
  expect(await cluster.list("pods", scene.namespace)).toMatchObject([{ status: { phase: "Running" } }]);
  await remove();
  await expectNoHarm(scene);
});

const completed = (scene: FullNode) => heldPodsOf(scene).some(hasEnded);
const stopped = (scene: FullNode) => heldPodsOf(scene).filter(hasEnded).every(hasStopped);
const always = () => true;

test.each([
  { when: "as it closes the node", scene: "killed-early", killOnce: always, backOnce: always },
  { when: "while the containers stop", scene: "killed-midway", killOnce: completed, backOnce: always },
  { when: "and back only after they have stopped", scene: "killed-late", killOnce: completed, backOnce: stopped },
] as const)("an exporter that is killed $when leaves no hold, and no waiting pod is rejected", async (stage) => {
  const scene = scenes[stage.scene];
  const exporter = await exporterFor(scene);

  await waitFor("that stage of a hold", () => node.isHeld() && stage.killOnce(scene));
  await exporter.stop("SIGKILL");
  await waitFor("the time to come back", () => stage.backOnce(scene));
  expect(hasHold(await cluster.get("node", NODE_NAME)), "the hold outlives the exporter").toBe(true);
  await exporter.restart();

  await expectNoHarm(scene);
});

test("fix removes a hold that was left behind, and holds the node for its own completions", async () => {
  const scene = scenes.fix;
  const expired = Math.floor(Date.now() / 1000) - 60;
  await cluster.kubectl(["taint", "node", NODE_NAME, `${HOLD_TAINT}=${expired}:NoSchedule`]);
  await waitFor("the hold to show", () => node.isHeld());
  const holdsBefore = node.holds.length;

  expect(await cliFor(scene, "fix", "--yes")).toMatchObject({ code: 0 });

  expect(hasHold(await cluster.get("node", NODE_NAME))).toBe(false);
  await expectNoHarm(scene);
  expect(node.holds.length).toBe(holdsBefore + 1);
});

test("the command that explain prints for doing it by hand harms no waiting pod", async () => {
  const scene = scenes["by-hand"];
  const { stdout } = await cliFor(scene, "explain", heldPodsOf(scene)[0].metadata.name);
  const [, command] = /^By hand: +(.*)$/m.exec(stdout) ?? [];
  expect(command, stdout).toBeDefined();

  const env = { PATH: `${dirname(cluster.address.kubectl)}:${process.env.PATH}`, KUBECONFIG: cluster.kubeconfig };
  await output("sh", ["-c", command], { env });

  await expectNoHarm(scene);
});

test("the chart clears quick and slow sidecars off a full node, through Prometheus and Alertmanager", async () => {
  const [scene, home, token] = [scenes.chart, "kube-limbo", "a-token-for-this-test"];
  await cluster.kubectl(["delete", "validatingadmissionpolicybinding,validatingadmissionpolicy", "phase-lock"]);
  await prepareNamespace(cluster, home, token);
  await cluster.importImage(await image);
  const remediation = { mode: "enforce", actions: ["complete-pod"], enforceNamespaces: [scene.namespace] };
  await install(cluster, home, {
    webhook: { existingSecret: "kube-limbo-webhook" },
    config: { grace: { "main-terminated": "1s" }, remediation },
    rulesConfigMap: { enabled: true },
    alerts: { interval: "1s" },
  });
  onTestFailed(async () => console.log(await cluster.kubectl(["logs", `-n=${home}`, "deploy/kube-limbo"])));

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
  expect(await value("max_over_time(limbo_held_nodes[10m])")).toBe(1);
  expect(await value(`sum(limbo_remediations_total{outcome=~"failed|blocked"}) or vector(0)`)).toBe(0);
});
