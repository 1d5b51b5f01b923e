import { copyFileSync, cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dump, load, loadAll } from "js-yaml";
import { describe, expect, test } from "vitest";
import { loadConfig } from "../../src/config/load.js";
import { readValues } from "../../src/doctor/values.js";
import { UserError } from "../../src/model/errors.js";
import { ACTION_NAMES } from "../../src/model/remediation.js";
import { TO_ACT } from "../../src/policy/permissions.js";
import { dashboardFiles } from "../../tools/dashboards/files.js";
import { ALERT_DEFAULTS } from "../../tools/deploy/alert-settings.js";
import { CHART, PHASE_LOCK_MANIFEST } from "../../tools/deploy/chart.js";
import { plainManifests } from "../../tools/deploy/manifests.js";
import { valuesSchema } from "../../tools/deploy/values.js";
import { ruleGroups } from "../../tools/rules/groups.js";
import { alertmanagerConfigSpec } from "../../tools/rules/routing.js";
import { EVERY_OPTION, enforcing, helm, releaseArgs, render } from "../deploy/chart.js";
import { type ApiObject, output, program, runCli, scratchDir, scratchFile } from "../harness/index.js";

function one(objects: ApiObject[], kind: string, name = "kube-limbo") {
  const found = objects.filter((object) => object.kind === kind && object.metadata.name === name);
  expect(found, `${kind} ${name}`).toHaveLength(1);
  return found[0] as ApiObject;
}

/** Each permission as "namespace verb resource", where * is every namespace. */
function grants(objects: ApiObject[]): string[] {
  const all = objects
    .filter(({ kind }) => kind.endsWith("Role"))
    .flatMap(({ metadata, rules }) =>
      rules.flatMap(({ verbs, resources }: ApiObject) =>
        verbs.map((verb: string) => `${metadata.namespace ?? "*"} ${verb} ${resources}`),
      ),
    );
  return [...new Set<string>(all)].sort();
}

const writes = (objects: ApiObject[]) => grants(objects).filter((grant) => !/ (get|list|watch) /.test(grant));
const configOf = (objects: ApiObject[]) =>
  loadConfig(scratchFile("config.yaml", one(objects, "ConfigMap").data["config.yaml"]));
const podOf = (objects: ApiObject[]) => one(objects, "Deployment").spec.template;
const TO_RESERVE = ["create pods", "delete pods", "get namespaces", "get pods", "list pods", "watch pods"].map(
  (grant) => `kube-limbo-reservations ${grant}`,
);
const STATE = ["kube-limbo create configmaps", "kube-limbo update configmaps"];

test("the chart passes helm lint, and two renders with every option are identical", async () => {
  await helm(["lint", "--strict", CHART, `--values=${scratchFile("values.yaml", EVERY_OPTION)}`]);
  const template = ["template", ...releaseArgs(EVERY_OPTION)];
  expect(await helm(template)).toBe(await helm(template));
});

test("the plain manifests are what `npm run generate:manifests` writes, and kustomize reads them", async () => {
  for (const [path, text] of Object.entries(await plainManifests())) expect(readFileSync(path, "utf8")).toBe(text);
  expect(await output(await program("kubectl"), ["kustomize", "deploy/manifests"])).toContain("kind: Deployment");
});

test("the schema takes the default values, and the manual names each", () => {
  const values = load(readFileSync(`${CHART}/values.yaml`, "utf8")) as object;
  expect(valuesSchema.parse(values)).toEqual(values);
  const manual = readFileSync("docs/chart.md", "utf8");
  expect(Object.keys(values).filter((key) => !manual.includes(`\`${key}`))).toEqual([]);
});

