// Clears a full node while as many pods wait for its room, and measures for how long the node is closed.
import { parseArgs } from "node:util";
import { SECOND } from "../src/model/time.js";
import { phaseLock } from "../test/deploy/chart.js";
import { startCluster, startExporter, waitFor } from "../test/harness/index.js";
import { fillNode, holdingNodes, recordHolds } from "../test/scenes/full-node.js";
import { dueAlerts, keepAlerting } from "../test/scenes/remediation.js";
import { section, time } from "./report/format.js";

const MARGIN = 10 * SECOND;

const { values } = parseArgs({
  options: {
    pods: { type: "string", default: "50" },
    "grace-seconds": { type: "string", default: "30" },
  },
});
const [pods, graceSeconds] = [Number(values.pods), Number(values["grace-seconds"])];

const cluster = await startCluster();
await cluster.apply(...(await phaseLock()));
const scene = await fillNode(cluster, "full", { pods, graceSeconds });
const config = holdingNodes(scene.namespace);
const exporter = await startExporter({ kubeconfig: cluster.kubeconfig, config });
const node = recordHolds(cluster);
await waitFor("every pod to be due", async () => (await exporter.metrics()).value("limbo_remediable_pods") === pods);
const stopAlerting = keepAlerting(exporter);

// Listing the pods again and again would take time from the kubelet while it is being measured.
const isDone = async (): Promise<boolean> => !node.isHeld() && (await dueAlerts(exporter)).length === 0;
await waitFor("the waves to end", isDone, 10 * (graceSeconds * SECOND + MARGIN));
const { held, waiting } = await scene.fates();

const grace = graceSeconds * SECOND;
const waves = node.holds.map(({ from, until = Date.now() }) => until - from);
const completed = held.filter((fate) => fate === "Succeeded").length;
const rejected = waiting.filter((fate) => fate !== "Succeeded").length;
const met = waves.length > 0 && waves.every((closed) => closed <= grace + MARGIN);
const rows = [
  ["held pods that ended Succeeded", `${completed} of ${pods}`],
  ["waiting pods rejected", `${rejected} of ${pods}`],
  ["termination grace, which the sidecars use up", time(grace)],
  ...waves.map((closed, index) => [`node closed in wave ${index + 1}`, time(closed)]),
  [`at most the grace and ${time(MARGIN)} in each wave`, met ? "met" : "**missed**"],
];
console.log(section(`A full node on Kubernetes ${cluster.version}`, ["", "measured"], rows));
process.exitCode = met && completed === pods && rejected === 0 ? 0 : 1;

await Promise.all([stopAlerting(), node.stop()]);
await exporter.stop();
await cluster.stop();
