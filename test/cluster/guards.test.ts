import { describe, expect, test } from "vitest";
import { connect } from "../../src/cluster/connect.js";
import { deletePod } from "../../src/policy/actions.js";
import { itemOf } from "../../src/remediation/queue.js";
import { Reader } from "../../src/remediation/read.js";
import { Reconciler } from "../../src/remediation/reconcile.js";
import { Reservations } from "../../src/remediation/reservations.js";
import { PrivateStore } from "../../src/remediation/state-store.js";
import { assess } from "../../src/state/assess.js";
import { configWith } from "../builders.js";
import { pass, startFaultProxy } from "../faults/proxy.js";
import { BUSYBOX_IMAGE, createNamespace, runCli, sharedCluster, startExporter, waitFor } from "../harness/index.js";
import {
  DELETE_UNSCHEDULED,
  dueAlerts,
  enforcing,
  keepAlerting,
  outcomeFor,
  outcomesIn,
  refusalFor,
} from "../scenes/remediation.js";
import { airflowPod, awxPod, sleeper, unscheduledPod } from "../scenes/workloads.js";

const SILENT = { debug() {}, info() {}, warn() {}, error() {} };

async function scene(onTestFinished, remediation = {}, { replicas = 1, namespaces = [] } = {}) {
  const cluster = sharedCluster();
  const namespace = await createNamespace(cluster, "guards");
  const config = enforcing(namespace, {
    rules: [DELETE_UNSCHEDULED],
    ...(typeof remediation === "function" ? remediation(namespace) : remediation),
  });
  const args = ["-n", [namespace, ...namespaces].join()];
  const exporters = await Promise.all(
    Array.from({ length: replicas }, () => startExporter({ kubeconfig: cluster.kubeconfig, config, args })),
  );
  onTestFinished(async () => void (await Promise.all(exporters.map((exporter) => exporter.stop()))));
  const cli = (...words) => runCli([...words, "--kubeconfig", cluster.kubeconfig, "--state-namespace", namespace]);
  return { cluster, namespace, exporters, exporter: exporters[0], cli };
}

/** Acts on a real finding, and lets `meanwhile` change the cluster before, or just after, the last fresh read. */
async function actWhile(when, meanwhile) {
  const cluster = sharedCluster();
  const namespace = await createNamespace(cluster, "race");
  const client = await connect({ kubeconfig: cluster.kubeconfig });
  const config = configWith(enforcing(namespace, { rules: [{ reasons: ["ImagePull"], action: "delete-pod" }] }));
  const name = { namespace, name: "task" };
  const reader = new Reader(client, config, "assume");
  await cluster.apply(airflowPod(namespace, "task"));
  const { finding, plan } = await waitFor("a finding", async () => {
    const found = assess((await reader.read(name)).situation, config, Date.now());
    return found.verdict.is === "finding" && found.finding.reason === "ImagePull" && found;
  });
  let changing: Promise<void> | undefined;
  const change = () => {
    changing ??= meanwhile(cluster, namespace);
    return changing;
  };
  const results = [];
  const state = new PrivateStore([], Date.now);
  const read = async () => {
    if (when === "before") await change();
    const reading = await reader.read(name);
    await change();
    return reading;
  };
  const reconciler = new Reconciler({
    ...{ config, state, clock: Date.now, whyStale: () => undefined, log: SILENT, reader: { read } },
    writer: { cluster: client, reservations: new Reservations(client, config.remediation.nodeHold) },
    report: (_, result) => results.push(result),
    signal: new AbortController().signal,
  });
  const item = itemOf({ finding, remedy: plan.remedy, action: deletePod }, { by: "fix", user: "test" });
  while (results.length === 0) await reconciler.reconcile(item);
  client.close();
  return { result: results[0], spends: state.known.budget, pod: await cluster.get("pod", "task", namespace) };
}

