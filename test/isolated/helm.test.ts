import { readFileSync } from "node:fs";
import { load } from "js-yaml";
import { afterAll, beforeAll, describe, expect, onTestFailed, onTestFinished, test } from "vitest";
import { resolveRemediation } from "../../src/config/remediation.js";
import { ACTION_NAMES } from "../../src/model/remediation.js";
import { EVERY_OPTION, enforcing, helm, releaseArgs, render } from "../deploy/chart.js";
import { buildImage } from "../deploy/image.js";
import { forward, install, prepareNamespace } from "../deploy/release.js";
import * as workloads from "../deploy/workloads.js";
import { selfSigned } from "../faults/certificate.js";
import {
  type ApiObject,
  accountKubeconfig,
  createNamespace,
  installPhaseLock,
  makeFinalizerOrphan,
  NODE_NAME,
  type OwnCluster,
  output,
  parseMetrics,
  RESERVATIONS,
  reservation,
  runCli,
  scratchFile,
  startAlertmanager,
  startCluster,
  startDaemon,
  startPrometheus,
  waitFor,
  webhookPayload,
} from "../harness/index.js";

// One story, in order: the default release, the upgrade to enforce, its limits, teams that opt in, an end in the
// middle of a completion, and namespaced releases.
const HOME = "kube-limbo";
const TOKEN = "a-token-for-this-test";
const AS_LIMBO = `--as=system:serviceaccount:${HOME}:kube-limbo`;
const GRACE = { "main-terminated": "1s", "pending-timeout": "1s", "finalizer-orphan": "1s" };
const RULES = [
  { condition: "main-terminated", selector: "action=evict-pod", action: "evict-pod" },
  { condition: "main-terminated", selector: "action=stop-sidecars", action: "stop-sidecars" },
  { condition: "pending-timeout", selector: "action=fail-pod", action: "fail-pod" },
  { condition: "pending-timeout", action: "fail-job", acceptRerun: true },
  { reasons: ["FinalizerHeld"], action: "remove-finalizer", finalizers: ["example.com/named"] },
];

let cluster: OwnCluster;
let work: string;
let orphan: { namespace: string; name: string };

beforeAll(async () => {
  const { version } = JSON.parse(readFileSync("package.json", "utf8"));
  const setTheScene = async () => {
    cluster = await startCluster();
    work = await createNamespace(cluster, "work");
    await prepareNamespace(cluster, HOME, TOKEN);
    await cluster.apply(
      ...[workloads.awxPod, workloads.sidecarHeldJob, workloads.badImageJob, workloads.healthyJob].map((make) =>
        make(work),
      ),
      ...workloads.hostVolume(work),
      workloads.badImagePod(work, "fail-pod"),
      workloads.podFor(work, "evict-pod"),
      workloads.podFor(work, "stop-sidecars"),
      workloads.healthyPod(work, { labels: { app: "web" }, finalizers: ["example.com/other", "example.com/named"] }),
    );
    orphan = await makeFinalizerOrphan(cluster);
  };
  const [archive] = await Promise.all([buildImage(`localhost/kube-limbo:${version}`), setTheScene()]);
  await cluster.importImage(archive);
});
afterAll(() => cluster?.stop());

const inPod = (...command: string[]) =>
  cluster.tryKubectl(["exec", `-n=${HOME}`, "deploy/kube-limbo", "--", ...command]);
const exporterLog = (namespace: string) => cluster.kubectl(["logs", `-n=${namespace}`, "deploy/kube-limbo"]);

/** What the API server says to the account: nothing if it is allowed. */
async function refusal(args: string[], body?: object): Promise<string> {
  const { code, stderr } = await cluster.tryKubectl([AS_LIMBO, ...args], { input: JSON.stringify(body) });
  return code === 0 ? "" : stderr;
}

function patching(kind: string, patch: object, ...flags: string[]): string[] {
  const type = Array.isArray(patch) ? "json" : "merge";
  return ["patch", kind, "healthy", `-n=${work}`, `--type=${type}`, `--patch=${JSON.stringify(patch)}`, ...flags];
}
const NEW_IMAGE = [{ op: "replace", path: "/spec/containers/0/image", value: "localhost/other" }];
const FAIL_POD = { metadata: { annotations: { "kube-limbo/failed-at": "now" } }, spec: { activeDeadlineSeconds: 1 } };

