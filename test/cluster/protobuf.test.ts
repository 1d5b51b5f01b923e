import { afterAll, beforeAll, expect, test } from "vitest";
import type { Cluster } from "../../src/cluster/cluster.js";
import { listItems } from "../../src/cluster/collection.js";
import { connect } from "../../src/cluster/connect.js";
import { followCluster } from "../../src/cluster/follow.js";
import { collectionOf } from "../../src/cluster/list.js";
import { type Fields, isFields } from "../../src/model/fields.js";
import { recordingFeed, recordingLog, requiredIn } from "../faults/feed.js";
import { BUSYBOX_IMAGE, createNamespace, sharedCluster, uniqueName, waitFor } from "../harness/index.js";

const real = sharedCluster();
const minor = Number(real.version.split(".")[1]);
const HOLD = "test.example/hold";
const at = (minute: number) => `2026-06-11T08:${10 + minute}:07Z`;
const runtimeClass = uniqueName("heavy");
const lists = { protobuf: recordingFeed(), json: recordingFeed() };
const watches = { protobuf: recordingFeed(), json: recordingFeed() };
const contentTypes = { protobuf: new Set<string>(), json: new Set<string>() };
const stop = new AbortController();
let cluster: Cluster;
let namespace: string;

/** With `json`, behaves like a proxy that knows no protobuf. */
function speaking(encoding: "protobuf" | "json"): Cluster {
  return {
    ...cluster,
    send: async (request) => {
      const answer = await cluster.send(encoding === "json" ? { ...request, accept: "application/json" } : request);
      if (request.accept) contentTypes[encoding].add(answer.contentType.split(";")[0] ?? "");
      return answer;
    },
  };
}

async function create(object: Fields & { kind: string }, name: string, status?: object, metadata: object = {}) {
  const input = JSON.stringify({ ...object, metadata: { name, namespace, ...metadata } });
  // An older server drops the fields that it does not know.
  await real.kubectl(["create", "--validate=false", "--filename=-"], { input });
  const patch = ["patch", object.kind, name, "-n", namespace, "--subresource=status", "--type=merge", "--patch"];
  if (status) await real.kubectl([...patch, JSON.stringify({ status })]);
}

const container = (name: string, more = {}) => ({ name, image: BUSYBOX_IMAGE, ...more });
const requests = (cpu: string, memory: string) => ({ resources: { requests: { cpu, memory } } });
// No scheduler or kubelet takes these up, so that they keep the status they are given.
const pod = (spec: object) => ({ apiVersion: "v1", kind: "Pod", spec: { schedulerName: "nobody", ...spec } });
const job = (spec: object) => ({
  apiVersion: "batch/v1",
  kind: "Job",
  spec: { template: { spec: { restartPolicy: "Never", containers: [container("main")] } }, ...spec },
});