describe("permissions", () => {
  test("by default it is a dry run that can only read, and no logs", async () => {
    const objects = await render();
    expect(writes(objects)).toEqual([]);
    expect(grants(objects)).not.toContain("* get pods/log");
    expect(grants(objects), "to obey a pause").toContain("kube-limbo get configmaps");
    expect((await configOf(objects)).remediation.mode).toBe("dry-run");
    expect(podOf(objects).spec.containers[0].args.join(" ")).not.toMatch(/page-host|webhook/);
  });

  test("otherResources adds the right to watch those, where pods are watched, and no more", async () => {
    const under = (config: object) => render({ namespaces: ["awx"], config }).then(grants);
    const [plain, more] = [await under({}), await under({ otherResources: ["kafkatopics.kafka.strimzi.io"] })];
    expect(more.filter((grant) => !plain.includes(grant))).toEqual(["awx list kafkatopics", "awx watch kafkatopics"]);
  });

  test("listing actions grants nothing before enforce", async () => {
    expect(grants(await render(enforcing(ACTION_NAMES, { mode: "dry-run" })))).toEqual(grants(await render()));
  });

  test.for(ACTION_NAMES)("%s adds only what it needs, and only in the enforced namespace", async (action) => {
    const objects = await render(enforcing([action], { enforceNamespaces: ["awx"] }));
    const reading = grants(await render());
    const own = TO_ACT[action].flatMap(({ verbs, resource }) => verbs.map((verb) => `awx ${verb} ${resource}`));
    const common = ["awx create events", "awx get pods/log", ...STATE];
    const hold = action === "complete-pod" ? TO_RESERVE : [];
    expect(grants(objects)).toEqual([...reading, ...own, ...common, ...hold].sort());
    expect((await configOf(objects)).remediation).toMatchObject({ actions: [action], enforceNamespaces: ["awx"] });
  });

  test("an empty enforceNamespaces means nowhere, as it does to the exporter", async () => {
    expect(writes(await render(enforcing(ACTION_NAMES, { enforceNamespaces: [] })))).toEqual(STATE);
  });

  test.for([{ enabled: false }, { logLines: 0 }])("with evidence %j it cannot read logs", async (evidence) => {
    expect(grants(await render(enforcing(ACTION_NAMES, {}, { evidence })))).not.toContain("* get pods/log");
  });

  test("namespaced mode has nothing cluster-wide, and leaves out a patch that it can do without", async () => {
    const objects = await render(enforcing(["delete-pod"], {}, { namespaces: ["awx", "kube-system"] }));
    expect(objects.filter(({ metadata }) => !metadata.namespace)).toEqual([]);
    expect(writes(objects)).toEqual(["awx create events", "awx delete pods", ...STATE]);
  });

  test.for([{ namespaces: ["awx"] }, { admissionPolicy: { enabled: false } }])(
    "with %j, patch has to be accepted",
    async (values) => {
      await expect(render(enforcing(["complete-pod"], {}, values))).rejects.toThrow("rbac.acceptUnconfinedPatch");
      const accepted = await render(
        enforcing(["complete-pod"], {}, { ...values, rbac: { acceptUnconfinedPatch: true } }),
      );
      expect(writes(accepted).join()).toContain("patch pods/status");
    },
  );

  test("in namespaced mode it may reserve, unless the installer has no rights there, and a tenant never may", async () => {
    const under = (rbac: object) =>
      render(enforcing(["complete-pod"], {}, { namespaces: ["awx"], rbac: { acceptUnconfinedPatch: true, ...rbac } }));
    const reserving = (objects: ApiObject[]) =>
      objects.filter(({ metadata }) => metadata.namespace === "kube-limbo-reservations");
    const objects = await under({ tenants: { awx: [{ kind: "Group", name: "awx-sre" }] } });
    expect(objects.filter(({ metadata }) => !metadata.namespace)).toEqual([]);
    expect(grants(reserving(objects))).toEqual(TO_RESERVE);
    expect(reserving(objects).flatMap(({ subjects = [] }) => subjects)).toMatchObject([{ name: "kube-limbo" }]);
    expect(reserving(await under({ reservations: false }))).toEqual([]);
  });

  test.for([{ enforceNamespaces: ["awx", "ci-*"] }, { enforceNamespaceSelector: "enforce=true" }])(
    "%j gives cluster-wide rights, only under the policy, and logs only on request",
    async (settings) => {
      const under = (values: object) => render(enforcing(["delete-pod"], settings, values));
      const [plain, withLogs] = [await under({}), await under({ rbac: { readAllLogs: true } })];
      expect(writes(plain)).toContain("* delete pods");
      expect(grants(withLogs).filter((grant) => !grants(plain).includes(grant))).toEqual(["* get pods/log"]);
      expect((await configOf(plain)).remediation.evidence?.logLines).toBe(0);
      expect((await configOf(withLogs)).remediation.evidence?.logLines).toBe(100);
      for (const values of [{ admissionPolicy: { enabled: false } }, { namespaces: ["awx"] }]) {
        await expect(under({ ...values, rbac: { acceptUnconfinedPatch: true } })).rejects.toThrow(
          "needs the admission",
        );
      }
    },
  );

  test("a tenant gets the listed actions in its namespace, but none that needs a reservation, and the exporter gets nothing", async () => {
    const team = { kind: "Group", name: "billing-sre" };
    const values = { rbac: { tenants: { billing: [team] } } };
    const objects = await render(enforcing(["complete-pod", "fail-job"], { mode: "dry-run" }, values));
    const added = objects.filter(({ metadata }) => /\.(fix|read-state)$/.test(metadata.name));
    expect(writes(objects)).toEqual(["billing create events", "billing patch jobs"]);
    expect(grants(added).filter((grant) => !grant.startsWith("billing "))).toEqual([
      "kube-limbo get configmaps",
      "kube-limbo list configmaps",
      "kube-limbo watch configmaps",
    ]);
    expect(added.flatMap(({ subjects = [] }) => subjects)).toEqual([team, team]);
  });

  test("names that YAML would read as a number or a boolean stay text", async () => {
    const objects = await render(enforcing(["delete-pod"], {}, { namespaces: ["2024", "off"] }), { namespace: "1e3" });
    expect(new Set(objects.map(({ metadata }) => metadata.namespace))).toEqual(new Set(["2024", "off", "1e3"]));
  });
});