test("with default values it runs restricted, sees the pods, and can change nothing", async () => {
  const { pods } = await install(cluster, HOME, {});
  expect(pods[0]?.spec.serviceAccountName).toBe("kube-limbo");
  await expect(cluster.apply(workloads.healthyPod(HOME))).rejects.toThrow('violates PodSecurity "restricted');

  expect((await inPod("id", "-u")).stdout.trim()).toBe("65532");
  expect((await inPod("touch", "/tmp/file")).stderr).toContain("Read-only file system");
  const modules = (await inPod("ls", "/app/node_modules")).stdout.split("\n");
  expect(modules.filter((name) => ["express", "typescript", "vitest"].includes(name))).toEqual(["express"]);
  expect(await inPod("ls", "/app/rules/kube-limbo.rules.yml"), "doctor reads it").toMatchObject({ code: 0 });
  expect(await inPod("kube-limbo", "scan")).toMatchObject({ code: 0 });
  const [, documented] = /^kubectl exec .* -- (.*)$/m.exec(readFileSync("docs/install.md", "utf8"));
  expect(await inPod(...documented.split(" ")), "it has the exporter's configuration").toMatchObject({
    code: 0,
    stderr: "",
  });

  const metrics = await fetch(`http://127.0.0.1:${await forward(cluster, HOME, 8080)}/metrics`);
  expect(parseMetrics(await metrics.text()).value("limbo_namespace_info", { namespace: work })).toBe(1);
  // The page answers a port-forward, and not the pod's address.
  expect((await fetch(`http://127.0.0.1:${await forward(cluster, HOME, 8081)}/api/findings`)).status).toBe(200);
  const byAddress = (port: number) => inPod("wget", "-O-", `http://${pods[0]?.status.podIP}:${port}/healthz`);
  expect((await byAddress(8080)).stdout).toBe("ok\n");
  expect((await byAddress(8081)).stderr).toContain("Connection refused");

  for (const namespace of [work, HOME, "default"]) {
    const review = ["create", "--raw=/apis/authorization.k8s.io/v1/selfsubjectrulesreviews", "-f=-", AS_LIMBO];
    const { status } = JSON.parse(await cluster.kubectl(review, { input: JSON.stringify({ spec: { namespace } }) }));
    // Every account may ask about itself.
    const rules = status.resourceRules.filter(({ resources }: ApiObject) => !resources[0].startsWith("selfsubject"));
    expect(new Set(rules.flatMap(({ verbs }: ApiObject) => verbs))).toEqual(new Set(["get", "list", "watch"]));
  }
  expect(await refusal(["delete", "pod", workloads.AWX_POD, `-n=${work}`])).toContain("cannot delete");
  expect(await refusal(patching("pod", NEW_IMAGE))).toContain("cannot patch");
  expect((await inPod("kube-limbo", "manifest")).stdout).toBe(readFileSync("deploy/manifests/phase-lock.yaml", "utf8"));
});

test("under enforce, the install stops where no claim can work, or reservations would take over a namespace", async () => {
  await expect(install(cluster, HOME, enforcing(["delete-pod"], {}, { evidence: {} }))).rejects.toThrow(
    /no default StorageClass.*storageClassName.*existingClaim.*create to false/,
  );
  await expect(install(cluster, HOME, enforcing(["complete-pod"], { nodeHold: { namespace: work } }))).rejects.toThrow(
    "would admit only reservations, and it has the pod",
  );
});

