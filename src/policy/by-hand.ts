import { jobIn } from "../model/finding.js";
import { isObjectName } from "../model/names.js";
import type { Action } from "../model/remediation.js";
import { shellWord } from "../model/text.js";
import { finalizerRemovals, type Proposal } from "./actions.js";

/** Each makes a quoted command for the user's cluster. */
export interface Shell {
  kubectl(...words: readonly string[]): string;
  limbo(...words: readonly string[]): string;
}

const DEADLINE = { activeDeadlineSeconds: 1 };

function withBody(body: object, command: string): string {
  return `printf %s ${shellWord(JSON.stringify(body))} | ${command}`;
}

/** Each action as shell commands. They carry the UID, so that they cannot hit another object of the same name. */
export const BY_HAND: Readonly<Record<Action, (proposal: Proposal, shell: Shell) => string[]>> = {
  // No line of shell could prove the phase lock and reserve the pod's room.
  "complete-pod": ({ finding: { object: pod } }, { limbo }) => [limbo("fix", `${pod.namespace}/${pod.name}`)],
  // `kubectl delete pod` has no flag for a precondition.
  "delete-pod"({ finding }, { kubectl }) {
    const { namespace, name, uid } = finding.object;
    const path = `/api/v1/namespaces/${namespace}/pods/${name}`;
    return [withBody({ preconditions: { uid } }, kubectl("-n", namespace, "delete", "--raw", path, "-f", "-"))];
  },
  "evict-pod"({ finding }, { kubectl }) {
    const { namespace, name, uid } = finding.object;
    const deleteOptions = { preconditions: { uid } };
    const eviction = { apiVersion: "policy/v1", kind: "Eviction", metadata: { name, namespace }, deleteOptions };
    const path = `/api/v1/namespaces/${namespace}/pods/${name}/eviction`;
    return [withBody(eviction, kubectl("-n", namespace, "create", "--raw", path, "-f", "-"))];
  },
  "remove-finalizer"({ finding: { object: pod }, remedy }, { kubectl }) {
    const operations = [{ op: "test", path: "/metadata/uid", value: pod.uid }, ...finalizerRemovals(pod, remedy)];
    return [kubectl("-n", pod.namespace, "patch", "pod", pod.name, "--type=json", "-p", JSON.stringify(operations))];
  },
  "fail-job"({ context }, { kubectl }) {
    const job = jobIn(context.job);
    if (!job || !isObjectName(job.name)) return [];
    const patch = JSON.stringify({ metadata: { uid: job.uid }, spec: DEADLINE });
    return [kubectl("-n", job.namespace, "patch", "job", job.name, "--type=merge", "-p", patch)];
  },
  "stop-sidecars": ({ finding: { object: pod }, context }, { kubectl }) =>
    context.lingeringSidecars
      .flatMap(({ quit }) => quit ?? [])
      .flatMap(({ port, path }) => [
        `${kubectl("-n", pod.namespace, "port-forward", `pod/${pod.name}`, String(port))} &`,
        `curl --retry 5 --retry-connrefused -X POST ${shellWord(`http://127.0.0.1:${port}${path}`)}`,
      ]),
  "fail-pod"({ finding: { object: pod } }, { kubectl }) {
    const patch = JSON.stringify({ metadata: { uid: pod.uid }, spec: DEADLINE });
    return [kubectl("-n", pod.namespace, "patch", "pod", pod.name, "--type=merge", "-p", patch)];
  },
};
