import { expect, onTestFinished, test } from "vitest";
import { createNamespace, installPhaseLock, startCluster, startExporter, waitFor } from "../harness/index.js";
import { runCounter, SHAPES, tally } from "../scenes/completions.js";
import { enforcing, keepAlerting, outcomesIn } from "../scenes/remediation.js";
import { pod, shell, sleeper } from "../scenes/workloads.js";

test("a kubelet reverts a bare phase unless the lock holds it, and completions outlast its restart", async () => {
  const cluster = await startCluster();
  onTestFinished(() => cluster.stop());
  const [namespace, bare] = await Promise.all(["work", "bare"].map((name) => createNamespace(cluster, name)));
  const exporter = await startExporter({
    kubeconfig: cluster.kubeconfig,
    config: enforcing(namespace),
    args: ["-n", namespace],
  });
  onTestFinished(async () => void (await exporter.stop()));
  await installPhaseLock(cluster);
  const counter = runCounter();
  const annotations = { "kube-limbo/completed-at": "2026-01-01T00:00:00Z" };
  const held = [shell("work", "true"), sleeper("istio-proxy")];
  await cluster.apply(
    ...Object.entries(SHAPES).map(([name, shape]) =>
      counter.job(namespace, name, { ...shape, parallelism: 2, completions: 2 }),
    ),
    pod(bare, "locked", held, { annotations }),
    pod(bare, "unlocked", held),
  );
  await waitFor(
    "the actions to be due",
    async () => (await exporter.metrics()).value("limbo_remediable_pods") === 8,
    200_000,
  );

  const setPhase = (name, phase, metadata = {}, where = bare) => {
    const patch = JSON.stringify({ metadata, status: { phase } });
    return cluster.tryKubectl(["patch", "-n", where, "pod", name, "--subresource=status", "--type=merge", "-p", patch]);
  };
  const phaseOf = async (name, where = bare) => (await cluster.get("pod", name, where)).status.phase;
  for (const name of ["locked", "unlocked"]) expect((await setPhase(name, "Succeeded")).code).toBe(0);
  await waitFor("the kubelet to revert the phase", async () => (await phaseOf("unlocked")) === "Running");
  expect((await setPhase("locked", "Running")).stderr).toContain("its phase stays");
  expect(await phaseOf("locked")).toBe("Succeeded");

  onTestFinished(keepAlerting(exporter));
  await waitFor("a completion to begin", () => exporter.logs().some(({ evidence }) => evidence));
  await cluster.restartKubelet();

  await waitFor("every completion", () => outcomesIn(exporter, "done").length === 8, 200_000);
  const jobs = await waitFor("the Jobs to end", async () => {
    const found = await tally(cluster, namespace, counter);
    return found.every(({ outcome }) => outcome) && found;
  });
  expect(jobs).toMatchObject(
    Array(4).fill({ outcome: "Complete", runs: 2, phases: ["Succeeded", "Succeeded"], stillRunning: 0 }),
  );

  // With the kubelet stopped, only the exporter can put right a phase that is overwritten later.
  await cluster.stopKubelet();
  const [overwritten] = jobs[0].pods;
  expect((await setPhase(overwritten, "Failed", { annotations }, namespace)).code).toBe(0);
  await waitFor("the phase to be put right", async () => (await phaseOf(overwritten, namespace)) === "Succeeded");
});
