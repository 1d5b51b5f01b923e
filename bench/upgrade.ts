// Installs an earlier release under enforce, upgrades it by the changelog's steps, and checks that its pause, budget
// and evidence are intact. It needs the git history, and builds two images, so it is no part of `npm test`.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { helm } from "../test/deploy/chart.js";
import { buildImage } from "../test/deploy/image.js";
import { prepareNamespace } from "../test/deploy/release.js";
import { DEFAULT_STORAGE_CLASS, hostVolume } from "../test/deploy/workloads.js";
import {
  createNamespace,
  output,
  runCli,
  scratchDir,
  scratchFile,
  startCluster,
  waitFor,
  webhookPayload,
} from "../test/harness/index.js";
import { job, podSpec, shell, sleeper } from "../test/scenes/workloads.js";
import { CHART } from "../tools/deploy/chart.js";

const { from } = parseArgs({ options: { from: { type: "string", default: "e55af5b" } } }).values;
const HOME = "kube-limbo";
const TOKEN = "a-token-for-this-run";
const EVIDENCE = "/var/lib/kube-limbo/evidence";
const OLD_TAINT = "status-taint.cluster-autoscaler.kubernetes.io/kube-limbo";

const earlier = scratchDir("earlier");
await output("git", ["archive", `--output=${earlier}.tar`, from]);
await output("tar", ["-C", earlier, "-xf", `${earlier}.tar`]);
const imageOf = (folder: string) =>
  `localhost/kube-limbo:${JSON.parse(readFileSync(join(folder, "package.json"), "utf8")).version}`;
assert.notEqual(imageOf(earlier), imageOf("."), "the two releases need different tags");
const archives = [await buildImage(imageOf(earlier), earlier), await buildImage(imageOf("."))];

const cluster = await startCluster();
try {
  for (const archive of archives) await cluster.importImage(archive);
  const [work, paused] = [await createNamespace(cluster, "work"), await createNamespace(cluster, "paused")];
  await prepareNamespace(cluster, HOME, TOKEN);
  await cluster.apply(DEFAULT_STORAGE_CLASS, ...hostVolume(work));

  const kubeconfig = `--kubeconfig=${cluster.kubeconfig}`;
  const upgrade = (chart: string, ...flags: string[]) =>
    helm(["upgrade", "--install", "kube-limbo", chart, `--namespace=${HOME}`, kubeconfig, ...flags]);
  const theOnePod = (image: string) =>
    waitFor(`one ready pod of ${image}`, async () => {
      const [pod, ...others] = await cluster.list("pods", HOME);
      return others.length === 0 && pod?.spec.containers[0].image === image && pod.status.containerStatuses[0].ready;
    });
  const inPod = (script: string, input?: string) =>
    cluster.kubectl(["exec", "-i", `-n=${HOME}`, "deploy/kube-limbo", "--", "sh", "-c", script], { input });
  const budgetLeft = async () =>
    /^limbo_remediation_budget_remaining (\d+)/m.exec(await inPod("wget -qO- http://127.0.0.1:8080/metrics"))?.[1];
  const history = async () => JSON.parse((await runCli(["history", kubeconfig, "-o", "json"])).stdout).actions;
  const isComplete = async (namespace: string, name: string) =>
    (await cluster.get("job", name, namespace)).status.succeeded;

  /** Holds a Job in each namespace, and alerts about both until the one that is not paused has ended. */
  async function complete(name: string) {
    const spec = podSpec([shell("main", "echo work done"), sleeper("istio-proxy")]);
    await cluster.apply(job(paused, name, spec), job(work, name, spec));
    const alerts = [paused, work].map((namespace) => {
      return { condition: "main-terminated", namespace, owner_kind: "Job", owner_name: name };
    });
    const headers = `--header='authorization: Bearer ${TOKEN}' --header='content-type: application/json'`;
    const post = `wget -qO- ${headers} --post-data='${JSON.stringify(webhookPayload(...alerts))}' http://127.0.0.1:8080/webhook`;
    await waitFor(`${name} to end`, () => inPod(post).then(() => isComplete(work, name)), 240_000);
    await waitFor("its record", async () => (await history()).at(-1)?.outcome === "done", 240_000);
    assert.ok(!(await isComplete(paused, name)), "the pause holds");
  }

  const remediation = { mode: "enforce", actions: ["complete-pod"], budget: { actions: 10, per: "2h" } };
  const values = {
    webhook: { existingSecret: "kube-limbo-webhook" },
    config: { grace: { "main-terminated": "1s" }, remediation },
  };
  await upgrade(join(earlier, CHART), `--values=${scratchFile("values.yaml", values)}`);
  await theOnePod(imageOf(earlier));
  await waitFor("the state", () => cluster.find("configmap", "kube-limbo-state", HOME));
  const pause = await runCli(["pause", kubeconfig, "-n", paused, "--reason=month end"]);
  assert.equal(pause.code, 0, pause.stderr);
  await complete("before");
  const before = { budget: await budgetLeft(), history: await history() };
  assert.deepEqual([before.budget, before.history.length], ["9", 1]);
  // As if the upgrade came in the middle of a completion.
  await cluster.kubectl([
    "taint",
    "nodes",
    "--all",
    "--overwrite",
    `${OLD_TAINT}=${Math.floor(Date.now() / 1000) + 3600}:NoSchedule`,
  ]);

  await assert.rejects(upgrade(CHART, "--reuse-values"), /--reset-then-reuse-values/);
  const saved = await inPod(`cd ${EVIDENCE} && tar -cf - *`);
  await upgrade(CHART, "--reset-then-reuse-values");
  await cluster.kubectl(["taint", "nodes", "--all", `${OLD_TAINT}-`]);
  await theOnePod(imageOf("."));
  await inPod(`cd ${EVIDENCE} && tar -xf -`, saved);

  assert.deepEqual({ budget: await budgetLeft(), history: await history() }, before);
  await complete("after");
  assert.deepEqual([await budgetLeft(), (await history()).length], ["8", 2]);
  assert.ok(!(await isComplete(paused, "before")), "the pause holds");
  console.log(`From ${imageOf(earlier)} to ${imageOf(".")}: the pause, the budget and the evidence are intact.`);
} finally {
  await cluster.stop();
}