test.for<[string, object | string]>([
  ["list the actions", { config: { remediation: { mode: "enforce" } } }],
  ["list the actions", enforcing([])],
  ["set webhook.existingSecret", enforcing(ACTION_NAMES, {}, { webhook: {} })],
  ["needs webhook.existingSecret", { alertmanagerConfig: { enabled: true } }],
  ["which namespaces does not watch", enforcing(["delete-pod"], { enforceNamespaces: ["b"] }, { namespaces: ["a"] })],
  ["rules out", enforcing(ACTION_NAMES, { enforceNamespaces: ["prod-eu"], excludeNamespaces: ["prod-*"] })],
  ["is not a label selector", enforcing(["delete-pod"], { enforceNamespaceSelector: "a=b'" })],
  ["names no label", enforcing(["delete-pod"], { enforceNamespaceSelector: "," })],
  ["not both", { evidence: { existingClaim: "mine", claim: { create: true } } }],
  ["ReadWriteMany", { replicas: 2, evidence: { claim: { create: true } } }],
  ["leaves none", { namespaces: ["a"], namespacesDenylist: ["a"] }],
  ["/config/remediation/mode", { config: { remediation: { mode: false } } }],
  ["/config/remediation/actions/0", enforcing(["delete"])],
  ["enforceNamespace", enforcing(ACTION_NAMES, { enforceNamespace: ["awx"] })],
  ["stateNamespace", enforcing(ACTION_NAMES, { stateNamespace: "default" })],
  ["/alerts/warningFor", { alerts: { warningFor: "15" } }],
  ["/config/otherResources/0", { config: { otherResources: ["*.kafka.strimzi.io"] } }],
  ["replicaCount", { replicaCount: 2 }],
  ["ReadWriteMany", enforcing(["delete-pod"], {}, { replicas: 2, evidence: {} })],
  ["has other uses", enforcing(["complete-pod"], { nodeHold: { namespace: "default" } })],
  ["acceptUnconfinedPatch", enforcing(["fail-job"], {}, { namespaces: ["a"] })],
  [
    "needs the admission",
    enforcing(["delete-pod"], { enforceNamespaces: ["a-*"] }, { admissionPolicy: { enabled: false } }),
  ],
  ["/image/tag", "image: {tag: 1.10}"],
  ["/namespaces/0", "namespaces: [off]"],
  ["enable", { serviceMonitor: { enable: true } }],
  ["kube-limbo", { "kube-limbo": { replicas: 2 } }],
])("bad values are refused with %s, and by doctor too", async ([message, values]) => {
  await expect(render(values)).rejects.toThrow(message);
  await expect(readValues(scratchFile("values.yaml", values))).rejects.toBeInstanceOf(UserError);
});

