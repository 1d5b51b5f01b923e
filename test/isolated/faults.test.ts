import { writeFileSync } from "node:fs";
import { setImmediate as nextTurn } from "node:timers/promises";
import { afterAll, beforeAll, describe, expect, type TestContext, test, vi } from "vitest";
import { connect } from "../../src/cluster/connect.js";
import { listCluster } from "../../src/cluster/list.js";
import { mayI } from "../../src/cluster/reads.js";
import { JOB_FINALIZER } from "../../src/model/names.js";
import { selfSigned } from "../faults/certificate.js";
import { recordingFeed, requiredIn } from "../faults/feed.js";
import { base64, execPlugin, partsOf, withUser } from "../faults/kubeconfig.js";
import { type Call, type FaultProxy, pass, refuse, startFaultProxy } from "../faults/proxy.js";
import { beginStory, GATED, podNamed } from "../faults/story.js";
import {
  accountKubeconfig,
  type ClusterOptions,
  createNamespace,
  type OwnCluster,
  scratchFile,
  startCluster,
  waitFor,
} from "../harness/index.js";
import { DEFAULT_KUBERNETES } from "../harness/install/programs.js";

vi.setConfig({ maxConcurrency: 12 });

const HOUR = 3_600_000;
const ALL_IT_NEEDS = [
  { apiGroups: ["", "batch"], resources: ["pods", "jobs", "namespaces", "events"], verbs: ["get", "list", "watch"] },
  { apiGroups: [""], resources: ["pods"], verbs: ["delete"] },
  { apiGroups: [""], resources: ["configmaps"], verbs: ["get", "create", "update"] },
];
const hasRestartRules = Number(DEFAULT_KUBERNETES.split(".")[1]) >= 34;
const client = selfSigned("certified");
let cluster: OwnCluster;

beforeAll(async () => {
  const apiServerFlags = [`--client-ca-file=${scratchFile("clients.crt", client.cert)}`];
  if (hasRestartRules) apiServerFlags.push("--feature-gates=ContainerRestartRules=true");
  cluster = await startCluster({ node: false, apiServerFlags });
});
afterAll(() => cluster.stop());

async function ownCluster({ onTestFinished }: TestContext, options: ClusterOptions = {}) {
  const own = await startCluster({ node: false, ...options });
  onTestFinished(() => own.stop());
  return own;
}

async function proxyFor({ onTestFinished }: TestContext, kubeconfig = cluster.kubeconfig) {
  const proxy = await startFaultProxy(kubeconfig);
  onTestFinished(proxy.close);
  return proxy;
}

function untilWatching({ calls }: FaultProxy) {
  const watches = (resource) =>
    calls.some((call) => call.resource === resource && call.isWatch && call.response.headersSent);
  return waitFor("both watches", () => watches("pods") && watches("jobs"));
}

async function behindProxy(context: TestContext, faults: FaultProxy["faults"] = {}) {
  const [story, proxy] = await Promise.all([beginStory(cluster, context), proxyFor(context)]);
  proxy.faults = faults;
  const exporter = await story.serve({ kubeconfig: proxy.kubeconfig });
  await untilWatching(proxy);
  return { story, proxy, exporter, heal: () => Object.assign(proxy, { faults }) };
}

function interceptAll(proxy: FaultProxy, resource: string, answer: (call: Call) => unknown): void {
  proxy.faults = { before: (call) => call.resource === resource && answer(call) };
  proxy.cutWatches();
}

function gate() {
  let open = () => {};
  const opened = new Promise<void>((resolve) => {
    open = resolve;
  });
  return { open, opened };
}

function onlyJson({ headers }: Call): void {
  headers.accept = "application/json";
}

