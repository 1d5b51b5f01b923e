import { dirname } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { PHASE_LOCK_MANIFEST } from "../../tools/deploy/manifests.js";
import { phaseLock } from "../deploy/chart.js";
import {
  accountKubeconfig,
  createNamespace,
  output,
  runCli,
  scratchFile,
  startCluster,
  waitFor,
} from "../harness/index.js";
import { runCounter } from "../scenes/completions.js";
import { enforcing, READ_ONLY } from "../scenes/remediation.js";

test("doctor and fix say when the phase lock is missing, and know the chart's and the separate one, and a pod is completed by hand", async () => {
  const cluster = await startCluster();
  onTestFinished(() => cluster.stop());
  const namespace = await createNamespace(cluster, "lock");
  await cluster.apply(runCounter().job(namespace, "held"));
  const cli = (args, remediation = {}, kubeconfig = cluster.kubeconfig) => {
    const config = scratchFile("limbo.yaml", enforcing(namespace, remediation));
    return runCli([...args, "-n", namespace, "--kubeconfig", kubeconfig, "--config", config]);
  };
  const doctorSays = async (...how) =>
    /^(\w+) +phase lock +(.*)/m
      .exec((await cli(["doctor"], ...how)).stdout)
      ?.slice(1)
      .join(": ");
  const rehearse = (kubeconfig?) => cli(["fix", "--dry-run"], {}, kubeconfig);

  expect(await doctorSays()).toMatch(/^warn: none is installed/);
  expect(await doctorSays({ mode: "dry-run" })).toBeUndefined();
  expect(await doctorSays({ actions: ["delete-pod"] })).toBeUndefined();
  const reader = await accountKubeconfig(cluster, namespace, READ_ONLY);
  expect(await doctorSays({}, reader)).toMatch(/^skipped: missing permission: list validatingadmissionpolicies/);

  await waitFor("complete-pod to be due", async () => (await rehearse()).stdout.includes("1 action planned"), 200_000);
  expect((await rehearse()).stderr).toMatch(new RegExp(`no phase lock.*kubectl apply -f ${PHASE_LOCK_MANIFEST}`));
  expect((await rehearse(reader)).stderr).toContain("cannot see whether this cluster has the phase lock");

  const [policy, binding] = await phaseLock();
  await cluster.apply(policy);
  expect(await doctorSays(), "with no binding").toMatch(/^warn/);
  await cluster.apply({ ...binding, spec: { ...binding.spec, validationActions: ["Audit"] } });
  expect(await doctorSays(), "with a binding that denies nothing").toMatch(/^warn/);
  await cluster.apply(binding);
  expect(await doctorSays()).toMatch(/^ok: phase-lock.kube-limbo.kube-limbo /);

  await cluster.kubectl(["delete", "validatingadmissionpolicy", policy.metadata.name]);
  expect(await doctorSays(), "with no policy").toMatch(/^warn/);
  await cluster.kubectl(["apply", "-f", PHASE_LOCK_MANIFEST]);
  expect(await doctorSays()).toMatch(/^ok: phase-lock.standalone-kube-limbo.cluster /);
  expect(await rehearse()).toMatchObject({ stdout: expect.stringContaining("1 action planned"), stderr: "" });

  const [{ metadata, spec }] = await cluster.list("pods", namespace);
  const taints = async () => (await cluster.get("node", spec.nodeName)).spec.taints ?? [];
  const [, command] = /^By hand: +(.*)$/m.exec((await cli(["explain", metadata.name])).stdout);
  const env = { PATH: `${dirname(cluster.address.kubectl)}:${process.env.PATH}`, KUBECONFIG: cluster.kubeconfig };
  expect(await output("sh", ["-c", command], { env })).toMatch(
    / tainted\n.* patched\n.* condition met\n.* untainted\n/,
  );
  const { status } = await cluster.get("pod", metadata.name, namespace);
  expect([status.phase, await taints()]).toEqual(["Succeeded", []]);
  expect(status.containerStatuses.filter(({ state }) => !state.terminated)).toEqual([]);
});