test.for<object | string>([
  "# Nothing is set.",
  "serviceMonitor: {enabled: yes}\npodLabels: {istio.io/dataplane-mode: null}\nresources: null",
  EVERY_OPTION,
  enforcing(["delete-pod"], { trigger: "watch" }, { webhook: {}, namespaces: ["a", "b"], namespacesDenylist: ["b"] }),
  enforcing(["delete-pod"], { enforceNamespaces: ["ci-*"] }, { evidence: { maxSize: "5Mi" } }),
  enforcing(["delete-pod"], {}, { replicas: 2, evidence: { claim: { accessMode: "ReadWriteMany" } } }),
])("doctor reads good values as the chart does (%#)", async (values) => {
  const { mode, trigger, actions, enforceNamespaces, evidence } = (await configOf(await render(values))).remediation;
  const { config } = await readValues(scratchFile("values.yaml", values));
  expect(config.remediation).toMatchObject({ mode, trigger, actions, enforceNamespaces, evidence });
});

test("Helm and doctor agree on which values may be left empty", async () => {
  const passes = (reading: Promise<unknown>) =>
    reading.then(
      () => true,
      () => false,
    );
  for (const key of Object.keys(load(readFileSync(`${CHART}/values.yaml`, "utf8")) as object)) {
    const values = `${key}:`;
    expect.soft(await passes(readValues(scratchFile("values.yaml", values))), key).toBe(await passes(render(values)));
  }
});

