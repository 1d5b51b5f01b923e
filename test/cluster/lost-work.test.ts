// Workloads that an action could harm. Each runs beside a control, which shows that the exporter was at work.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { DAY } from "../../src/model/time.js";
import {
  accountKubeconfig,
  createNamespace,
  program,
  run,
  runCli,
  scratchDir,
  scratchFile,
  sharedCluster,
  startExporter,
  waitFor,
} from "../harness/index.js";
import { allowReserving, enforcing, keepAlerting, outcomeFor, rightsFor } from "../scenes/remediation.js";
import { job, jobOutcome, pod, podSpec, shell, sleeper, unpullable } from "../scenes/workloads.js";

async function scene(onTestFinished, action, rules = []) {
  const cluster = sharedCluster();
  const namespace = await createNamespace(cluster, "lost-work");
  if (action === "complete-pod") await allowReserving(cluster, namespace);
  const kubeconfig = await accountKubeconfig(cluster, namespace, rightsFor(action));
  const config = enforcing(namespace, { rules });
  const exporter = await startExporter({ kubeconfig, config, args: ["-n", namespace] });
  onTestFinished(async () => void (await exporter.stop()));
  onTestFinished(keepAlerting(exporter));
  // A write that meets a newer version of its pod is tried again, with new evidence.
  const actedOn = () => [...new Set(exporter.logs().flatMap(({ evidence }) => evidence?.name ?? []))];
  return { cluster, namespace, exporter, actedOn };
}

/** A container that works until `finish` is called. */
function worker(name) {
  const folder = scratchDir("work");
  const volumeMounts = [{ name: "work", mountPath: "/work" }];
  return {
    container: shell(name, "until [ -e /work/finish ]; do sleep 1; done; echo finished", { volumeMounts }),
    volumes: [{ name: "work", hostPath: { path: folder } }],
    finish: () => writeFileSync(join(folder, "finish"), ""),
  };
}

const secret = (namespace) => ({
  apiVersion: "v1",
  kind: "Secret",
  metadata: { namespace, name: "late" },
  stringData: { key: "value" },
});
const stateOf = ({ status }, container) =>
  status.containerStatuses?.find(({ name }) => name === container)?.state ?? {};

