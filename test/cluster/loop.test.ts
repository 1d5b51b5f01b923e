import { copyFileSync, writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { ruleGroups } from "../../tools/rules/groups.js";
import { alertmanagerFile } from "../../tools/rules/routing.js";
import {
  accountKubeconfig,
  createNamespace,
  makeFinalizerOrphan,
  program,
  run,
  scratchFile,
  sharedCluster,
  startAlertmanager,
  startExporter,
  startPrometheus,
  waitFor,
} from "../harness/index.js";
import { DELETE_UNSCHEDULED, enforcing, outcomesIn, READ_ONLY } from "../scenes/remediation.js";
import {
  airflowPod,
  awxPod,
  deployment,
  pod,
  shell,
  sleeper,
  unpullable,
  unscheduledPod,
} from "../scenes/workloads.js";

/** The shipped rules and route, with their minutes made seconds. */
async function startChain(exporter, onTestFinished) {
  const route = { webhookUrl: `${exporter.url}/webhook`, webhookTokenFile: exporter.tokenFile };
  const timing = { groupWait: "0s", groupInterval: "1s", repeatInterval: "1s" };
  const alertmanager = await startAlertmanager({ config: alertmanagerFile(route, timing) });
  onTestFinished(() => alertmanager.stop());
  const rules = scratchFile("rules.yml", { groups: ruleGroups({ interval: "1s", warningFor: "1s" }) });
  const prometheus = await startPrometheus({ targets: [exporter.url], ruleFiles: [rules], alertmanager });
  onTestFinished(() => prometheus.stop());
  return { alertmanager, prometheus };
}

describe.concurrent("from a real kubelet through Prometheus and Alertmanager and back", () => {
  test("a dry run names the founding reports' pods and changes nothing; enforce then clears the same ones", async ({
    onTestFinished,
  }) => {
    const cluster = sharedCluster();
    const namespace = await createNamespace(cluster, "loop");
    const neighbours = [
      awxPod(namespace, 102, { worker: sleeper("worker") }),
      airflowPod(namespace, "load-working", sleeper("base")),
      pod(namespace, "finished", [shell("main", "true")]),
    ];
    const [orphan] = await Promise.all([
      makeFinalizerOrphan(cluster),
      cluster.apply(
        awxPod(namespace, 101),
        airflowPod(namespace, "extract-typo"),
        deployment(namespace, "awx-dev-web", [sleeper("redis"), shell("awx-dev-web", "exit 1")]),
        ...neighbours,
      ),
    ]);
    const rules = [{ reasons: ["ImagePull"], owner: { kind: "AirflowDag" }, action: "delete-pod" }];
    const config = { ...enforcing(namespace, { rules }, { stuck: "1s" }), crashLoopRestarts: 1 };
    const configFile = scratchFile("limbo.yaml", {
      ...config,
      remediation: { ...config.remediation, mode: undefined },
    });
    const kubeconfig = await accountKubeconfig(cluster, namespace, READ_ONLY, { clusterWide: true });
    const exporter = await startExporter({
      kubeconfig,
      args: ["--config", configFile, "-n", `${namespace},${orphan.namespace}`],
    });
    onTestFinished(async () => void (await exporter.stop()));
    const { alertmanager } = await startChain(exporter, onTestFinished);
    const doomed = [
      ["automation-job-101-x7k2p", "delete-pod"],
      ["extract-typo", "delete-pod"],
      [orphan.name, "remove-finalizer"],
    ];
    const reported = (outcome) =>
      outcomesIn(exporter, outcome)
        .map(({ pod, action }) => [pod, action])
        .sort();
    const allPods = async () => [
      ...(await cluster.list("pods", namespace)),
      ...(await cluster.list("pods", orphan.namespace)),
    ];

    await waitFor("the warnings to reach the on-call", async () => {
      const held = (await alertmanager.alerts()).filter(({ receivers }) => receivers[0].name === "on-call");
      expect(held.map(({ labels }) => `${labels.alertname} ${labels.owner_kind}/${labels.owner_name}`)).toEqual(
        expect.arrayContaining([
          "LimboMainTerminated AWX/automation-job",
          "LimboPendingTimeout AirflowDag/daily_sales",
          "LimboPodsStuck Deployment/awx-dev-web",
          "LimboFinalizerOrphans Job/work",
        ]),
      );
      return true;
    });
    await waitFor("the dry run", () => reported("dry-run").length >= 3);
    const webhooks = async () => (await exporter.metrics()).value("limbo_webhook_requests_total", { code: "202" });
    const sofar = await webhooks();
    await waitFor("the alerts to repeat", async () => (await webhooks()) > sofar + 4);

    expect(reported(undefined)).toEqual(doomed);
    const before = await allPods();
    expect(before).toHaveLength(7);
    expect(JSON.stringify(before)).not.toContain("kube-limbo/");
    expect(await cluster.find("configmap", "kube-limbo-state", namespace)).toBeUndefined();
    expect((await exporter.metrics()).value("limbo_blocked_namespace_pods", { namespace: orphan.namespace })).toBe(1);
    const input = await (await fetch(`${exporter.url}/metrics`)).text();
    expect(await run(await program("promtool"), ["check", "metrics"], { input })).toMatchObject({
      code: 0,
      stderr: "",
    });

    writeFileSync(configFile, JSON.stringify(config));
    copyFileSync(cluster.kubeconfig, kubeconfig);
    expect(await exporter.stop("SIGTERM")).toBe(0);
    await exporter.restart();

    await waitFor("the actions", () => reported("done").length >= 3);
    await waitFor("the namespace to go", async () => !(await cluster.find("namespace", orphan.namespace)), 240_000);
    expect(reported("done")).toEqual(doomed);
    const spared = before.filter(({ metadata }) => !doomed.some(([name]) => name === metadata.name));
    const after = await allPods();
    expect(after.map(({ metadata }) => metadata.uid)).toEqual(spared.map(({ metadata }) => metadata.uid));
    expect(JSON.stringify(after)).not.toMatch(/kube-limbo\/|deletionTimestamp/);
    await waitFor("the exporter to see the namespace gone", async () => {
      expect((await exporter.findings()).map(({ reason, action }) => [reason, action])).toEqual([["CrashLoop", null]]);
      return true;
    });
    const { evidence } = exporter.logs().findLast((line) => line.evidence?.platform === "awx");
    expect(evidence).toMatchObject({ runId: "101", trigger: { by: "alert", alert: { name: "LimboRemediate" } } });
    // A Terminating namespace takes no Event.
    const events = await cluster.list("events", "default");
    expect(events.filter(({ involvedObject }) => involvedObject.uid === orphan.uid)).toHaveLength(1);
  });

  test("a silence stops the actions in its namespace until it ends", async ({ onTestFinished }) => {
    const cluster = sharedCluster();
    const [silenced, other] = await Promise.all(["silenced", "other"].map((name) => createNamespace(cluster, name)));
    const config = enforcing(other, { rules: [DELETE_UNSCHEDULED] });
    const exporter = await startExporter({
      kubeconfig: cluster.kubeconfig,
      config,
      args: ["-n", `${silenced},${other}`],
    });
    onTestFinished(async () => void (await exporter.stop()));
    const { alertmanager } = await startChain(exporter, onTestFinished);
    const silence = await alertmanager.silence({ alertname: "LimboRemediate", namespace: silenced });
    const goes = (namespace) => waitFor("the pod to go", async () => !(await cluster.find("pod", "task", namespace)));

    await cluster.apply(unscheduledPod(silenced, "task"));
    await waitFor("the alert", async () =>
      (await alertmanager.alerts()).some(({ status }) => status.state === "suppressed"),
    );
    await cluster.apply(unscheduledPod(other, "task"));
    await goes(other);

    expect(await cluster.find("pod", "task", silenced)).toBeDefined();
    await alertmanager.expireSilence(silence);
    await goes(silenced);
  });

  test("a crash loop and a failing pull each keep one series through their back-offs and a restart", async ({
    onTestFinished,
  }) => {
    const cluster = sharedCluster();
    const namespace = await createNamespace(cluster, "steady");
    const config = { grace: { stuck: "1s", "pending-timeout": "1s" }, crashLoopRestarts: 1 };
    const exporter = await startExporter({ kubeconfig: cluster.kubeconfig, config, args: ["-n", namespace] });
    onTestFinished(async () => void (await exporter.stop()));
    await cluster.apply(
      deployment(namespace, "crasher", [shell("app", "sleep 3; exit 1")]),
      deployment(namespace, "typo", [unpullable("app")]),
    );
    const reasons = async () => (await exporter.findings()).map(({ reason }) => reason).join();
    await waitFor("both findings", async () => (await reasons()) === "CrashLoop,ImagePull");
    const prometheus = await startPrometheus({ targets: [exporter.url] });
    onTestFinished(() => prometheus.stop());
    const sinces = async () => (await exporter.findings()).map(({ since }) => since);
    const sincesBefore = await sinces();
    const restartsOf = async () =>
      (await cluster.list("pods", namespace, "app=crasher"))[0].status.containerStatuses[0].restartCount;
    const oneMoreCycle = async () => {
      await waitFor("a scrape", async () => (await prometheus.query("limbo_stuck_pods")).length > 0);
      const restarts = await restartsOf();
      await waitFor("another restart", async () => (await restartsOf()) > restarts, 200_000);
    };

    await oneMoreCycle();
    await exporter.restart();
    await oneMoreCycle();

    // Every scrape that found the exporter ready has both series, and there is no third.
    const time = Date.now() / 1000 - 1;
    const count = async (series) =>
      (await prometheus.query(`sum_over_time(${series}[10m])`, time)).map(({ value }) => value);
    const [{ value: ready }] = await prometheus.query('count_over_time(limbo_pods{condition="stuck"}[10m])', time);
    expect(ready).toBeGreaterThan(3);
    expect([await count("limbo_stuck_pods"), await count("limbo_pending_timeout_pods")]).toEqual([[ready], [ready]]);
    expect(await sinces()).toEqual(sincesBefore);
  });
});
