import { symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import {
  accountKubeconfig,
  CLI,
  createNamespace,
  output,
  RESERVATIONS,
  runCli,
  scratchDir,
  scratchFile,
  startCluster,
  startExporter,
  waitFor,
} from "../harness/index.js";
import { runCounter } from "../scenes/completions.js";
import { enforcing, keepAlerting, READ_ONLY, refusalFor, rightsFor } from "../scenes/remediation.js";

test("nothing is completed without the phase lock, and the commands that are printed install it and complete a pod", async () => {
  const cluster = await startCluster();
  onTestFinished(() => cluster.stop());
  const namespace = await createNamespace(cluster, "lock");
  await cluster.apply(runCounter().job(namespace, "held"));
  const bin = scratchDir("bin");
  symlinkSync(CLI, join(bin, "kube-limbo"));
  const PATH = [bin, dirname(cluster.address.kubectl), process.env.PATH].join(":");
  const env = { PATH, KUBECONFIG: cluster.kubeconfig, XDG_STATE_HOME: scratchDir("state") };
  const settings = enforcing(namespace);
  const config = scratchFile("limbo.yaml", settings);
  const cli = (args, kubeconfig = cluster.kubeconfig) =>
    runCli([...args, "-n", namespace, "--kubeconfig", kubeconfig, "--config", config], { env });
  const doctorSays = async (kubeconfig?) =>
    /^(\w+) +phase lock +(.*)/m
      .exec((await cli(["doctor"], kubeconfig)).stdout)
      ?.slice(1)
      .join(": ");
  const heldPod = async () => (await cluster.list("pods", namespace))[0];

  const exporter = await startExporter({ kubeconfig: cluster.kubeconfig, config: settings, args: ["-n", namespace] });
  onTestFinished(async () => void (await exporter.stop()));
  onTestFinished(keepAlerting(exporter));
  await refusalFor(exporter, "held", "phase-lock", 200_000);
  expect((await exporter.metrics()).select("limbo_phase_lock")).toMatchObject([{ value: 0 }]);
  await exporter.stop();
  expect(await doctorSays()).toMatch(/^fail/i);
  expect(await doctorSays(await accountKubeconfig(cluster, namespace, READ_ONLY))).toMatch(/^skipped/);
  expect((await cli(["fix", "--dry-run"])).stdout).toContain("refused (phase-lock)");
  const refused = await cli(["fix", "--yes"]);
  expect([refused.code, (await heldPod()).status.phase]).toEqual([1, "Running"]);

  const [, install] = /administrator run:\n +(.*)/.exec(refused.stdout);
  await output("sh", ["-c", install], { env, cwd: bin });
  await waitFor("the policies to be in force", async () => (await cli(["fix"])).stdout.includes("Nothing was changed"));
  expect(await doctorSays()).toMatch(/^ok/);
  const team = await accountKubeconfig(cluster, namespace, rightsFor("complete-pod"));
  expect((await cli(["fix", "--yes"], team)).stdout).toMatch(/refused \(node-room\).*missing permission/);

  const [, command] = /^Way out: +(.*)$/m.exec((await cli(["explain", (await heldPod()).metadata.name])).stdout);
  expect(await output("sh", ["-c", command], { env })).toContain("complete-pod done");
  const { status } = await heldPod();
  expect([status.phase, await cluster.list("pods", RESERVATIONS)]).toEqual(["Succeeded", []]);
  expect(status.containerStatuses.filter(({ state }) => !state.terminated)).toEqual([]);
});