async function createPods() {
  const rule = { action: "Restart", exitCodes: { operator: "NotIn", values: [0, -1, 300] } };
  const restarts = minor > 34 ? { restartPolicy: "Never", restartPolicyRules: [rule] } : {};
  const ended = (exitCode: number) => ({
    terminated: { exitCode, reason: "Error", message: "żółć 🐢", startedAt: at(1), finishedAt: at(2) },
  });
  const status = (name: string, state: object, more = {}) => ({ ...container(name), imageID: "", state, ...more });
  const owner = { apiVersion: "v1", kind: "Namespace", name: namespace };
  const { uid } = (await real.get("namespace", namespace)).metadata;
  await create(
    pod({
      restartPolicy: "OnFailure",
      hostNetwork: true,
      priorityClassName: "system-cluster-critical",
      runtimeClassName: runtimeClass,
      volumes: [
        { name: "data", persistentVolumeClaim: { claimName: "data" } },
        {
          name: "scratch",
          ephemeral: {
            volumeClaimTemplate: {
              spec: { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "1Gi" } } },
            },
          },
        },
      ],
      terminationGracePeriodSeconds: 5_000_000_000,
      initContainers: [container("setup", requests("2", "1Gi")), container("proxy", { restartPolicy: "Always" })],
      containers: [
        container("main", { ...requests("250m", "1500M"), ...restarts }),
        container("helper", {
          startupProbe: {
            exec: { command: ["true"] },
            initialDelaySeconds: 7,
            timeoutSeconds: 13,
            periodSeconds: 11,
            failureThreshold: 17,
          },
          resources: { limits: { "example.com/gpu": "2" } },
        }),
      ],
    }),
    "everything",
    {
      phase: "Running",
      reason: "NodeLost",
      message: "its node is gone",
      startTime: at(0),
      conditions: [
        { type: "PodScheduled", status: "False", reason: "Unschedulable", message: "0/1", lastTransitionTime: at(3) },
        { type: "Ready", status: "True", lastProbeTime: at(9) },
        { type: "ContainersReady", status: "True" },
      ],
      initContainerStatuses: [
        status("setup", ended(0)),
        status("proxy", { running: { startedAt: at(4) } }, { ready: true, started: true }),
      ],
      containerStatuses: [
        status("helper", { waiting: { reason: "CrashLoopBackOff", message: "back-off" } }, { lastState: ended(-1) }),
        status(
          "main",
          { running: {} },
          {
            restartCount: 7,
            started: false,
            allocatedResources: { cpu: "3", memory: "1Gi", "example.com/gpu": "1" },
            ...requests("100m", "4Gi"),
          },
        ),
      ],
    },
    {
      labels: { app: "web", empty: "" },
      annotations: { short: "größe", long: "x".repeat(40_000) },
      finalizers: [HOLD],
      ownerReferences: [{ ...owner, uid, controller: true }],
    },
  );
  const patch = (subresource: string, body: object) =>
    real.kubectl([
      "patch",
      "pod",
      "everything",
      "-n",
      namespace,
      `--subresource=${subresource}`,
      "--patch",
      JSON.stringify(body),
    ]);
  await patch("ephemeralcontainers", { spec: { ephemeralContainers: [container("debugger")] } });
  await patch("status", {
    status: { ephemeralContainerStatuses: [status("debugger", { running: { startedAt: at(5) } })] },
  });
  await create(pod({ containers: [container("main")] }), "bare");
  await create(
    pod({
      containers: [container("main")],
      schedulingGates: [{ name: "wait" }],
      terminationGracePeriodSeconds: 0,
      ...requests("3", "2Gi"),
    }),
    "gated",
    undefined,
    { ownerReferences: [{ ...owner, uid, controller: false }] },
  );
  const finalizers = [HOLD, "test.example/second"];
  await create(pod({ containers: [container("main")], nodeName: "absent" }), "deleted", undefined, { finalizers });
  await real.kubectl(["delete", "pod", "deleted", "-n", namespace, "--force", "--wait=false"]);
  // Its node does not exist, so the pod garbage collector would mark it Failed in mid-test.
  const failed = JSON.stringify({ status: { phase: "Failed" } });
  await real.kubectl(["patch", "pod", "deleted", "-n", namespace, "--subresource=status", "--patch", failed]);
}

async function createJobs() {
  const managedBy = "test.example/controller";
  const rules = [
    { action: "Ignore", onPodConditions: [{ type: "DisruptionTarget", status: "True" }] },
    { action: "Count", onExitCodes: { containerName: "main", operator: "NotIn", values: [3] } },
    { action: "FailJob", onExitCodes: { operator: "In", values: [137, 143] } },
  ];
  await create(job({ suspend: true, parallelism: 0, podFailurePolicy: { rules } }), "suspended");
  await waitFor("the Job controller", async () => (await real.get("job", "suspended", namespace)).status.conditions);
  if (minor < 32) return;
  const uncountedTerminatedPods = { succeeded: ["a", "b"], failed: ["c"] };
  const busy = { startTime: at(0), active: 4, terminating: 8, succeeded: 16, uncountedTerminatedPods };
  await create(
    job({ managedBy, parallelism: 20, completions: 30, completionMode: "Indexed", backoffLimitPerIndex: 1 }),
    "busy",
    { ...busy, failedIndexes: "1,3-4" },
  );
  const conditions = ["SuccessCriteriaMet", "Complete"].map((type) => ({ type, status: "True" }));
  const done = { startTime: at(0), completionTime: at(5), conditions };
  await create(job({ managedBy, completions: 0 }), "done", done);
}