test("under enforce, Prometheus and Alertmanager drive every action through the admission policy", async () => {
  const { notes } = await install(cluster, HOME, {
    webhook: { existingSecret: "kube-limbo-webhook" },
    config: { grace: GRACE, remediation: { mode: "enforce", actions: ACTION_NAMES, rules: RULES } },
    evidence: { claim: { create: false } },
    rulesConfigMap: { enabled: true },
    alerts: { interval: "1s", warningFor: "1s", webhookTokenFile: scratchFile("token", TOKEN) },
  });
  onTestFailed(async () => console.log(await exporterLog(HOME)));
  await waitFor("the policy to hold", async () =>
    (await refusal(patching("pod", NEW_IMAGE, "--dry-run=server"))).includes("ValidatingAdmissionPolicy"),
  );

  expect(notes).toContain("the evidence is lost whenever the pod is replaced");

  // The values that the notes print, with a port-forward for the Service, since this cluster has no DNS.
  const address = `127.0.0.1:${await forward(cluster, HOME, 8080)}`;
  const printed = notes.slice(notes.indexOf("\nalertmanager:")).replace("kube-limbo.kube-limbo.svc:8080", address);
  const { alertmanagerSpec, config } = (load(printed) as ApiObject).alertmanager;
  expect(alertmanagerSpec.secrets).toEqual(["kube-limbo-webhook"]);
  Object.assign(config.route.routes[0], { group_wait: "1s", group_interval: "1s", repeat_interval: "1s" });
  // Helm merges them into kube-prometheus-stack's own, whose root receiver is `null`.
  const alertmanager = await startAlertmanager({ config: { ...config, route: { receiver: "null", ...config.route } } });
  onTestFinished(alertmanager.stop);
  // While the cleanup is silenced, the warning has time to fire.
  const silence = await alertmanager.silence({ alertname: "LimboRemediate" });
  const { data } = await cluster.get("configmap", "kube-limbo-rules", HOME);
  const prometheus = await startPrometheus({
    targets: [{ target: address, labels: { namespace: HOME } }],
    ruleFiles: [scratchFile("rules.yml", data["kube-limbo.rules.yml"])],
    alertmanager,
  });
  onTestFinished(prometheus.stop);
  await waitFor("a warning about AWX", async () =>
    (await alertmanager.alerts()).some(
      ({ labels }) =>
        labels.alertname === "LimboMainTerminated" && labels.owner_kind === "AWX" && labels.namespace === work,
    ),
  );
  await alertmanager.expireSilence(silence);

  const counted = async (outcome: string) =>
    (await prometheus.query(`limbo_remediations_total{outcome="${outcome}"} > 0`)).map(({ labels }) => labels.action);
  await waitFor("every action to be done", async () => {
    expect((await counted("done")).sort()).toEqual([...ACTION_NAMES].sort());
    return true;
  });
  expect(await counted("failed")).toEqual([]);

  expect(await cluster.find("pod", workloads.AWX_POD, work)).toBeUndefined();
  expect(await cluster.find("pod", "evict-pod", work)).toBeUndefined();
  expect(await cluster.find("pod", orphan.name, orphan.namespace)).toBeUndefined();
  expect((await cluster.get("pod", "fail-pod", work)).status.phase).toBe("Failed");
  await cluster.kubectl(["wait", `-n=${work}`, "--for=condition=Complete", "job/report"]);
  await cluster.kubectl(["wait", `-n=${work}`, "--for=condition=Failed", "job/nightly"]);
  expect(await cluster.list("pods", work, "job-name=report")).toMatchObject([{ status: { phase: "Succeeded" } }]);

  const events = (await cluster.list("events")).filter(({ reason }) => reason === "LimboRemediated");
  expect(new Set(events.map(({ action }) => action))).toEqual(new Set(ACTION_NAMES));
  const doctor = ["doctor", "--config=/etc/kube-limbo/config/config.yaml"];
  const examined = await inPod("kube-limbo", ...doctor);
  expect(examined).toMatchObject({ code: 0, stdout: expect.stringContaining("0 failed, 0 warnings") });
  expect(examined.stdout).toMatch(/^ok +permission +create, delete pods in kube-limbo-reservations/m);
  const evidence = await inPod("sh", "-c", `cat /var/lib/kube-limbo/evidence/*${workloads.AWX_POD}*`);
  expect(JSON.parse(evidence.stdout).logs.worker).toBe("work done\n");
});

