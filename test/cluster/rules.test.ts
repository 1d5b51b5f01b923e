import { describe, expect, test } from "vitest";
import {
  createNamespace,
  NODE_NAME,
  runCli,
  scratchDir,
  scratchFile,
  sharedCluster,
  startExporter,
  waitFor,
} from "../harness/index.js";
import { enforcing, keepAlerting, outcomeFor, outcomesIn } from "../scenes/remediation.js";
import { job, jobOutcome, pod, podSpec, shell, sleeper, unscheduledPod } from "../scenes/workloads.js";

const GRACE = { leftover: "1s", finished: "1s", stuck: "1s", queued: "1s" };

async function scene(onTestFinished, remediation, grace = {}) {
  const cluster = sharedCluster();
  const namespace = await createNamespace(cluster, "rules");
  const config = enforcing(namespace, remediation, { ...GRACE, ...grace });
  const exporter = await startExporter({ kubeconfig: cluster.kubeconfig, config, args: ["-n", namespace] });
  onTestFinished(async () => void (await exporter.stop()));
  onTestFinished(keepAlerting(exporter));
  const cli = (...args) =>
    runCli([...args, "--kubeconfig", cluster.kubeconfig, "--config", scratchFile("limbo.yaml", config)]);
  return { cluster, namespace, exporter, cli };
}

const tooBig = (namespace) =>
  pod(namespace, "rejected", [sleeper("app", { resources: { requests: { cpu: "4000" } } })], {
    spec: { restartPolicy: "Always", nodeName: NODE_NAME },
  });

describe.concurrent("rules on a real cluster", () => {
  test("an overdue Job's pod is failed with its logs kept, and what it freed is on record", async ({
    onTestFinished,
  }) => {
    const rules = [{ reasons: ["Overdue"], action: "fail-pod", acceptRerun: true }];
    const evidence = { directory: scratchDir("evidence") };
    const { cluster, namespace, exporter, cli } = await scene(onTestFinished, { rules, evidence }, { running: "5s" });
    const resources = { requests: { cpu: "15m", memory: "24Mi" } };
    const hanging = podSpec([shell("work", "echo half way; sleep 86400", { resources })]);
    await cluster.apply(job(namespace, "hangs", hanging, { backoffLimit: 0 }));

    const { pod: name, ...outcome } = await outcomeFor(exporter, "hangs");

    expect(outcome).toMatchObject({ action: "fail-pod", outcome: "done" });
    expect((await cluster.get("pod", name, namespace)).status).toMatchObject({
      phase: "Failed",
      reason: "DeadlineExceeded",
    });
    expect(await cluster.kubectl(["logs", "-n", namespace, name])).toBe("half way\n");
    const ended = await waitFor("the Job to end", async () => jobOutcome(await cluster.get("job", "hangs", namespace)));
    expect(ended.reason).toBe("BackoffLimitExceeded");
    const metrics = await exporter.metrics();
    const freed = (resource) => metrics.value("limbo_freed_resources_total", { namespace, resource });
    expect([freed("cpu"), freed("memory")]).toEqual([0.015, 24 * 2 ** 20]);
    expect((await cli("history", "-n", namespace)).stdout).toMatch(/Overdue +fail-pod +done +15m cpu, 24Mi memory/);
  });

  test("a first-release configuration with broad rules acts on none of the new reasons", async ({ onTestFinished }) => {
    const rules = ["stuck", "pending-timeout"].map((condition) => ({
      condition,
      action: "delete-pod",
      acceptRerun: true,
    }));
    const { cluster, namespace, exporter } = await scene(onTestFinished, { rules });
    const limited = { annotations: { "kube-limbo/max-runtime": "1s" } };
    const gated = { spec: { schedulingGates: [{ name: "example.com/queue" }] } };
    // These rules would delete a pod that is slow to start, so each is hidden until it is in its state.
    const hidden = ({ metadata, ...rest }) => ({
      ...rest,
      metadata: { ...metadata, annotations: { ...metadata.annotations, "kube-limbo/ignore": "true" } },
    });
    const pods = [
      tooBig(namespace),
      pod(namespace, "completed", [shell("work", "true")]),
      pod(namespace, "overdue", [sleeper("work")], limited),
      pod(namespace, "died", [sleeper("work"), shell("istio-proxy", "exit 1")]),
      pod(namespace, "queued", [sleeper("work")], gated),
    ];
    await cluster.apply(...pods.map(hidden));
    onTestFinished(
      async () => void (await cluster.kubectl(["delete", "pods", "--all", "-n", namespace, "--wait=false"])),
    );
    const pending = async () =>
      (await cluster.list("pods", namespace)).filter(({ status }) => status.phase === "Pending");
    await waitFor("all but the gated pod to start", async () => (await pending()).length === 1);
    await cluster.kubectl(["annotate", "pods", "--all", "-n", namespace, "kube-limbo/ignore-"]);
    const expected = ["Completed", "ContainerDied", "Overdue", "Queued", "Rejected"];
    const findings = await waitFor("a finding of each new reason", async () => {
      const found = await exporter.findings();
      expect(found.map(({ reason }) => reason).sort()).toEqual(expected);
      return found;
    });

    const alerts = findings.map(({ condition, owner }) => ({
      condition,
      namespace,
      owner_kind: owner.kind,
      owner_name: owner.name,
    }));
    await exporter.sendAlert(...alerts);
    await cluster.apply(unscheduledPod(namespace, "sentinel"));
    await outcomeFor(exporter, "sentinel");

    expect(outcomesIn(exporter).map((line) => line.pod)).toEqual(["sentinel"]);
    const left = await cluster.list("pods", namespace);
    expect(left.map(({ metadata }) => metadata.deletionTimestamp)).toEqual(Array(5).fill(undefined));
  });

  test("a rule that is a dry run changes nothing in an enforced namespace, for fix either, and a pause says who and why", async ({
    onTestFinished,
  }) => {
    const rules = [
      { reasons: ["Unschedulable"], selector: "trial=true", action: "delete-pod", mode: "dry-run" },
      { reasons: ["Unschedulable"], action: "delete-pod" },
    ];
    const { cluster, namespace, exporter, cli } = await scene(onTestFinished, { rules });
    await cluster.apply(
      unscheduledPod(namespace, "tried", { labels: { trial: "true" } }),
      unscheduledPod(namespace, "enforced"),
    );

    expect((await outcomeFor(exporter, "tried")).outcome).toBe("dry-run");
    expect((await outcomeFor(exporter, "enforced")).outcome).toBe("done");
    expect((await cli("fix", "-n", namespace, "--yes")).stdout).toContain("its rule has mode: dry-run");
    expect(await cluster.find("pod", "tried", namespace)).toBeDefined();

    const stored = async () => (await cluster.get("configmap", "kube-limbo-state", namespace)).data.pause;
    expect((await cli("pause", "--dry-run")).stdout).toContain("Would pause");
    expect(await stored()).toBeUndefined();
    expect((await cli("pause", "--reason", "etcd restore")).code).toBe(0);
    const { userInfo } = JSON.parse(await cluster.kubectl(["auth", "whoami", "--output=json"])).status;
    expect(JSON.parse(await stored())).toMatchObject({ by: userInfo.username, reason: "etcd restore" });
  });
});
