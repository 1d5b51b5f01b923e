// Manifests for a real cluster, each in the shape of a pod that gets into limbo.
import { BUSYBOX_IMAGE, UNPULLABLE_IMAGE } from "../harness/index.js";

export function shell(name, script, extra = {}) {
  return { name, image: BUSYBOX_IMAGE, command: ["sh", "-c", script], ...extra };
}

/** As process 1 with no handler, it ignores SIGTERM and so exits 137. */
export function sleeper(name, extra = {}) {
  return { name, image: BUSYBOX_IMAGE, command: ["sleep", "86400"], ...extra };
}

function exitingOnSigterm(code) {
  return shell("istio-proxy", `trap 'exit ${code}' TERM; sleep 86400 & wait`);
}

/** Load hides races, so tests need sidecars that stop at once as well as one that must be killed. */
export const SIDECARS = {
  "exits 0": exitingOnSigterm(0),
  "exits 143": exitingOnSigterm(143),
  "ignores SIGTERM": sleeper("istio-proxy"),
};
export type SidecarKind = keyof typeof SIDECARS;

export function unpullable(name) {
  return { name, image: UNPULLABLE_IMAGE };
}

export function podSpec(containers, spec = {}) {
  return {
    restartPolicy: "Never",
    terminationGracePeriodSeconds: 1,
    automountServiceAccountToken: false,
    containers,
    ...spec,
  };
}

export function pod(namespace, name, containers, { spec = {}, ...metadata } = {}) {
  return { apiVersion: "v1", kind: "Pod", metadata: { namespace, name, ...metadata }, spec: podSpec(containers, spec) };
}

export function awxPod(namespace, id, { worker = shell("worker", `echo playbook ${id} ran`), ...metadata } = {}) {
  const labels = { "ansible-awx": "install", "ansible-awx-job-id": String(id) };
  return pod(namespace, `automation-job-${id}-x7k2p`, [worker, sleeper("authenticator")], { labels, ...metadata });
}

export function airflowPod(namespace, name, container = unpullable("base")) {
  return pod(namespace, name, [container], { labels: { kubernetes_executor: "True", dag_id: "daily_sales" } });
}

/** No scheduler takes it, so it costs the kubelet nothing and a delete removes it at once. */
export function unscheduledPod(namespace, name, metadata = {}) {
  return pod(namespace, name, [sleeper("main")], { spec: { schedulerName: "nobody" }, ...metadata });
}

export function job(namespace, name, template, spec = {}) {
  return {
    apiVersion: "batch/v1",
    kind: "Job",
    metadata: { namespace, name },
    spec: { template: { spec: template }, ...spec },
  };
}

export function deployment(namespace, name, containers, spec = {}) {
  const labels = { app: name };
  return {
    apiVersion: "apps/v1",
    kind: "Deployment",
    metadata: { namespace, name },
    spec: {
      selector: { matchLabels: labels },
      template: { metadata: { labels }, spec: podSpec(containers, { restartPolicy: "Always", ...spec }) },
    },
  };
}

export function jobOutcome({ status }) {
  return status.conditions?.find((each) => each.status === "True" && ["Complete", "Failed"].includes(each.type));
}

export function patchStatus(cluster, kind, name, namespace, status) {
  const patch = ["--subresource=status", "--type=merge", "-p", JSON.stringify({ status })];
  return cluster.kubectl(["patch", kind, name, "-n", namespace, ...patch]);
}
