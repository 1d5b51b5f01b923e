import { afterAll, beforeAll, describe, expect, test } from "vitest";
import type { Cluster } from "../../src/cluster/cluster.js";
import { connect } from "../../src/cluster/connect.js";
import { isGone, isNamespaceTerminating } from "../../src/cluster/errors.js";
import { listCluster } from "../../src/cluster/list.js";
import * as reads from "../../src/cluster/reads.js";
import * as writes from "../../src/cluster/writes.js";
import { recordingFeed, requiredIn } from "../faults/feed.js";
import {
  type ApiObject,
  accountKubeconfig,
  BUSYBOX_IMAGE,
  createNamespace,
  sharedCluster,
  waitFor,
} from "../harness/index.js";

const real = sharedCluster();
let cluster: Cluster;
let namespace: string;

beforeAll(async () => {
  cluster = await connect({ kubeconfig: real.kubeconfig });
  namespace = await createNamespace(real, "connect");
});
afterAll(() => cluster.close());

const targetOf = ({ metadata: { name, uid, resourceVersion } }: ApiObject) => ({
  namespace,
  name,
  uid,
  resourceVersion,
});

/** No scheduler takes it up, so only the test changes it. */
async function idlePod(name: string, metadata: object = {}) {
  const spec = { schedulerName: "nobody", containers: [{ name: "main", image: BUSYBOX_IMAGE }] };
  await real.apply({ apiVersion: "v1", kind: "Pod", metadata: { name, namespace, ...metadata }, spec });
  return targetOf(await real.get("pod", name, namespace));
}

describe.concurrent("reads", () => {
  test("give the object, or undefined when there is none", async () => {
    const { uid } = await idlePod("read", { labels: { app: "read" } });
    const selection = { namespace, labelSelector: "app in (read, other)" };

    expect(await reads.readObject(cluster, "pods", { namespace, name: "read" })).toMatchObject({ metadata: { uid } });
    expect(await reads.listObjects(cluster, "pods", selection)).toMatchObject([{ metadata: { uid } }]);
    expect(await reads.listObjects(cluster, "pods", selection, () => false)).toEqual([]);
    expect(await reads.readObject(cluster, "namespaces", { name: namespace })).toMatchObject({
      status: { phase: "Active" },
    });
    expect(await reads.readVersion(cluster)).toEqual({ gitVersion: real.version });
    for (const resource of ["pods", "jobs", "cronjobs", "configmaps"] as const) {
      expect(await reads.readObject(cluster, resource, { namespace, name: "absent" })).toBeUndefined();
      expect(
        await reads.readObject(cluster, resource, { namespace: "absent-namespace", name: "absent" }),
      ).toBeUndefined();
    }
    expect(await reads.readObject(cluster, "namespaces", { name: "absent-namespace" })).toBeUndefined();
  });

  test("name the permission that is missing, and a scan does without namespaces", async () => {
    const rules = [{ apiGroups: ["", "batch"], resources: ["pods", "jobs"], verbs: ["list"] }];
    const limited = await connect({ kubeconfig: await accountKubeconfig(real, namespace, rules, { name: "lister" }) });
    const user = `for user system:serviceaccount:${namespace}:lister`;
    const { feed, story } = recordingFeed();

    await expect(reads.readObject(limited, "jobs", { namespace, name: "any" })).rejects.toThrow(
      `missing permission: get jobs (API group batch) in namespace ${namespace}, ${user}`,
    );
    await expect(listCluster(limited, requiredIn({ only: undefined, except: [] }), feed)).rejects.toThrow(
      `missing permission: list pods in the whole cluster, ${user}`,
    );
    await listCluster(limited, requiredIn({ only: [namespace], except: [] }), feed);

    expect(story.jobs.at(-1)).toBe("synced");
    expect(story.namespaces).toEqual([`failed: missing permission: get namespaces in namespace ${namespace}, ${user}`]);
    expect(await reads.mayI(limited, { verb: "list", group: "", resource: "pods", namespace })).toBe(true);
    expect(await reads.mayI(limited, { verb: "delete", group: "", resource: "pods", namespace })).toBe(false);
    limited.close();
  });

  test("watchObjects gives each change to what it selects, a deletion too, and ends on abort", async () => {
    const pod = await idlePod("watched");
    const stop = new AbortController();
    const story = [];
    const watcher = {
      listed: (objects) => story.push(`${objects.length} listed`),
      changed: ({ metadata }, deleted) => story.push(`${metadata.name} ${metadata.annotations?.step} ${deleted}`),
      failed: (error) => story.push(`${error}`),
    };
    const selection = { namespace, fieldSelector: "metadata.name=watched" };
    const watching = reads.watchObjects(cluster, "pods", selection, watcher, stop.signal);
    await expect.poll(() => story, { timeout: 60_000 }).toEqual(["1 listed"]);

    await idlePod("watched-neighbour");
    await writes.annotatePod(cluster, pod, { step: "1" });
    await real.kubectl(["delete", "pod", "watched", "-n", namespace]);
    await expect.poll(() => story.at(-1), { timeout: 60_000 }).toBe("watched 1 true");
    stop.abort();
    await watching;

    expect([...new Set(story)]).toEqual(["1 listed", "watched 1 false", "watched 1 true"]);
  });
});

