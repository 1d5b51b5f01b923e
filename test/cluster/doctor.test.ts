import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { load } from "js-yaml";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { readStatus, routingOf } from "../../src/doctor/alertmanager.js";
import { endpointOf } from "../../src/doctor/endpoint.js";
import { routesFor } from "../../src/doctor/route-tree.js";
import { TO_WATCH_CLUSTER } from "../../src/policy/permissions.js";
import {
  type Alertmanager,
  type ApiObject,
  accountKubeconfig,
  createNamespace,
  type Exporter,
  freePort,
  output,
  type Prometheus,
  program,
  runCli,
  scratchDir,
  scratchFile,
  sharedCluster,
  startAlertmanager,
  startDaemon,
  startExporter,
  startPrometheus,
  UNPULLABLE_IMAGE,
  waitFor,
} from "../harness/index.js";
import { READ_ONLY, rulesOf } from "../scenes/remediation.js";
import { unscheduledPod } from "../scenes/workloads.js";

const cluster = sharedCluster();
const READ = ["get", "list", "watch"];
const rule = (resources: string[], verbs: string[], group = "") => ({ apiGroups: [group], resources, verbs });
const TO_WATCH = [
  rule(["pods"], READ),
  rule(["jobs"], READ, "batch"),
  rule(["cronjobs"], ["get"], "batch"),
  rule(["namespaces"], ["get"]),
  rule(["events"], ["list"]),
];

const running: { stop(): Promise<unknown> }[] = [];
afterAll(() => Promise.all(running.map((each) => each.stop())));
async function kept<T extends { stop(): Promise<unknown> }>(starting: Promise<T>) {
  const started = await starting;
  running.push(started);
  return started;
}

/** `out` has one check a line, with its fix: "FAIL labels ... fix: ...". */
async function doctor(args: string[], config?: object | string, kubeconfig = cluster.kubeconfig) {
  const file = config ? ["--config", scratchFile("limbo.yaml", config)] : [];
  const { code, stdout, stderr } = await runCli(["doctor", "--kubeconfig", kubeconfig, ...file, ...args]);
  expect(stderr).toBe("");
  return { code, out: stdout.replace(/\n +fix:/g, " fix:").replace(/ +/g, " ") };
}

function shippedRules(change: (rules: ApiObject[]) => ApiObject[] = (rules) => rules) {
  const { groups } = load(readFileSync("rules/kube-limbo.rules.yml", "utf8")) as ApiObject;
  return scratchFile("rules.yml", {
    groups: groups.map(({ name, rules }: ApiObject) => ({ name, rules: change(rules) })),
  });
}

