import { describe, expect, test } from "vitest";
import {
  ago,
  aJob,
  aPod,
  container,
  exited,
  finished,
  heldBySidecar,
  ofJob,
  running,
  waiting,
  withBadImage,
} from "../builders.js";
import { CLI, freePort, run, runCli, scratchFile } from "../harness/index.js";

const dumpOf = (...items) => scratchFile("dump.json", { apiVersion: "v1", kind: "List", items });
const on = (dump, ...args) => runCli([...args, "-f", dump, "--now", ago(0)]);
const namesIn = ({ stdout }) => JSON.parse(stdout).findings.map(({ name }) => name);
const requests = { resources: { requests: { cpu: "250m", memory: "1Gi" } } };

describe("scan", () => {
  test("prints aligned columns, and what each owner holds", async () => {
    const held = (name) =>
      aPod([container("main", exited(0), requests), container("istio-proxy", running())], { name });

    const { stdout, code } = await on(
      dumpOf(held("build-1"), held("build-22"), withBadImage({ name: "typo", age: 45 })),
      "scan",
      "-A",
    );

    expect(code).toBe(0);
    expect(stdout.split("\n")).toEqual([
      "NAMESPACE   NAME       CONDITION         REASON      AGE   ACTION         DETAIL",
      "ci          build-1    main-terminated   Succeeded   2h    complete-pod   main exited 0; istio-proxy is still running",
      "ci          build-22   main-terminated   Succeeded   2h    complete-pod   main exited 0; istio-proxy is still running",
      "ci          typo       pending-timeout   ImagePull   45m   delete-pod     main cannot pull the image registry.example/main:1",
      "",
      "NAMESPACE   OWNER        PODS   JOBS   OLDEST   CPU HELD   MEMORY HELD",
      "ci          None/build   2      0      2h       500m       2Gi",
      "ci          None/typo    1      0      45m      0          0",
      "",
      "3 pods in limbo. To see why, and what to do: kube-limbo explain NAMESPACE/NAME",
      "",
    ]);
  });

  test("-l filters findings and never inputs", async () => {
    const dump = dumpOf(
      finished({ ...ofJob(), labels: { app: "a" } }),
      aJob(),
      aJob({ name: "other", labels: { app: "a" } }),
      withBadImage({ name: "b" }),
    );
    const { stdout } = await on(dump, "scan", "-l", "app=a", "-o", "json");
    expect(JSON.parse(stdout).findings).toMatchObject([{ name: "task", reason: "FinalizerHeld" }]);
  });

  test("a second -l narrows the first", async () => {
    const pods = ["web", "db"].map((app) => withBadImage({ name: app, labels: { app, tier: "prod" } }));
    expect(namesIn(await on(dumpOf(...pods), "scan", "-o", "json", "-l", "app=web", "-l", "tier=prod"))).toEqual([
      "web",
    ]);
  });

  test("takes namespaces as kubectl does, and a denylist", async () => {
    const dump = dumpOf(...["a", "b", "c"].map((name) => withBadImage({ name, namespace: name })));
    const scan = async (...args) => namesIn(await on(dump, "scan", "-ojson", ...args)).join("");
    const answers = [scan("-n", "a,b"), scan("--namespace", "a", "-n", "c"), scan("--namespaces-denylist", "b")];
    expect(await Promise.all(answers)).toEqual(["ab", "ac", "ac"]);
  });

  test("exits 1 only with --fail and findings", async () => {
    const codes = [finished(), withBadImage()].map(async (pod) => (await on(dumpOf(pod), "scan", "--fail")).code);
    expect(await Promise.all(codes)).toEqual([0, 1]);
  });

  test("takes no Job for gone when part of the dump is broken", async () => {
    const dump = dumpOf(finished(ofJob()), aJob({ status: { startTime: "yesterday" } }), aJob({ name: "other" }));
    const { stdout, stderr } = await on(dump, "scan", "-o", "json");
    expect(JSON.parse(stdout).findings).toMatchObject([{ reason: "FinalizerHeld", action: null }]);
    expect(stderr).toMatch(/work.*startTime/);
  });

  test("says when a dump may be too old to judge as of now", async () => {
    const { stdout } = await runCli(["scan", "-f", dumpOf(withBadImage({ age: 0 }))]);
    expect(stdout).toContain(`last change is from ${ago(0)}`);
  });

  test("is quiet on a closed pipe", async () => {
    const dump = dumpOf(...Array.from({ length: 3000 }, (_, index) => withBadImage({ name: `pod-${index}` })));
    const result = await run("bash", ["-o", "pipefail", "-c", 'node "$0" scan -f "$1" | head -n 1', CLI, dump]);
    expect(result).toMatchObject({ code: 0, stderr: "", stdout: expect.stringMatching(/^NAMESPACE/) });
  });
});

