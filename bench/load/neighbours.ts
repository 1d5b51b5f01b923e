// The Nodes, CronJobs and claims of a large cluster, all healthy.
import { LONG_AGO, type Stored, uidOf } from "./objects.js";

function metadataOf(name: string, more: object): Stored["metadata"] {
  const managedFields = [{ manager: "controller", operation: "Update", apiVersion: "v1", time: LONG_AGO }];
  return { name, uid: uidOf(name), creationTimestamp: LONG_AGO, managedFields, ...more };
}

export function nodeAt(index: number): Stored {
  const name = `node-${index}`;
  const common = Array.from({ length: 14 }, (_, label) => [`pool.example.com/label-${label}`, `value-${index % 7}`]);
  const pressures = ["MemoryPressure", "DiskPressure", "PIDPressure"].map((type) => ({ type, status: "False" }));
  return {
    kind: "Node",
    metadata: metadataOf(name, {
      labels: { ...Object.fromEntries(common), "kubernetes.io/hostname": name },
      annotations: { "csi.volume.kubernetes.io/nodeid": `{"disk.example.com":"${uidOf(name)}"}` },
    }),
    status: {
      conditions: [...pressures, { type: "Ready", status: "True" }].map((each) => ({
        ...each,
        lastTransitionTime: LONG_AGO,
      })),
      images: Array.from({ length: 30 }, (_, image) => ({
        names: [`registry.example.com/app${image}@sha256:${"0".repeat(64)}`],
      })),
    },
  };
}

/** It has just run, and is not due for a day. */
export function cronJobOf(name: string, namespace: string, index: number): Stored {
  const lastRun = new Date(Date.now() - (index % 60) * 60_000);
  lastRun.setUTCSeconds(0, 0);
  const lastScheduleTime = { seconds: lastRun.getTime() / 1000 };
  const labels = { app: name, "app.kubernetes.io/part-of": namespace, "app.kubernetes.io/managed-by": "Helm" };
  return {
    kind: "CronJob",
    metadata: metadataOf(name, { namespace, labels, annotations: { "meta.helm.sh/release-name": name } }),
    spec: { schedule: `${lastRun.getUTCMinutes()} ${lastRun.getUTCHours()} * * *`, concurrencyPolicy: "Forbid" },
    status: { lastScheduleTime, lastSuccessfulTime: lastScheduleTime },
  };
}

export function claimAt(index: number, namespace: string, node: number): Stored {
  return {
    kind: "PersistentVolumeClaim",
    metadata: metadataOf(`data-app${index}-0`, {
      namespace,
      labels: { app: `app${index}` },
      annotations: {
        "pv.kubernetes.io/bind-completed": "yes",
        "volume.kubernetes.io/selected-node": `node-${node}`,
      },
      finalizers: ["kubernetes.io/pvc-protection"],
    }),
  };
}
