import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, test } from "vitest";
import { refuse, startFaultProxy } from "../faults/proxy.js";
import {
  accountKubeconfig,
  createNamespace,
  run,
  runCli,
  scratchDir,
  scratchFile,
  sharedCluster,
  startExporter,
  waitFor,
} from "../harness/index.js";
import { DELETE_UNSCHEDULED, enforcing, outcomesIn, READ_ONLY } from "../scenes/remediation.js";
import { airflowPod, pod, sleeper, unpullable, unscheduledPod } from "../scenes/workloads.js";

describe.concurrent("teams on a real cluster", () => {
  test("history counts each team's hours as the metrics do, and a tenant sees its part in Events", async ({
    expect,
    onTestFinished,
  }) => {
    const cluster = sharedCluster();
    const [data, web] = await Promise.all(["data", "web"].map((name) => createNamespace(cluster, name)));
    const label = (namespace, team) =>
      cluster.kubectl(["label", "namespace", namespace, `team=${team}`, "--overwrite"]);
    await Promise.all([label(data, "data"), label(web, "web")]);
    const container = { ...unpullable("base"), resources: { requests: { cpu: "10m", memory: "64Mi" } } };
    await cluster.apply(airflowPod(data, "load", container), unscheduledPod(web, "render"));
    const directory = scratchDir("evidence");
    const rules = [{ ...DELETE_UNSCHEDULED, reasons: ["ImagePull", "Unschedulable"] }];
    const config = enforcing(data, { trigger: "watch", rules, evidence: { directory } }, { "pending-timeout": "5s" });
    const exporter = await startExporter({ kubeconfig: cluster.kubeconfig, config, args: ["-n", `${data},${web}`] });
    onTestFinished(() => exporter.stop());
    await waitFor("both actions", () => outcomesIn(exporter, "done").length === 2);

    // One record is made like those that name no team. Then both namespaces pass to other teams.
    const older = join(
      directory,
      readdirSync(directory).find((name) => name.includes("_render_")),
    );
    writeFileSync(older, JSON.stringify({ ...JSON.parse(readFileSync(older, "utf8")), team: undefined }));
    await Promise.all([label(data, "heirs"), label(web, "shop")]);
    const history = (kubeconfig, ...flags) =>
      runCli(["history", "--kubeconfig", kubeconfig, ...flags], { env: { XDG_STATE_HOME: scratchDir("state") } });
    const byTeam = await history(cluster.kubeconfig, "--directory", directory, "--by", "team", "-o", "json");
    const { groups } = JSON.parse(byTeam.stdout);
    expect(groups).toMatchObject([
      { name: "data", actions: 1 },
      { name: "shop", actions: 1, memoryGiBHours: 0 },
    ]);
    const [{ at, since }] = JSON.parse(
      (await history(cluster.kubeconfig, "--directory", directory, "-n", data, "-o", "json")).stdout,
    ).actions;
    const seconds = (Date.parse(at) - Date.parse(since)) / 1000;
    expect(groups[0].memoryGiBHours).toBeCloseTo(seconds / 3600 / 16, 4);
    const counted = (await exporter.metrics()).value("limbo_freed_resource_seconds_total", {
      namespace: data,
      resource: "cpu",
    });
    expect(counted).toBeGreaterThanOrEqual(0.01 * seconds);
    expect(counted).toBeLessThanOrEqual((0.01 * (Date.now() - Date.parse(since))) / 1000);
    expect(await (await fetch(`${exporter.pageUrl}/?team=data`)).text()).toContain(`${data}/load`);

    const tenant = await accountKubeconfig(cluster, data, READ_ONLY);
    const seen = await history(tenant, "-n", data);
    expect(seen.stdout).toMatch(
      /load +AirflowDag\/daily_sales +\w+ +delete-pod +accepted +10m cpu, 64Mi memory\n\n1 action/,
    );
    // This tenant may read the exporter's configuration, which is in its own namespace, but not reach its pods.
    const metadata = { namespace: data, name: "kube-limbo", labels: { "app.kubernetes.io/name": "kube-limbo" } };
    const installed = { "config.yaml": JSON.stringify({ remediation: { evidence: { directory: "/in/the/pod" } } }) };
    await cluster.apply(
      { apiVersion: "v1", kind: "ConfigMap", metadata, data: installed },
      pod(data, metadata.name, [sleeper("main")], { labels: metadata.labels }),
    );
    await waitFor("its pod", async () => (await cluster.get("pod", metadata.name, data)).status.phase === "Running");
    const toRead = { apiGroups: [""], resources: ["configmaps"], verbs: ["list"] };
    const reader = await accountKubeconfig(cluster, data, [...READ_ONLY, toRead]);
    expect(await history(reader, "-n", data, "--state-namespace", data)).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/load .* accepted/),
      stderr: expect.stringContaining("out of your reach"),
    });
    expect(await history(tenant)).toMatchObject({ code: 2, stderr: expect.stringContaining("with -n") });
  });

  test("the delete by hand spares another pod of the same name", async ({ expect }) => {
    const cluster = sharedCluster();
    const namespace = await createNamespace(cluster, "by-hand");
    const config = scratchFile("limbo.yaml", enforcing(namespace, { rules: [DELETE_UNSCHEDULED] }));
    const env = { PATH: `${dirname(cluster.address.kubectl)}:${process.env.PATH}`, KUBECONFIG: cluster.kubeconfig };
    await cluster.apply(unscheduledPod(namespace, "task"));
    const [command] = await waitFor("the command", async () =>
      /printf %s .* delete .*/.exec(
        (await runCli(["explain", `${namespace}/task`, "--config", config], { env })).stdout,
      ),
    );

    expect((await run("sh", ["-c", command], { env })).code).toBe(0);
    expect(await cluster.find("pod", "task", namespace)).toBeUndefined();
    await cluster.apply(unscheduledPod(namespace, "task"));
    expect(await run("sh", ["-c", command], { env })).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("UID"),
    });
    expect(await cluster.find("pod", "task", namespace)).toBeDefined();
  });

  test("the page still shows a pause while the API server is down", async ({ expect, onTestFinished }) => {
    const cluster = sharedCluster();
    const namespace = await createNamespace(cluster, "paused");
    const proxy = await startFaultProxy(cluster.kubeconfig);
    const args = ["-n", namespace];
    const exporter = await startExporter({ kubeconfig: proxy.kubeconfig, config: enforcing(namespace), args });
    onTestFinished(() => exporter.stop().then(proxy.close));
    const page = async () => (await fetch(exporter.pageUrl)).text();
    await waitFor("the state", () => cluster.find("configmap", "kube-limbo-state", namespace));
    await runCli(["pause", "--kubeconfig", cluster.kubeconfig, "--state-namespace", namespace]);
    await waitFor("the banner", async () => (await page()).includes("Remediation is paused"));

    proxy.faults.before = (call) => refuse(call, 503, "down");
    proxy.cutWatches();

    await waitFor("the outage to show", async () => (await page()).includes("budget and pause cannot be read"));
    expect(await page()).toContain("Remediation is paused");
  });
});
