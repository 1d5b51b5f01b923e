import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { get } from "node:https";
import { describe, expect, onTestFinished, test } from "vitest";
import { ago, aNamespace, withBadImage } from "../builders.js";
import {
  CLI,
  freePort,
  output,
  runCli,
  scratchDir,
  scratchFile,
  startDaemon,
  startExporter,
  waitFor,
  webhookPayload,
} from "../harness/index.js";
import { dueAlerts, outcomesIn } from "../scenes/remediation.js";

const CASES = new URL("../fixtures/cases/", import.meta.url).pathname;
const dumpOf = (items) => scratchFile("dump.json", { apiVersion: "v1", kind: "List", items });
const alertFor = (name, more = {}) => ({
  condition: "pending-timeout",
  namespace: "ci",
  owner_kind: "None",
  owner_name: name,
  ...more,
});

async function serving(names, options = {}) {
  const dump = dumpOf([aNamespace(), ...names.map((name) => withBadImage({ name }))]);
  const exporter = await startExporter({ args: ["--from-file", dump], ...options });
  onTestFinished(async () => void (await exporter.stop()));
  const post = (body, token = exporter.token) =>
    fetch(`${exporter.url}/webhook`, {
      method: "POST",
      headers: token ? { authorization: `Bearer ${token}` } : {},
      body: typeof body === "string" ? body : JSON.stringify(body),
    });
  const rehearsed = async (count) => {
    await waitFor(`${count} dry runs`, () => outcomesIn(exporter).length >= count);
    return outcomesIn(exporter, "dry-run").map(({ pod }) => pod);
  };
  return { exporter, post, rehearsed };
}