test("with every action on, the account can make those changes and no others", async () => {
  const stamped = (name: string) => ({ annotations: { [`kube-limbo/${name}-at`]: "now" } });
  const status = (patch: object, metadata: object = stamped("completed")) =>
    patching("pod", { metadata, status: patch }, "--subresource=status");
  const owner = { apiVersion: "v1", kind: "ConfigMap", name: "gone", uid: "1" };
  const eviction = { apiVersion: "policy/v1", kind: "Eviction", metadata: { name: "healthy" } };
  const evict = ["create", `--raw=/api/v1/namespaces/${work}/pods/healthy/eviction`, "-f=-"];
  await cluster.apply(workloads.healthyPod("kube-system"), workloads.unschedulablePod(work));
  // kubectl reads what it patches, which the exporter does not.
  await cluster.kubectl(["create", "role", "read-status", `-n=${work}`, "--verb=get", "--resource=pods/status"]);
  const binding = ["--role=read-status", `--serviceaccount=${HOME}:kube-limbo`];
  await cluster.kubectl(["create", "rolebinding", "read-status", `-n=${work}`, ...binding]);
  await waitFor("the role", async () => !(await refusal(["get", "pod/healthy", `-n=${work}`, "--subresource=status"])));

  const { tolerations = [] } = (await cluster.get("pod", "healthy", work)).spec;
  const refused: [message: string, args: string[], body?: object][] = [
    ["may change no spec", patching("pod", NEW_IMAGE)],
    ["may change no spec", patching("pod", { spec: { activeDeadlineSeconds: 1 } })],
    ["may change no spec", patching("pod", { metadata: stamped("failed"), spec: { activeDeadlineSeconds: 2 } })],
    [
      "may change no spec",
      patching("pod", {
        ...FAIL_POD,
        spec: { ...FAIL_POD.spec, tolerations: [...tolerations, { operator: "Exists" }] },
      }),
    ],
    ["may change no spec", patching("job", { metadata: stamped("failed"), spec: { parallelism: 9 } })],
    ["may change no spec", patching("job", { metadata: stamped("failed"), spec: { activeDeadlineSeconds: 2 } })],
    ["may change no spec", patching("job", { spec: { activeDeadlineSeconds: 1 } })],
    ["may not change labels", patching("pod", { metadata: { labels: null } })],
    ["may not change labels", patching("job", { metadata: { labels: { app: "other" } } })],
    ["may not change labels", patching("pod", { metadata: { ownerReferences: [owner] } })],
    ["may not change labels", status({}, { labels: { app: "other" } })],
    ["only its own", patching("pod", { metadata: { annotations: { "example.com/note": "x" } } })],
    ["only its own", patching("pod", { metadata: { annotations: { "kube-limbo/main-containers": "x" } } })],
    [
      "may add no finalizer",
      patching("pod", [{ op: "add", path: "/metadata/finalizers/-", value: "example.com/new" }]),
    ],
    ["may add no finalizer", patching("pod", { metadata: { finalizers: ["example.com/named"] } })],
    ["may change no status", status({ phase: "Pending" })],
    ["may change no status", status({ phase: "Failed", message: "x" })],
    ["may change no status", status({ phase: "Failed" }, {})],
    ["may not force a delete", ["delete", "pod", "healthy", `-n=${work}`, "--wait=false", "--force"]],
    ["may not force a delete", ["delete", "pod", "healthy", `-n=${work}`, "--wait=false", "--grace-period=1"]],
    ["may not force an eviction", evict, { ...eviction, deleteOptions: { gracePeriodSeconds: 0 } }],
    ["excluded namespace", ["delete", "pod", "healthy", "-n=kube-system", "--wait=false"]],
    ["may write no ConfigMap but", ["create", "configmap", "other", `-n=${HOME}`]],
    ["Forbidden", ["patch", "configmap", "kube-limbo", `-n=${HOME}`, "--patch={}"]],
    ["cannot deletecollection", ["delete", `--raw=/api/v1/namespaces/${work}/pods`]],
    ["cannot delete", ["delete", "job", "healthy", `-n=${work}`]],
  ];
  for (const [message, args, body] of refused)
    expect.soft(await refusal(args, body), args.join(" ")).toContain(message);

  expect(await refusal(patching("pod", { metadata: stamped("deleted") }))).toBe("");
  expect(await refusal(patching("pod", { metadata: { finalizers: ["example.com/other"] } }))).toBe("");
  // The server gives a finished pod, and one without a node, no grace. That is not a forced delete.
  expect(await refusal(["delete", "pod", "stop-sidecars", "unschedulable", `-n=${work}`, "--wait=false"])).toBe("");
  // Other accounts are not its business.
  await cluster.kubectl(patching("pod", NEW_IMAGE, "--dry-run=server"));
  expect((await cluster.get("validatingadmissionpolicy", "kube-limbo.kube-limbo")).status.typeChecking).toEqual({});
});

test("the account can create no pod that could ever run, and can write to no node", async () => {
  const good = reservation("by-hand", NODE_NAME);
  const { metadata, spec } = good;
  const [container] = spec.containers;
  const create = (pod: ApiObject) => refusal(["create", "-f=-"], pod);
  const withSpec = (change: object) => ({ ...good, spec: { ...spec, ...change } });
  const withContainer = (change: object) => withSpec({ containers: [{ ...container, ...change }] });
  const expiring = (at: string) => ({
    ...good,
    metadata: { ...metadata, annotations: { "kube-limbo/expires-at": at } },
  });
  const refused: [message: string, pod: ApiObject][] = [
    ...[work, HOME].map((namespace): [string, ApiObject] => [
      "cannot create",
      { ...good, metadata: { ...metadata, namespace } },
    ]),
    ["reservation", { ...good, metadata: { ...metadata, labels: {} } }],
    ["never runs", withSpec({ nodeSelector: {} })],
    ["never runs", withSpec({ nodeName: "" })],
    ["PriorityClass", withSpec({ priorityClassName: "system-node-critical" })],
    ["one container", withSpec({ initContainers: [{ ...container, name: "first" }] })],
    ["one container", withSpec({ containers: [container, { ...container, name: "second" }] })],
    ["one container", withContainer({ command: ["sh"] })],
    ["one container", withContainer({ lifecycle: { postStart: { exec: { command: ["sh"] } } } })],
    ["one container", withContainer({ env: [{ name: "A", valueFrom: { secretKeyRef: { name: "a", key: "a" } } }] })],
    ["no volume", withSpec({ automountServiceAccountToken: true })],
    ["no volume", withSpec({ volumes: [{ name: "a", emptyDir: {} }] })],
    ["PodSecurity", withSpec({ hostPID: true })],
    ["at most an hour", expiring(new Date(Date.now() + 7_200_000).toISOString())],
    ["at most an hour", expiring("")],
    ["denied request", expiring("soon")],
  ];
  for (const [message, pod] of refused) expect.soft(await create(pod), JSON.stringify(pod)).toContain(message);

  expect(await create(good)).toBe("");
  await waitFor("the kubelet to reject it", async () =>
    (await cluster.list("events", RESERVATIONS)).some(
      ({ involvedObject, reason }) => involvedObject.name === "by-hand" && reason === "NodeAffinity",
    ),
  );
  expect((await cluster.get("pod", "by-hand", RESERVATIONS)).status.phase).toBe("Pending");
  // Nor can an administrator change it into something else.
  const target = ["pod/by-hand", `-n=${RESERVATIONS}`];
  const later = JSON.stringify({ metadata: { annotations: { "kube-limbo/expires-at": "2100-01-01T00:00:00Z" } } });
  for (const args of [
    ["set", "image", ...target, "reservation=localhost/other"],
    ["label", ...target, "kube-limbo/reservation-"],
    ["patch", ...target, "--subresource=status", `--patch=${later}`],
    ["debug", ...target, "--image=localhost/other", "--profile=restricted"],
  ]) {
    expect.soft((await cluster.tryKubectl(args)).stderr, args.join(" ")).toContain("cannot be changed");
  }
  expect(await refusal(["delete", ...target, "--force"])).toBe("");

  const review = ["create", "--raw=/apis/authorization.k8s.io/v1/selfsubjectrulesreviews", "-f=-", AS_LIMBO];
  const { status } = JSON.parse(
    await cluster.kubectl(review, { input: JSON.stringify({ spec: { namespace: HOME } }) }),
  );
  const onNodes = status.resourceRules.filter(({ resources }: ApiObject) => /^(nodes|\*)/.test(resources[0]));
  expect(onNodes.flatMap(({ verbs }: ApiObject) => verbs).sort()).toEqual(["get", "list", "watch"]);
  expect(await refusal(["label", "node", NODE_NAME, "kube-limbo/never=true"])).toContain("cannot patch");
});

