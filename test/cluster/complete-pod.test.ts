import { describe, expect, test } from "vitest";
import {
  accountKubeconfig,
  createNamespace,
  NODE_NAME,
  RESERVATIONS,
  reservation,
  sharedCluster,
  startExporter,
  waitFor,
} from "../harness/index.js";
import { keepKilling, runCounter, SHAPES, tally } from "../scenes/completions.js";
import {
  allowReserving,
  enforcing,
  keepAlerting,
  outcomeFor,
  outcomesIn,
  refusalFor,
  rightsFor,
} from "../scenes/remediation.js";
import { jobOutcome, pod, shell, sleeper } from "../scenes/workloads.js";

const LONG = 280_000;
const ANNOTATION = "kube-limbo/completed-at";

async function scene(onTestFinished, { replicas = 1, remediation = {}, start = true } = {}) {
  const cluster = sharedCluster();
  const namespace = await createNamespace(cluster, "complete");
  await allowReserving(cluster, namespace);
  const kubeconfig = await accountKubeconfig(cluster, namespace, rightsFor("complete-pod"));
  const launch = async () => {
    const exporter = await startExporter({
      kubeconfig,
      config: enforcing(namespace, remediation),
      args: ["-n", namespace],
    });
    onTestFinished(async () => void (await exporter.stop()));
    return exporter;
  };
  const exporters = start ? await Promise.all(Array.from({ length: replicas }, launch)) : [];
  onTestFinished(keepAlerting(...exporters));
  const counter = runCounter();
  const settled = () =>
    waitFor(
      "every Job to end and every sidecar to stop",
      async () => {
        const jobs = await tally(cluster, namespace, counter);
        expect(jobs.filter(({ outcome, stillRunning }) => !outcome || stillRunning > 0)).toEqual([]);
        return jobs;
      },
      LONG,
    );
  return { cluster, namespace, exporters, counter, settled, launch };
}

function expectExactlyOnce(jobs) {
  for (const each of jobs) {
    const { completions } = each;
    expect(each).toMatchObject({ outcome: "Complete", runs: completions, succeeded: completions, failed: 0 });
  }
}

