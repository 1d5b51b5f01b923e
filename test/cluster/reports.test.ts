import { chromium } from "playwright-core";
import { describe, expect, test } from "vitest";
import {
  accountKubeconfig,
  createNamespace,
  output,
  program,
  runCli,
  scratchFile,
  sharedCluster,
  startExporter,
  waitFor,
} from "../harness/index.js";
import { DELETE_UNSCHEDULED, dueAlerts, enforcing, READ_ONLY } from "../scenes/remediation.js";
import { job, jobOutcome, pod, podSpec, shell, sleeper, unscheduledPod } from "../scenes/workloads.js";

const SETTINGS = { grace: { stuck: "1s", "pending-timeout": "1s", "main-terminated": "1s" } };

async function scene() {
  const cluster = sharedCluster();
  const namespace = await createNamespace(cluster, "reports");
  const config = scratchFile("limbo.yaml", SETTINGS);
  const cli = (args, kubeconfig = cluster.kubeconfig) =>
    runCli([...args, "--kubeconfig", kubeconfig, "--config", config]);
  return { cluster, namespace, cli };
}

describe.concurrent("reports on a real cluster", () => {
  test("serve, scan and explain quote the Event that names the cause", async ({ expect, onTestFinished }) => {
    const { cluster, namespace, cli } = await scene();
    const volumes = [{ name: "credentials", secret: { secretName: "absent" } }];
    const main = sleeper("main", { volumeMounts: [{ name: "credentials", mountPath: "/credentials" }] });
    await cluster.apply(pod(namespace, "mounting", [main], { spec: { volumes } }));
    await cluster.kubectl(["-n", namespace, "create", "quota", "full", "--hard=pods=1"]);
    await waitFor("the quota", async () => (await cluster.get("quota", "full", namespace)).status?.used?.pods);
    await cluster.apply(job(namespace, "starved", podSpec([sleeper("main")])));
    const kubeconfig = await accountKubeconfig(cluster, namespace, READ_ONLY);
    const exporter = await startExporter({ kubeconfig, config: SETTINGS, args: ["-n", namespace] });
    onTestFinished(() => exporter.stop());

    const expected = [
      { reason: "Creating", detail: expect.stringMatching(/^FailedMount: .*secret "absent" not found/) },
      { reason: "NoPods", detail: expect.stringMatching(/^FailedCreate: .*exceeded quota: full/) },
    ];
    await expect.poll(() => exporter.findings(), { timeout: 120_000, interval: 500 }).toMatchObject(expected);
    const scanned = await cli(["scan", "-n", namespace, "-o", "json"], kubeconfig);
    expect(JSON.parse(scanned.stdout).findings).toMatchObject(expected);
    expect((await cli(["explain", `${namespace}/job/starved`])).stdout).toMatch(/Why: +FailedCreate: .*exceeded quota/);
  });

  test("scan says when a named namespace does not exist", async () => {
    const { namespace, cli } = await scene();
    const { stderr } = await cli(["scan", "-n", `${namespace},${namespace}-typo`]);
    expect(stderr.match(/namespace \S+ does not exist/g)).toEqual([`namespace ${namespace}-typo does not exist`]);
  });

  test("a leaking CronJob, given the printed patch, completes its next run by itself", async () => {
    const { cluster, namespace, cli } = await scene();
    const containers = [sleeper("cloud-sql-proxy"), shell("main", "true"), sleeper("vault-agent")];
    const cronJob = {
      apiVersion: "batch/v1",
      kind: "CronJob",
      metadata: { namespace, name: "report" },
      spec: { schedule: "@yearly", suspend: true, jobTemplate: { spec: { template: { spec: podSpec(containers) } } } },
    };
    const run = (name) => cluster.kubectl(["-n", namespace, "create", "job", name, "--from=cronjob/report"]);
    await cluster.apply(cronJob);
    await run("leaking");
    const explained = await waitFor("the pod to leak", async () => {
      const [{ metadata }] = await cluster.list("pods", namespace);
      const { stdout } = await cli(["explain", `${namespace}/${metadata.name}`]);
      return stdout.includes("is a finding: main-terminated/Succeeded") && stdout;
    });
    const command = /kubectl .* patch cronjob .*/.exec(explained)[0].replace("kubectl", cluster.address.kubectl);
    const podSpecIn = ({ spec }) => spec.jobTemplate.spec.template.spec;
    const native = ["cloud-sql-proxy", "vault-agent"].map((name) => ({ name, restartPolicy: "Always" }));

    // An init container that was added since must not be overwritten.
    const changed = structuredClone(cronJob);
    podSpecIn(changed).initContainers = [shell("migrate", "true")];
    await cluster.apply(changed);
    await expect(output("sh", ["-c", command])).rejects.toThrow();
    await cluster.apply(cronJob);

    await output("sh", ["-c", command]);
    await run("cured");
    const outcome = await waitFor("the next run", async () => jobOutcome(await cluster.get("job", "cured", namespace)));
    expect(outcome.type).toBe("Complete");
    expect(jobOutcome(await cluster.get("job", "leaking", namespace))).toBeUndefined();
    const patched = podSpecIn(await cluster.get("cronjob", "report", namespace));
    expect(patched).toMatchObject({ initContainers: native, containers: [{ name: "main" }] });
  });

  test("under enforce, the findings page says what a plan waits for and how its last try ended", async ({
    expect,
    onTestFinished,
  }) => {
    const { cluster, namespace } = await scene();
    await cluster.apply(unscheduledPod(namespace, "waiting"));
    const browser = await chromium.launch({ executablePath: await program("chromium"), args: ["--disable-gpu"] });
    onTestFinished(() => browser.close());
    const page = await browser.newPage();
    const config = enforcing(namespace, { rules: [DELETE_UNSCHEDULED] });
    const serve = async (options) => {
      const exporter = await startExporter({ config, args: ["-n", namespace], ...options });
      onTestFinished(() => exporter.stop());
      return exporter;
    };
    const expectPlan = (exporter) => {
      const plan = async () => (await page.goto(exporter.pageUrl)) && page.locator(".finding .plan").allInnerTexts();
      return expect.poll(async () => (await plan()).join("\n"), { timeout: 90_000, interval: 500 });
    };

    const closed = await serve({ kubeconfig: cluster.kubeconfig, token: false });
    await expectPlan(closed).toMatch(/delete-pod .* · nothing will happen: the webhook is closed · was due \w+ ago/);
    const command = await page.locator(".command code", { hasText: "kube-limbo explain" }).innerText();
    expect((await runCli(command.split(" ").slice(1))).stdout).toMatch(/Plan: +delete-pod \(\S*rules/);
    await closed.stop();

    // This account may not delete pods, so the try fails and the pod stays.
    const rules = [...READ_ONLY, { apiGroups: [""], resources: ["configmaps"], verbs: ["*"] }];
    const open = await serve({ kubeconfig: await accountKubeconfig(cluster, namespace, rules) });
    await expectPlan(open).toMatch(/delete-pod .* · waits for the alert LimboRemediate · was due/);
    await open.sendAlert(...(await dueAlerts(open)));
    await expectPlan(open).toMatch(/Last try \w+ ago: (failed|blocked|refused): .*delete/);
  });
});