describe("with namespaces that opt in", () => {
  const OPTED_IN = { tier: "batch", stage: "b", ready: "" };
  const selector = "tier=batch, stage in (a, b),zone notin (x),owner!=me,ready,!frozen";
  const rules = [{ condition: "pending-timeout", action: "delete-pod" }];
  let [joins, stays, tenant] = ["", "", ""];
  const valuesWith = (settings: object) => ({
    webhook: { existingSecret: "kube-limbo-webhook" },
    rbac: { tenants: { [stays]: [{ kind: "ServiceAccount", name: "sre", namespace: stays }] } },
    config: {
      grace: GRACE,
      remediation: { mode: "enforce", actions: ["complete-pod", "delete-pod"], rules, ...settings },
    },
  });
  const history = async () => {
    const { stdout, stderr } = await runCli(["history", `--kubeconfig=${cluster.kubeconfig}`, "-o", "json"]);
    expect(stdout, stderr).not.toBe("");
    return JSON.parse(stdout).actions;
  };

  beforeAll(async () => {
    [joins, stays] = await Promise.all([createNamespace(cluster, "joins"), createNamespace(cluster, "stays")]);
    tenant = await accountKubeconfig(cluster, stays, [], { name: "sre" });
    await cluster.apply(
      workloads.DEFAULT_STORAGE_CLASS,
      ...[joins, stays].map(workloads.unschedulablePod),
      workloads.podFor(stays, "complete-pod"),
    );
    await install(cluster, HOME, valuesWith({ enforceNamespaces: ["ci-*", work], enforceNamespaceSelector: selector }));
  });

  test("labelling a namespace turns enforcement on there, and nowhere else", async () => {
    onTestFailed(async () => console.log(await exporterLog(HOME)));
    const url = `http://127.0.0.1:${await forward(cluster, HOME, 8080)}`;
    const alerts = [joins, stays].map((namespace) => {
      return { condition: "pending-timeout", namespace, owner_kind: "None", owner_name: "unschedulable" };
    });
    const headers = { authorization: `Bearer ${TOKEN}`, "content-type": "application/json" };
    const alertUntil = (outcome: string, namespace: string) =>
      waitFor(`${outcome} in ${namespace}`, async () => {
        await fetch(`${url}/webhook`, { method: "POST", headers, body: JSON.stringify(webhookPayload(...alerts)) });
        const metrics = parseMetrics(await (await fetch(`${url}/metrics`)).text());
        return metrics.value("limbo_remediations_total", { namespace, outcome, action: "delete-pod" });
      });
    for (const namespace of [joins, stays]) await alertUntil("dry-run", namespace);

    await cluster.kubectl(["label", "namespace", joins, ...Object.entries(OPTED_IN).map((pair) => pair.join("="))]);
    await alertUntil("done", joins);
    expect(await cluster.find("pod", "unschedulable", joins)).toBeUndefined();
    expect(await cluster.find("pod", "unschedulable", stays)).toBeDefined();
    expect(await refusal(["delete", "pod", "unschedulable", `-n=${stays}`])).toContain(
      "only in the enforced namespaces",
    );
    expect(await refusal(["logs", `-n=${stays}`, "complete-pod", "-c=main"])).toContain("Forbidden");
    expect(await refusal(patching("pod", FAIL_POD)), "fail-pod is not listed").toContain("may change no spec");
  });

  test("the policy reads patterns and selectors as the exporter does", async () => {
    const changes = [
      {},
      { tier: "web" },
      { stage: "c" },
      { zone: "x" },
      { zone: "y" },
      { owner: "me" },
      { frozen: "" },
    ];
    const cases: [name: string, labels: Record<string, string>][] = [
      ...changes.map((change, index): [string, Record<string, string>] => [
        `case-${index}`,
        { ...OPTED_IN, ...change },
      ]),
      ["not-ready", { tier: "batch", stage: "a" }],
      ["ci-main", {}],
      ["old-ci-main", {}],
    ];
    await cluster.apply(
      ...cases.map(([name, labels]) => ({ apiVersion: "v1", kind: "Namespace", metadata: { name, labels } })),
    );
    const admitted: string[] = [];
    for (const [namespace] of cases) {
      const event = { metadata: { name: "probe" }, involvedObject: { kind: "Pod", name: "probe", namespace } };
      const answer = await refusal(["create", `--raw=/api/v1/namespaces/${namespace}/events`, "-f=-"], event);
      if (answer === "") admitted.push(namespace);
      else expect(answer).toContain("only in the enforced namespaces");
    }
    const { isEnforced } = resolveRemediation({ enforceNamespaces: ["ci-*"], enforceNamespaceSelector: selector });
    expect(admitted).toEqual(["case-0", "case-4", "ci-main"]);
    expect(cases.filter((each) => isEnforced(...each)).map(([name]) => name)).toEqual(admitted);
    const { stdout } = await runCli([
      "doctor",
      `--kubeconfig=${cluster.kubeconfig}`,
      `--service-account=${HOME}/kube-limbo`,
    ]);
    expect(stdout).toContain("0 failed, 0 warnings");
  });

  test("the history survives an upgrade, which a namespace that does not exist yet does not fail", async () => {
    const before = await history();
    expect(before).toMatchObject([{ namespace: joins, name: "unschedulable", action: "delete-pod", outcome: "done" }]);
    const { notes } = await install(cluster, HOME, valuesWith({ enforceNamespaces: [joins, "not-yet"] }));
    expect(notes).toContain("No such namespace yet: not-yet.");
    expect(notes).not.toContain("WARNING");
    expect(await history()).toEqual(before);
  });

  test("a tenant can fix its own namespace, but not where room must be reserved", async () => {
    await waitFor("both actions to be due", async () => {
      const { stdout } = await runCli(["fix", `--kubeconfig=${tenant}`, "--dry-run", "-n", stays]);
      return /Succeeded/.test(stdout) && !stdout.includes("not-due");
    });
    const fixed = await runCli(["fix", `--kubeconfig=${tenant}`, "--yes", "-n", stays]);
    expect(fixed.stderr).toContain("using the exporter's configuration");
    expect(fixed.stdout).toMatch(/node-room|phase-lock/);
    expect(fixed.code).toBe(1);
    expect(await cluster.list("pods", stays)).toMatchObject([
      { metadata: { name: "complete-pod" }, status: { phase: "Running" } },
    ]);
    expect((await runCli(["fix", `--kubeconfig=${tenant}`, "--yes", "-n", work])).stderr).toContain(
      "missing permission",
    );
  });
});

