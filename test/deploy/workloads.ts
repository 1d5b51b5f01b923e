// What a release of the chart is tried on.
import * as make from "../scenes/workloads.js";

const { job, pod, podSpec, shell, sleeper, unpullable } = make;
const ends = (name: string) => shell(name, "echo work done");
const once = { backoffLimit: 0 };

export const awxPod = (namespace: string) => make.awxPod(namespace, 6991781, { worker: ends("worker") });
export const AWX_POD = awxPod("any").metadata.name;

export const sidecarHeldJob = (namespace: string) =>
  job(namespace, "report", podSpec([ends("main"), sleeper("istio-proxy")]), once);

export const badImageJob = (namespace: string) => job(namespace, "nightly", podSpec([unpullable("main")]), once);

/** A finished pod that a sidecar holds, labelled for a rule that gives it this action. */
export const podFor = (namespace: string, action: string) => {
  const command = ["nc", "-l", "-p", "15020", "-e", "sh", "-c", "printf 'HTTP/1.1 200 OK\\r\\n\\r\\n'; sleep 1"];
  return pod(namespace, action, [ends("main"), sleeper("istio-proxy", { command })], { labels: { action } });
};

export const healthyPod = (namespace: string, metadata: object = {}) =>
  pod(namespace, "healthy", [sleeper("main")], { spec: { terminationGracePeriodSeconds: 2 }, ...metadata });

export const healthyJob = (namespace: string) => job(namespace, "healthy", podSpec([sleeper("main")]), once);

export const unschedulablePod = (namespace: string) => make.unscheduledPod(namespace, "unschedulable");

export const badImagePod = (namespace: string, action: string) =>
  pod(namespace, action, [unpullable("main")], { labels: { action } });

export const DEFAULT_STORAGE_CLASS = {
  apiVersion: "storage.k8s.io/v1",
  kind: "StorageClass",
  metadata: { name: "local", annotations: { "storageclass.kubernetes.io/is-default-class": "true" } },
  provisioner: "kubernetes.io/no-provisioner",
};

/** The cluster has no provisioner: a volume on the node, and a pod that lets anyone write to it. */
export const hostVolume = (namespace: string) => {
  const hostPath = { path: "/var/lib/evidence", type: "DirectoryOrCreate" };
  const spec = { capacity: { storage: "1Gi" }, accessModes: ["ReadWriteOnce"], storageClassName: "local", hostPath };
  const chmod = shell("chmod", "chmod 777 /volume", { volumeMounts: [{ name: "volume", mountPath: "/volume" }] });
  return [
    { apiVersion: "v1", kind: "PersistentVolume", metadata: { name: "evidence" }, spec },
    pod(namespace, "chmod", [chmod], { spec: { volumes: [{ name: "volume", hostPath }] } }),
  ];
};

/** A held Job whose sidecar takes 20 s to kill, and a pod that waits for its one unit of this resource. */
export const heldAndWaiting = (namespace: string, resource: string) => {
  const resources = { limits: { [resource]: 1 } };
  const containers = [shell("main", "echo work done", { resources }), sleeper("istio-proxy")];
  return {
    held: job(namespace, "held", podSpec(containers, { terminationGracePeriodSeconds: 20 }), once),
    waiting: pod(namespace, "waiting", [sleeper("main", { resources })]),
  };
};