test("/metrics for the founding reports is as the golden file shows", async () => {
  const cases = [
    "airflow-workers-never-start",
    "awx-web-crash-loop",
    "awx-worker-ended-authenticator-running",
    "job-finalizer-blocks-namespace",
  ];
  const args = cases.flatMap((name) => ["--from-file", `${CASES}founding-${name}/dump.yaml`]);
  const exporter = await startExporter({ args: [...args, "--now", ago(0)] });

  const { text } = await exporter.metrics();

  // The rest of prom-client's own metrics depend on the system and on the release of Node.js.
  const steady = text
    .split("\n\n")
    .filter((metric) => /^# HELP (limbo_|process_(resident_memory|cpu_seconds|start_time))/.test(metric))
    .join("\n\n")
    .replace(/^((process_|limbo_sweep_|limbo_watch_last_sync)\S+) \S+$/gm, "$1 VARIES")
    .replace(/version=".*"/, 'version="VARIES"');
  await expect(`${steady}\n`).toMatchFileSnapshot("../fixtures/metrics.txt");
  expect(await exporter.stop("SIGTERM")).toBe(0);
});

describe("the webhook", () => {
  test("answers 401, 400 and 413 where it should, and lives on", async () => {
    const { exporter, post } = await serving(["task"]);
    const payload = webhookPayload(alertFor("task"));

    const answers = [
      post(payload, ""),
      post(payload, "wrong"),
      post("{"),
      post(""),
      post([]),
      post({ alerts: "x" }),
      post(" ".repeat(33 * 2 ** 20)),
    ];

    expect((await Promise.all(answers)).map(({ status }) => status)).toEqual([401, 401, 400, 400, 400, 400, 413]);
    expect((await exporter.metrics()).value("limbo_webhook_requests_total", { code: "400" })).toBe(4);
    expect(outcomesIn(exporter)).toEqual([]);
    expect((await post(payload)).status).toBe(202);
  });

  test("is closed without a token", async () => {
    const { post } = await serving([], { token: false });
    expect([(await post({ alerts: [] }, "")).status, (await post({ alerts: [] })).status]).toEqual([403, 403]);
  });

  test("takes either of two tokens, and follows the file as it changes", async () => {
    const { exporter, post } = await serving([]);
    const statuses = (...tokens) =>
      Promise.all(tokens.map(async (token) => (await post({ alerts: [] }, token)).status));
    writeFileSync(exporter.tokenFile, "\ufeffold\r\nnew\r\n");
    expect(await statuses("old", "new", exporter.token)).toEqual([202, 202, 401]);
    writeFileSync(exporter.tokenFile, "");
    expect(await statuses("old", "")).toEqual([403, 403]);
  });

  test("acts only on firing alerts of ours for this cluster, from Alertmanager or Grafana, and once", async () => {
    const { post, rehearsed } = await serving(["resolved", "foreign", "ours", "unlabelled", "last"], {
      config: { clusterName: "eu" },
    });
    const alerts = [
      { status: "resolved", labels: alertFor("resolved") },
      { status: "firing", labels: alertFor("foreign", { cluster: "us" }) },
      { status: "firing", labels: { alertname: "Watchdog" } },
      { status: "firing", labels: alertFor({ nested: 1 }) },
      null,
      { status: "firing", labels: alertFor("ours", { cluster: "eu" }), values: { B: 1 }, silenceURL: "x" },
      { status: "firing", labels: alertFor("unlabelled") },
    ];
    const payload = { version: "1", orgId: 1, status: "firing", alerts };

    expect(await (await post(payload)).json()).toEqual({ queued: 2, ignored: 5 });
    await post(payload);
    await rehearsed(2);
    await post(webhookPayload(alertFor("ours"), alertFor("last")));

    expect((await rehearsed(3)).sort()).toEqual(["last", "ours", "unlabelled"]);
  });

  test("takes 10,000 alerts in one payload", async () => {
    const { post, rehearsed } = await serving(["task"]);
    const alerts = Array.from({ length: 9999 }, (_, index) =>
      alertFor(`healthy-${index}`, { padding: "x".repeat(1000) }),
    );

    expect(await (await post(webhookPayload(...alerts, alertFor("task")))).json()).toEqual({
      queued: 10_000,
      ignored: 0,
    });
    expect(await rehearsed(1)).toEqual(["task"]);
  });

  test("gives owners that are folded into (other) their turn, each in turn", async () => {
    const names = ["named", "big-1", "big-2", "big-3", "small"];
    const { exporter, rehearsed } = await serving(names, {
      config: { maxOwners: 1, remediation: { budget: { actions: 2 } } },
    });
    const alerts = await dueAlerts(exporter);
    expect(alerts.map(({ owner_name }) => owner_name)).toEqual(["named", "(other)"]);

    await exporter.sendAlert(alerts[1]);

    expect((await rehearsed(2)).map((name) => name.split("-")[0]).sort()).toEqual(["big", "small"]);
  });
});

test("a standing refusal is told once, though it raises no alert", async () => {
  const optedOut = withBadImage({ annotations: { "kube-limbo/remediate": "false" } });
  const exporter = await startExporter({ args: ["--from-file", dumpOf([optedOut])] });
  onTestFinished(async () => void (await exporter.stop()));
  const refusals = async () =>
    (await exporter.metrics()).value("limbo_remediation_refusals_total", { guard: "opted-out" });

  expect(await waitFor("the refusal", refusals)).toBe(1);
  expect(await dueAlerts(exporter)).toEqual([]);
});

test("a port that is taken is named", async () => {
  const { exporter } = await serving([]);
  const ports = ["--port", new URL(exporter.url).port, "--page-port", "0"];
  const { code, stderr } = await runCli(["serve", "--from-file", dumpOf([]), ...ports]);
  expect([code, stderr]).toEqual([2, expect.stringMatching(/^kube-limbo: cannot listen on port \d+ \(--port\).*\n$/)]);
});

test("with a certificate it serves HTTPS, and takes up a renewed one", async () => {
  const folder = scratchDir("tls");
  const [cert, key] = [`${folder}/tls.crt`, `${folder}/tls.key`];
  const subject = ["-subj", "/CN=limbo", "-addext", "subjectAltName=IP:127.0.0.1"];
  const issue = () =>
    output("openssl", ["req", "-x509", "-newkey", "rsa:2048", "-nodes", ...subject, "-out", cert, "-keyout", key]);
  await issue();
  const port = await freePort();
  const flags = ["--port", `${port}`, "--page-port", "0", "--tls-cert-file", cert, "--tls-key-file", key];
  const daemon = startDaemon([process.execPath, CLI, "serve", "--from-file", dumpOf([]), ...flags], `${folder}/log`);
  onTestFinished(async () => void (await daemon.stop()));
  const status = async () => {
    const [response] = await once(
      get(`https://127.0.0.1:${port}/readyz`, { ca: readFileSync(cert), agent: false }),
      "response",
    );
    return response.resume().statusCode;
  };

  expect(await waitFor("the first certificate", status)).toBe(200);
  await issue();
  expect(await waitFor("the second certificate", status, 50_000)).toBe(200);
});
