import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { resolveConfig } from "../../src/config/resolve.js";
import { checkAlertmanager, checkRoutes, routingOf } from "../../src/doctor/alertmanager.js";
import { checkClock, checkVersion } from "../../src/doctor/cluster.js";
import { endpointOf } from "../../src/doctor/endpoint.js";
import { needsToRemediate, RESERVING } from "../../src/doctor/needs.js";
import { checkDeliveries, checkLabels, checkMode, query } from "../../src/doctor/prometheus.js";
import { effectiveRepeat, matcherOf, ROUTE, routeOf } from "../../src/doctor/route-tree.js";
import { expectedAlerts } from "../../src/doctor/rules.js";
import { kubeconfigOf } from "../faults/kubeconfig.js";
import { type ApiObject, runCli, scratchFile } from "../harness/index.js";

const statusOf = (config: object, version = "0.28.1") => ({
  config: { original: JSON.stringify(config) },
  versionInfo: { version },
});

async function serve(listener: RequestListener) {
  const server = createServer(listener).listen(0, "127.0.0.1");
  onTestFinished(() => void server.close().closeAllConnections());
  await once(server, "listening");
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

test.each([
  ["v1.29.9", "warn"],
  ["v1.30.0", "ok"],
  ["v1.34.1-eks-4096722", "ok"],
  ["v1.35.0", "warn"],
  ["v1.3.0", "warn"],
])("version %s is %s", (version, status) => {
  expect(checkVersion(version).status).toBe(status);
});

test("a clock that is off is named, with its direction", () => {
  expect(checkClock({ now: () => Date.now() - 330_500 }).found).toBe("this machine is 5m30s ahead of the API server");
});

test.each([
  [{ group_interval: "30s", repeat_interval: "50s" }, 60],
  [{ group_interval: "5m", repeat_interval: "5m" }, 600],
  [{ group_interval: "5m", repeat_interval: "50s" }, 300],
  [{ repeat_interval: "1w" }, 7 * 86_400 + 300],
])("%j repeats every %i s", (intervals, seconds) => {
  expect(effectiveRepeat(routeOf(ROUTE.parse(intervals)))).toBe(seconds * 1000);
});

function needsUnder(settings: object) {
  const { remediation } = resolveConfig({ remediation: { mode: "enforce", ...settings } });
  return needsToRemediate({ remediation, scope: { only: undefined, except: [] }, stateNamespace: "limbo" });
}

test.for<[object, string | undefined]>([
  [{}, "required"],
  [{ actions: ["delete-pod"] }, undefined],
  [{ acceptUnheldNode: true }, "optional"],
  [{ enforceNamespaces: [] }, undefined],
])("under %j, the right to reserve is %s, and none on nodes", ([settings, expected]) => {
  const needs = needsUnder(settings);
  const toReserve = needs.find(({ resource, verbs }) => resource === "pods" && verbs.includes("create"));
  expect(toReserve && (toReserve.optional ? "optional" : "required")).toBe(expected);
  expect(needs.filter(({ resource }) => resource === "nodes")).toEqual([]);
});

test.for([{ enforceNamespaces: ["awx", "ci-*"] }, { enforceNamespaces: [], enforceNamespaceSelector: "a=b" }])(
  "under %j, the rights to act are needed in every namespace",
  (settings) => {
    expect(needsUnder(settings).find(({ verbs }) => verbs.includes("delete"))).toMatchObject({ namespaces: undefined });
  },
);

test("Events in `default` are asked for only where the chart grants them", () => {
  const inDefault = (settings: object) =>
    needsUnder(settings).some(({ namespaces }) => namespaces?.includes("default"));
  expect([inDefault({}), inDefault({ enforceNamespaces: ["awx"] })]).toEqual([true, false]);
});

test.for([
  ["\\Qa.b\\E", "a.b", "axb"],
  ["a(?i:WX)", "awx", "Awx"],
  ["[[:^space:]]+\\z", "awx", "a x"],
  ["(a+)+b", "aab", "a".repeat(63)],
] as const)("Go's regular expression %s matches %s and not %s", ([pattern, yes, no]) => {
  const matches = matcherOf("namespace", pattern, true);
  expect([matches({ namespace: yes }), matches({ namespace: no })]).toEqual([true, false]);
});

test("the patch that the chart withholds in namespaced mode is not asked for, unless an action needs it", async () => {
  const server = await serve(async (request, response) => {
    const review = request.method === "POST" ? ((await json(request)) as ApiObject) : undefined;
    const allowed = review?.spec?.resourceAttributes?.verb !== "patch";
    response.setHeader("content-type", "application/json");
    const metadata = { resourceVersion: "1" };
    response.end(JSON.stringify({ gitVersion: "v1.34.0", metadata, items: [], status: { allowed } }));
  });
  const kubeconfig = scratchFile("kubeconfig", kubeconfigOf({ server }));
  const adviceUnder = async (action: string) => {
    const config = scratchFile("limbo.yaml", { remediation: { mode: "enforce", actions: [action] } });
    const { stdout } = await runCli(["doctor", "--kubeconfig", kubeconfig, "-n", "awx", "--config", config]);
    return /cannot patch pods in awx.*\n +fix: (.*)/.exec(stdout)?.[1];
  };
  expect(await adviceUnder("delete-pod")).toMatch(/^Leave it, unless an admission policy/);
  expect(await adviceUnder("remove-finalizer")).toMatch(/^Grant /);
});

test("an action that only a rule can choose needs nothing until one does, and logs only for evidence", () => {
  const resources = (remediation: object) =>
    needsUnder(remediation).flatMap(({ resource, optional, purpose }) =>
      optional || purpose === RESERVING ? [] : resource,
    );
  expect(resources({})).toEqual(["pods/status", "pods", "pods", "jobs", "configmaps", "configmaps"]);
  expect(resources({ rules: [{ condition: "stuck", action: "evict-pod" }] })).toContain("pods/eviction");
  expect(resources({ evidence: { directory: "/evidence" } })).toContain("pods/log");
  expect(resources({ mode: "dry-run" })).toEqual([]);
});

test("where URLs are hidden, a pager's webhook is not taken for ours", () => {
  const hidden = { url: "<secret>", http_config: { authorization: { type: "Bearer", credentials: "<secret>" } } };
  const alerts = expectedAlerts({ common: {}, namespaces: [{ namespace: "awx" }, { namespace: "dev" }], rules: [] });
  const check = (routes: object[]) => {
    const receivers = [
      { name: "pager", webhook_configs: [hidden] },
      { name: "cleanup", webhook_configs: [hidden] },
      { name: "nobody" },
    ];
    const routing = routingOf(statusOf({ route: { receiver: "pager", routes }, receivers }));
    return checkRoutes(routing, alerts, true).map(({ status }) => status);
  };
  const ours = { match: { severity: "none" }, receiver: "cleanup", group_interval: "30s", repeat_interval: "50s" };
  expect(check([ours])).toEqual(["ok", "ok", "ok", "ok"]);
  expect(check([])).toEqual(["FAIL", "FAIL", "ok"]);
  expect(check([ours, { match: { namespace: "dev" }, receiver: "nobody" }])).toEqual(["ok", "ok", "ok", "warn"]);
});

test("a team's route that comes first is seen to take LimboRemediate", () => {
  const alerts = expectedAlerts({ common: {}, namespaces: [{ namespace: "awx", team: "ops" }], rules: [] });
  const routes = [
    { match: { team: "ops" }, receiver: "ops" },
    { match: { severity: "none" }, receiver: "kube-limbo" },
  ];
  const receivers = [{ name: "ops" }, { name: "kube-limbo", webhook_configs: [{ url: "<secret>" }] }];
  const [check] = checkRoutes(routingOf(statusOf({ route: { receiver: "ops", routes }, receivers })), alerts, true);
  expect(check).toMatchObject({ status: "FAIL", found: expect.stringContaining("LimboRemediate in awx goes to ops") });
});

test("an alert that has fired for ten minutes without a webhook is a failure, and no alert is none", async () => {
  const firing = async (promql: string) => (promql.includes("ALERTS") ? [{ labels: {}, value: 600 }] : []);
  expect((await checkDeliveries(firing)).status).toBe("FAIL");
  expect((await checkDeliveries(async () => [])).status).toBe("skipped");
});

test("refusals that have given way to accepted webhooks are not reported", async () => {
  const codes = (...list: string[]) => list.map((code) => ({ labels: { code }, value: 1 }));
  const opened = async (promql: string) => (promql.includes("[3m]") ? codes("202") : codes("202", "403"));
  expect(await checkDeliveries(opened)).toMatchObject({ status: "ok" });
});

test("on OpenShift, the fix for overridden labels is not the setting that it ignores", () => {
  const labels = { namespace: "kube-limbo", exported_namespace: "awx" };
  const prometheus = "openshift-user-workload-monitoring/user-workload";
  expect(checkLabels([{ labels: { ...labels, prometheus }, value: 1 }]).fix).toContain("OpenShift");
  expect(checkLabels([{ labels, value: 1 }], { prometheus }).fix).toContain("OpenShift");
  expect(checkLabels([{ labels, value: 1 }]).fix).toContain("Set honor_labels");
});

test("each server gets only its own headers and token, and one that lists no rules or Alertmanagers passes", async () => {
  const seen = { prometheus: new Set<string>(), alertmanager: new Set<string>() };
  const server = (name: keyof typeof seen) =>
    serve(({ url = "", headers }, response) => {
      seen[name].add(`${headers.authorization} ${headers["x-scope-orgid"]}`);
      // As VictoriaMetrics answers without vmalert.
      if (/query|rules/.test(url)) response.end(JSON.stringify({ data: { result: [], groups: [] } }));
      else response.writeHead(400).end();
    });
  const { stdout } = await runCli([
    ...["doctor", "--kubeconfig=missing", `--prometheus-url=${await server("prometheus")}`],
    ...["--prometheus-header=X-Scope-OrgID: team-a", `--prometheus-token-file=${scratchFile("token", "s3cret\n")}`],
    `--alertmanager-url=${await server("alertmanager")}`,
  ]);
  expect(seen).toEqual({
    prometheus: new Set(["Bearer s3cret team-a"]),
    alertmanager: new Set(["undefined undefined"]),
  });
  expect(stdout).toMatch(/^skipped +rules/m);
});

test.for([
  [
    "config: {remediation: {mode: enforce, trigger: watch, actions: [delete-pod]}}\nreplicas: 1",
    /^ok +configuration .*is enforce/,
  ],
  ["", /^ok +configuration .*is dry-run/],
  ["config: {remedation: {}}", /^FAIL +configuration .*remedation/],
  ["namespaces: awx", /^FAIL +configuration .*namespaces: /],
  ["namespaces: [a]\nconfig: {remediation: {enforceNamespaces: [b]}}", /^FAIL .* names b, which is not watched/],
] as const)("--values reads %j", async ([text, line]) => {
  const { stdout } = await runCli(["doctor", "--kubeconfig=missing", `--values=${scratchFile("values.yaml", text)}`]);
  expect(stdout).toMatch(line);
});

test("an exporter in another mode shows that doctor was given the wrong file", async () => {
  expect((await checkMode(async () => [{ labels: { mode: "enforce" }, value: 1 }], "dry-run")).status).toBe("warn");
});

test("a silent server is given up on, and a redirect is not followed", async () => {
  const silent = endpointOf("Prometheus", await serve(() => {}), new Headers(), 1000);
  await expect(query(silent, "up")).rejects.toThrow("no answer in 1s");
  const login = await serve((_, response) => response.writeHead(302, { location: "/login" }).end());
  await expect(query(endpointOf("Prometheus", login), "up")).rejects.toThrow("302 Found, not as Prometheus would");
});

test("a pattern that we cannot evaluate is a warning, never a guess", async () => {
  const route = { receiver: "a", routes: [{ match_re: { namespace: "a(?=b)" } }] };
  const status = JSON.stringify(statusOf({ route, receivers: [{ name: "a" }] }));
  const url = await serve(({ url }, response) => response.end(url?.endsWith("status") ? status : "[]"));
  const sources = { common: {}, namespaces: [{ namespace: "a" }], rules: [] };
  const checks = [];
  for await (const check of checkAlertmanager(endpointOf("Alertmanager", url), undefined, sources)) checks.push(check);
  expect(checks).toContainEqual(expect.objectContaining({ status: "warn", name: "routes" }));
});

test("without a cluster it goes on, and a server's text stays text", async () => {
  const status = JSON.stringify(statusOf({}, "1\u001b[2J\nok forged"));
  const url = await serve((_, response) => response.end(status));
  const { code, stdout } = await runCli(["doctor", "--kubeconfig", "missing", "--alertmanager-url", url]);
  expect(stdout).toMatch(/^FAIL +connection .*missing/m);
  expect(stdout).toContain("version 1\\u001b[2J ok forged");
  expect(code).toBe(1);
});

test.each([
  ["--prometheus-url", "sre:hunter2@127.0.0.1:9090"],
  ["--prometheus-url", "http://127.0.0.1:1/hunter2@127.0.0.1"],
  ["--alertmanager-url", ""],
  ["--prometheus-header", "Bearer hunter2"],
  ["--prometheus-header", "Authorization: hunter2\nHost: other"],
  ["--alertmanager-token-file", "no-such-file"],
  ["--service-account", "kube-limbo"],
])("%s %j is bad usage, and no password is shown", async (flag, value) => {
  const { code, stdout, stderr } = await runCli(["doctor", flag, value]);
  expect([code, stdout]).toEqual([2, ""]);
  expect(stderr).toMatch(new RegExp(`^kube-limbo: ${flag}.*\n$`));
  expect(stderr).not.toContain("hunter2");
});
