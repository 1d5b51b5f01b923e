// Objects other than pods, Jobs and namespaces, as the API serves them. Times are in minutes before NOW.
import { ago } from "./builders.js";

const metadataOf = (name, more) => ({ name, uid: `uid-${name}`, creationTimestamp: ago(60_000), ...more });

export const aNode = (status = "True", since = 600, { name = "node-1", ...metadata } = {}) => ({
  apiVersion: "v1",
  kind: "Node",
  metadata: metadataOf(name, metadata),
  status: { conditions: [{ type: "Ready", status, lastTransitionTime: ago(since) }] },
});

export const deleted = (minutes, ...finalizers) => ({ deletionTimestamp: ago(minutes), finalizers });

export const anObject = (apiVersion, kind, name, metadata = {}, rest = {}) => ({
  apiVersion,
  kind,
  metadata: metadataOf(name, { namespace: "ci", ...metadata }),
  ...rest,
});

export const aClaim = (metadata = {}) => anObject("v1", "PersistentVolumeClaim", "data", metadata);
export const usingClaim = { volumes: [{ name: "volume", persistentVolumeClaim: { claimName: "data" } }] };

export const aCronJob = (spec = {}, status = {}, metadata = {}) =>
  anObject("batch/v1", "CronJob", "nightly", metadata, { spec: { schedule: "0 * * * *", ...spec }, status });

export const aResourceClaim = (name, pods, results = [{ request: "gpus" }, { request: "gpus" }], metadata = {}) =>
  anObject("resource.k8s.io/v1", "ResourceClaim", name, metadata, {
    spec: {
      devices: {
        requests: [
          { name: "gpus", exactly: { deviceClassName: "gpu.example.com" } },
          { name: "any", firstAvailable: [{ name: "small", deviceClassName: "slice.example.com" }] },
        ],
      },
    },
    status: {
      allocation: { devices: { results } },
      reservedFor: pods.map((pod) => ({ resource: "pods", name: pod, uid: `uid-${pod}` })),
    },
  });
