import { describe, expect, test } from "vitest";
import { createNamespace, NODE_NAME, sharedCluster, startExporter, waitFor } from "../harness/index.js";
import { enforcing, keepAlerting, outcomesIn } from "../scenes/remediation.js";
import { pod, shell, sleeper } from "../scenes/workloads.js";

async function scene(onTestFinished) {
  const cluster = sharedCluster();
  const namespace = await createNamespace(cluster, "findings");
  // The long grace shows that a proxy gets the short one.
  const config = { grace: { leftover: "1s", stuck: "2s", unconfirmed: "1h" } };
  const exporter = await startExporter({ kubeconfig: cluster.kubeconfig, config, args: ["-n", namespace] });
  onTestFinished(async () => void (await exporter.stop()));
  const findingOf = (name, fits) =>
    waitFor(`a finding for ${name}`, async () =>
      (await exporter.findings()).find((each) => each.name === name && fits(each)),
    );
  return { cluster, namespace, exporter, findingOf };
}

describe.concurrent("findings on a real cluster", () => {
  test("pods that the kubelet rejected or evicted are counted and, by a rule, deleted", async ({ onTestFinished }) => {
    const { cluster, namespace, exporter, findingOf } = await scene(onTestFinished);
    // With a resource of its own, this test's pods compete with no other's.
    const resource = `example.com/${namespace}`;
    const setCapacity = (amount) =>
      cluster.kubectl([
        "patch",
        "node",
        NODE_NAME,
        "--subresource=status",
        "--type=merge",
        `--patch=${JSON.stringify({ status: { capacity: { [resource]: amount } } })}`,
      ]);
    const wanting = (name, spec) =>
      pod(namespace, name, [sleeper("app", { resources: { limits: { [resource]: "1" } } })], {
        spec: { restartPolicy: "Always", ...spec },
      });
    await setCapacity("1");
    onTestFinished(async () => {
      await cluster.kubectl(["delete", "pods", "--all", `--namespace=${namespace}`]);
      await setCapacity(null);
    });
    await cluster.apply(wanting("evicted", {}));
    await waitFor(
      "the first pod to run",
      async () => (await cluster.get("pod", "evicted", namespace)).status.phase === "Running",
    );
    const isLeftover = ({ condition }) => condition === "leftover";

    await cluster.apply(wanting("rejected", { nodeName: NODE_NAME }));
    const rejected = await findingOf("rejected", isLeftover);
    // The kubelet itself evicts for a critical pod that names its node.
    await cluster.apply(wanting("critical", { nodeName: NODE_NAME, priorityClassName: "system-node-critical" }));
    const evicted = await findingOf("evicted", isLeftover);

    expect(rejected).toMatchObject({
      reason: "Rejected",
      action: null,
      detail: expect.stringContaining(`OutOf${resource}`),
    });
    expect(evicted).toMatchObject({ reason: "Evicted", action: null, detail: expect.stringContaining("Preempt") });
    expect((await exporter.metrics()).value("limbo_pods", { condition: "leftover" })).toBe(2);

    const rules = [{ condition: "leftover", action: "delete-pod" }];
    const config = enforcing(namespace, { rules }, { leftover: "1s" });
    const cleaner = await startExporter({ kubeconfig: cluster.kubeconfig, config, args: ["-n", namespace] });
    onTestFinished(async () => void (await cleaner.stop()));
    onTestFinished(keepAlerting(cleaner));
    await waitFor("both deletes", () => outcomesIn(cleaner, "done").length === 2);
    const left = await cluster.list("pods", namespace);
    expect(left.map(({ metadata }) => [metadata.name, metadata.deletionTimestamp])).toEqual([["critical", undefined]]);
  });

  test("a proxy that was killed beside a working main is reported", async ({ onTestFinished }) => {
    const { cluster, namespace, findingOf } = await scene(onTestFinished);
    // The kubelet kills it for failing its probe, and under Never does not start it again.
    const livenessProbe = { exec: { command: ["false"] }, periodSeconds: 1, failureThreshold: 1 };
    await cluster.apply(
      pod(namespace, "task", [sleeper("istio-proxy", { livenessProbe }), shell("work", "sleep 86400")]),
    );
    onTestFinished(async () => void (await cluster.kubectl(["delete", "pod", "task", `--namespace=${namespace}`])));

    expect(await findingOf("task", ({ condition }) => condition === "stuck")).toMatchObject({
      reason: "ContainerDied",
      action: null,
      detail: expect.stringContaining("istio-proxy exited 137"),
    });
  });

  test("a namespace held by a claim's finalizer is reported with that cause, until it goes", async ({
    onTestFinished,
  }) => {
    const { cluster, namespace, exporter, findingOf } = await scene(onTestFinished);
    await cluster.apply({
      apiVersion: "v1",
      kind: "PersistentVolumeClaim",
      metadata: { namespace, name: "data", finalizers: ["example.com/backup"] },
      spec: { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "1Mi" } } },
    });
    await cluster.kubectl(["delete", "namespace", namespace, "--wait=false"]);

    const finding = await findingOf("data", ({ detail }) => detail.includes("example.com/backup"));
    expect(finding).toMatchObject({ kind: "PersistentVolumeClaim", reason: "FinalizerHeld" });
    await waitFor(
      "the namespace to be counted",
      async () => (await exporter.metrics()).value("limbo_stuck_namespaces") === 1,
    );

    await cluster.kubectl([
      "patch",
      "pvc",
      "data",
      `--namespace=${namespace}`,
      "--type=merge",
      '--patch={"metadata":{"finalizers":null}}',
    ]);
    await waitFor("the finding to go", async () => (await exporter.findings()).length === 0);
  });
});