describe.concurrent("writes", () => {
  const changes = {
    delete: (target: writes.Target) => writes.deletePod(cluster, target),
    evict: (target: writes.Target) => writes.evictPod(cluster, target),
    patch: (target: writes.Target) =>
      writes.patchPod(cluster, target, [{ op: "add", path: "/metadata/labels", value: { a: "b" } }]),
    annotate: (target: writes.Target) => writes.annotatePod(cluster, target, { a: "b" }),
    spec: (target: writes.Target) => writes.patchPodSpec(cluster, target, { spec: { activeDeadlineSeconds: 600 } }),
    status: (target: writes.Target) => writes.patchPodStatus(cluster, target, { status: { phase: "Failed" } }),
  };

  test.for(Object.entries(changes))("%s spares a pod that changed or was replaced", async ([name, change]) => {
    const pod = await idlePod(name);
    const version = async () => (await real.find("pod", name, namespace))?.metadata.resourceVersion;
    const refused = { status: expect.toBeOneOf([409, 422]) };

    await expect(change({ ...pod, uid: "00000000-0000-0000-0000-000000000000" })).rejects.toMatchObject(refused);
    await expect(change({ ...pod, resourceVersion: "1" })).rejects.toMatchObject(refused);
    expect(await version()).toBe(pod.resourceVersion);

    await change(pod);
    expect(await version()).not.toBe(pod.resourceVersion);
  });

  test("a Job is patched under the same preconditions, in our name", async () => {
    const template = { spec: { restartPolicy: "Never", containers: [{ name: "main", image: BUSYBOX_IMAGE }] } };
    const metadata = { name: "job", namespace };
    await real.apply({ apiVersion: "batch/v1", kind: "Job", metadata, spec: { suspend: true, template } });
    const job = await waitFor("the Job controller", async () => {
      const found = await real.get("job", "job", namespace);
      return found.status.conditions && targetOf(found);
    });
    const patch = { annotations: { a: "b" }, spec: { activeDeadlineSeconds: 9 } };

    await expect(writes.patchJob(cluster, { ...job, resourceVersion: "1" }, patch)).rejects.toMatchObject({
      status: 409,
    });
    expect(await writes.patchJob(cluster, job, patch)).toMatchObject({
      metadata: {
        annotations: { a: "b" },
        managedFields: expect.arrayContaining([expect.objectContaining({ manager: "kube-limbo" })]),
      },
      spec: { activeDeadlineSeconds: 9 },
    });
  });

  test("of two writers of a ConfigMap, the second is refused", async () => {
    const made = await writes.createConfigMap(cluster, namespace, {
      metadata: { name: "state", labels: { namespace } },
    });

    await writes.replaceConfigMap(cluster, { ...made, data: { by: "first" } });
    await expect(writes.replaceConfigMap(cluster, { ...made, data: {} })).rejects.toMatchObject({ status: 409 });

    const found = await reads.listObjects(cluster, "configmaps", { labelSelector: `namespace=${namespace}` });
    expect(found).toMatchObject([{ data: { by: "first" } }]);
  });

  test("events of both groups are found by their pod", async () => {
    const { name, uid } = await idlePod("eventful");
    const about = { apiVersion: "v1", kind: "Pod", namespace, name, uid };

    await writes.createEvent(cluster, "core", namespace, {
      metadata: { name: "a" },
      involvedObject: about,
      reason: "Old",
    });
    await writes.createEvent(cluster, "events.k8s.io", namespace, {
      metadata: { name: "b" },
      regarding: about,
      reason: "New",
      type: "Normal",
      action: "Test",
      eventTime: "2026-06-11T08:46:00.000000Z",
      reportingController: "test.example/test",
      reportingInstance: "test",
    });

    expect(await reads.listEvents(cluster, { namespace, uid })).toMatchObject([{ reason: "Old" }, { reason: "New" }]);
  });

  test("a refusal carries the Status's reason and details, over JSON and protobuf", async () => {
    const closing = await createNamespace(real, "connect");
    const held = { name: "held", namespace: closing, finalizers: ["test.example/hold"] };
    await real.apply({ apiVersion: "v1", kind: "ConfigMap", metadata: held });
    await real.kubectl(["delete", "namespace", closing, "--wait=false"]);

    for (const accept of ["application/json", "application/vnd.kubernetes.protobuf"]) {
      const path = `/api/v1/namespaces/${closing}/configmaps`;
      const absent = await cluster.send({ path: `${path}/absent`, accept }).catch((error) => error);
      expect(absent).toMatchObject({ reason: "NotFound", details: { kind: "configmaps", name: "absent" } });
      expect([isGone(absent), isGone(absent, "absent"), isGone(absent, "other")]).toEqual([true, true, false]);
      const body = { metadata: { generateName: "a" } };
      await waitFor("the namespace to refuse", () =>
        cluster.send({ method: "POST", path, body, accept }).then(() => false, isNamespaceTerminating),
      );
    }
    await real.kubectl([
      "patch",
      "configmap",
      "held",
      "-n",
      closing,
      "--type=merge",
      "-p",
      '{"metadata":{"finalizers":null}}',
    ]);
  });

  test("an admission denial keeps the server's words", async ({ expect }) => {
    const full = await createNamespace(real, "connect");
    await real.kubectl(["create", "quota", "none", "--hard=configmaps=0", "-n", full]);

    await expect
      .poll(() => writes.createConfigMap(cluster, full, { metadata: { generateName: "a" } }).catch(String), {
        timeout: 60_000,
      })
      .toMatch(/403 Forbidden: configmaps "\w+" is forbidden: .*quota: none/);
  });

  test("a running pod: its log, its ports, and its disruption budget", async () => {
    const script = `
      echo one; echo two
      nc -ll -p 8001 -e sh -c 'read -r method path rest; [ "$method $path" = "POST /quit" ] && printf "HTTP/1.1 202 OK\\r\\n\\r\\n"; sleep 1' &
      nc -ll -p 8002 -e true &
      until [ "$(netstat -ltn | grep -c :800)" = 2 ]; do sleep 0.1; done; echo listening; wait`;
    const pod = { namespace, name: "server" };
    const spec = { containers: [{ name: "main", image: BUSYBOX_IMAGE, command: ["sh", "-c", script] }] };
    const labels = { app: "server" };
    await real.apply({ apiVersion: "v1", kind: "Pod", metadata: { ...pod, labels }, spec });
    await real.kubectl(["create", "pdb", "keep", "--selector=app=server", "--min-available=1", "-n", namespace]);
    await waitFor("the pod to listen", async () =>
      (await reads.readLog(cluster, pod, "main")).text.includes("listening"),
    );

    expect(await reads.readLog(cluster, pod, "main", { tailLines: 2 })).toEqual({
      text: "two\nlistening\n",
      droppedBytes: 0,
    });
    expect(await reads.readLog(cluster, pod, "main", { tailLines: 2, keepBytes: 4 })).toEqual({
      text: "ing\n",
      droppedBytes: 10,
    });
    expect(await writes.postToPod(cluster, pod, { port: 8001, path: "/quit" })).toBe(202);
    expect(await writes.postToPod(cluster, pod, { port: 8002, path: "/quit" })).toBeUndefined();
    await expect(writes.postToPod(cluster, pod, { port: 8003, path: "/quit" })).rejects.toThrow("nothing listens");
    await expect(writes.postToPod(cluster, { ...pod, name: "absent" }, { port: 1, path: "/" })).rejects.toMatchObject({
      status: 404,
    });

    await waitFor("the budget", async () => (await real.get("pdb", "keep", namespace)).status.currentHealthy === 1);
    await expect(writes.evictPod(cluster, targetOf(await real.get("pod", "server", namespace)))).rejects.toMatchObject({
      status: 429,
      message: expect.stringContaining("The disruption budget keep needs 1 healthy pods"),
    });
  });
});
