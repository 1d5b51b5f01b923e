// Running an exporter against a real cluster without waiting for graces, or for an alert chain.
import { setTimeout as sleep } from "node:timers/promises";
import {
  TO_ACT,
  TO_KEEP_STATE,
  TO_RECORD,
  TO_RESERVE,
  TO_SEE_RESERVATIONS,
  TO_WATCH,
  TO_WATCH_OWN_NAMESPACE,
} from "../../src/policy/permissions.js";
import { RESERVATIONS, waitFor } from "../harness/index.js";

export const DELETE_UNSCHEDULED = { reasons: ["Unschedulable"], action: "delete-pod" };

export function enforcing(stateNamespace, remediation = {}, grace = {}) {
  return {
    grace: {
      "main-terminated": "1s",
      "finalizer-orphan": "1s",
      unschedulable: "0s",
      "pending-timeout": "1s",
      ...grace,
    },
    remediation: { mode: "enforce", stateNamespace, ...remediation },
  };
}

export function rulesOf(needs) {
  return needs.map(({ group, resource, verbs }) => ({ apiGroups: [group], resources: [resource], verbs: [...verbs] }));
}

export const READ_ONLY = rulesOf([...TO_WATCH, TO_WATCH_OWN_NAMESPACE]);

/** No more than the manual says that these actions need. */
export function rightsFor(...actions) {
  return [...READ_ONLY, ...rulesOf([TO_KEEP_STATE, TO_RECORD, ...actions.flatMap((action) => TO_ACT[action])])];
}

/** Lets the accounts of a namespace make reservations. */
export async function allowReserving(cluster, namespace) {
  const common = { apiVersion: "rbac.authorization.k8s.io/v1", metadata: { namespace: RESERVATIONS, name: namespace } };
  const subjects = [{ kind: "Group", name: `system:serviceaccounts:${namespace}` }];
  await cluster.apply(
    { ...common, kind: "Role", rules: rulesOf([...TO_SEE_RESERVATIONS, TO_RESERVE]) },
    {
      ...common,
      kind: "RoleBinding",
      roleRef: { apiGroup: "rbac.authorization.k8s.io", kind: "Role", name: namespace },
      subjects,
    },
  );
}

/** What `LimboRemediate` would carry now. */
export async function dueAlerts(exporter) {
  return (await exporter.metrics()).samples
    .filter(({ name }) => name === "limbo_remediable_pods")
    .map(({ labels }) => labels);
}

/** Repeats the due alerts to each exporter that is up, as Alertmanager does each minute. Returns a way to stop. */
export function keepAlerting(...exporters) {
  let stopped = false;
  const running = (async () => {
    while (!stopped) {
      const alert = async (exporter) => exporter.sendAlert(...(await dueAlerts(exporter)));
      await Promise.allSettled(exporters.map(alert));
      await sleep(500);
    }
  })();
  return () => {
    stopped = true;
    return running;
  };
}

export function outcomesIn(exporter, outcome?) {
  return exporter.logs().filter((line) => line.outcome && (outcome === undefined || line.outcome === outcome));
}

export function outcomeFor(exporter, pod, timeout?) {
  return waitFor(`an outcome for ${pod}`, () => outcomesIn(exporter).find((line) => line.pod.startsWith(pod)), timeout);
}

export function refusalFor(exporter, pod, guard, timeoutMs?) {
  const refusal = () => exporter.logs().find((line) => line.guard === guard && line.pod.startsWith(pod));
  return waitFor(`${guard} to refuse ${pod}`, refusal, timeoutMs);
}