// The slow ones come first.
describe.concurrent("the exporter", () => {
  test("notices a connection that goes silent without closing", async (context) => {
    const { story, proxy, heal } = await behindProxy(context);

    await story.livesThrough({
      begin: () => {
        proxy.faults = { relay: (call, chunk) => call.resource === "pods" || pass(call, chunk) };
      },
      cause: /cannot follow pods.*no answer in/,
      end: heal,
    });
  });

  test("lives through a crash of the API server, and the 410 that follows", async (context) => {
    const own = await ownCluster(context);
    const [story, proxy] = await Promise.all([beginStory(own, context), proxyFor(context, own.kubeconfig)]);
    const exporter = await story.serve({ kubeconfig: proxy.kubeconfig, args: [] });
    await story.untilFirstCounts();

    await own.stopApiServer();
    for (const resource of ["pods", "jobs", "namespaces"]) await story.expectStale(resource, /cannot reach/);
    // Keeps the exporter out until the server has forgotten the changes that it missed.
    proxy.faults = { before: ({ response }) => response.destroy() };
    await own.startApiServer();
    await story.changePods();
    await own.startApiServer();
    proxy.faults = {};

    await story.expectTruth();
    expect(exporter.output()).toMatch(/cannot follow pods: .*410 Gone/);
    expect(exporter.output()).toContain("following pods again");
  });

  test("waits, unready and with no counts, for an API server that is down at start", async (context) => {
    const own = await ownCluster(context);
    const story = await beginStory(own, context);
    await own.stopApiServer();

    const exporter = await story.serve({ kubeconfig: own.kubeconfig, args: [], ready: false });
    const errors = () => story.metric("limbo_watch_errors_total", { resource: "pods" });
    await waitFor("a second try", async () => (await errors()) > 1);

    expect((await fetch(`${exporter.url}/readyz`)).status).toBe(503);
    expect((await exporter.metrics()).select("limbo_pods")).toEqual([]);
    expect(await story.metric("limbo_watch_stale", { resource: "pods" })).toBe(1);
    await own.startApiServer();
    await story.untilFirstCounts();
    await story.changePods();
    await story.expectTruth();
  });

  test("shows nothing of a list whose pages expire, and lists again", async (context) => {
    // Only a server without a cache pages a first list.
    const own = await ownCluster(context, { apiServerFlags: ["--watch-cache=false"] });
    const [story, proxy] = await Promise.all([beginStory(own, context), proxyFor(context, own.kubeconfig)]);
    const secondPage = gate();
    proxy.faults.before = ({ resource, query }) => {
      if (resource === "pods" && query.has("limit")) query.set("limit", "1");
      return query.has("continue") && secondPage.opened;
    };
    const exporter = await story.serve({ kubeconfig: proxy.kubeconfig, ready: false });
    await waitFor("the second page", () => proxy.calls.some(({ query }) => query.has("continue")));

    await story.changePods();
    await own.compactEtcd();
    expect((await exporter.metrics()).select("limbo_pods")).toEqual([]);
    secondPage.open();

    await waitFor("the findings", async () => (await story.findings()).length >= 3);
    expect([...story.everReported].sort()).toEqual(["lasting", "new-1", "new-2"]);
    expect(await story.metric("limbo_watched_objects", { resource: "pods" })).toBe(4);
    expect(exporter.output()).toMatch(/cannot follow pods.*410 Gone/);
  });

  test.for(["a token file", "a credential plugin"])("takes the next token from %s", async (source, context) => {
    const story = await beginStory(cluster, context);
    const { namespace } = story;
    const accountOf = (name: string) => accountKubeconfig(cluster, namespace, ALL_IT_NEEDS, { name });
    const [first, second] = await Promise.all([accountOf("first"), accountOf("second")]);
    const tokenFile = scratchFile("token", partsOf(first).user.token);
    const plugin = execPlugin(partsOf(first).user);
    const proxy = await proxyFor(context);
    const user = source === "a token file" ? { tokenFile } : { exec: plugin.exec };
    const exporter = await story.serve({ kubeconfig: withUser(proxy.kubeconfig, user) });
    await untilWatching(proxy);

    await story.livesThrough({
      begin: async () => {
        await cluster.kubectl(["delete", "serviceaccount", "first", "--namespace", namespace]);
        const old = await connect({ kubeconfig: first });
        const ask = () => mayI(old, { verb: "get", group: "", resource: "pods" }).catch(({ status }) => status);
        await waitFor("the token to expire", async () => (await ask()) === 401);
        proxy.cutWatches();
      },
      cause: /cannot follow pods.*401 Unauthorized/,
      end: () => {
        writeFileSync(tokenFile, partsOf(second).user.token);
        writeFileSync(plugin.statusFile, JSON.stringify(partsOf(second).user));
      },
    });

    for (const account of [first, second]) expect(exporter.output()).not.toContain(partsOf(account).user.token);
  });

  test("names a permission that is taken away, and recovers when it is given back", async (context) => {
    const story = await beginStory(cluster, context);
    const { namespace } = story;
    const account = await accountKubeconfig(cluster, namespace, ALL_IT_NEEDS, { name: "limbo" });
    const proxy = await proxyFor(context, account);
    await story.serve({ kubeconfig: proxy.kubeconfig });
    await untilWatching(proxy);
    const allow = (...verbs: string[]) => {
      const patch = JSON.stringify([{ op: "replace", path: "/rules/0/verbs", value: verbs }]);
      return cluster.kubectl(["patch", "role", "limbo", "--namespace", namespace, "--type=json", "--patch", patch]);
    };

    await story.livesThrough({
      begin: async () => {
        await allow("get", "list");
        const limbo = await connect({ kubeconfig: account });
        const mayWatch = () => mayI(limbo, { verb: "watch", group: "", resource: "pods", namespace });
        await waitFor("the role to change", async () => !(await mayWatch()));
        proxy.cutWatches();
      },
      cause: new RegExp(`missing permission: watch pods in namespace ${namespace}`),
      end: () => allow("get", "list", "watch"),
    });
  });

  test("resumes after 5xx without a new list", async (context) => {
    const { story, proxy, heal } = await behindProxy(context);

    await story.livesThrough({
      begin: () => interceptAll(proxy, "pods", (call) => refuse(call, 503, "overloaded")),
      cause: /cannot follow pods.*503 Service Unavailable: overloaded/,
      end: heal,
    });

    const lists = proxy.calls.filter((call) => call.resource === "pods" && !call.isWatch);
    expect(lists.filter(({ query }) => query.get("limit") !== "1")).toHaveLength(1);
  });

  test("waits as long as a 429 asks", async (context) => {
    const { story, proxy, heal } = await behindProxy(context);
    const tries: number[] = [];

    await story.livesThrough({
      begin: () =>
        interceptAll(proxy, "pods", (call) => {
          tries.push(call.at);
          refuse(call, 429, "slow down", { "retry-after": "4" });
        }),
      cause: /cannot follow pods.*429 Too Many Requests/,
      end: () => waitFor("a second try", () => tries.length > 1).then(heal),
    });

    expect(tries[1] - tries[0]).toBeGreaterThan(3900);
  });

  test("keeps its counts while it lists again after a 410 event", async (context) => {
    const { story, proxy, heal } = await behindProxy(context);
    const relist = gate();
    const expired = { type: "ERROR", object: { kind: "Status", code: 410, message: "too old resource version" } };

    await story.livesThrough({
      begin: () =>
        interceptAll(proxy, "pods", ({ isWatch, query, response }) => {
          if (isWatch) response.end(`${JSON.stringify(expired)}\n`);
          return query.has("resourceVersionMatch") && relist.opened;
        }),
      cause: /cannot follow pods.*410 Gone: too old resource version/,
      end: () => heal() && relist.open(),
    });
  });

  test.for(["JSON", "protobuf"])("drops an event in %s that is cut in half", async (encoding, context) => {
    const before = encoding === "JSON" ? onlyJson : undefined;
    const { story, proxy, heal } = await behindProxy(context, { before });
    const relay = (call: Call, chunk: Buffer | undefined) => {
      if (call.response.writableEnded) return;
      if (call.resource === "pods" && call.isWatch && chunk) call.response.end(chunk.subarray(0, 50));
      else pass(call, chunk);
    };

    await story.livesThrough({
      begin: () => Object.assign(proxy, { faults: { before, relay } }),
      cause: /cannot follow pods.*cut short/,
      end: heal,
    });
  });

  test("joins a character that is split across chunks", async (context) => {
    const relay = async (call: Call, chunk: Buffer | undefined) => {
      const split = (chunk?.indexOf("🐢") ?? -1) + 2;
      if (!chunk || split < 2) return pass(call, chunk);
      await new Promise((sent) => call.response.write(chunk.subarray(0, split), sent));
      await nextTurn();
      pass(call, chunk.subarray(split));
    };
    const { story, exporter } = await behindProxy(context, { before: onlyJson, relay });
    const condition = { type: "PodScheduled", status: "False", reason: "Unschedulable", message: "no room for 🐢" };
    const patch = JSON.stringify({ status: { conditions: [condition] } });

    await cluster.kubectl(["patch", "pod", "lasting", "-n", story.namespace, "--subresource=status", "--patch", patch]);

    await waitFor("the message", async () => (await exporter.findings()).some(({ detail }) => /for 🐢/.test(detail)));
    expect(await story.metric("limbo_watch_errors_total")).toBe(0);
  });

  test.for([
    { skew: 2 * HOUR, grace: "1h", expected: [] },
    { skew: -2 * HOUR, grace: "1s", expected: ["doomed", "lasting"] },
  ])("counts by the server's clock when its own is $skew ms ahead", async ({ skew, grace, expected }, context) => {
    const story = await beginStory(cluster, context);
    const wrongClock = scratchFile("clock.cjs", `const { now } = Date; Date.now = () => now() + ${skew};`);
    const env = { NODE_OPTIONS: `--require ${JSON.stringify(wrongClock)}` };

    await story.serve({ kubeconfig: cluster.kubeconfig, config: { grace: { "pending-timeout": grace } }, env });

    await context.expect.poll(story.findings, { timeout: 60_000 }).toEqual(expected);
    expect(await story.metric("limbo_watched_objects", { resource: "pods" })).toBe(3);
    expect(await story.metric("limbo_watch_stale")).toBe(0);
  });

  // These two are no faults, but need this API server's flags.

  test("signs in with a client certificate, from the kubeconfig or from a plugin", async () => {
    const { exec } = execPlugin({ clientCertificateData: client.cert, clientKeyData: client.key });
    const inline = { "client-certificate-data": base64(client.cert), "client-key": scratchFile("key", client.key) };

    for (const user of [inline, { exec }]) {
      const connection = await connect({ kubeconfig: withUser(cluster.kubeconfig, user) });
      await expect(connection.send({ path: "/api/v1/pods" })).rejects.toThrow("for user certified");
    }
  });

  test.runIf(hasRestartRules)("reads a container's restart rules from protobuf", async () => {
    const namespace = await createNamespace(cluster, "rules");
    const restartPolicyRules = [{ action: "Restart", exitCodes: { operator: "NotIn", values: [0, -1, 300] } }];
    const containers = [{ name: "main", image: "localhost/none", restartPolicy: "Never", restartPolicyRules }];
    await cluster.apply(podNamed("ruled", namespace, { containers }));
    const connection = await connect({ kubeconfig: cluster.kubeconfig });
    const { feed, objects } = recordingFeed();

    const pod = await waitFor("the server's cache", async () => {
      await listCluster(connection, requiredIn({ only: [namespace], except: [] }), feed);
      return objects.get("Pod/ruled");
    });

    expect(pod).toMatchObject({ containers: [{ restartRules: [{ operator: "NotIn", exitCodes: [0, -1, 300] }] }] });
  });
});

