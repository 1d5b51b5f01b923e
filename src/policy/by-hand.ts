// Each action as a command for a person, with what it risks.
import { jobIn } from "../model/finding.js";
import { cronJobRefOf, isFinished, keyOf, type Pod } from "../model/objects.js";
import type { Action, GuardName } from "../model/remediation.js";
import { shellWord } from "../model/text.js";
import type { Timestamp } from "../model/time.js";
import type { Shell, WayOut } from "../model/way-out.js";
import { finalizerRemovals, type Proposal } from "./actions.js";
import { askGuards, type GuardInputs } from "./guards.js";
import { removableAt } from "./plan.js";

const DEADLINE = { activeDeadlineSeconds: 1 };
/**
 * These are printed as `fix` commands: kubectl alone can neither reserve the room nor verify which pod a port-forward
 * reached.
 */
const THROUGH_FIX: readonly Action[] = ["complete-pod", "stop-sidecars"];
/** `fix` asks these again, and says how to meet them. */
const ASKED_BY_FIX: readonly GuardName[] = ["stale-data", "phase-lock"];
/** These guards only limit automation, so a manual command ignores them. All others prevent harm, and still apply. */
const FOR_AUTOMATION: readonly GuardName[] = [
  ...ASKED_BY_FIX,
  "not-due",
  "paused",
  "no-effect",
  "budget",
  "not-allowed",
  "excluded-namespace",
];

function withBody(body: object, command: string): string {
  return `printf %s ${shellWord(JSON.stringify(body))} | ${command}`;
}

function throughFix(pod: Pod, shell: Shell): string {
  return shell.ifSame(pod, shell.limbo("fix", keyOf(pod), "--yes"));
}

function riskOfRemoval(pod: Pod): string {
  const claims = pod.claims.length > 0 ? " It no longer keeps its claims from being deleted." : "";
  const lost = `Pod ${pod.name} goes, with its logs and its status.${claims}`;
  if (isFinished(pod)) return lost;
  const sequel = pod.controller ? `Its ${pod.controller.kind} may make another.` : "Nothing makes it again.";
  return `${lost} Its containers are stopped, and its emptyDir and ephemeral volumes are lost. ${sequel}`;
}

const BY_HAND: Readonly<Record<Action, (proposal: Proposal, shell: Shell) => WayOut | undefined>> = {
  "complete-pod": ({ finding: { object: pod, reason } }, shell) => ({
    command: throughFix(pod, shell),
    risk: `Marks the pod ${reason === "Failed" ? "Failed" : "Succeeded"}, as its work ended, and stops its sidecars, which lose what they have not sent yet. Its room on the node is reserved until they stop.`,
  }),
  // `kubectl delete pod` has no flag for a precondition.
  "delete-pod"({ finding: { object: pod } }, { kubectl }) {
    const path = `/api/v1/namespaces/${pod.namespace}/pods/${pod.name}`;
    const command = withBody({ preconditions: { uid: pod.uid } }, kubectl(pod, "delete", "--raw", path, "-f", "-"));
    return { command, risk: riskOfRemoval(pod) };
  },
  "evict-pod"({ finding: { object: pod } }, { kubectl }) {
    const { namespace, name, uid } = pod;
    const deleteOptions = { preconditions: { uid } };
    const eviction = { apiVersion: "policy/v1", kind: "Eviction", metadata: { name, namespace }, deleteOptions };
    const path = `/api/v1/namespaces/${namespace}/pods/${name}/eviction`;
    return { command: withBody(eviction, kubectl(pod, "create", "--raw", path, "-f", "-")), risk: riskOfRemoval(pod) };
  },
  "remove-finalizer"({ finding: { object: pod }, remedy }, { patch }) {
    const names = pod.finalizers.filter((name) => remedy.finalizers.includes(name)).join(" and ");
    return {
      command: patch(pod, finalizerRemovals(pod, remedy)),
      risk: `Removes ${names}, so its controller can no longer count on seeing this pod. A deleted pod then goes, with its logs.`,
    };
  },
  "fail-job"({ context }, { kubectl, canName }) {
    const job = jobIn(context.job);
    if (!job || !canName(job)) return undefined;
    const patch = JSON.stringify({ metadata: { uid: job.uid }, spec: DEADLINE });
    const sequel = cronJobRefOf(job) ? "This run is lost, and the next may start." : "Nothing runs it again.";
    return {
      command: kubectl(job, "patch", "job", job.name, "--type=merge", "-p", patch),
      risk: `Job ${job.name} fails for good with its work undone, and its unfinished pods are deleted. ${sequel}`,
    };
  },
  "stop-sidecars": ({ finding: { object: pod } }, shell) => ({
    command: throughFix(pod, shell),
    risk: "Asks the pod's sidecars to quit. If one exits with an error, the pod fails.",
  }),
  "fail-pod": ({ finding: { object: pod } }, { kubectl }) => ({
    command: kubectl(
      pod,
      ...["patch", "pod", pod.name, "--type=merge", "-p"],
      JSON.stringify({ metadata: { uid: pod.uid }, spec: DEADLINE }),
    ),
    risk: `Pod ${pod.name} fails and its containers are stopped, so any work that they are doing is lost.`,
  }),
};

/** Nothing where a guard refuses. Each command carries the UID, so that it cannot hit another object of the same name. */
export function byHand(proposal: Proposal, shell: Shell, now: Timestamp, inputs?: GuardInputs): WayOut[] {
  const { action, finding, context } = proposal;
  if (!shell.canName(finding.object) || now < removableAt(finding, context, action)) return [];
  const waived = THROUGH_FIX.includes(action.name) ? ASKED_BY_FIX : FOR_AUTOMATION;
  const job = jobIn(context.job);
  // `next-run` is waived for a Job with no CronJob, which has no next run. The printed risk says so.
  const isWaived = (guard: GuardName): boolean =>
    waived.includes(guard) || (guard === "next-run" && !!job && !cronJobRefOf(job));
  if (askGuards(proposal, now, inputs).some(({ guard, why }) => why !== undefined && !isWaived(guard))) return [];
  const wayOut = BY_HAND[action.name](proposal, shell);
  return wayOut ? [wayOut] : [];
}
