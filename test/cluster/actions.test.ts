import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { TO_KEEP_LOGS } from "../../src/policy/permissions.js";
import {
  accountKubeconfig,
  createNamespace,
  makeFinalizerOrphan,
  runCli,
  scratchDir,
  scratchFile,
  sharedCluster,
  startExporter,
  waitFor,
} from "../harness/index.js";
import { runCounter } from "../scenes/completions.js";
import {
  DELETE_UNSCHEDULED,
  enforcing,
  keepAlerting,
  outcomeFor,
  outcomesIn,
  READ_ONLY,
  refusalFor,
  rightsFor,
  rulesOf,
} from "../scenes/remediation.js";
import {
  awxPod,
  deployment,
  jobOutcome,
  pod,
  podSpec,
  shell,
  sleeper,
  unpullable,
  unscheduledPod,
} from "../scenes/workloads.js";

/** An enforcing exporter whose account has only these rights, with alerts repeating. */
async function scene(onTestFinished, rights, remediation = {}, { namespace: given, ...settings } = {}) {
  const cluster = sharedCluster();
  const namespace = given ?? (await createNamespace(cluster, "actions"));
  const kubeconfig = await accountKubeconfig(cluster, namespace, rights);
  const base = enforcing(namespace, remediation, settings.grace);
  const config = { ...settings, ...base };
  const exporter = await startExporter({ kubeconfig, config, args: ["-n", namespace] });
  onTestFinished(async () => void (await exporter.stop()));
  onTestFinished(keepAlerting(exporter));
  const cli = (...args) =>
    runCli([...args, "--kubeconfig", cluster.kubeconfig, "--config", scratchFile("limbo.yaml", config)]);
  return { cluster, namespace, exporter, cli };
}