// Not beside the others: the exporter waits 5 s for a late Job, and they could use that time up.
test.for(["lags", "fails"])("makes no orphan of a Job's pod while the watch of Jobs %s", async (fault, context) => {
  const { story, proxy, heal } = await behindProxy(context);
  const { namespace } = story;
  const held = { pods: gate(), jobs: gate() };
  await story.untilFirstCounts();
  if (fault === "fails") {
    interceptAll(proxy, "jobs", (call) => refuse(call, 500, "broken"));
    await story.expectStale("jobs", /cannot follow jobs.*500/);
  }
  proxy.faults = {
    ...proxy.faults,
    relay: async (call, chunk) => {
      if (call.isWatch) await held[call.resource as "pods" | "jobs"]?.opened;
      pass(call, chunk);
    },
  };

  const metadata = { name: "job", namespace };
  const template = { spec: podNamed("", "").spec };
  await cluster.apply({ apiVersion: "batch/v1", kind: "Job", metadata, spec: { template } });
  const { uid } = (await cluster.get("job", "job", namespace)).metadata;
  const podOf = (name: string, job: string) => {
    const ownerReferences = [{ apiVersion: "batch/v1", kind: "Job", name: job, uid, controller: true }];
    return podNamed(name, namespace, GATED, { ownerReferences, finalizers: [JOB_FINALIZER] });
  };
  await cluster.apply(podOf("early", "job"), podOf("orphan", "gone"));
  await cluster.kubectl(["delete", "pod", "early", "orphan", "--namespace", namespace, "--wait=false"]);
  await cluster.apply(podNamed("last", namespace));
  held.pods.open();
  await waitFor("the pods", async () => (await story.metric("limbo_watched_objects", { resource: "pods" })) === 6);
  if (fault === "lags") await waitFor("a sweep over them", async () => (await story.findings()).includes("last"));

  expect(await story.metric("limbo_watched_objects", { resource: "jobs" })).toBe(0);
  heal();
  held.jobs.open();
  await waitFor("the true orphan", async () => (await story.findings()).includes("orphan"));
  expect(story.everReported).not.toContain("early");
});

// It runs alone: while a dozen exporters and clusters start at once, a connection can really time out.
test("the exporter does not take a quiet cluster for stale", async (context) => {
  const { story, proxy, exporter } = await behindProxy(context);
  const lastSync = (resource: string) => story.metric("limbo_watch_last_sync_timestamp_seconds", { resource });
  const start = Date.now() / 1000;

  for (const resource of ["pods", "jobs", "namespaces"]) {
    await waitFor(`${resource} to prove themselves`, async () => (await lastSync(resource)) > start + 20);
  }
  const podCalls = () => proxy.calls.filter(({ resource }) => resource === "pods").map(({ isWatch }) => isWatch);
  await waitFor("the next watch", () => podCalls().length >= 3);

  expect(await story.metric("limbo_watch_stale")).toBe(0);
  expect(await story.metric("limbo_watch_errors_total"), JSON.stringify(exporter.logs())).toBe(0);
  expect(podCalls().slice(0, 3)).toEqual([false, true, true]);
});