describe.concurrent("guards on a real cluster", () => {
  const heal = async (cluster, namespace) => {
    await cluster.kubectl(["set", "image", "-n", namespace, "pod/task", `base=${BUSYBOX_IMAGE}`]);
    await waitFor("it to run", async () => (await cluster.get("pod", "task", namespace)).status.phase === "Running");
  };
  const replace = async (cluster, namespace) => {
    await cluster.kubectl(["delete", "-n", namespace, "pod/task"]);
    await cluster.apply(airflowPod(namespace, "task"));
  };

  test.for([
    ["heals", "before", heal],
    ["heals", "after", heal],
    ["is replaced under its name", "before", replace],
    ["is replaced under its name", "after", replace],
  ])("a pod that %s just %s the last read is untouched", async ([, when, meanwhile]) => {
    const { result, pod, spends } = await actWhile(when, meanwhile);

    expect(result).toMatchObject({ is: "refused", guard: "changed" });
    expect(JSON.stringify(pod.metadata)).not.toMatch(/kube-limbo\/|deletionTimestamp/);
    expect(spends).toEqual([]);
  });

  test("a forged alert for a healthy owner, or one that names a pod, changes nothing", async ({ onTestFinished }) => {
    const { cluster, namespace, exporter } = await scene(onTestFinished);
    const working = awxPod(namespace, 1, { worker: sleeper("worker") });
    await cluster.apply(working, unscheduledPod(namespace, "unasked"), unscheduledPod(namespace, "sentinel"));
    await waitFor("two findings", async () => (await dueAlerts(exporter)).length === 2);
    const forged = { condition: "main-terminated", namespace, owner_kind: "AWX", owner_name: "automation-job" };

    const answer = await exporter.sendAlert(
      { ...forged, pod: working.metadata.name },
      { ...forged, condition: "pending-timeout", pod: "unasked" },
      { ...forged, owner_kind: "None", owner_name: "unasked" },
      { ...forged, namespace: "..", owner_name: "*" },
      { condition: "pending-timeout", namespace, owner_kind: "None", owner_name: "sentinel" },
    );

    expect(answer.status).toBe(202);
    await outcomeFor(exporter, "sentinel");
    const left = await cluster.list("pods", namespace);
    expect(left.map(({ metadata }) => [metadata.name, metadata.deletionTimestamp])).toEqual([
      [working.metadata.name, undefined],
      ["unasked", undefined],
    ]);
  });

  test("pause stops the next action, outlasts a restart and the loss of its ConfigMap, and resume ends it", async ({
    onTestFinished,
  }) => {
    const { cluster, namespace, exporter, cli } = await scene(onTestFinished);
    await waitFor("the state", () => cluster.find("configmap", "kube-limbo-state", namespace));
    expect(await cli("pause", "--for", "2h")).toMatchObject({
      code: 0,
      stdout: expect.stringContaining(`ConfigMap ${namespace}/kube-limbo-state`),
    });
    await exporter.restart();
    await waitFor("the gauge", async () => (await exporter.metrics()).value("limbo_remediation_paused"));
    await cluster.kubectl(["delete", "configmap", "kube-limbo-state", "-n", namespace]);
    await cluster.apply(unscheduledPod(namespace, "task"));
    onTestFinished(keepAlerting(exporter));

    await refusalFor(exporter, "task", "paused");
    expect(await cluster.find("pod", "task", namespace)).toBeDefined();

    expect((await cli("resume")).code).toBe(0);
    expect((await outcomeFor(exporter, "task")).outcome).toBe("done");
    expect((await exporter.metrics()).value("limbo_remediation_refusals_total", { guard: "paused" })).toBe(1);
  });

  test("a pause that is written by hand has its time, and outlasts a deletion straight after it", async ({
    onTestFinished,
  }) => {
    const { cluster, namespace, exporter } = await scene(onTestFinished);
    const state = await waitFor("the state", () => cluster.find("configmap", "kube-limbo-state", namespace));
    const target = ["configmap", "kube-limbo-state", "-n", namespace];

    await cluster.kubectl(["patch", ...target, "-p", '{"data":{"pause":"{}"}}']);
    await cluster.kubectl(["delete", ...target]);
    await cluster.apply(unscheduledPod(namespace, "task"));
    onTestFinished(keepAlerting(exporter));

    await refusalFor(exporter, "task", "paused");
    const since = (await exporter.metrics()).value("limbo_remediation_paused_since_timestamp_seconds");
    expect(since * 1000).toBeGreaterThanOrEqual(Date.parse(state.metadata.creationTimestamp));
  });

  test("pause -n stops that namespace alone, but everything if it is the exporter's own", async ({
    onTestFinished,
  }) => {
    const [billing, other] = await Promise.all(
      ["billing", "other"].map((name) => createNamespace(sharedCluster(), name)),
    );
    const { cluster, namespace, exporter, cli } = await scene(onTestFinished, {}, { namespaces: [billing, other] });
    await waitFor("the state", () => cluster.find("configmap", "kube-limbo-state", namespace));
    onTestFinished(keepAlerting(exporter));

    expect((await cli("pause", "-n", billing)).stdout).toContain(`Remediation in namespace ${billing} is paused`);
    await cluster.apply(unscheduledPod(billing, "invoice"), unscheduledPod(other, "first"));
    await refusalFor(exporter, "invoice", "paused");
    expect((await outcomeFor(exporter, "first")).outcome).toBe("done");

    expect((await cli("pause", "-n", namespace)).stdout).toContain("All remediation is paused");
    await cluster.apply(unscheduledPod(other, "second"));
    await refusalFor(exporter, "second", "paused");
    expect(outcomesIn(exporter).map(({ pod }) => pod)).toEqual(["first"]);

    expect((await cli("resume")).stdout).toContain("All remediation is resumed");
    for (const name of ["invoice", "second"]) expect((await outcomeFor(exporter, name)).outcome).toBe("done");
  });

  test("pause from a distant terminal lands in the middle of a burst of actions", async ({ onTestFinished }) => {
    const { cluster, namespace, exporter } = await scene(onTestFinished, { budget: { actions: 1000 } });
    const distant = await startFaultProxy(cluster.kubeconfig);
    onTestFinished(() => distant.close());
    const done = () => outcomesIn(exporter, "done").length;
    const haveEnded = () => done() === 100 || exporter.logs().some(({ guard }) => guard === "paused");
    // Each request of `pause` is overtaken by an action, for as long as there are any.
    distant.faults.before = async () => {
      const before = done();
      if (before === 0) onTestFinished(keepAlerting(exporter));
      await waitFor("another action", () => done() > before || haveEnded());
    };
    await cluster.apply(...Array.from({ length: 100 }, (_, index) => unscheduledPod(namespace, `task-${index}`)));

    const paused = await runCli(["pause", "--kubeconfig", distant.kubeconfig, "--state-namespace", namespace]);
    expect(paused.code, paused.stdout + paused.stderr).toBe(0);
    const left = (await cluster.list("pods", namespace)).length;

    await refusalFor(exporter, "task", "paused");
    // One may have passed its last check already.
    expect((await cluster.list("pods", namespace)).length).toBeGreaterThanOrEqual(Math.max(1, left - 1));
  });

  test("a delete whose answer is lost is seen to have happened", async ({ onTestFinished }) => {
    const cluster = sharedCluster();
    const namespace = await createNamespace(cluster, "lost");
    const proxy = await startFaultProxy(cluster.kubeconfig);
    onTestFinished(() => proxy.close());
    const isDelete = ({ response }) => response.req.method === "DELETE";
    proxy.faults.relay = (call, chunk) => (isDelete(call) ? call.response.destroy() : pass(call, chunk));
    const config = enforcing(namespace, { rules: [DELETE_UNSCHEDULED] });
    const exporter = await startExporter({ kubeconfig: proxy.kubeconfig, config, args: ["-n", namespace] });
    onTestFinished(async () => void (await exporter.stop()));
    onTestFinished(keepAlerting(exporter));
    await cluster.apply(unscheduledPod(namespace, "task"));

    expect((await outcomeFor(exporter, "task")).outcome).toBe("done");
    expect(proxy.calls.filter(isDelete)).toHaveLength(1);
  });

  test("enforceNamespaces leaves the others in a dry run", async ({ onTestFinished }) => {
    const other = await createNamespace(sharedCluster(), "rehearsed");
    const { cluster, namespace, exporter } = await scene(onTestFinished, (own) => ({ enforceNamespaces: [own] }), {
      namespaces: [other],
    });
    await cluster.apply(unscheduledPod(namespace, "enforced"), unscheduledPod(other, "rehearsed"));
    onTestFinished(keepAlerting(exporter));

    expect((await outcomeFor(exporter, "enforced")).outcome).toBe("done");
    expect((await outcomeFor(exporter, "rehearsed")).outcome).toBe("dry-run");
    expect(await cluster.find("pod", "rehearsed", other)).toBeDefined();
  });

  test("1,000 findings at once get the budget and no more, shared between owners, across a restart and two replicas", async ({
    onTestFinished,
  }) => {
    const { cluster, namespace, exporters } = await scene(
      onTestFinished,
      { budget: { actions: 60, per: "1h" } },
      { replicas: 2 },
    );
    const client = await connect({ kubeconfig: cluster.kubeconfig });
    onTestFinished(() => client.close());
    const names = Array.from({ length: 1000 }, (_, index) => `${index < 990 ? "flood" : "trickle"}-${index}`);
    for (const name of names) {
      const request = {
        method: "POST",
        path: `/api/v1/namespaces/${namespace}/pods`,
        body: unscheduledPod(namespace, name),
      };
      for await (const _ of (await client.send(request)).chunks);
    }
    const columns = "--output=custom-columns=:.metadata.name,:.metadata.creationTimestamp";
    const pods = async () =>
      (await cluster.kubectl(["get", "pods", "-n", namespace, "--no-headers", columns])).trim().split("\n");
    const createdAt = new Map((await pods()).map((row) => row.split(/ +/)));
    const due = async (exporter) => (await exporter.metrics()).value("limbo_remediable_pods");
    for (const exporter of exporters) await waitFor("1,000 findings", async () => (await due(exporter)) === 1000);

    onTestFinished(keepAlerting(...exporters));
    await waitFor(
      "the first actions",
      () => exporters.flatMap((exporter) => outcomesIn(exporter, "done")).length >= 10,
    );
    await exporters[0].restart("SIGKILL");
    const refused = async (exporter) =>
      (await exporter.metrics()).value("limbo_remediation_refusals_total", { guard: "budget" });
    for (const exporter of exporters)
      await waitFor("the rest to be refused", async () => (await refused(exporter)) >= 900);
    await exporters[1].restart();
    await waitFor("them to be refused again", async () => (await refused(exporters[1])) >= 900);

    const left = (await pods()).map((row) => row.split(" ")[0]);
    // The kill can come between taking from the budget and acting, and so spare any one pod.
    expect([940, 941]).toContain(left.length);
    expect(left.filter((name) => name.includes("trickle")).length).toBeLessThanOrEqual(left.length - 940);
    // Oldest first, as far as timestamps in whole seconds tell.
    const deletedFlood = names.filter((name) => name.includes("flood") && !left.includes(name));
    expect(deletedFlood.filter((name) => createdAt.get(name) > createdAt.get("flood-100"))).toEqual([]);
    expect((await exporters[1].metrics()).select("limbo_remediation_budget_remaining")).toMatchObject([{ value: 0 }]);
  });
});