/** Returns once a held pod is completed, its sidecar still runs, and another pod waits for its room. */
async function inMidCompletion(home: string, namespace: string) {
  const resource = `example.com/${namespace}`;
  const capacity = JSON.stringify({ status: { capacity: { [resource]: "1" } } });
  await cluster.kubectl(["patch", "node", NODE_NAME, "--subresource=status", `--patch=${capacity}`]);
  const { held, waiting } = workloads.heldAndWaiting(namespace, resource);
  await cluster.apply(held);
  const phase = async () => (await cluster.list("pods", namespace, "job-name=held"))[0]?.status.phase;
  await waitFor("the completion", async () => (await phase()) === "Succeeded").catch(async (error) => {
    throw new Error(`${error.message}\n${await exporterLog(home)}`);
  });
  await cluster.apply(waiting);
  const [made] = await cluster.list("pods", RESERVATIONS);
  expect(made).toMatchObject({ status: { phase: "Pending" } });
  return made as ApiObject;
}

const phaseOf = async (name: string, namespace: string) => (await cluster.get("pod", name, namespace)).status.phase;
const watching = (namespace: string, values: object = {}) => ({
  evidence: { claim: { create: false } },
  config: {
    grace: { "main-terminated": "0s" },
    remediation: { mode: "enforce", trigger: "watch", actions: ["complete-pod"], enforceNamespaces: [namespace] },
  },
  ...values,
});