describe("the cluster", () => {
  test("each missing permission is named where it is missing, and extra ones are warned of", async () => {
    const [home, other] = await Promise.all([createNamespace(cluster, "doctor"), createNamespace(cluster, "doctor")]);
    const rules = [
      ...TO_WATCH,
      rule(["pods"], ["delete", "deletecollection"]),
      { ...rule(["configmaps"], [...READ, "update"]), resourceNames: ["kube-limbo-state"] },
    ];
    const own = await accountKubeconfig(cluster, home, rules, { name: "limbo" });
    const account = ["--service-account", `${home}/limbo`];
    const remediation = { mode: "enforce", enforceNamespaces: [home], actions: ["complete-pod", "delete-pod"] };

    const { code, out } = await doctor(["-n", `${home},${other}`, ...account], { remediation });
    expect(code).toBe(1);
    expect(out).toContain(
      `FAIL permission cannot get, list, watch pods in ${other}, for watching fix: Grant system:serviceaccount:${home}:limbo {apiGroups: [""], resources: [pods], verbs: [get, list, watch]}`,
    );
    expect(out).toContain(`FAIL permission cannot patch pods/status in ${home}, for complete-pod`);
    expect(out).toContain(`ok permission delete pods in ${home}, for complete-pod, delete-pod`);
    expect(out).toContain(`warn permission cannot patch pods in ${home}, so the pod is removed without an annotation`);
    expect(out).toContain(
      `FAIL permission cannot create, delete pods in kube-limbo-reservations, for reservations fix: Have an administrator run: kube-limbo manifest --service-account ${home}/limbo | kubectl apply -f -`,
    );
    expect(out).toMatch(/^ok phase lock .*\nok reservations /m);
    expect(out).toContain(`ok permission get, list, watch, update configmaps in ${home}`);
    expect(out).toContain(`FAIL permission cannot create configmaps in ${home}`);
    expect(out).toContain(`warn extra rights may deletecollection pods in ${home} fix: Take it away`);

    const dryRun = await doctor(["-n", home], undefined, own);
    expect(dryRun.out).toMatch(new RegExp(`ok connection .*, as system:serviceaccount:${home}:limbo`));
    expect(dryRun.out).toContain(`warn extra rights the mode is dry-run, yet it may delete pods in ${home} fix:`);
    expect(dryRun.code).toBe(0);

    const everywhere = await doctor([], undefined, own);
    expect(everywhere.out).toMatch(/FAIL permission cannot get, list, watch jobs.batch in all namespaces.*ClusterRole/);

    const prying = await doctor(["-n", home, ...account], undefined, own);
    expect(prying.out).toMatch(/FAIL permission missing permission: create subjectaccessreviews.*Ask an administrator/);
  });

  test("a values file is compared with the installed configuration, and a pause is shown", async () => {
    const namespace = await createNamespace(cluster, "doctor");
    const configMap = (name: string, data: object) => {
      const metadata = { name, namespace, labels: { "app.kubernetes.io/name": "kube-limbo" } };
      return { apiVersion: "v1", kind: "ConfigMap", metadata, data };
    };
    const grace = { "pending-timeout": "1s" };
    await cluster.apply(
      configMap("kube-limbo", { "config.yaml": JSON.stringify({ grace }), namespaces: namespace }),
      configMap("kube-limbo-state", {
        "pause.billing": '{"since":"2026-06-11T12:00:00Z","by":"sre","reason":"audit"}',
      }),
      unscheduledPod(namespace, "waiting"),
    );
    const installed = await doctor(["--state-namespace", namespace]);
    expect(installed.out).toContain(`ok configuration using the exporter's configuration, ConfigMap ${namespace}/`);
    expect(installed.out).toContain(`ok permission get, list, watch pods in ${namespace},`);
    expect(installed.out).toMatch(
      /warn pause billing is paused by sre, from 2026-06-11T12:00:00Z.*: audit fix: .* resume -n billing/,
    );

    const rules = [
      { condition: "pending-timeout", action: "delete-pod" },
      { namespaces: ["doctor-*"], action: "none" },
      { condition: "stuck", action: "delete-pod" },
    ];
    const against = (remediation: object) => {
      const values = scratchFile("values.yaml", { namespaces: [namespace], config: { grace, remediation } });
      return doctor(["--state-namespace", namespace, "--values", values]);
    };
    const { out } = await waitFor("the finding", async () => {
      const answer = await against({ mode: "enforce", trigger: "watch", actions: ["delete-pod"], rules });
      expect(answer.out).toContain("ok rule remediation.rules[0] (delete-pod) matches 1 finding now\n");
      return answer;
    });
    expect(out).toContain("remediation.rules[1] (none) matches 1 finding now, but an earlier rule takes 1");
    expect(out).toContain("remediation.rules[2] (delete-pod) matches 0 findings now");
    expect(out).toContain(`ok plans 1 would change from no action to delete-pod now (enforce): ${namespace}/waiting`);
    expect((await against({})).out).toContain("ok plans none differs");
  });

  test("an enforcing exporter with no token fails, unless it needs none", async () => {
    const namespace = await createNamespace(cluster, "doctor");
    const pod = unscheduledPod(namespace, "exporter");
    await cluster.apply({ ...pod, metadata: { ...pod.metadata, labels: { "app.kubernetes.io/name": "kube-limbo" } } });
    const under = (trigger: string) =>
      doctor(["-n", namespace, "--state-namespace", namespace], {
        remediation: { mode: "enforce", trigger, actions: ["delete-pod"] },
      });
    expect(await under("alert")).toMatchObject({
      code: 1,
      out: expect.stringContaining(`FAIL trigger the mode is enforce, and nothing can trigger ${namespace}/exporter`),
    });
    expect(await under("watch")).toMatchObject({ code: 0, out: expect.stringContaining("ok trigger watch") });
  });

  test("settings that are valid and cannot work, and an account that does not exist", async () => {
    const remediation = {
      mode: "enforce",
      enforceNamespaces: ["kube-system", "no-such-place", "default"],
      actions: ["delete-pod"],
      rules: [{ condition: "stuck", action: "evict-pod" }],
      evidence: { directory: join(scratchFile("a-file", ""), "evidence") },
    };
    const { code, out } = await doctor(["--namespaces-denylist", "default"], { remediation });
    expect(code).toBe(1);
    expect(out).toMatch(/FAIL configuration enforceNamespaces names kube-system, which excludeNamespaces.* fix: /);
    expect(out).toContain("FAIL configuration enforceNamespaces names default, which is not watched");
    expect(out).toMatch(/FAIL configuration remediation.rules\[0\] chooses evict-pod.* fix: Add evict-pod/);
    expect(out).toMatch(/FAIL evidence .* is not writable.* fix: Mount/);
    expect(out).toContain("FAIL namespaces no such namespace: no-such-place fix:");

    const misspelt = await doctor(["--service-account", "default/nobody"], "remedation: {}\n");
    expect(misspelt.out).toMatch(/^FAIL configuration .*remedation.*\nok connection/);
    expect(misspelt.out).toContain("FAIL account there is no ServiceAccount default/nobody");
  });
});

