import type { Config } from "../config/config.js";
import type { Finding, Verdict } from "../model/finding.js";
import { IGNORE_ANNOTATION } from "../model/names.js";
import { annotationSays, type Job, type Namespace, type Pod } from "../model/objects.js";
import { earliest, type Timestamp } from "../model/time.js";
import { afterGrace } from "./detector.js";
import { graceFor } from "./platform.js";

/** Whether a Terminating namespace has to wait for this object. A pod that merely crashes holds nothing up. */
export function holdsUpNamespace({ deletedAt, finalizers }: Pod | Job): boolean {
  return deletedAt !== undefined || finalizers.length > 0;
}

function describeObstacles({ obstacles, finalizers }: Namespace): string {
  const messages = obstacles.flatMap(({ reason, message }) => message ?? reason ?? []);
  // The namespace controller removes its own finalizer last, so that one names no cause.
  const others = finalizers.filter((finalizer) => finalizer !== "kubernetes");
  if (others.length > 0) messages.push(`its own finalizers remain: ${others.join(", ")}`);
  return messages.join("; ") || "its conditions name no cause, so the namespace controller may not be running";
}

/** `explained` says that a pod or Job holds it up, and is a finding or still within its grace. */
export function detectNamespace(
  namespace: Namespace,
  explained: boolean,
  config: Config,
  now: Timestamp,
): Verdict<Namespace> {
  const { name, terminating, deletedAt, obstacles } = namespace;
  if (!terminating) return { is: "none", why: "it is not being deleted" };
  if (annotationSays(namespace, IGNORE_ANNOTATION, "true"))
    return { is: "none", why: `the annotation ${IGNORE_ANNOTATION} hides it` };
  if (explained) return { is: "none", why: "it waits for pods or Jobs, which are judged on their own" };
  const since = deletedAt ?? obstacles.map((obstacle) => obstacle.since).reduce(earliest, undefined);
  if (since === undefined) return { is: "none", why: "it has no timestamp to count from" };
  const finding: Finding<Namespace> = {
    object: namespace,
    condition: "stuck",
    reason: "NamespaceTerminating",
    since,
    owner: { kind: "Namespace", name },
    platform: undefined,
    detail: `deleted, but not gone: ${describeObstacles(namespace)}`,
  };
  return afterGrace(finding, graceFor("stuck", name, undefined, config), now);
}