describe("explain", () => {
  test.each([
    [
      aPod([container("main", exited(0, 2)), container("istio-proxy", running())]),
      "will be a finding in 3m (main-terminated/Succeeded)",
    ],
    [
      aPod([container("main", running()), container("istio-proxy", running())]),
      "is not a finding: main is still at work",
    ],
    [
      aPod([container("main", exited(1))], { spec: { restartPolicy: "OnFailure" } }),
      "the kubelet will start main again",
    ],
    [withBadImage({ annotations: { "kube-limbo/ignore": "true" } }), "kube-limbo/ignore hides it"],
    [withBadImage({ age: 20 }), "delete-pod (the default), due in 40m"],
    [
      heldBySidecar({ annotations: { "kube-limbo/main-containers": "mian" } }),
      "names a container that it lacks (mian)",
    ],
    [
      aPod([container("shipper", running()), container("main", exited(0))]),
      "not sure which container does the work; if it was only main",
    ],
    [heldBySidecar(), "&& kube-limbo fix ci/task --yes"],
  ])("says %#", async (pod, words) => {
    expect(await on(dumpOf(pod), "explain", "ci/task")).toMatchObject({
      code: 0,
      stdout: expect.stringContaining(words),
    });
  });
});

test.each([["scan"], ["scan", "-o", "json"], ["scan", "-o", "yaml"], ["explain", "ci/task"]])(
  "%j lets no message drive the terminal",
  async (...args) => {
    const pod = aPod([container("main", waiting("CreateContainerConfigError", "\u001b[2Jgone\u009b\u202e\rover"))], {
      phase: "Pending",
    });
    const { stdout } = await on(dumpOf(pod), ...args);
    expect(stdout).toContain("gone");
    for (const character of "\u001b\u009b\u202e\r") expect(stdout).not.toContain(character);
  },
);

describe.concurrent("bad input gets one line that names the cause", () => {
  const withConfig = (text) => ["scan", "-f", dumpOf(), "--config", scratchFile("limbo.yaml", text)];
  const unreachable = async () => {
    const cluster = { server: `https://127.0.0.1:${await freePort()}` };
    const contexts = [{ name: "c", context: { cluster: "c", user: "u" } }];
    const kubeconfig = {
      "current-context": "c",
      clusters: [{ name: "c", cluster }],
      contexts,
      users: [{ name: "u", user: { token: "t" } }],
    };
    return ["scan", "--kubeconfig", scratchFile("kubeconfig", kubeconfig)];
  };

  test.each([
    ["kubeconfig", () => ["scan"]],
    ["kubeconfig", () => ["serve"]],
    ["connection refused", unreachable],
    [
      '"remediation.budgte"; the nearest known one is "budget"',
      () => withConfig("remediation: {budgte: {actions: 1}}"),
    ],
    ["grace.stuck: must be a duration with its unit", () => withConfig("grace: {stuck: 15}")],
    ["must be one of disabled, dry-run, enforce", () => withConfig("remediation: {mode: off}")],
    [
      "remediation.enforceNamespaces",
      () => withConfig("remediation:\n  mode: enforce\n  enforceNamespaces:\n  # - awx"),
    ],
    [
      "ImagePull is not a reason of stuck",
      () => withConfig("remediation: {rules: [{condition: stuck, reasons: [ImagePull], action: none}]}"),
    ],
    ['needs a "condition" or "reasons"', () => withConfig("remediation: {rules: [{action: delete-pod}]}")],
    ["notes.txt", () => ["scan", "-f", scratchFile("notes.txt", "not a dump")]],
    ["--now", () => ["scan", "-f", dumpOf(), "--now", "2026-06-11 12:00"]],
    ['--now: "2026-02-30', () => ["scan", "-f", dumpOf(), "--now", "2026-02-30T12:00:00Z"]],
    ['--since: "2026-04-31', () => ["history", "--since", "2026-04-31 12:00:00+02:00"]],
    ["--context is empty", () => ["fix", "-n", "ci", "--context", ""]],
    ["--selector is empty", () => ["fix", "-n", "ci", "-l", "a=b", "-l", " "]],
    ["--page-host is empty", () => ["serve", "--page-host="]],
    ["--config is given twice", () => [...withConfig("{}"), "--config", scratchFile("limbo.yaml", "{}")]],
    ["--values is given twice", () => ["doctor", "--values", "a.yaml", "--values", "b.yaml"]],
    ["is not a namespace's name", () => ["pause", "--state-namespace", "Kube Limbo"]],
    ["resume cannot leave namespaces out", () => ["resume", "--namespaces-denylist", "billing"]],
    ["label selector", () => ["scan", "-f", dumpOf(), "-l", "a=b=c"]],
    ["unknown option '--fial'", () => ["scan", "--fial"]],
    ["leaves no namespace", () => ["fix", "--yes", "-n", ""]],
    ["--yes needs -n", () => ["fix", "--yes"]],
    ["does not name a pod", () => ["fix", "ci/.."]],
    ["there is no pod or Job ci/absent", () => ["explain", "ci/absent", "-f", dumpOf()]],
    ["--for", () => ["pause", "--for", "2"]],
    ["holds no token", () => ["serve", "--from-file", dumpOf(), "--webhook-token-file", scratchFile("token", "\n")]],
  ])("%s", async (cause, argsOf) => {
    const { code, stdout, stderr } = await runCli(await argsOf(), { env: { KUBECONFIG: undefined } });
    expect([code, stdout, stderr.trimEnd().split("\n")]).toEqual([2, "", [expect.stringContaining(cause)]]);
  });
});
