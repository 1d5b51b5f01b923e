import { fileURLToPath } from "node:url";
import { BUSYBOX_IMAGE } from "../install/images.js";
import { waitFor } from "../wait.js";
import type { ApiObject, Cluster } from "./handle.js";
import { uniqueName } from "./namespace.js";
import { NODE_NAME } from "./sandbox.js";

export const RESERVATIONS = "kube-limbo-reservations";
const MANIFEST = fileURLToPath(new URL("../../../deploy/manifests/phase-lock.yaml", import.meta.url));

const RESERVATION_PROBES = {
  admit: "only reservations are admitted here",
  keep: "reservations stay until they expire",
};

/** The least that the policies take for a reservation. */
export function reservation(name: string, nodeName: string, resources: object = {}, annotations = {}): ApiObject {
  const expiry = new Date(Date.now() + 600_000).toISOString();
  const container = {
    name: "reservation",
    image: BUSYBOX_IMAGE,
    imagePullPolicy: "Never",
    command: ["/kube-limbo-never-runs"],
    securityContext: { allowPrivilegeEscalation: false, capabilities: { drop: ["ALL"] } },
    resources,
  };
  return {
    apiVersion: "v1",
    kind: "Pod",
    metadata: {
      name,
      namespace: RESERVATIONS,
      labels: { "kube-limbo/reservation": "true" },
      annotations: { "kube-limbo/expires-at": expiry, ...annotations },
    },
    spec: {
      nodeName,
      nodeSelector: { "kube-limbo/never": "true" },
      priorityClassName: "kube-limbo-reservation",
      tolerations: [{ operator: "Exists" }],
      terminationGracePeriodSeconds: 600,
      restartPolicy: "Never",
      automountServiceAccountToken: false,
      securityContext: { runAsNonRoot: true, seccompProfile: { type: "RuntimeDefault" } },
      containers: [container],
    },
  };
}

/** Applies the manifest that `complete-pod` needs, and returns once each of its policies denies its probe. */
export async function installPhaseLock(cluster: Cluster): Promise<void> {
  const denies = (message: string, args: string[], input?: string): Promise<unknown> =>
    waitFor(`the answer "${message}"`, async () => {
      const { stderr } = await cluster.tryKubectl([...args, "--dry-run=server"], { input });
      if (!stderr.includes(`kube-limbo probe: ${message}`)) throw new Error(stderr || "the probe was admitted");
      return true;
    });
  // The phase lock's probe needs a pod. No scheduler takes this one.
  const name = uniqueName("probe");
  const spec = { schedulerName: "nobody", containers: [{ name: "main", image: BUSYBOX_IMAGE }] };
  const accounts = ["default", RESERVATIONS].map((namespace) => ({
    apiVersion: "v1",
    kind: "ServiceAccount",
    metadata: { name: "default", namespace },
  }));
  const items = [...accounts, { apiVersion: "v1", kind: "Pod", metadata: { name, namespace: "default" }, spec }];
  await cluster.kubectl(["apply", `--filename=${MANIFEST}`]);
  // Server-side, since the cluster may have a controller that makes the accounts at the same moment.
  const input = JSON.stringify({ apiVersion: "v1", kind: "List", items });
  await cluster.kubectl(["apply", "--server-side", "--filename=-"], { input });

  const target = ["pod", name, "--namespace=default"];
  const patch = JSON.stringify({ metadata: { annotations: { "kube-limbo/probe-at": new Date().toISOString() } } });
  await denies("the phase lock is in force", ["patch", ...target, "--subresource=status", `--patch=${patch}`]);
  for (const [probe, message] of Object.entries(RESERVATION_PROBES)) {
    const marked = reservation(name, NODE_NAME, {}, { "kube-limbo/probe": probe });
    await denies(message, ["create", "--filename=-"], JSON.stringify(marked));
  }
  await cluster.kubectl(["delete", ...target]);
}
