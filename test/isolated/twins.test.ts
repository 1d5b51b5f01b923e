import { afterAll, beforeAll, expect, test } from "vitest";
import { phaseLock } from "../deploy/chart.js";
import { createNamespace, NODE_NAME, type OwnCluster, startCluster, startExporter, waitFor } from "../harness/index.js";
import { hasHold, holdingNodes } from "../scenes/full-node.js";
import { keepAlerting } from "../scenes/remediation.js";
import { generate, MAIN, onExit, type Workload } from "../twins/generate.js";
import { numbered, type PairResult, runTwins } from "../twins/run.js";

const GENERATED = numbered(generate(1, 30));

const plainly = { restartPolicy: "Never", sidecar: "exits 143", airflow: false, queue: false } as const;
const failingUnder = (exitCode: number, backoffLimit: number, ...rules): Workload => ({
  ...plainly,
  main: [[exitCode]],
  job: { backoffLimit, podFailurePolicy: { rules } },
});
const TRIALS: Record<string, Workload> = {
  "ignore-signals": failingUnder(1, 0, onExit("Ignore", [137, 143])),
  "ignore-then-fail": failingUnder(42, 1, onExit("Ignore", [137, 143]), onExit("FailJob", [42], MAIN)),
  "ignore-main-only": failingUnder(1, 0, onExit("Ignore", [137, 143], MAIN)),
  "upload-fails": { ...plainly, airflow: true, main: [[0]], second: [1] },
};

let cluster: OwnCluster;
let results: PairResult[];
const cleanUps: (() => Promise<unknown>)[] = [];
const verdictOn = (name: string) => results.find((result) => result.name === name)?.verdict;

beforeAll(async () => {
  cluster = await startCluster();
  cleanUps.push(cluster.stop);
  await cluster.apply(...(await phaseLock()));
  const config = holdingNodes(await createNamespace(cluster, "state"));
  const exporter = await startExporter({ kubeconfig: cluster.kubeconfig, config });
  cleanUps.push(() => exporter.stop(), keepAlerting(exporter));
  const workloads = { ...TRIALS, ...GENERATED };
  results = await runTwins({ cluster, exporters: [exporter], workloads, timeoutMs: 540_000 });
}, 720_000);
afterAll(async () => {
  for (const cleanUp of cleanUps.reverse()) await cleanUp();
});

test.each(Object.keys(GENERATED))("%s ends as its twin with no sidecar does, or is refused for its policy", (name) => {
  const verdict = verdictOn(name);
  expect(["agreed", "refused"], JSON.stringify({ workload: GENERATED[name], verdict })).toContain(verdict?.is);
});

test.each(["ignore-signals", "ignore-then-fail"])(
  "%s: refused, as the sidecar's exit would hide the failure",
  (name) => {
    const why = expect.stringContaining(`containerName: ${MAIN}`);
    expect(verdictOn(name)).toEqual({ is: "refused", guard: "failure-policy", why });
  },
);

test("with the change that the refusal names, the same Job fails as its twin does", () => {
  expect(verdictOn("ignore-main-only")).toEqual({ is: "agreed" });
});

test("an Airflow task whose main succeeds and whose upload fails, fails", () => {
  expect(verdictOn("upload-fails")).toEqual({ is: "agreed" });
});

test("no hold is left on the node", async () => {
  await waitFor("the hold to go", async () => !hasHold(await cluster.get("node", NODE_NAME)));
});