describe("the alert chain", () => {
  const config = {
    clusterName: "prod",
    grace: { "pending-timeout": "1s" },
    remediation: { rules: [{ condition: "pending-timeout", action: "delete-pod" }] },
  };
  const pager = { name: "on-call", email_configs: [{ to: "a@localhost", from: "b@localhost", smarthost: "" }] };
  const remediate = {
    matchers: ['alertname="LimboRemediate"'],
    receiver: "kube-limbo",
    group_wait: "0s",
    group_interval: "1s",
    repeat_interval: "1s",
  };
  let namespace: string;
  let exporter: Exporter;
  let alertmanager: Alertmanager;
  let prometheus: Prometheus;

  const routed = (routes: object[], to = exporter, token = to.token) => {
    const webhook = { url: `${to.url}/webhook`, http_config: { authorization: { credentials: token } } };
    const receivers = [pager, { name: "kube-limbo", webhook_configs: [webhook] }];
    return kept(startAlertmanager({ config: { route: { receiver: "on-call", routes }, receivers } }));
  };
  const watch = (name: string) => kept(startExporter({ kubeconfig: cluster.kubeconfig, config, args: ["-n", name] }));
  const seen = (server: Prometheus, query: string) => waitFor(query, async () => (await server.query(query)).length);
  // A scrape here times out after a second, and until the next one doctor rightly finds the exporter down.
  const afterAGoodScrape = (check: () => Promise<void>) => waitFor("doctor's answer", () => check().then(() => true));
  const chain = (prometheusUrl?: string, alertmanagerUrl?: string, namespaces = namespace) =>
    doctor(
      [
        ...["-n", namespaces],
        ...(prometheusUrl ? ["--prometheus-url", prometheusUrl] : []),
        ...(alertmanagerUrl ? ["--alertmanager-url", alertmanagerUrl] : []),
      ],
      config,
    );

  beforeAll(async () => {
    for (const mail of pager.email_configs) mail.smarthost = `127.0.0.1:${await freePort()}`;
    namespace = await createNamespace(cluster, "doctor");
    await cluster.apply({
      apiVersion: "v1",
      kind: "Pod",
      metadata: { name: "task", namespace },
      spec: { restartPolicy: "Never", containers: [{ name: "main", image: UNPULLABLE_IMAGE }] },
    });
    exporter = await watch(namespace);
    alertmanager = await routed([remediate]);
    const options = { targets: [exporter.url], ruleFiles: [shippedRules()], externalLabels: { cluster: "prod" } };
    prometheus = await kept(startPrometheus({ ...options, alertmanager }));
  });

  test.concurrent("a healthy chain passes every check", async () => {
    await accountKubeconfig(cluster, namespace, READ_ONLY, { name: namespace });
    await accountKubeconfig(cluster, namespace, rulesOf(TO_WATCH_CLUSTER), { name: namespace, clusterWide: true });
    await seen(prometheus, 'increase(limbo_webhook_requests_total{code="202"}[1m]) > 0');
    const urls = ["--prometheus-url", prometheus.url, "--alertmanager-url", alertmanager.url];
    await afterAGoodScrape(async () => {
      const { code, out } = await doctor(
        ["-n", namespace, "--service-account", `${namespace}/${namespace}`, ...urls],
        config,
      );
      expect(out).toMatch(/^(ok .*\n)+\n0 failed, 0 warnings, \d+ ok, 0 skipped/);
      expect(out).toContain("ok cluster label alerts carry cluster=prod");
      expect(out).toContain("ok webhooks accepted");
      expect(out).toContain(`ok webhook route LimboRemediate reaches kube-limbo in ${namespace}`);
      expect(out).toContain("ok on-call route the other alerts reach on-call");
      expect(code).toBe(0);
    });
  });

  test.concurrent("a wrong token, lost labels, another cluster's name, and missing and failing rules", async () => {
    const refusing = await watch(namespace);
    const clash = 'label_replace({__name__=~"limbo_build_info|limbo_remediation_paused"}, "version", "", "", "") * 1';
    const rules = shippedRules((all) =>
      all
        .filter(({ alert }) => alert !== "LimboJobStuck")
        .map((each) => (each.alert === "LimboPodsStuck" ? { ...each, expr: clash } : each)),
    );
    const broken = await kept(
      startPrometheus({
        targets: [{ target: refusing.url, labels: { namespace: "monitoring" } }],
        honorLabels: false,
        externalLabels: { cluster: "staging" },
        ruleFiles: [rules],
        alertmanager: await routed([remediate], refusing, "yesterday's"),
      }),
    );
    await seen(broken, 'increase(limbo_webhook_requests_total{code="401"}[1m]) > 0');
    await afterAGoodScrape(async () => {
      const { code, out } = await chain(broken.url);
      expect(out).toMatch(/FAIL labels namespace has become exported_namespace.* fix: Set honor_labels: true/);
      expect(out).toMatch(/FAIL cluster label alerts carry cluster=staging, but clusterName is prod.* fix: /);
      expect(out).toMatch(/FAIL webhooks refused with 401.* fix: .*same bearer token/);
      expect(out).toContain("FAIL rules missing: LimboJobStuck fix: Load rules/kube-limbo.rules.yml");
      expect(out).toMatch(/FAIL rules LimboPodsStuck fails: .*same labelset/);
      expect(code).toBe(1);
    });
  });

  test.concurrent("a Prometheus that tells no Alertmanager, so no webhook comes", async () => {
    const waiting = await watch(namespace);
    const alone = await kept(startPrometheus({ targets: [waiting.url], ruleFiles: [shippedRules()] }));
    await seen(alone, 'ALERTS{alertname="LimboRemediate"}');
    await afterAGoodScrape(async () => {
      const { out } = await chain(alone.url);
      expect(out).toContain("FAIL alerting Prometheus has no active Alertmanager fix: Name one");
      expect(out).toMatch(/warn webhooks LimboRemediate has been active for .*, and no webhook has arrived fix: /);
      expect(out).toContain("warn cluster label alerts carry no cluster label");
    });
  });

  test.concurrent("a closed webhook under enforce fails, and the trigger watch asks for no part of the chain", async () => {
    const quiet = await createNamespace(cluster, "doctor");
    const remediation = { mode: "enforce", actions: ["delete-pod"], stateNamespace: quiet };
    const options = { kubeconfig: cluster.kubeconfig, args: ["-n", quiet], token: false } as const;
    const examine = async (settings: object, ...args: string[]) => {
      const { url } = await kept(startExporter({ ...options, config: { remediation: settings } }));
      const server = await kept(startPrometheus({ targets: [url] }));
      await seen(server, "limbo_namespace_info");
      return () => doctor(["-n", quiet, "--prometheus-url", server.url, ...args], { remediation: settings });
    };
    const waiting = await examine(remediation);
    await afterAGoodScrape(async () => expect((await waiting()).out).toMatch(/FAIL trigger .*its webhook is closed/));
    const watching = await examine({ ...remediation, trigger: "watch" }, "--alertmanager-url", (await routed([])).url);
    await afterAGoodScrape(async () => expect((await watching()).out).toContain("\n0 failed"));
  });

  test.concurrent("an exporter that cannot watch, and then is down", async () => {
    const kubeconfig = await accountKubeconfig(cluster, namespace, []);
    const blind = await kept(startExporter({ kubeconfig, token: false, ready: false }));
    const server = await kept(startPrometheus({ targets: [blind.url] }));
    await seen(server, "limbo_build_info");
    await blind.sendAlert({});
    await seen(server, 'increase(limbo_webhook_requests_total{code="403"}[1m]) > 0');
    await afterAGoodScrape(async () => {
      const { out } = await chain(server.url);
      expect(out).toMatch(/FAIL fresh .* has no current view of .*pods.* fix: Read that exporter's log/);
      expect(out).toMatch(/FAIL webhooks refused with 403.* fix: The webhook is closed/);
    });

    await blind.stop();
    await seen(server, "up == 0");
    expect((await chain(server.url)).out).toMatch(/FAIL scraped the scrape of 127.0.0.1:\d+ .* fails fix: /);
  });

  test.concurrent("a Prometheus behind a password and a prefix, which scrapes nothing", async () => {
    const [host, dir] = [`127.0.0.1:${await freePort()}`, scratchDir()];
    const users = { basic_auth_users: { sre: "$2b$04$DoIOhVjWEIoAx8Ui8rplTuueD1qFNX3VGryABOG/nhIQgW.NugZUC" } };
    const flags = [
      `--config.file=${scratchFile("prometheus.yml", {})}`,
      `--web.config.file=${scratchFile("web.yml", users)}`,
      `--web.listen-address=${host}`,
      `--web.external-url=http://${host}/metrics/prod`,
      `--storage.tsdb.path=${dir}`,
    ];
    const daemon = startDaemon([await program("prometheus"), ...flags], join(dir, "log"));
    running.push(daemon);
    await daemon.until("Prometheus", () => daemon.log().includes("Server is ready"));

    const { out } = await chain(`http://sre:p%40ss%2Fwörd@${host}/metrics/prod/`, `http://sre:hunter2@${host}`);
    expect(out).toContain(`ok prometheus http://${host}/metrics/prod\n`);
    expect(out).toMatch(/FAIL scraped Prometheus has no limbo_build_info fix: .*ServiceMonitor/);
    expect(out).toMatch(/FAIL rules none of our \d+ rules is loaded/);
    expect(out).toMatch(/FAIL alertmanager .* answered 401 Unauthorized fix: Put a valid USER:PASSWORD@/);
    expect(out).not.toMatch(/hunter2|p%40ss|p@ss/);
  });

  test("the two URLs swapped", async () => {
    const { out } = await chain(alertmanager.url, prometheus.url);
    expect(out).toMatch(/FAIL prometheus .*, not as Prometheus would fix: /);
    expect(out).toMatch(/FAIL alertmanager .*, not as Alertmanager would fix: /);
  });

  test("the route as the operator writes it: one namespace, continue, and the inherited repeat", async () => {
    const matchers = [...remediate.matchers, `namespace="${namespace}"`];
    const server = await routed([{ matchers, receiver: "kube-limbo", continue: true }, { receiver: "on-call" }]);
    const { out } = await chain(undefined, server.url, `${namespace},default`);
    expect(out).toMatch(/FAIL webhook route LimboRemediate in default goes to on-call.*MatcherStrategy/);
    expect(out).toContain("FAIL repeat LimboRemediate is sent again every 4h5m fix: Set group_interval: 30s");
    expect(out).toContain(`FAIL on-call route LimboRemediate in ${namespace}, default notifies on-call`);
  });

  test("Alertmanager's word on a firing alert outranks the prediction, and shows an owner's route and an inhibition", async () => {
    const webhook = { url: `${exporter.url}/webhook`, http_config: { authorization: { credentials: exporter.token } } };
    // Alert relabeling adds `env`, which doctor cannot foresee.
    const routes = [
      { match: { owner_name: "report" }, receiver: "on-call" },
      { ...remediate, matchers: [...remediate.matchers, 'env="live"'] },
    ];
    const server = await kept(
      startAlertmanager({
        config: {
          route: { receiver: "on-call", routes },
          receivers: [pager, { name: "kube-limbo", webhook_configs: [webhook] }],
          inhibit_rules: [{ source_matchers: ['alertname="Outage"'], target_matchers: ['alertname=~"Limbo.*"'] }],
        },
      }),
    );
    const labels = { alertname: "LimboRemediate", severity: "none", cluster: "prod", namespace, env: "live" };
    const elsewhere = [{ cluster: "staging" }, { namespace: "unwatched" }];
    await server.postAlerts([
      { labels: { ...labels, owner_name: "backup" } },
      ...elsewhere.map((other) => ({ labels: { ...labels, ...other, owner_name: "report" } })),
    ]);
    const healthy = (await chain(undefined, server.url)).out;
    expect(healthy).toContain(`ok webhook route LimboRemediate reaches kube-limbo in ${namespace}\n`);
    expect(healthy).not.toContain("inhibition");

    await server.postAlerts([{ labels: { ...labels, owner_name: "report" } }, { labels: { alertname: "Outage" } }]);
    await waitFor("the inhibition", async () => (await server.alerts()).some(({ status }) => status.inhibitedBy[0]));
    const { out } = await chain(undefined, server.url);
    expect(out).toContain(`FAIL webhook route LimboRemediate in ${namespace} goes to on-call`);
    expect(out).toContain(`FAIL inhibition another alert inhibits LimboRemediate in ${namespace},`);
  });

  test("a route that takes every alert from the on-call, and silences", async () => {
    const server = await routed([{ ...remediate, matchers: ['alertname=~"Limbo.*"'], continue: true }]);
    const [all, one] = [await server.silence({ namespace }), await server.silence({ owner_name: "report" })];
    await server.silence({ alertname: "LimboPodsStuck" });
    await server.expireSilence(await server.silence({ alertname: "LimboRemediate" }));
    const { out } = await chain(undefined, server.url);
    expect(out).toMatch(/FAIL on-call route nobody gets LimboOrphansClimbing.* fix: Match LimboRemediate alone/);
    expect(out).toContain(`FAIL silences silence ${all}, by test, stops remediation in ${namespace}`);
    expect(out).toContain(`warn silences silence ${one}, by test, stops remediation of some owners`);
    expect(out.match(/ silences /g)).toHaveLength(2);
  });
});

test("our reading of random route trees agrees with amtool's", async () => {
  const value = fc.constantFrom("awx", "awx-2", "AWX", 'a"b\\c', "");
  const pattern = fc.constantFrom("awx", "awx|ci", "aw.*", ".+", "(?i)awx", "[[:alpha:]]+\\-\\d", "(?P<n>a).*", "x?");
  const name = fc.constantFrom("namespace", "team");
  const matcher = fc.oneof(
    fc.tuple(name, fc.constantFrom("=", " != "), value),
    fc.tuple(name, fc.constantFrom(" =~ ", "!~"), pattern),
  );
  const written = matcher.map(([label, operator, text]) => `${label}${operator}${JSON.stringify(text)}`);
  const condition = fc.oneof(
    fc.record({ match: fc.dictionary(name, value, { maxKeys: 1 }) }),
    fc.record({ match_re: fc.dictionary(name, pattern, { minKeys: 1, maxKeys: 1 }) }),
    fc.record({ matchers: fc.array(written, { minLength: 1, maxLength: 2 }).map((list) => [`{${list.join(",")}}`]) }),
  );
  const names = [..."abcdefgh"];
  const children = (depth: number): fc.Arbitrary<object[]> =>
    fc.array(
      fc
        .tuple(
          condition,
          fc.constantFrom(undefined, ...names),
          fc.boolean(),
          depth ? children(depth - 1) : fc.constant([]),
        )
        .map(([matching, receiver, continues, routes]) => ({ ...matching, receiver, continue: continues, routes })),
      { minLength: 2, maxLength: 4 },
    );
  const trees = fc.sample(children(2), { seed: 7, numRuns: 12 });
  const routes = trees.map((tree, index) => ({ match: { tree: `${index}` }, routes: tree }));
  const config = { route: { receiver: "a", routes }, receivers: names.map((each) => ({ name: each })) };
  const server = await startAlertmanager({ config });
  onTestFinished(() => server.stop());
  const { root } = routingOf(await readStatus(endpointOf("Alertmanager", server.url)));
  const [amtool, file] = [await program("amtool"), scratchFile("alertmanager.yml", config)];

  const answers = new Set<string>();
  for (const [index, some] of fc
    .sample(fc.record({ namespace: value, team: value }), { seed: 7, numRuns: 60 })
    .entries()) {
    const labels = { ...some, tree: `${index % trees.length}` };
    const pairs = Object.entries(labels).map(([label, text]) => `${label}=${JSON.stringify(text)}`);
    const theirs = (await output(amtool, ["config", "routes", "test", `--config.file=${file}`, ...pairs])).trim();
    expect([labels, `${routesFor(root, labels).map(({ receiver }) => receiver)}`]).toEqual([labels, theirs]);
    answers.add(theirs);
  }
  expect(answers.size).toBeGreaterThan(15);
});