beforeAll(async () => {
  cluster = await connect({ kubeconfig: real.kubeconfig });
  namespace = await createNamespace(real, "protobuf", { labels: { team: "a" }, annotations: { note: "b" } });
  const scope = { only: [namespace], except: [] };
  for (const encoding of ["protobuf", "json"] as const) {
    void followCluster(speaking(encoding), requiredIn(scope), watches[encoding].feed, recordingLog(), stop.signal);
    await waitFor("the first lists", () => Object.values(watches[encoding].story).every((lines) => lines.length > 0));
  }
  const overhead = { podFixed: { cpu: "100m", memory: "1Ki", "example.com/gpu": "1" } };
  const metadata = { name: runtimeClass };
  await real.apply({ apiVersion: "node.k8s.io/v1", kind: "RuntimeClass", metadata, handler: "runc", overhead });
  await waitFor("admission to know the class", () =>
    real.kubectl(["create", "--dry-run=server", "-n", namespace, "--filename=-"], {
      input: JSON.stringify({ ...pod({ runtimeClassName: runtimeClass, containers: [container("main")] }), metadata }),
    }),
  );
  await Promise.all([createPods(), createJobs()]);

  for (const encoding of ["protobuf", "json"] as const) {
    await readAll(encoding, (item, { slim }) => lists[encoding].feed.apply("ADDED", slim(item)));
  }
});

afterAll(async () => {
  stop.abort();
  cluster.close();
  await real.kubectl(["delete", "runtimeclass", runtimeClass]);
  for (const name of ["everything", "deleted"]) {
    await real.kubectl(["patch", "pod", name, "-n", namespace, "--patch", '{"metadata":{"finalizers":null}}']);
  }
});

async function readAll(encoding: "protobuf" | "json", each: (item: Fields, from) => void) {
  for (const source of requiredIn({ only: [namespace], except: [] })) {
    const collection = await collectionOf(speaking(encoding), source);
    const selectors = source.resource === "namespaces" ? { fieldSelector: `metadata.name=${namespace}` } : {};
    await listItems({ ...collection, selectors }, { limit: 2 }, (item) => each(item, { ...source, ...collection }));
  }
}

test("a list gives the same slim objects in protobuf as in JSON", () => {
  expect(contentTypes).toEqual({
    protobuf: new Set(["application/vnd.kubernetes.protobuf"]),
    json: new Set(["application/json"]),
  });
  expect(lists.protobuf.objects.size).toBe(minor < 32 ? 6 : 8);
  expect(lists.protobuf.objects).toStrictEqual(lists.json.objects);
});

test.for(["protobuf", "json"] as const)("a watch in %s ends up with what a list gives", async (encoding) => {
  await expect.poll(() => watches[encoding].objects, { timeout: 60_000 }).toStrictEqual(lists.json.objects);
  expect(watches[encoding].story.pods.filter((line) => /^(list|failed)/.test(line))).toEqual(["list "]);
});

test("a zero that was set differs from a field that was not", () => {
  const { objects } = lists.protobuf;

  expect(objects.get("Pod/gated")).toMatchObject({ terminationGraceSeconds: 0, gated: true, controller: undefined });
  expect(objects.get("Pod/bare")).toMatchObject({ nodeName: undefined, deletedAt: undefined, startedAt: undefined });
  expect(objects.get("Job/suspended")).toMatchObject({ parallelism: 0, completions: undefined });
});

// Fails when the model begins to read a field, until the schema and the objects above have it too.
test.skipIf(minor < 34)("the objects set every field that the model reads, and the schema decodes it", async () => {
  const seen = new Map<string, boolean>();
  const spyOn = (value: unknown, kind: string): unknown => {
    if (Array.isArray(value)) return value.map((item) => spyOn(item, kind));
    if (!isFields(value) || value instanceof Date) return value;
    return new Proxy(value, {
      get: (target, key: string) => {
        const field = `${kind}.${key}`;
        seen.set(field, seen.get(field) || target[key] !== undefined);
        // One reader serves both of each pair.
        return spyOn(target[key], key.replace("initC", "c").replace("lastState", "state"));
      },
    });
  };

  await readAll("protobuf", (item, { resource, slim }) => slim(spyOn(item, resource) as Fields));

  const neverSet = [...seen].filter(([, wasSet]) => !wasSet).map(([field]) => field);
  expect(seen.size).toBeGreaterThan(70);
  // 1.34 drops this one unless a feature gate is on, as it is in test/isolated/faults.test.ts.
  expect(neverSet).toEqual(minor === 34 ? ["containers.restartPolicyRules"] : []);
});
