import { readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import {
  accountKubeconfig,
  createNamespace,
  makeFinalizerOrphan,
  output,
  runCli,
  scratchDir,
  scratchFile,
  sharedCluster,
  waitFor,
} from "../harness/index.js";
import { runCounter } from "../scenes/completions.js";
import { DELETE_UNSCHEDULED, enforcing, READ_ONLY } from "../scenes/remediation.js";
import { job, jobOutcome, pod, podSpec, sleeper, unscheduledPod } from "../scenes/workloads.js";

async function scene(remediation = {}, grace = {}) {
  const cluster = sharedCluster();
  const namespace = await createNamespace(cluster, "commands");
  const settings = enforcing(
    namespace,
    { mode: "disabled", budget: { actions: 0 }, rules: [DELETE_UNSCHEDULED], ...remediation },
    grace,
  );
  const config = scratchFile("limbo.yaml", settings);
  const env = { XDG_STATE_HOME: scratchDir("state") };
  const cli = (args, { kubeconfig = cluster.kubeconfig, input = undefined } = {}) =>
    runCli([...args, "--kubeconfig", kubeconfig, "--config", config], { input, env });
  const names = async () => (await cluster.list("pods", namespace)).map(({ metadata }) => metadata.name);
  return { cluster, namespace, cli, names };
}

describe.concurrent("commands on a real cluster", () => {
  test("fix shows the plan, asks, and acts whatever the mode and the budget", async () => {
    const { cluster, namespace, cli, names } = await scene();
    const optedOut = { annotations: { "kube-limbo/remediate": "false" } };
    await cluster.apply(
      ...["one", "two"].map((name) => unscheduledPod(namespace, name)),
      unscheduledPod(namespace, "kept", optedOut),
    );
    const reader = await accountKubeconfig(cluster, namespace, READ_ONLY);

    const rehearsal = await cli(["fix", "-n", namespace, "--dry-run"], { kubeconfig: reader });
    expect(rehearsal.stdout).toMatch(/one +pending-timeout\/Unschedulable +delete-pod/);
    expect(rehearsal.stdout).toMatch(/kept .*delete-pod is refused \(opted-out\)/);
    for (const input of ["n\n", ""])
      expect((await cli(["fix", "-n", namespace], { input })).stdout).toContain("Nothing was changed");
    expect(await cli(["fix", "-n", namespace, "--yes"], { kubeconfig: reader })).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("whether remediation is paused"),
    });
    expect(await names()).toEqual(["kept", "one", "two"]);

    expect(await cli(["fix", `${namespace}/one`, "--yes"])).toMatchObject({
      code: 0,
      stderr: expect.stringContaining('"by":"fix"'),
    });
    expect(await names()).toEqual(["kept", "two"]);
    expect(await cli(["fix", "-n", namespace], { input: "y\n" })).toMatchObject({
      code: 0,
      stdout: expect.stringContaining("two: delete-pod done"),
    });
    expect(await names()).toEqual(["kept"]);
    const { actions } = JSON.parse((await cli(["history", "-n", namespace, "-o", "json"])).stdout);
    expect(actions.map(({ name, outcome }) => `${name} ${outcome}`).sort(), "with no evidence configured").toEqual([
      "one done",
      "two done",
    ]);
  });

  test("fix says why a named pod has nothing to be done", async () => {
    const { cluster, namespace, cli } = await scene({}, { unschedulable: "1h" });
    await cluster.apply(unscheduledPod(namespace, "young"));
    expect((await cli(["fix", `${namespace}/young`])).stdout).toMatch(
      /young is pending-timeout.* within its grace, which ends in (59m|1h)/,
    );
  });

  test("fix clears a fresh mess once a person has decided, and touches nothing else", async () => {
    const { cluster, namespace, cli, names } = await scene(
      { rules: [{ owner: { name: "guarded" }, action: "none" }] },
      { unschedulable: "1h" },
    );
    const labels = { app: "runner" };
    const forever = { labels, spec: { schedulerName: "nobody", restartPolicy: "Always" } };
    await cluster.apply(
      ...["one", "guarded"].map((name) => unscheduledPod(namespace, name, { labels })),
      unscheduledPod(namespace, "service", forever),
      unscheduledPod(namespace, "bystander"),
    );
    const decided = ["fix", "-n", namespace, "--grace", "0s", "--action", "delete-pod", "--yes"];
    expect([
      (await cli(["scan", "-n", namespace, "--fail"])).code,
      (await cli(["scan", "-n", namespace, "--grace", "0s", "--fail"])).code,
    ]).toEqual([0, 1]);
    for (const words of [decided, [...decided, `ns/${namespace}`]])
      expect(await cli(words)).toMatchObject({
        code: 2,
        stderr: expect.stringContaining("needs a named object or a selector"),
      });

    const { code, stdout, stderr } = await cli([...decided, "-l", "app=runner", "-o", "json"]);

    expect(JSON.parse(stdout).actions.sort((a, b) => a.name.localeCompare(b.name))).toMatchObject([
      { name: "one", action: "delete-pod", outcome: "done" },
      { name: "service", outcome: "refused", guard: "rerun" },
    ]);
    expect([code, stderr]).toEqual([1, expect.stringMatching(/NAMESPACE +NAME.*add --accept-rerun/s)]);
    expect((await cli([...decided, "service", "--accept-rerun"])).code).toBe(0);
    expect(await names()).toEqual(["bystander", "guarded"]);
  });

  test("fix on a Job or a namespace acts on the pods that hold it up, and prints the way out for the rest", async () => {
    const { cluster, namespace, cli } = await scene({}, { "main-terminated": "1h", stuck: "1s" });
    const counter = runCounter();
    const held = { apiVersion: "v1", kind: "ConfigMap", metadata: { name: "held", finalizers: ["example.com/keep"] } };
    const orphan = await makeFinalizerOrphan(cluster, { deleteNamespace: false });
    await cluster.apply(counter.job(namespace, "wanted"), counter.job(namespace, "other"), {
      ...held,
      metadata: { ...held.metadata, namespace: orphan.namespace },
    });
    await cluster.kubectl(["delete", "namespace", orphan.namespace, "--wait=false"]);
    const scanned = async () =>
      (await cli(["scan", "-n", namespace, "--grace", "0s", "--reason", "Succeeded", "-o", "name"])).stdout;
    await waitFor("both mains to end", async () => /^pod\/other-.*\npod\/wanted-/.test(await scanned()));

    expect((await cli(["fix", "job/wanted", "-n", namespace, "--grace", "0s", "--yes"])).stdout).toMatch(
      /wanted-\w+: complete-pod done/,
    );

    await waitFor(
      "the Job to end",
      async () => jobOutcome(await cluster.get("job", "wanted", namespace))?.type === "Complete",
    );
    expect([await scanned(), counter.runsOf("wanted").length]).toEqual([
      expect.stringMatching(/^pod\/other-\w+\n$/),
      1,
    ]);
    const fixNamespace = (flag) =>
      cli(["fix", `ns/${orphan.namespace}`, flag, "-o", "json"]).then(({ stdout }) => JSON.parse(stdout));
    await waitFor("the orphan to be due", async () => (await fixNamespace("--dry-run")).actions.length > 0);
    expect((await fixNamespace("--yes")).actions).toMatchObject([
      { name: orphan.name, action: "remove-finalizer", outcome: "done" },
    ]);
    const way = await waitFor("the ConfigMap to be stuck", async () => (await fixNamespace("--yes")).wayOut[0]);
    expect(way.command).toContain("example.com/keep");
  });

  test("pause fails where it finds no state, and once it has found one, fix and explain obey it", async () => {
    const { cluster, namespace, cli, names } = await scene();
    expect(await cli(["pause"])).toMatchObject({ code: 2, stderr: expect.stringContaining("found no exporter state") });
    const metadata = { namespace, name: "kube-limbo-state", labels: { "kube-limbo/state": "true" } };
    await cluster.apply({ apiVersion: "v1", kind: "ConfigMap", metadata }, unscheduledPod(namespace, "task"));
    expect((await cli(["pause"])).code).toBe(0);

    expect(await cli(["fix", "-n", namespace, "--yes"])).toMatchObject({
      code: 1,
      stdout: expect.stringContaining("refused (paused)"),
    });
    expect((await cli(["explain", `${namespace}/task`])).stdout).toMatch(/paused +REFUSES/);
    expect(await names()).toEqual(["task"]);
  });

  test("explain reads the cause from Events for a volume that will not mount and a Job that quota refuses", async () => {
    const { cluster, namespace, cli } = await scene({}, { stuck: "1s" });
    const mounting = sleeper("main", { volumeMounts: [{ name: "keys", mountPath: "/keys" }] });
    await cluster.apply(
      pod(namespace, "mounting", [mounting], {
        spec: { volumes: [{ name: "keys", secret: { secretName: "absent-keys" } }] },
      }),
    );
    await cluster.apply({
      apiVersion: "v1",
      kind: "ResourceQuota",
      metadata: { namespace, name: "tight" },
      spec: { hard: { pods: "1" } },
    });
    await waitFor("the quota", async () => (await cluster.get("quota", "tight", namespace)).status?.used?.pods === "1");
    await cluster.apply(job(namespace, "refused", podSpec([sleeper("main")])));
    const explains = (name, pattern) =>
      waitFor(`the cause of ${name}`, async () => {
        expect((await cli(["explain", name, "-n", namespace])).stdout).toMatch(pattern);
        return true;
      });

    await explains("mounting", /is a finding: pending-timeout\/Creating.*FailedMount.*absent-keys/s);
    await explains("job/refused", /is a finding: stuck\/NoPods.*exceeded quota: tight/s);
    const { stdout, code } = await cli(["scan", "-n", namespace, "-o", "json", "--fail"]);
    expect([code, JSON.parse(stdout).findings.map(({ reason }) => reason)]).toEqual([1, ["Creating", "NoPods"]]);
  });

  // test/isolated/phase-lock.test.ts runs the command for complete-pod.
  test("the commands that explain prints do what they say", async () => {
    const { cluster, namespace, cli, names } = await scene({ rules: [{ ...DELETE_UNSCHEDULED, action: "evict-pod" }] });
    const [orphan] = await Promise.all([
      makeFinalizerOrphan(cluster, { deleteNamespace: false }),
      cluster.apply(unscheduledPod(namespace, "evicted")),
    ]);
    const env = { PATH: `${dirname(cluster.address.kubectl)}:${process.env.PATH}`, KUBECONFIG: cluster.kubeconfig };

    for (const name of [`${namespace}/evicted`, `${orphan.namespace}/${orphan.name}`]) {
      const [, command] = await waitFor(`a command for ${name}`, async () =>
        /^Way out: +(.*)$/m.exec((await cli(["explain", name])).stdout),
      );
      await output("sh", ["-c", command], { env });
    }

    expect(await names()).toEqual([]);
    expect(await cluster.list("pods", orphan.namespace)).toEqual([]);
  });

  test("a missing permission is named in one line", async () => {
    const { cluster, namespace, cli } = await scene();
    const kubeconfig = await accountKubeconfig(cluster, namespace, READ_ONLY.slice(0, 1));

    const { code, stderr } = await cli(["scan", "-n", namespace], { kubeconfig });

    expect([code, stderr]).toEqual([2, expect.stringMatching(/^kube-limbo: missing permission: list jobs .*\n$/)]);
  });
});