describe.concurrent("complete-pod", () => {
  test("Jobs held by a sidecar that ignores SIGTERM complete, run once, and keep their logs", async ({
    onTestFinished,
  }) => {
    const { cluster, namespace, exporters, counter, settled } = await scene(onTestFinished);
    await cluster.apply(
      counter.job(namespace, "nine", { parallelism: 3, completions: 9 }),
      ...Object.entries(SHAPES).map(([name, shape]) =>
        counter.job(namespace, name, { ...shape, parallelism: 2, completions: 2 }),
      ),
    );

    const jobs = await settled();

    expect(jobs).toHaveLength(5);
    expectExactlyOnce(jobs);
    for (const { phases, completions, pods } of jobs) {
      expect(phases).toEqual(Array(completions).fill("Succeeded"));
      expect(await cluster.kubectl(["logs", "-n", namespace, pods[0], "-c", "work"])).toBe("the work is done\n");
    }
    expect(
      counter
        .runsOf("indexed")
        .map((pod) => pod.split("-")[1])
        .sort(),
    ).toEqual(["0", "1"]);
    await waitFor("17 outcomes", () => outcomesIn(exporters[0]).length >= 17);
    expect(outcomesIn(exporters[0]).map(({ outcome }) => outcome)).toEqual(Array(17).fill("done"));
  });

  test("they still run once while both of two replicas are killed at random moments", async ({ onTestFinished }) => {
    const { cluster, namespace, exporters, counter, settled } = await scene(onTestFinished, { replicas: 2 });
    const killers = exporters.map((exporter, index) => keepKilling(exporter, 1234567 + index));
    const stopKilling = () => Promise.all(killers.map((stop) => stop()));
    onTestFinished(async () => void (await stopKilling()));
    await cluster.apply(
      ...Object.entries(SHAPES).map(([name, shape]) =>
        counter.job(namespace, name, { ...shape, parallelism: 3, completions: 6 }),
      ),
    );

    const jobs = await settled();

    expect(jobs).toHaveLength(4);
    expectExactlyOnce(jobs);
    for (const kills of await stopKilling()) expect(kills).toBeGreaterThan(0);
  });

  test("a SIGTERM does not cut a completion short", async ({ onTestFinished }) => {
    const { cluster, namespace, exporters, counter, settled } = await scene(onTestFinished);
    const [exporter] = exporters;
    await cluster.apply(counter.job(namespace, "late", { completions: 1 }));
    const { evidence } = await waitFor(
      "the action to begin",
      () => exporter.logs().find((line) => line.evidence),
      LONG,
    );

    expect(await exporter.stop("SIGTERM")).toBe(0);

    expect((await cluster.get("pod", evidence.name, namespace)).status.phase).toBe("Succeeded");
    expectExactlyOnce(await settled());
  });

  test("a failed main counts against backoffLimit and podFailurePolicy", async ({ onTestFinished }) => {
    const { cluster, namespace, counter, settled } = await scene(onTestFinished);
    const rule = { action: "FailJob", onExitCodes: { containerName: "work", operator: "In", values: [42] } };
    await cluster.apply(
      counter.job(namespace, "retried", { exitCode: 1, backoffLimit: 1 }),
      counter.job(namespace, "fatal", { exitCode: 42, backoffLimit: 6, podFailurePolicy: { rules: [rule] } }),
    );

    await settled();

    const reasonOf = async (name) => jobOutcome(await cluster.get("job", name, namespace)).reason;
    expect([await reasonOf("retried"), counter.runsOf("retried").length]).toEqual(["BackoffLimitExceeded", 2]);
    expect([await reasonOf("fatal"), counter.runsOf("fatal").length]).toEqual(["PodFailurePolicy", 1]);
  });

  test("a failed main is left alone where its sidecar's end would fail the whole Job", async ({ onTestFinished }) => {
    const { cluster, namespace, exporters, counter } = await scene(onTestFinished);
    await cluster.apply(counter.job(namespace, "wary", { ...SHAPES["fail-on-137"], exitCode: 3, backoffLimit: 6 }));
    const { metadata } = await waitFor("its pod", async () => (await cluster.list("pods", namespace))[0]);
    const outcome = async () => jobOutcome(await cluster.get("job", "wary", namespace));

    await refusalFor(exporters[0], metadata.name, "failure-policy", LONG);

    expect([(await cluster.get("pod", metadata.name, namespace)).status.phase, await outcome()]).toEqual([
      "Running",
      undefined,
    ]);

    // What the guard has spared the Job.
    const patch = { metadata: { annotations: { "test.example/at": "now" } }, status: { phase: "Failed" } };
    const target = ["pod", metadata.name, "-n", namespace, "--subresource=status"];
    await cluster.kubectl(["patch", ...target, "--type=merge", "-p", JSON.stringify(patch)]);
    expect((await waitFor("the Job to fail", outcome, LONG)).message).toMatch(/istio-proxy .* exit code 137/);
  });

  test("an ownerless pod ends Completed, and its sidecar gets its grace", async ({ onTestFinished }) => {
    const { cluster, namespace, exporters } = await scene(onTestFinished);
    const flushing = shell("istio-proxy", "trap 'sleep 3; echo flushed; exit 1' TERM; while :; do sleep 1; done");
    await cluster.apply(
      pod(namespace, "task", [shell("work", "true"), flushing], { spec: { terminationGracePeriodSeconds: 60 } }),
    );

    expect(await outcomeFor(exporters[0], "task", LONG)).toMatchObject({ outcome: "done", action: "complete-pod" });

    const { status } = await cluster.get("pod", "task", namespace);
    const [proxy, work] = status.containerStatuses.map(({ state }) => state.terminated);
    expect([status.phase, work.exitCode, proxy.exitCode]).toEqual(["Succeeded", 0, 1]);
    expect(await cluster.kubectl(["logs", "-n", namespace, "task", "-c", "istio-proxy"])).toContain("flushed");
    const events = await cluster.list("events", namespace);
    expect(events.filter(({ reason }) => reason === "LimboRemediated")).toHaveLength(1);
  });

  test("a start-up finishes what has a reservation, with no alert or budget, and believes no forged annotation", async ({
    onTestFinished,
  }) => {
    const remediation = { budget: { actions: 0 } };
    const { cluster, namespace, launch } = await scene(onTestFinished, { start: false, remediation });
    const ended = [shell("work", "true"), sleeper("istio-proxy")];
    const spec = { terminationGracePeriodSeconds: 1 };
    await cluster.apply(
      pod(namespace, "begun", ended, { spec }),
      pod(namespace, "forged", ended, { annotations: { [ANNOTATION]: "2026-01-01T00:00:00Z" } }),
      pod(namespace, "working", [sleeper("work"), sleeper("istio-proxy")]),
      pod(namespace, "unknown", [shell("work", "true"), sleeper("uploader")]),
      pod(namespace, "opted-out", ended, { annotations: { "kube-limbo/remediate": "false" } }),
    );
    const pods = await waitFor("the mains to end", async () => {
      const all = await cluster.list("pods", namespace);
      return (
        all.filter(({ status }) => status.containerStatuses?.some(({ state }) => state.terminated)).length === 4 && all
      );
    });
    const expiry = { "kube-limbo/expires-at": new Date(Date.now() + LONG).toISOString() };
    const reservations = pods
      .filter(({ metadata }) => metadata.name !== "forged")
      .map(({ metadata: { name, uid } }) =>
        reservation(
          `reservation-${uid}`,
          NODE_NAME,
          {},
          { ...expiry, "kube-limbo/reserved-for": `${namespace}/${name}` },
        ),
      );
    await cluster.apply(...reservations);
    const names = reservations.map(({ metadata }) => metadata.name);
    onTestFinished(async () => {
      await cluster.kubectl(["delete", "pod", "-n", RESERVATIONS, ...names, "--force", "--ignore-not-found"]);
    });

    const exporter = await launch();

    expect((await outcomeFor(exporter, "begun", LONG)).outcome).toBe("done");
    await refusalFor(exporter, "opted-out", "opted-out");
    const phases = (await cluster.list("pods", namespace)).map(
      ({ metadata, status }) => `${metadata.name} ${status.phase}`,
    );
    expect(phases).toEqual([
      "begun Succeeded",
      "forged Running",
      "opted-out Running",
      "unknown Running",
      "working Running",
    ]);
    expect(await cluster.find("pod", names[0], RESERVATIONS)).toBeUndefined();
  });

  test("a pod that its Job no longer tracks is refused, unless it is one that went back to Running", async ({
    onTestFinished,
  }) => {
    const { cluster, namespace, exporters, counter } = await scene(onTestFinished);
    await cluster.apply(counter.job(namespace, "untracked", { completions: 1 }));
    const [{ metadata }] = await waitFor("its pod", async () => {
      const pods = await cluster.list("pods", namespace);
      return pods.length > 0 && pods;
    });
    const patch = (change) =>
      cluster.kubectl([
        "patch",
        "-n",
        namespace,
        "pod",
        metadata.name,
        "--type=merge",
        "-p",
        JSON.stringify({ metadata: change }),
      ]);
    await patch({ finalizers: null });

    await refusalFor(exporters[0], metadata.name, "uncounted");
    expect((await cluster.get("pod", metadata.name, namespace)).status.phase).toBe("Running");

    await patch({ annotations: { [ANNOTATION]: "2026-01-01T00:00:00Z" } });
    expect((await outcomeFor(exporters[0], metadata.name)).outcome).toBe("done");
    expect(exporters[0].output()).toContain("so it was deleted");
    await waitFor("the pod to go", async () => !(await cluster.find("pod", metadata.name, namespace)));
  });
});