test("uninstalled in the middle of a completion, it stops cleanly, and the node takes pods again", async () => {
  const namespace = await createNamespace(cluster, "uninstall");
  await install(cluster, HOME, watching(namespace, { evidence: {} }));
  const follow = ["logs", `--kubeconfig=${cluster.kubeconfig}`, `-n=${HOME}`, "deploy/kube-limbo", "--follow"];
  const follower = startDaemon([cluster.address.kubectl, ...follow], scratchFile("log", ""));
  await follower.until("the log", () => follower.log().includes('"msg":"ready"'));
  await inMidCompletion(HOME, namespace);
  await helm(["uninstall", "kube-limbo", `--namespace=${HOME}`, `--kubeconfig=${cluster.kubeconfig}`]);
  await follower.exited;
  expect(follower.log()).toContain('"msg":"stopped"');

  await waitFor("the reservation to end", async () =>
    (await cluster.list("pods", RESERVATIONS)).every(({ status }) => status.phase === "Failed"),
  );
  await waitFor(
    "the waiting pod to be placed",
    async () => (await cluster.get("pod", "waiting", namespace)).spec.nodeName,
  );
  expect((await cluster.get("node", NODE_NAME)).spec.taints).toBeUndefined();
  const kinds = "clusterroles,clusterrolebindings,roles,rolebindings,validatingadmissionpolicies,configmaps,pvc";
  const left = await cluster.list(
    `${kinds},namespaces,priorityclasses`,
    undefined,
    "app.kubernetes.io/name=kube-limbo",
  );
  // On 1.30 an empty list of policies comes back as an item.
  const objects = left.filter(({ kind }) => kind !== "ValidatingAdmissionPolicyList");
  expect(objects.map(({ metadata }) => metadata.name)).toEqual([
    "kube-limbo-state",
    "kube-limbo-evidence",
    RESERVATIONS,
    "kube-limbo-reservation",
  ]);
  await cluster.kubectl(["delete", "pods", "--all", `-n=${RESERVATIONS}`]);
});

test("in namespaced mode it completes a pod, and killed for good, leaves the room to the next pod by the expiry", async () => {
  const [home, namespace] = [await createNamespace(cluster, "alone"), await createNamespace(cluster, "killed")];
  const values = watching(namespace, { namespaces: [namespace], rbac: { acceptUnconfinedPatch: true } });
  // The last release has left the namespace and taken its policies, so a Role there would let any pod run.
  const early = ["install", ...releaseArgs(values, { namespace: home }), `--kubeconfig=${cluster.kubeconfig}`];
  const preview = await helm([...early, "--dry-run=server"]);
  expect(preview).toContain("refused until an administrator has run");
  expect(preview).not.toContain(".reserve");
  await installPhaseLock(cluster);
  await install(cluster, home, values);
  const { metadata } = await inMidCompletion(home, namespace);
  // Without its rights, it can tidy nothing on its way out.
  await cluster.kubectl(["delete", "rolebindings", "--all", `-n=${RESERVATIONS}`]);
  await cluster.kubectl(["scale", "deploy/kube-limbo", "--replicas=0", `-n=${home}`]);

  const untilExpiry = Date.parse(metadata.annotations["kube-limbo/expires-at"]) - Date.now();
  const hasStarted = async () => (await phaseOf("waiting", namespace)) !== "Pending";
  await waitFor("the waiting pod", hasStarted, untilExpiry + 90_000);
  expect(await phaseOf("waiting", namespace)).toBe("Running");
  expect((await cluster.list("events", RESERVATIONS)).filter(({ reason }) => reason === "Preempted")).toContainEqual(
    expect.objectContaining({ involvedObject: expect.objectContaining({ uid: metadata.uid }) }),
  );
  // The waiting pod has preempted the reservation, which its kubelet then removes at the expiry.
  await waitFor("the reservation to go", async () => (await cluster.list("pods", RESERVATIONS)).length === 0);
  expect(await cluster.list("pods", namespace, "job-name=held")).toMatchObject([{ status: { phase: "Succeeded" } }]);
});

