import { setTimeout as sleep } from "node:timers/promises";
import { expect, type TestContext } from "vitest";
import {
  type Cluster,
  createNamespace,
  type Exporter,
  type ExporterOptions,
  startExporter,
  waitFor,
} from "../harness/index.js";

// With no node, every pod stays Pending: a finding at once under this configuration, unless it is gated.
const configFor = (namespace: string) => ({
  grace: { "pending-timeout": "0", "finalizer-orphan": "0" },
  remediation: {
    mode: "enforce",
    stateNamespace: namespace,
    rules: [{ condition: "pending-timeout", after: "0", action: "delete-pod" }],
  },
});

export function podNamed(name: string, namespace: string, spec: object = {}, metadata: object = {}) {
  const containers = [{ name: "main", image: "localhost/none" }];
  const whole = { restartPolicy: "Never", containers, ...spec };
  return { apiVersion: "v1", kind: "Pod", metadata: { name, namespace, ...metadata }, spec: whole };
}

export const GATED = { schedulingGates: [{ name: "wait" }] };

export type Story = Awaited<ReturnType<typeof beginStory>>;

/** A namespace with two findings, `doomed` and `lasting`, and a `healthy` pod. */
export async function beginStory(cluster: Cluster, context: TestContext) {
  const namespace = await createNamespace(cluster, "faults");
  await cluster.apply(
    podNamed("doomed", namespace),
    podNamed("lasting", namespace),
    podNamed("healthy", namespace, GATED),
  );
  const everReported = new Set<string>();
  let exporter: Exporter;
  let alerts = [];

  const findings = async () => {
    const names = (await exporter.findings()).filter((each) => each.namespace === namespace).map(({ name }) => name);
    for (const name of names) everReported.add(name);
    return names.sort();
  };
  const metric = async (name: string, labels = {}) => (await exporter.metrics()).value(name, labels);
  const pageText = async () => (await fetch(exporter.pageUrl)).text();
  const isStale = async (resource: string) => (await metric("limbo_watch_stale", { resource })) === 1;
  const counts = async () => ({
    findings: await findings(),
    counted: await metric("limbo_pending_timeout_pods", { namespace }),
    watched: await metric("limbo_watched_objects", { resource: "pods" }),
  });
  const untilCounts = (expected: object) =>
    waitFor("the counts", async () => expect(await counts()).toEqual(expected) ?? true);
  const untilFresh = () => waitFor("fresh data", async () => (await metric("limbo_watch_stale")) === 0);

  const story = {
    namespace,
    everReported,
    findings,
    metric,
    untilFresh,

    async serve(options: ExporterOptions): Promise<Exporter> {
      exporter = await startExporter({ config: configFor(namespace), args: ["-n", namespace], ...options });
      let running = true;
      context.onTestFinished(async () => {
        running = false;
        await exporter.stop();
      });
      // So that a finding that is false for a moment is caught too.
      void (async () => {
        while (running) await Promise.allSettled([findings(), sleep(250)]);
      })();
      return exporter;
    },

    untilFirstCounts: () => untilCounts({ findings: ["doomed", "lasting"], counted: 2, watched: 3 }),

    async changePods(): Promise<void> {
      await cluster.kubectl(["delete", "pod", "doomed", "--namespace", namespace, "--wait=false"]);
      await cluster.apply(podNamed("new-1", namespace), podNamed("new-2", namespace));
    },

    /** Staleness shows, the last good counts stand, and an alert is refused. */
    async expectStale(resource: string, cause: RegExp): Promise<void> {
      await waitFor(`${resource} to be stale`, () => isStale(resource));
      await waitFor(`the log to say ${cause}`, () => exporter.logs().some(({ msg }) => cause.test(msg)));
      expect(await metric("limbo_watch_errors_total", { resource })).toBeGreaterThan(0);
      expect(await counts()).toEqual({ findings: ["doomed", "lasting"], counted: 2, watched: 3 });
      expect(await pageText()).toContain("This data is stale");

      const due = (await exporter.metrics()).select("limbo_remediable_pods", { namespace });
      alerts = due.map(({ labels }) => labels);
      expect((await exporter.sendAlert(...alerts)).status).toBe(202);
      const refused = () => metric("limbo_remediation_refusals_total", { guard: "stale-data" });
      await waitFor("both pods to be refused", async () => (await refused()) === 2);
      expect(await metric("limbo_remediations_total")).toBe(0);
    },

    /** The exporter shows exactly what `changePods` left, deletes only what an alert named, and stops cleanly. */
    async expectTruth(): Promise<void> {
      await untilFresh();
      // A long fault outlasts the first alert, which Alertmanager would have repeated.
      await exporter.sendAlert(...alerts);
      const left = [...(alerts.length > 0 ? [] : ["lasting"]), "new-1", "new-2"];
      await untilCounts({ findings: left, counted: left.length, watched: left.length + 1 });
      expect(await pageText()).not.toContain("This data is stale");
      expect([...everReported].sort()).toEqual(["doomed", "lasting", "new-1", "new-2"]);
      expect((await cluster.list("pods", namespace)).map(({ metadata }) => metadata.name)).toEqual([
        "healthy",
        ...left,
      ]);
      expect(await exporter.stop()).toBe(0);
    },

    /** Pods change while the fault lasts. */
    async livesThrough(fault: { begin(): unknown; cause: RegExp; end(): unknown }): Promise<void> {
      await story.untilFirstCounts();
      await fault.begin();
      await story.changePods();
      await story.expectStale("pods", fault.cause);
      await fault.end();
      await story.expectTruth();
    },
  };
  return story;
}
