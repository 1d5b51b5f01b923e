// Runs real Spark applications as twins: with a sidecar under kube-limbo, and with none. See docs/testing.md.
import { readFileSync } from "node:fs";
import { isDeepStrictEqual, parseArgs } from "node:util";
import { MINUTE } from "../../src/model/time.js";
import { createNamespace, scratchFile, startExporter, waitFor, watchObjects } from "../../test/harness/index.js";
import { completing, fateOf, hasStopped, startCompletingCluster } from "../../test/scenes/full-node.js";
import { SIDECARS } from "../../test/scenes/workloads.js";
import { section } from "../report/format.js";
import { installSpark, submit } from "./submit.js";

/** The phase of the driver for each way in which app.py can end. */
const ENDINGS: Record<string, string> = { succeeds: "Succeeded", fails: "Failed", "is-killed": "Failed" };

const { values } = parseArgs({ options: { only: { type: "string", multiple: true, default: Object.keys(ENDINGS) } } });
const spark = await installSpark();
// Spark's client asks for a streamed list, which etcd 3.4 cannot serve.
const cluster = await startCompletingCluster({ apiServerFlags: ["--feature-gates=WatchList=false"] });
const config = completing(await createNamespace(cluster, "state"), "watch");
const exporter = await startExporter({ kubeconfig: cluster.kubeconfig, config });
const pods = watchObjects(cluster, "/api/v1/pods");

async function outcomeOf(ending: string, sidecars: object[]) {
  const namespace = await createNamespace(cluster, ending);
  const runsFile = scratchFile("runs", "");
  await submit(cluster, spark, { namespace, runsFile, ending, sidecars });
  const own = () => pods.all().filter(({ metadata }) => metadata.namespace === namespace);
  const fatesOf = (role: string): string[] =>
    own()
      .filter(({ metadata }) => metadata.labels["spark-role"] === role)
      .map(fateOf);
  const isOver = (): boolean => own().length > 0 && own().every((pod) => pod.gone || hasStopped(pod));
  await waitFor(`the pods in ${namespace} to end`, isOver, 10 * MINUTE).catch((error) => console.error(error.message));

  const record = readFileSync(runsFile, "utf8");
  const [runs, worked] = [record.split("\n").length - 1, record.endsWith("4950")];
  if (!worked)
    console.error(await cluster.kubectl(["logs", "driver", "-c=spark-kubernetes-driver", `--namespace=${namespace}`]));
  return { driver: fatesOf("driver").join(), executors: fatesOf("executor").join(), runs, worked };
}

const rows: string[][] = [];
for (const ending of values.only) {
  const [held, plain] = await Promise.all([outcomeOf(ending, [SIDECARS["ignores SIGTERM"]]), outcomeOf(ending, [])]);
  // Twins also agree if Spark cannot start in either.
  const agreed = isDeepStrictEqual(held, plain) && plain.worked && plain.driver === ENDINGS[ending];
  if (!agreed) process.exitCode = 1;
  const shown = [held, plain].map((each) => `driver ${each.driver}, executor ${each.executors}, runs: ${each.runs}`);
  rows.push([ending, ...shown, agreed ? "agreed" : "**differed**"]);
}
console.log(section(`Spark on Kubernetes ${cluster.version}`, ["the driver", "with a sidecar", "with none", ""], rows));

await pods.stop();
await exporter.stop();
await cluster.stop();
