export const JOB_FINALIZER = "batch.kubernetes.io/job-tracking";
export const ONLY_THE_JOB_FINALIZER: readonly string[] = Object.freeze([JOB_FINALIZER]);

export const IGNORE_ANNOTATION = "kube-limbo/ignore";
export const REMEDIATE_ANNOTATION = "kube-limbo/remediate";
export const MAIN_CONTAINERS_ANNOTATION = "kube-limbo/main-containers";
export const MAX_RUNTIME_ANNOTATION = "kube-limbo/max-runtime";
export const COMPLETED_ANNOTATION = "kube-limbo/completed-at";
export const FAILED_ANNOTATION = "kube-limbo/failed-at";
export const DEFAULT_CONTAINER_ANNOTATION = "kubectl.kubernetes.io/default-container";
export const HELM_HOOK_ANNOTATION = "helm.sh/hook";
export const MIRROR_ANNOTATION = "kubernetes.io/config.mirror";

export const PHASE_LOCK_LABEL = "kube-limbo/phase-lock";
export const STATE_NAME = "kube-limbo-state";
export const STATE_LABEL = "kube-limbo/state";
/** Where the chart is installed unless the user says otherwise. */
export const DEFAULT_NAMESPACE = "kube-limbo";
export const RESERVATION_NAMESPACE = "kube-limbo-reservations";
export const RESERVATION_LABEL = "kube-limbo/reservation";
export const EXPIRY_ANNOTATION = "kube-limbo/expires-at";

export const NAMESPACE_SYNTAX = /^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$/;
const OBJECT_NAME_SYNTAX = /^[a-z0-9]([-a-z0-9.]{0,251}[a-z0-9])?$/;

export const BUILT_IN_NAMESPACES: readonly string[] = ["default", "kube-system", "kube-public", "kube-node-lease"];

export function isNamespaceName(text: string): boolean {
  return NAMESPACE_SYNTAX.test(text);
}

/** In a URL, a name such as "" or ".." would address every pod, or the namespace. */
export function isObjectName(text: string): boolean {
  return OBJECT_NAME_SYNTAX.test(text) && !text.includes("..");
}

/** Some kinds allow more, as in the ClusterRole `system:node`. This still cannot pass for a flag or a path. */
export function isResourceName(text: string): boolean {
  return /^[a-z0-9][\w.:@-]{0,252}$/i.test(text);
}
