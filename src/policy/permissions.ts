import { type Action, type Need, need } from "../model/remediation.js";
import { ACTIONS } from "./actions.js";
import { toWatchOptionalKinds } from "./watches.js";

export type { Need };

const READ = ["get", "list", "watch"];

/** In every watched namespace. */
export const TO_WATCH: readonly Need[] = [
  need("pods", READ),
  need("jobs", READ),
  need("cronjobs", ["get"], "no action is taken on a CronJob's pod, since the CronJob may have opted out"),
  need("events", ["list"], "the evidence and explain lack the Events"),
  ...toWatchOptionalKinds("namespaced"),
];
export const TO_WATCH_EVERY_NAMESPACE: Need = need("namespaces", READ);
/** With `--namespaces`, in each of them. */
export const TO_WATCH_OWN_NAMESPACE: Need = need("namespaces", ["get"]);

/** In each namespace where the action is enforced. */
export const TO_ACT: Readonly<Record<string, readonly Need[]>> = Object.fromEntries(
  Object.values(ACTIONS).map(({ name, permissions }) => [name, permissions]),
);

/** In each namespace where any action is enforced. */
export const TO_RECORD: Need = need("events", ["create"], "no Event records an action");
export const TO_KEEP_LOGS: Need = need("pods/log", ["get"]);
/** In `default`. */
export const TO_RECORD_WHILE_TERMINATING: Need = {
  group: "events.k8s.io",
  resource: "events",
  verbs: ["create"],
  optional: "no Event records an action in a Terminating namespace",
};

/** These two are in the whole cluster, in every mode. */
export const TO_SEE_NODES: Need = need("nodes", ["get"], "a Fargate node or a virtual kubelet may go unrecognized");
export const TO_WATCH_CLUSTER: readonly Need[] = toWatchOptionalKinds("cluster");

/** The actions that need the phase lock and a reservation. */
export const HOLD_NODES: readonly Action[] = Object.values(ACTIONS).flatMap(({ name, setsPhase }) =>
  setsPhase ? name : [],
);
/** In the reservations' namespace. A reservation names that Namespace as its owner. */
export const TO_SEE_RESERVATIONS: readonly Need[] = [need("pods", READ), need("namespaces", ["get"])];
/** In the reservations' namespace, under `enforce` with an action in `HOLD_NODES`. */
export const TO_RESERVE: Need = need("pods", ["create", "delete"]);
/** In the whole cluster, in every mode. */
export const TO_SEE_PHASE_LOCK: readonly Need[] = [
  "validatingadmissionpolicies",
  "validatingadmissionpolicybindings",
].map((resource) => ({
  group: "admissionregistration.k8s.io",
  resource,
  verbs: ["list"],
  optional: "a dry run cannot see a missing phase lock",
}));

/** In the state namespace, under `enforce`. All but `create` can be limited to the one ConfigMap. */
export const TO_KEEP_STATE: Need = need("configmaps", [...READ, "create", "update"]);