test("doctor names a mistyped value's nearest key, and an umbrella chart's key", async () => {
  const read = (values: object) => readValues(scratchFile("values.yaml", values));
  await expect(read({ evidence: { claims: {} } })).rejects.toThrow(
    '"evidence.claims"; the nearest known one is "claim"',
  );
  await expect(read({ limbo: enforcing(["delete-pod"]) })).rejects.toThrow(/umbrella chart's values.* "limbo"/);
});

describe("what completion needs", () => {
  const specs = (objects: ApiObject[]) =>
    objects
      .filter(({ metadata }) => !metadata.namespace && /^(phase-lock|admit|keep)\.|-reservation/.test(metadata.name))
      .map(({ kind, spec, value }) =>
        JSON.stringify(
          [kind, value, { ...spec, policyName: undefined }].map((part) =>
            dump(part, { sortKeys: true, skipInvalid: true }),
          ),
        ),
      )
      .sort();
  const printed = async (...flags: string[]) => loadAll((await runCli(["manifest", ...flags])).stdout) as ApiObject[];

  test("`kube-limbo manifest` prints the file", async () => {
    expect((await runCli(["manifest"])).stdout).toBe(readFileSync(PHASE_LOCK_MANIFEST, "utf8"));
  });

  test("the chart and the command agree, in another namespace too", async () => {
    const byChart = await render(enforcing(["complete-pod"], { nodeHold: { namespace: "2024" } }));
    const byHand = await printed("--reservation-namespace=2024", "--service-account=team/limbo");
    expect(specs(byHand)).toHaveLength(7);
    expect(specs(byChart)).toEqual(specs(byHand));
    for (const objects of [byChart, byHand]) one(objects, "Namespace", "2024");
    expect(grants(byHand)).toEqual(grants(byChart).filter((grant) => grant.startsWith("2024 ")));
    expect((await configOf(byChart)).remediation.nodeHold.image).toBe(podOf(byChart).spec.containers[0].image);
    expect(specs(await render(enforcing(["delete-pod"])))).toEqual([]);
  });

  test.for(["default", "team", "a b"])("the command will not make %s the reservations' namespace", async (name) => {
    const result = await runCli(["manifest", `--reservation-namespace=${name}`, "--service-account=team/limbo"]);
    expect(result).toMatchObject({ code: 2, stdout: "", stderr: expect.stringContaining("--reservation-namespace") });
  });
});

test("under enforce the evidence is on a claim that outlasts the release, and the old pod frees it first", async () => {
  const objects = await render(enforcing(["delete-pod"], {}, { evidence: {} }));
  const claim = one(objects, "PersistentVolumeClaim", "kube-limbo-evidence");
  expect(claim.metadata.annotations["helm.sh/resource-policy"]).toBe("keep");
  expect(podOf(objects).spec.volumes.at(-1).persistentVolumeClaim).toEqual({ claimName: claim.metadata.name });
  expect(one(objects, "Deployment").spec.strategy.rollingUpdate.maxSurge).toBe(0);
  expect(podOf(await render()).spec.volumes.at(-1)).toEqual({ name: "evidence", emptyDir: {} });
});

test("a change of configuration restarts the pod, and the exporter's state is not the chart's", async () => {
  const [before, after] = [await render(), await render(enforcing(ACTION_NAMES))];
  expect(podOf(after).metadata.annotations["checksum/config"]).not.toBe(
    podOf(before).metadata.annotations["checksum/config"],
  );
  expect(after.filter(({ kind, metadata }) => kind === "Secret" || metadata.name === "kube-limbo-state")).toEqual([]);
});

test("its ConfigMap tells the terminal which namespaces the exporter watches", async () => {
  expect(Object.keys(one(await render(), "ConfigMap").data)).toEqual(["config.yaml"]);
  const { data } = one(await render({ namespaces: ["a", "b"], namespacesDenylist: ["2024"] }), "ConfigMap");
  expect(data).toMatchObject({ namespaces: "a,b", "namespaces-denylist": "2024" });
});

// With --reuse-values, Helm takes the installed chart's defaults in place of the new chart's.
test("an upgrade with --reuse-values is refused, and the right flag is named", async () => {
  const chart = scratchDir("chart");
  cpSync(CHART, chart, { recursive: true });
  copyFileSync("test/fixtures/released/values.yaml", `${chart}/values.yaml`);
  await expect(helm(["template", chart])).rejects.toThrow("--reset-then-reuse-values");
});

describe("monitoring", () => {
  const operator = {
    webhook: { existingSecret: "kube-limbo-webhook" },
    serviceMonitor: { enabled: true },
    prometheusRule: { enabled: true },
    alertmanagerConfig: { enabled: true },
    dashboards: { enabled: true },
  };

  test("the operator's objects hold the shipped rules, route and dashboards, labelled for the stack", async () => {
    const objects = await render(operator);
    expect(one(objects, "PrometheusRule").spec.groups).toEqual(ruleGroups());
    expect(one(objects, "AlertmanagerConfig").spec).toEqual(alertmanagerConfigSpec());
    for (const kind of ["ServiceMonitor", "PrometheusRule", "AlertmanagerConfig"]) {
      expect(one(objects, kind).metadata.labels.release).toBe("kube-prometheus-stack");
    }
    const { selector, endpoints } = one(objects, "ServiceMonitor").spec;
    const service = one(objects, "Service");
    expect(service.metadata.labels).toMatchObject(selector.matchLabels);
    expect(endpoints).toMatchObject([{ port: service.spec.ports[0].name, honorLabels: true }]);

    const dashboards = one(objects, "ConfigMap", "kube-limbo-dashboards");
    const parsed = (files: object) => Object.entries(files).map(([name, text]) => [name, JSON.parse(text)]);
    expect(dashboards.metadata.labels.grafana_dashboard).toBe("1");
    expect(parsed(dashboards.data)).toEqual(parsed(dashboardFiles()));
  });

  test("every setting reaches the rules, and promtool accepts them", async () => {
    const changed = Object.entries(ALERT_DEFAULTS).map(([key, value], index) => {
      if (typeof value === "number") return [key, 2_000_000 + index];
      return [key, /^\d+[hms]$/.test(value) ? `${index + 100}s` : `${value}x`];
    });
    const alerts = { ...Object.fromEntries(changed), selector: 'job=~"a\\\\.b|<c>", env!="it\'s"' };
    const objects = await render({ alerts, rulesConfigMap: { enabled: true } });
    const text = one(objects, "ConfigMap", "kube-limbo-rules").data["kube-limbo.rules.yml"];
    expect(load(text)).toEqual({ groups: ruleGroups(alerts) });
    await output(await program("promtool"), ["check", "rules", scratchFile("rules.yml", text)]);
  });

  test("with TLS, the scrape and the webhook check the certificate of this release's Service", async () => {
    const objects = await render({ ...operator, tls: { existingSecret: "cert" } }, { name: "eu", namespace: "ops" });
    const tlsConfig = { serverName: "eu-kube-limbo.ops.svc", ca: { secret: { name: "cert", key: "ca.crt" } } };
    expect(one(objects, "ServiceMonitor", "eu-kube-limbo").spec.endpoints).toMatchObject([
      { scheme: "https", tlsConfig },
    ]);
    expect(one(objects, "AlertmanagerConfig", "eu-kube-limbo").spec.receivers[0].webhookConfigs).toMatchObject([
      { url: "https://eu-kube-limbo.ops.svc:8080/webhook", httpConfig: { tlsConfig } },
    ]);
  });

  /** Helm merges the values that the notes print into those of a chart with kube-prometheus-stack's defaults. */
  async function pastedIntoStack(values: object): Promise<ApiObject> {
    const notes = await helm(["install", "--dry-run=client", ...releaseArgs(values)]);
    const pasted = scratchFile("pasted.yaml", notes.slice(notes.lastIndexOf("\nalertmanager:")));
    const route = { receiver: "null", routes: [{ receiver: "null", matchers: ['alertname = "Watchdog"'] }] };
    const defaults = { alertmanager: { config: { route, receivers: [{ name: "null" }] } } };
    const stack = scratchDir("stack");
    mkdirSync(`${stack}/templates`);
    writeFileSync(`${stack}/Chart.yaml`, "{apiVersion: v2, name: stack, version: 1.0.0}");
    writeFileSync(`${stack}/values.yaml`, JSON.stringify(defaults));
    writeFileSync(`${stack}/templates/values.yaml`, "{{ toYaml .Values.alertmanager }}");
    return load(await helm(["template", stack, `--values=${pasted}`])) as ApiObject;
  }

  test.for([
    { tls: {}, secrets: ["hook"], trusts: undefined },
    {
      tls: { existingSecret: "cert" },
      secrets: ["hook", "cert"],
      trusts: { ca_file: "/etc/alertmanager/secrets/cert/ca.crt" },
    },
  ])("with the TLS $tls, the notes can be pasted into kube-prometheus-stack", async ({ tls, secrets, trusts }) => {
    const { alertmanagerSpec, config } = await pastedIntoStack({ webhook: { existingSecret: "hook" }, tls });
    const routes = ["config", "routes", "test", `--config.file=${scratchFile("alertmanager.yml", config)}`];
    const receiverOf = async (alert: string) => output(await program("amtool"), [...routes, `alertname=${alert}`]);
    expect((await receiverOf("LimboRemediate")).trim()).toBe("kube-limbo");
    expect((await receiverOf("Watchdog")).trim()).toBe("null");
    expect(alertmanagerSpec.secrets).toEqual(secrets);
    expect(config.receivers[1].webhook_configs[0].http_config.tls_config).toEqual(trusts);
  });

  test("an AlertmanagerConfig goes beside the Alertmanager, and the notes lift the limit only there", async () => {
    const objects = await render({ ...operator, alertmanagerConfig: { enabled: true, namespace: "monitoring" } });
    expect(one(objects, "AlertmanagerConfig")).toMatchObject({
      metadata: { namespace: "monitoring" },
      spec: alertmanagerConfigSpec(),
    });
    const { alertmanagerSpec } = await pastedIntoStack(operator);
    expect(alertmanagerSpec).toEqual({
      alertmanagerConfigMatcherStrategy: { type: "OnNamespaceExceptForAlertmanagerNamespace" },
    });
  });

  test("a NetworkPolicy that names nobody admits nobody", async () => {
    const objects = await render({ page: { expose: true }, networkPolicy: { enabled: true, from: [] } });
    expect(one(objects, "NetworkPolicy").spec).toEqual({ podSelector: expect.anything(), policyTypes: ["Ingress"] });
  });
});

test("a null removes a default, as OpenShift and meshes need", async () => {
  const pod = podOf(
    await render({
      podSecurityContext: { runAsUser: null, runAsGroup: null, fsGroup: null },
      podLabels: { "sidecar.istio.io/inject": null },
    }),
  );
  expect(pod.spec.securityContext).toEqual({ runAsNonRoot: true, seccompProfile: { type: "RuntimeDefault" } });
  expect(Object.keys(pod.metadata.labels)).not.toContain("sidecar.istio.io/inject");
});