describe.concurrent("the installed exporter's configuration", () => {
  /** Leaves the ConfigMap that the chart would, and a pod that only this configuration makes a finding. */
  async function install(remediation = (_tenant) => ({})) {
    const cluster = sharedCluster();
    const [home, tenant] = await Promise.all(["home", "tenant"].map((name) => createNamespace(cluster, name)));
    const settings = {
      grace: { unschedulable: "0s" },
      remediation: { rules: [DELETE_UNSCHEDULED], ...remediation(tenant) },
    };
    const metadata = { namespace: home, name: "limbo", labels: { "app.kubernetes.io/name": "kube-limbo" } };
    await cluster.apply(
      { apiVersion: "v1", kind: "ConfigMap", metadata, data: { "config.yaml": JSON.stringify(settings) } },
      unscheduledPod(tenant, "task"),
    );
    const env = { XDG_STATE_HOME: scratchDir("state") };
    const cli = (...args) => runCli([...args, "-n", tenant, "--kubeconfig", cluster.kubeconfig], { env });
    return { cluster, home, tenant, cli, stateHome: env.XDG_STATE_HOME };
  }

  test("is used by scan, explain and fix, which say so in one line", async () => {
    const { cluster, home, tenant, cli } = await install((tenant) => ({ excludeNamespaces: [tenant] }));
    const stderr = expect.stringMatching(
      new RegExp(`^.*using the exporter's configuration, ConfigMap ${home}/limbo\n$`),
    );

    for (const [args, shown] of [
      [["scan"], /Unschedulable/],
      [["explain", "task"], /excluded-namespace +REFUSES/],
      [["fix", "--yes"], /refused \(excluded-namespace\)/],
    ]) {
      expect(await cli(...args, "--state-namespace", home)).toMatchObject({
        code: 0,
        stdout: expect.stringMatching(shown),
        stderr,
      });
    }
    expect(await cluster.find("pod", "task", tenant)).toBeDefined();
  });

  test("gives way to --config and --no-installed-config, and is never taken from another namespace", async () => {
    const { home, tenant, cli } = await install();
    const scan = async (...flags) => {
      const { stdout, stderr } = await cli("scan", "-o", "json", ...flags);
      return [JSON.parse(stdout).findings.map(({ action }) => action), stderr];
    };
    const own = scratchFile("limbo.yaml", { grace: { unschedulable: "0s" } });

    expect(await scan("--state-namespace", home)).toEqual([["delete-pod"], expect.stringContaining(home)]);
    expect(await scan("--state-namespace", home, "--config", own)).toEqual([[null], ""]);
    expect(await scan("--state-namespace", home, "--no-installed-config")).toEqual([[], ""]);
    expect(await scan("--state-namespace", tenant)).toEqual([[], expect.stringContaining("using the defaults")]);
    expect(await scan()).toEqual([[], expect.stringContaining("using the defaults, as namespace kube-limbo")]);
  });

  test("leaves fix's evidence where the user can write, and a refused action makes fix exit 1", async () => {
    const directory = join(scratchFile("file", ""), "evidence");
    const { cluster, home, tenant, cli, stateHome } = await install(() => ({ evidence: { directory } }));
    await cluster.apply(
      unscheduledPod(tenant, "service", { spec: { schedulerName: "nobody", restartPolicy: "Always" } }),
    );
    const folder = join(stateHome, "kube-limbo", "evidence");

    const { code, stdout } = await cli("fix", "--yes", "--state-namespace", home);

    expect([code, stdout]).toEqual([
      1,
      expect.stringMatching(/service .*refused \(rerun\).*1 due action refused.*task: delete-pod done/s),
    ]);
    expect(stdout).toContain(`Evidence: ${folder}`);
    expect(readdirSync(folder)).toEqual([expect.stringContaining(`_${tenant}_task_`)]);
    expect((await cli("explain", "task", "--state-namespace", home)).stdout).toMatch(/is gone.*delete-pod/s);
  });

  test("leads fix to a pause in the namespace that it names for the state", async () => {
    const { cluster, home, tenant, cli } = await install((tenant) => ({ stateNamespace: tenant }));
    const metadata = { namespace: tenant, name: "kube-limbo-state", labels: { "kube-limbo/state": "true" } };
    await cluster.apply({ apiVersion: "v1", kind: "ConfigMap", metadata, data: { pause: "{}" } });

    expect(await cli("fix", "--yes", "--state-namespace", home)).toMatchObject({
      code: 1,
      stdout: expect.stringContaining("refused (paused)"),
    });
  });
});
