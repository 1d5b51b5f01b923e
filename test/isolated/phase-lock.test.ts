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
  const job = runCounter().job(namespace, "held");
  // The sidecar ignores SIGTERM, so the reservation stands for this long.
  job.spec.template.spec.terminationGracePeriodSeconds = 20;
  await cluster.apply(job);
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

  const inReservations = (kind, spec) => ({
    apiVersion: "v1",
    kind,
    metadata: { namespace: RESERVATIONS, name: "limits" },
    spec,
  });
  await cluster.apply(inReservations("ResourceQuota", { hard: { pods: "0" } }));
  await waitFor("the quota", async () => (await cluster.get("quota", "limits", RESERVATIONS)).status?.used);
  expect((await cli(["fix", "--yes"])).stdout).toMatch(/complete-pod refused: .*exceeded quota/);
  await cluster.kubectl(["delete", "quota", "limits", "-n", RESERVATIONS]);
  await cluster.apply(
    inReservations("LimitRange", { limits: [{ type: "Container", defaultRequest: { cpu: "999", memory: "999Ti" } }] }),
  );

  const [, command] = /^Way out: +(.*)$/m.exec((await cli(["explain", (await heldPod()).metadata.name])).stdout);
  const completing = output("sh", ["-c", command], { env });
  const { spec } = await waitFor("the reservation", async () => (await cluster.list("pods", RESERVATIONS))[0]);
  expect(spec.containers[0].resources).toEqual({ requests: { cpu: "0", memory: "0" } });
  const drain = await cluster.kubectl([
    "drain",
    spec.nodeName,
    "--dry-run=server",
    "--pod-selector=kube-limbo/reservation",
  ]);
  expect(drain, "with no --force").toMatch(/evicting pod kube-limbo-reservations\/reservation-/);
  expect(await completing).toContain("complete-pod done");
  const { status } = await heldPod();
  expect([status.phase, await cluster.list("pods", RESERVATIONS)]).toEqual(["Succeeded", []]);
  expect(status.containerStatuses.filter(({ state }) => !state.terminated)).toEqual([]);
});