describe.concurrent("work is not lost", () => {
  test("a run that waits for a Secret is failed only if a later run takes its place", async ({ onTestFinished }) => {
    const rules = [{ reasons: ["ConfigError"], action: "fail-job" }];
    const { cluster, namespace, exporter } = await scene(onTestFinished, "fail-job", rules);
    const template = { spec: podSpec([shell("main", "true", { envFrom: [{ secretRef: { name: "late" } }] })]) };
    const monthly = (name, spec) => ({
      apiVersion: "batch/v1",
      kind: "CronJob",
      metadata: { namespace, name },
      spec: { schedule: "0 0 1 * *", jobTemplate: { spec: { template } }, ...spec },
    });
    const missARun = (name) => {
      const patch = JSON.stringify({ status: { lastScheduleTime: new Date(Date.now() - 40 * DAY) } });
      return cluster.kubectl([
        "patch",
        "-n",
        namespace,
        "cronjob",
        name,
        "--subresource=status",
        "--type=merge",
        "-p",
        patch,
      ]);
    };
    const jobOf = async (name) =>
      (await cluster.list("jobs", namespace)).find(({ metadata }) => metadata.name.startsWith(name));
    await cluster.apply(
      monthly("allow", { concurrencyPolicy: "Allow" }),
      monthly("suspended", { concurrencyPolicy: "Forbid", suspend: true }),
      monthly("control", { concurrencyPolicy: "Forbid" }),
    );
    await cluster.kubectl(["create", "job", "-n", namespace, "suspended-by-hand", "--from=cronjob/suspended"]);
    await Promise.all(["allow", "control"].map(missARun));
    await waitFor("its run to begin", async () => (await cluster.get("cronjob", "control", namespace)).status.active);
    await missARun("control");

    expect(await outcomeFor(exporter, "control")).toMatchObject({ action: "fail-job", outcome: "done" });
    const decided = (name) =>
      exporter.logs().find((line) => line.pod?.startsWith(name) && (line.outcome || line.guard === "next-run"));
    await waitFor("a decision on the others", () => decided("allow") && decided("suspended"));
    await cluster.apply(secret(namespace));

    const endOf = async (name) => (await waitFor(`${name} to end`, async () => jobOutcome(await jobOf(name)))).type;
    expect(await Promise.all(["allow", "suspended", "control"].map(endOf))).toEqual(["Complete", "Complete", "Failed"]);
    expect([decided("allow").why, decided("suspended").why]).toEqual([
      expect.stringContaining("concurrencyPolicy Allow"),
      expect.stringContaining("is suspended"),
    ]);
  });

  test("a rule does not delete a main that works while its sidecar cannot be pulled", async ({ onTestFinished }) => {
    const rules = [{ reasons: ["ImagePull"], after: "10s", action: "delete-pod" }];
    const { cluster, namespace, exporter, actedOn } = await scene(onTestFinished, "delete-pod", rules);
    const { container, volumes, finish } = worker("main");
    const main = async () => stateOf(await cluster.get("pod", "working", namespace), "main");
    await cluster.apply(pod(namespace, "working", [container, unpullable("istio-proxy")], { spec: { volumes } }));
    await waitFor("its finding", async () => (await exporter.findings()).some(({ reason }) => reason === "ImagePull"));
    await cluster.apply(pod(namespace, "control", [unpullable("main")]));

    expect(await outcomeFor(exporter, "control")).toMatchObject({ action: "delete-pod", outcome: "done" });

    expect(actedOn()).toEqual(["control"]);
    finish();
    expect((await waitFor("the work to end", async () => (await main()).terminated)).exitCode).toBe(0);
  });

  test("a pull that fails after a long wait for a volume gets its whole time to heal", async ({ onTestFinished }) => {
    const rules = [{ reasons: ["ImagePull"], after: "10s", action: "delete-pod" }];
    const { cluster, namespace, exporter } = await scene(onTestFinished, "delete-pod", rules);
    const mounting = { ...unpullable("main"), volumeMounts: [{ name: "keys", mountPath: "/keys" }] };
    const volumes = [{ name: "keys", secret: { secretName: "late" } }];
    await cluster.apply(
      pod(namespace, "late", [mounting], { spec: { volumes } }),
      pod(namespace, "control", [unpullable("main")]),
    );
    expect((await outcomeFor(exporter, "control")).outcome).toBe("done");

    await cluster.apply(secret(namespace));

    expect((await outcomeFor(exporter, "late", 200_000)).outcome).toBe("done");
    const { evidence } = exporter.logs().find((line) => line.evidence?.name === "late");
    const mounted = evidence.manifest.status.conditions.find(({ type }) => type === "PodReadyToStartContainers");
    expect(mounted.status).toBe("True");
    expect(Date.parse(evidence.at) - Date.parse(mounted.lastTransitionTime)).toBeGreaterThanOrEqual(10_000);
  });

  test("a worker that is named authenticator finishes its work", async ({ onTestFinished }) => {
    const { cluster, namespace, exporter, actedOn } = await scene(onTestFinished, "complete-pod");
    const { container, volumes, finish } = worker("authenticator");
    await cluster.apply(job(namespace, "login", podSpec([shell("prepare", "true"), container], { volumes })));
    const { metadata } = await waitFor("its first container to end", async () =>
      (await cluster.list("pods", namespace)).find((each) => stateOf(each, "prepare").terminated),
    );
    await cluster.apply(job(namespace, "control", podSpec([shell("prepare", "sleep 2"), sleeper("istio-proxy")])));

    const control = await outcomeFor(exporter, "control", 200_000);

    expect([control.outcome, actedOn()]).toEqual(["done", [control.pod]]);
    finish();
    const outcome = await waitFor("the Job to end", async () =>
      jobOutcome(await cluster.get("job", "login", namespace)),
    );
    expect(outcome.type).toBe("Complete");
    expect(await cluster.kubectl(["logs", "-n", namespace, metadata.name, "-c", "authenticator"])).toBe("finished\n");
  });

  test("an init container's work is kept, and a mesh's set-up holds nothing back", async ({ onTestFinished }) => {
    const rules = [{ reasons: ["ImagePull"], action: "delete-pod" }];
    const { cluster, namespace, exporter, actedOn } = await scene(onTestFinished, "delete-pod", rules);
    const withInit = (name, init) =>
      pod(namespace, name, [unpullable("main")], { spec: { initContainers: [shell(init, "echo dumped")] } });
    await cluster.apply(withInit("working", "dump"));
    await waitFor("its finding", async () => (await exporter.findings()).some(({ reason }) => reason === "ImagePull"));
    await cluster.apply(withInit("control", "istio-init"));

    expect(await outcomeFor(exporter, "control")).toMatchObject({ action: "delete-pod", outcome: "done" });

    expect(actedOn()).toEqual(["control"]);
    expect(await cluster.kubectl(["logs", "-n", namespace, "working", "-c", "dump"])).toBe("dumped\n");
  });

  test("a held pod is completed only after its debug container has ended", async ({ onTestFinished }) => {
    const { cluster, namespace, exporter, actedOn } = await scene(onTestFinished, "complete-pod");
    const [main, session] = [worker("main"), worker("session")];
    const volumes = [...main.volumes, { ...session.volumes[0], name: "session" }];
    const sidecar = sleeper("istio-proxy", { volumeMounts: [{ name: "session", mountPath: "/session" }] });
    await cluster.apply(pod(namespace, "debugged", [main.container, sidecar], { spec: { volumes } }));
    const { resources: _, ...container } = {
      ...session.container,
      volumeMounts: [{ name: "session", mountPath: "/work" }],
    };
    const manifest = await cluster.get("pod", "debugged", namespace);
    const { resourceVersion: _version, ...metadata } = manifest.metadata;
    const input = JSON.stringify({
      ...manifest,
      metadata,
      spec: { ...manifest.spec, ephemeralContainers: [container] },
    });
    await cluster.kubectl(
      ["replace", "--raw", `/api/v1/namespaces/${namespace}/pods/debugged/ephemeralcontainers`, "-f", "-"],
      { input },
    );
    const read = () => cluster.get("pod", "debugged", namespace);
    const sessionState = async () => (await read()).status.ephemeralContainerStatuses?.[0].state ?? {};
    await waitFor("the session to begin", async () => (await sessionState()).running);
    main.finish();
    await waitFor("its finding", async () => (await exporter.findings()).some(({ reason }) => reason === "Succeeded"));
    await cluster.apply(pod(namespace, "control", [shell("main", "true"), sleeper("istio-proxy")]));
    expect((await outcomeFor(exporter, "control")).outcome).toBe("done");
    expect([actedOn(), (await read()).status.phase]).toEqual([["control"], "Running"]);

    session.finish();

    expect((await outcomeFor(exporter, "debugged")).outcome).toBe("done");
    expect((await sessionState()).terminated.exitCode).toBe(0);
  });

  test("a Helm hook that cannot be pulled fails its release", async ({ onTestFinished }) => {
    const cluster = sharedCluster();
    const namespace = await createNamespace(cluster, "lost-work");
    const chart = scratchDir("chart");
    const write = (file, object) => writeFileSync(join(chart, file), JSON.stringify(object));
    mkdirSync(join(chart, "templates"));
    write("Chart.yaml", { apiVersion: "v2", name: "shop", version: "1.0.0" });
    write(
      "templates/hook.yaml",
      pod(namespace, "migrate", [unpullable("main")], { annotations: { "helm.sh/hook": "pre-install" } }),
    );
    write("templates/app.yaml", { apiVersion: "v1", kind: "ConfigMap", metadata: { name: "app" } });
    const helm = run(await program("helm"), [
      "install",
      "shop",
      chart,
      "-n",
      namespace,
      "--kubeconfig",
      cluster.kubeconfig,
    ]);
    const scan = async () => {
      const { stdout } = await runCli([
        "scan",
        "-n",
        namespace,
        "--kubeconfig",
        cluster.kubeconfig,
        "-o",
        "json",
        "--config",
        config,
      ]);
      return JSON.parse(stdout).findings.find(({ reason }) => reason === "ImagePull");
    };
    const config = scratchFile("config.yaml", JSON.stringify({ grace: { "pending-timeout": "0s" } }));
    expect((await waitFor("its finding", scan)).action).toBe("fail-pod");

    // The default waits an hour, so a rule takes the same action sooner.
    const kubeconfig = await accountKubeconfig(cluster, namespace, rightsFor("fail-pod"));
    const settings = enforcing(namespace, {
      trigger: "watch",
      rules: [{ reasons: ["ImagePull"], action: "fail-pod" }],
    });
    const exporter = await startExporter({ kubeconfig, config: settings, args: ["-n", namespace] });
    onTestFinished(async () => void (await exporter.stop()));

    expect(await helm).toMatchObject({ code: 1, stderr: expect.stringMatching(/pre-install/) });
    expect((await cluster.get("pod", "migrate", namespace)).status.reason).toBe("DeadlineExceeded");
    expect(await cluster.find("configmap", "app", namespace)).toBeUndefined();
  });
});