describe.concurrent("actions on a real cluster, each with only the rights that it needs", () => {
  test("a CronJob under Forbid whose image was bad runs again once the image is fixed", async ({ onTestFinished }) => {
    const rules = [{ reasons: ["ImagePull"], owner: { kind: "CronJob" }, selector: "release=bad", action: "fail-job" }];
    const { cluster, namespace, exporter, cli } = await scene(onTestFinished, rightsFor("fail-job"), { rules });
    const cronJob = (release, container) => ({
      apiVersion: "batch/v1",
      kind: "CronJob",
      metadata: { namespace, name: "report" },
      spec: {
        schedule: "* * * * *",
        concurrencyPolicy: "Forbid",
        jobTemplate: { spec: { template: { metadata: { labels: { release } }, spec: podSpec([container]) } } },
      },
    });
    await cli("pause");
    await cluster.apply(cronJob("bad", unpullable("report")));
    await waitFor("its first run to be stuck", () => exporter.logs().some(({ guard }) => guard === "paused"), 150_000);
    await cluster.apply(cronJob("good", shell("report", "true")));
    await cli("resume");

    expect(await outcomeFor(exporter, "report", 150_000)).toMatchObject({ action: "fail-job", outcome: "done" });
    const [first, second] = await waitFor(
      "the next run to complete",
      async () => {
        const jobs = await cluster.list("jobs", namespace);
        return jobs[1] && jobOutcome(jobs[1]) && jobs;
      },
      150_000,
    );
    expect(jobOutcome(first)).toMatchObject({ type: "Failed", reason: "DeadlineExceeded" });
    expect(first.metadata.annotations).toHaveProperty("kube-limbo/failed-at");
    expect(jobOutcome(second).type).toBe("Complete");
  });

  test("another controller's finalizer survives, and so do the pod's annotations", async ({ onTestFinished }) => {
    const cluster = sharedCluster();
    const finalizers = ["example.com/backup", "batch.kubernetes.io/job-tracking", "example.com/audit"];
    const annotations = { "example.com/long": "x".repeat(5000) };
    // The Job controller frees a pod with no Job by itself, unless the orphan's admission policy stops it.
    const orphan = await makeFinalizerOrphan(cluster, { deleteNamespace: false });
    await cluster.apply(unscheduledPod(orphan.namespace, "held", { finalizers, annotations }));
    await cluster.kubectl(["delete", "pod", "held", "-n", orphan.namespace, "--wait=false"]);
    const { exporter } = await scene(
      onTestFinished,
      rightsFor("remove-finalizer"),
      {},
      { namespace: orphan.namespace },
    );

    expect(await outcomeFor(exporter, "held")).toMatchObject({ action: "remove-finalizer", outcome: "done" });
    const { metadata } = await cluster.get("pod", "held", orphan.namespace);
    expect(metadata.finalizers).toEqual(["example.com/backup", "example.com/audit"]);
    expect(metadata.annotations).toMatchObject({ ...annotations, "kube-limbo/released-at": expect.any(String) });
  });

  test("an eviction that a disruption budget forbids is blocked, costs nothing, and succeeds once it is allowed", async ({
    onTestFinished,
  }) => {
    const remediation = { rules: [{ reasons: ["NotReady"], action: "evict-pod" }], budget: { actions: 1 } };
    const { cluster, namespace, exporter } = await scene(onTestFinished, rightsFor("evict-pod"), remediation, {
      grace: { stuck: "1s" },
    });
    const spec = { minAvailable: 1, selector: { matchLabels: { app: "web" } } };
    await cluster.apply(
      { apiVersion: "policy/v1", kind: "PodDisruptionBudget", metadata: { namespace, name: "web" }, spec },
      deployment(namespace, "web", [sleeper("app")], { readinessGates: [{ conditionType: "example.com/never" }] }),
    );

    const blocked = await outcomeFor(exporter, "web");
    expect(blocked).toMatchObject({ outcome: "blocked", message: expect.stringContaining("disruption budget") });
    expect(JSON.stringify(await cluster.get("pod", blocked.pod, namespace))).not.toMatch(
      /kube-limbo\/|deletionTimestamp/,
    );

    await cluster.kubectl(["delete", "pdb", "web", "-n", namespace]);
    await waitFor("the eviction", () => outcomesIn(exporter, "done").length > 0);
    expect(await cluster.find("pod", blocked.pod, namespace)).toBeUndefined();
  });

  test("a delete that admission denies is blocked in the policy's words, and one without the right has failed", async ({
    onTestFinished,
  }) => {
    const remediation = { rules: [DELETE_UNSCHEDULED] };
    const [allowed, denied] = await Promise.all([
      scene(onTestFinished, rightsFor("delete-pod"), remediation),
      scene(onTestFinished, rightsFor(), remediation),
    ]);
    const { cluster, namespace } = allowed;
    const common = { apiVersion: "admissionregistration.k8s.io/v1", metadata: { name: namespace } };
    const matchConstraints = {
      namespaceSelector: { matchLabels: { "kubernetes.io/metadata.name": namespace } },
      resourceRules: [{ apiGroups: [""], apiVersions: ["v1"], operations: ["DELETE"], resources: ["pods"] }],
    };
    await cluster.apply(
      {
        ...common,
        kind: "ValidatingAdmissionPolicy",
        spec: { matchConstraints, validations: [{ expression: "false", message: "frozen for the audit" }] },
      },
      {
        ...common,
        kind: "ValidatingAdmissionPolicyBinding",
        spec: { policyName: namespace, validationActions: ["Deny"] },
      },
      unscheduledPod(namespace, "probe", { annotations: { "kube-limbo/ignore": "true" } }),
    );
    await waitFor(
      "the policy",
      async () => (await cluster.tryKubectl(["delete", "pod", "probe", "-n", namespace, "--dry-run=server"])).code,
    );
    await cluster.apply(unscheduledPod(namespace, "task"), unscheduledPod(denied.namespace, "task"));

    expect(await outcomeFor(allowed.exporter, "task")).toMatchObject({
      outcome: "blocked",
      message: expect.stringContaining("frozen for the audit"),
    });
    expect(await outcomeFor(denied.exporter, "task")).toMatchObject({
      outcome: "failed",
      message: expect.stringContaining("missing permission: delete pods"),
    });
  });

  test("stop-sidecars posts to the quit endpoint, and says so when a sidecar does not listen", async ({
    onTestFinished,
  }) => {
    const rules = [{ condition: "main-terminated", action: "stop-sidecars" }];
    const { cluster, namespace, exporter } = await scene(onTestFinished, rightsFor("stop-sidecars"), { rules });
    const quitting = shell(
      "istio-proxy",
      `(sleep 1; printf 'HTTP/1.1 200 OK\\r\\nContent-Length: 0\\r\\n\\r\\n') > /tmp/answer; nc -l -p 15020 -e sh -c 'head -n 1 > /tmp/asked; cat /tmp/answer'; cat /tmp/asked`,
    );
    const afterIt = shell("work", "until netstat -ltn | grep -q 15020; do sleep 1; done");
    await cluster.apply(
      pod(namespace, "polite", [afterIt, quitting]),
      pod(namespace, "deaf", [shell("work", "true"), sleeper("istio-proxy")]),
    );

    expect(await outcomeFor(exporter, "polite")).toMatchObject({ outcome: "done", message: "the pod ended Succeeded" });
    expect(await cluster.kubectl(["logs", "-n", namespace, "polite", "-c", "istio-proxy"])).toContain(
      "POST /quitquitquit",
    );
    expect(await outcomeFor(exporter, "deaf")).toMatchObject({
      outcome: "failed",
      message: expect.stringContaining("istio-proxy did not quit"),
    });
    await refusalFor(exporter, "deaf", "no-effect");
    expect(outcomesIn(exporter, "failed")).toHaveLength(3);
  });

  test("deleting a Job's finished work is refused, once, unless the rule accepts the rerun, which then happens", async ({
    onTestFinished,
  }) => {
    const rules = [
      { condition: "main-terminated", owner: { name: "accepted" }, action: "delete-pod", acceptRerun: true },
      { condition: "main-terminated", action: "delete-pod" },
    ];
    const { cluster, namespace, exporter, cli } = await scene(onTestFinished, rightsFor("delete-pod"), { rules });
    const counter = runCounter();
    await cluster.apply(counter.job(namespace, "careful"), counter.job(namespace, "accepted"));

    const refusal = await refusalFor(exporter, "careful", "rerun");
    await waitFor("the work to run again", () => counter.runsOf("accepted").length > 1);

    expect(counter.runsOf("careful")).toHaveLength(1);
    expect((await exporter.metrics()).value("limbo_remediation_refusals_total", { guard: "rerun" })).toBe(1);
    const { stdout } = await cli("explain", `${namespace}/${refusal.pod}`);
    expect(stdout).toMatch(/rerun +REFUSES: Job careful would run the finished work again/);
    expect(stdout).not.toMatch(/kubectl .* delete /);
  });

  test("an owner whose pods come straight back is left alone until its template changes", async ({
    onTestFinished,
  }) => {
    const { cluster, namespace, exporter } = await scene(
      onTestFinished,
      rightsFor("delete-pod"),
      { rules: [DELETE_UNSCHEDULED] },
      { grace: { unschedulable: "2s" } },
    );
    const web = (release) => deployment(namespace, "web", [sleeper(release)], { schedulerName: "nobody" });
    await cluster.apply(web("one"));

    await refusalFor(exporter, "web", "no-effect");
    await waitFor("the outcomes", () => outcomesIn(exporter, "done").length >= 3);
    expect(outcomesIn(exporter, "done")).toHaveLength(3);
    await exporter.restart();
    await waitFor("the brake to hold after a restart", async () =>
      (await exporter.metrics()).value("limbo_remediation_refusals_total", { guard: "no-effect" }),
    );
    expect(outcomesIn(exporter, "done")).toHaveLength(3);

    await cluster.apply(web("two"));
    await waitFor("another try", () => outcomesIn(exporter, "done").length > 3);
  });

  test("the evidence holds the logs and no secret, and explain answers from it when the pod is gone", async ({
    onTestFinished,
  }) => {
    const directory = join(scratchDir("evidence"), "new");
    const rights = [...rightsFor("delete-pod"), ...rulesOf([TO_KEEP_LOGS])];
    const { cluster, namespace, exporter, cli } = await scene(onTestFinished, rights, { evidence: { directory } });
    const worker = shell("worker", "echo PLAY RECAP # hunter2", { env: [{ name: "PASSWORD", value: "hunter2" }] });
    const manifest = awxPod(namespace, 7, { worker, annotations: { "kube-limbo/remediate": "false" } });
    await cluster.apply(manifest);
    // A kubelet's Events can lag behind its status.
    await waitFor("an Event", async () =>
      (await cluster.list("events", namespace)).some((e) => e.reason === "Started"),
    );
    await cluster.kubectl(["annotate", "-n", namespace, "pod", manifest.metadata.name, "kube-limbo/remediate-"]);

    expect((await outcomeFor(exporter, "automation-job")).outcome).toBe("done");

    const [file, ...others] = readdirSync(directory);
    const text = readFileSync(join(directory, file), "utf8");
    expect(others).toEqual([]);
    expect(text + exporter.output()).not.toContain("hunter2");
    expect(exporter.output()).not.toContain("PLAY RECAP");
    expect(JSON.parse(text)).toMatchObject({
      runId: "7",
      rule: "default",
      outcome: "done",
      logs: { worker: "PLAY RECAP\n" },
      gaps: [],
    });
    expect(JSON.parse(text).events.map(({ reason }) => reason)).toContain("Started");
    const { stdout, code } = await cli("explain", `${namespace}/${manifest.metadata.name}`);
    expect([code, stdout]).toEqual([0, expect.stringMatching(/is gone.*delete-pod.*LimboRemediate.*PLAY RECAP/s)]);
  });

  test.for([
    ["the folder cannot be written", () => join(scratchFile("file", ""), "evidence"), rulesOf([TO_KEEP_LOGS])],
    ["the logs may not be read", () => scratchDir("evidence"), READ_ONLY],
  ])("nothing is removed when %s", async ([, directory, extraRights], { onTestFinished }) => {
    const rights = [...rightsFor("delete-pod"), ...extraRights];
    const { cluster, namespace, exporter } = await scene(onTestFinished, rights, {
      evidence: { directory: directory() },
    });
    await cluster.apply(awxPod(namespace, 8));

    const { pod: name } = await refusalFor(exporter, "automation-job", "evidence");

    expect((await cluster.get("pod", name, namespace)).metadata.deletionTimestamp).toBeUndefined();
  });
});