test("releases stand beside the manifest and each other, and an installer needs no rights outside its own", async () => {
  const [first, second, own] = await Promise.all([0, 1, 2].map(() => createNamespace(cluster, "beside")));
  const tryInstall = (namespace: string, values: object, kubeconfig = cluster.kubeconfig) =>
    helm(["install", ...releaseArgs({ ...values, replicas: 0 }, { namespace }), `--kubeconfig=${kubeconfig}`]);
  for (const namespace of [first, second]) await tryInstall(namespace, watching(namespace));
  await helm(["uninstall", "kube-limbo", `--namespace=${first}`, `--kubeconfig=${cluster.kubeconfig}`]);
  expect((await cluster.get("namespace", RESERVATIONS)).status.phase).toBe("Active");

  const installer = await accountKubeconfig(cluster, own, [{ apiGroups: ["*"], resources: ["*"], verbs: ["*"] }]);
  const withRights = (rbac: object, values: object = {}) =>
    watching(own, { namespaces: [own], rbac: { acceptUnconfinedPatch: true, ...rbac }, ...values });
  await expect(tryInstall(own, withRights({}), installer)).rejects.toThrow("set rbac.reservations to false");
  await expect(tryInstall(own, withRights({ reservations: false }, { evidence: {} }), installer)).rejects.toThrow(
    "set evidence.claim.storageClassName",
  );
  const notes = await tryInstall(own, withRights({ reservations: false }), installer);
  const [, command] = /run: kube-limbo (.*) \| kubectl apply/.exec(notes);
  await cluster.kubectl(["apply", "-f=-"], { input: (await runCli(command.split(" "))).stdout });
  const doctor = await runCli(["doctor", `--kubeconfig=${cluster.kubeconfig}`, `--service-account=${own}/kube-limbo`]);
  expect(doctor.stdout).toContain("0 failed, 0 warnings");
});

test("doctor names a node whose kubelet does not end an expired reservation", async () => {
  const expired = reservation("overdue", "silent-node", {}, { "kube-limbo/expires-at": "2020-01-01T00:00:00Z" });
  await cluster.apply(expired);
  const { code, stdout } = await runCli(["doctor", `--kubeconfig=${cluster.kubeconfig}`]);
  expect(stdout).toMatch(/^FAIL +held nodes +a reservation past its expiry still takes room on silent-node/m);
  expect(code).toBe(1);
});

test("the API server accepts the plain manifests, and the built-in kinds with every option", async () => {
  const apply = ["apply", "--dry-run=server", "--validate=strict"];
  await cluster.kubectl([...apply, "--kustomize=deploy/manifests"]);
  const items = (await render(EVERY_OPTION)).filter(({ apiVersion }) => !apiVersion.startsWith("monitoring.coreos"));
  await cluster.kubectl([...apply, "-f=-"], { input: JSON.stringify({ apiVersion: "v1", kind: "List", items }) });
});

test("in namespaced mode, two replicas under Roles alone clear an AWX pod over TLS", async () => {
  const [home, tenant] = ["team", await createNamespace(cluster, "tenant")];
  const { cert, key } = selfSigned("kube-limbo.team.svc");
  await prepareNamespace(cluster, home, TOKEN);
  await cluster.apply(workloads.awxPod(tenant), {
    apiVersion: "v1",
    kind: "Secret",
    metadata: { name: "tls", namespace: home },
    stringData: { "tls.crt": cert, "tls.key": key },
  });
  const { pods } = await install(cluster, home, {
    ...enforcing([], {}, { replicas: 2, namespaces: [tenant], tls: { existingSecret: "tls" } }),
    config: { grace: GRACE, remediation: { mode: "enforce", actions: ["delete-pod"] } },
  });
  onTestFailed(async () => console.log(await exporterLog(home)));
  const bindings = await cluster.list("clusterrolebindings", undefined, "app.kubernetes.io/name=kube-limbo");
  expect(bindings.filter(({ subjects }) => subjects[0].namespace === home)).toEqual([]);
  const can = async (verb: string, namespace: string) => {
    const account = `--as=system:serviceaccount:${home}:kube-limbo`;
    return (await cluster.tryKubectl(["auth", "can-i", verb, "pods", `-n=${namespace}`, account])).stdout.trim();
  };
  expect([await can("delete", tenant), await can("patch", tenant), await can("list", work)]).toEqual([
    "yes",
    "no",
    "no",
  ]);

  const alert = { condition: "main-terminated", namespace: tenant, owner_kind: "AWX", owner_name: "automation-job" };
  const post = `https.request(process.argv[1], JSON.parse(process.argv[2]), (answer) => {
    console.log(answer.resume().statusCode);
  }).end(process.argv[3])`;
  const headers = { authorization: `Bearer ${TOKEN}`, "content-type": "application/json", connection: "close" };
  const [command, ...args] = cluster.inside(process.execPath, [
    ...["--eval", post, `https://${pods[0]?.status.podIP}:8080/webhook`],
    JSON.stringify({ method: "POST", ca: cert, servername: "kube-limbo.team.svc", headers }),
    JSON.stringify(webhookPayload(alert)),
  ]);
  await waitFor("the AWX pod to go", async () => {
    expect(await output(command, args)).toContain("202");
    return !(await cluster.find("pod", workloads.AWX_POD, tenant));
  });
});
