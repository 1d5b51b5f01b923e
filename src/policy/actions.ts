// What each action needs and risks. Its writes are in src/remediation/effects.ts.

import { createHash } from "node:crypto";
import type { RemediationConfig } from "../config/remediation.js";
import { type Finding, jobIn, ownerKeyOf, type PodContext } from "../model/finding.js";
import { FAILED_ANNOTATION, JOB_FINALIZER } from "../model/names.js";
import { holdsJobFinalizer, isFinished, keyOf, type Pod } from "../model/objects.js";
import { type Action, type Need, need, type Remedy, unfinishedJobOf } from "../model/remediation.js";
import { removalAt } from "../model/way-out.js";

/** An action that policy asks for, on one pod. */
export interface Proposal {
  finding: Finding<Pod>;
  context: PodContext;
  remedy: Remedy;
  action: ActionDefinition;
  config: RemediationConfig;
}

/** A finding and its action, without the pod's surroundings. */
export type Planned = Pick<Proposal, "finding" | "remedy" | "action">;

/** What the guards ask about an action. Every field is required, so a new action cannot skip a guard. */
export interface ActionDefinition {
  name: Action;
  /** What the account needs in each namespace where the action is enforced. */
  permissions: readonly Need[];
  /** Why it makes no sense for this pod. */
  whyUnfit(proposal: Proposal): string | undefined;
  /** What it changes. An action on a Job ends all its pods, so the guards then ask about those and its CronJob. */
  target: "pod" | "job";
  /** It stops containers whatever they are doing. A main at work then needs `acceptRerun`, and the brake applies. */
  interruptsPod: boolean;
  /** The pod object goes, and with it the logs and the result. */
  removesPod: boolean;
  /** It sets the phase while containers still run, so it needs the phase lock and a reservation. */
  setsPhase: boolean;
  /** Whether the pod ends Failed with containers stopped by us, whose exit codes a `podFailurePolicy` would judge. */
  failsPod(proposal: Proposal): boolean;
  /** Any way, beyond what the answers above imply, in which it can make work run again. */
  whyRepeatsWork(proposal: Proposal): string | undefined;
}

const TO_ANNOTATE = need("pods", ["patch"], "the pod is removed without an annotation");

export function holdsNamedFinalizer(pod: Pod | undefined, { finalizers }: Remedy): boolean {
  return finalizers.some((finalizer) => pod?.finalizers.includes(finalizer));
}

/** A JSON patch in which each removal follows a test, so that it fails rather than remove another finalizer. */
export function finalizerRemovals(pod: Pod, { finalizers }: Remedy): { op: string; path: string; value?: string }[] {
  // They go from the end, so that one removal does not shift the next.
  return [...pod.finalizers.entries()]
    .filter(([, finalizer]) => finalizers.includes(finalizer))
    .reverse()
    .flatMap(([index, value]) => removalAt("/metadata/finalizers", index, value));
}

export const completePod: ActionDefinition = {
  name: "complete-pod",
  permissions: [need("pods/status", ["patch"]), need("pods", ["delete"])],
  whyUnfit({ finding: { object: pod, platform, reason } }) {
    const known = platform?.completeUnder.find(({ kind }) => kind === (pod.controller?.kind ?? "None"));
    return known?.onlySucceeded && reason !== "Succeeded"
      ? `${platform?.name} would judge the failure by a sidecar's exit code`
      : undefined;
  },
  target: "pod",
  interruptsPod: false,
  removesPod: false,
  setsPhase: true,
  failsPod: ({ finding }) => finding.reason === "Failed",
  whyRepeatsWork: () => undefined,
};

export const deletePod: ActionDefinition = {
  name: "delete-pod",
  permissions: [need("pods", ["delete"]), TO_ANNOTATE],
  whyUnfit: ({ finding }) =>
    finding.object.deletedAt === undefined ? undefined : "the pod is deleted already, and a delete is never forced",
  target: "pod",
  interruptsPod: true,
  removesPod: true,
  setsPhase: false,
  failsPod: ({ finding }) => !isFinished(finding.object),
  whyRepeatsWork: () => undefined,
};

/** An eviction is a delete that honours disruption budgets. */
export const evictPod: ActionDefinition = {
  ...deletePod,
  name: "evict-pod",
  permissions: [need("pods/eviction", ["create"]), TO_ANNOTATE],
};

export const removeFinalizer: ActionDefinition = {
  name: "remove-finalizer",
  permissions: [need("pods", ["patch"])],
  whyUnfit({ finding: { object, condition, reason }, remedy }) {
    if (condition !== "finalizer-orphan" && reason !== "FinalizerHeld") return "no finalizer is what holds the pod";
    return holdsNamedFinalizer(object, remedy) ? undefined : "the pod holds none of the finalizers that the rule names";
  },
  target: "pod",
  interruptsPod: false,
  removesPod: false,
  setsPhase: false,
  failsPod: () => false,
  whyRepeatsWork({ finding, context, remedy }) {
    const job = unfinishedJobOf(context);
    if (!job || !remedy.finalizers.includes(JOB_FINALIZER) || !holdsJobFinalizer(finding.object)) return undefined;
    return `Job ${job.name} has not counted this pod, and would run its work again`;
  },
};

export const failJob: ActionDefinition = {
  name: "fail-job",
  permissions: [need("jobs", ["patch"])],
  whyUnfit({ context }) {
    const job = jobIn(context.job);
    if (!job) return "the pod has no Job";
    if (job.managedBy !== undefined) return `its Job is managed by ${job.managedBy}`;
    if (job.suspended) return "its Job is suspended";
    return job.decided || job.deletedAt !== undefined ? "its Job is ending already" : undefined;
  },
  target: "job",
  interruptsPod: true,
  // The Job controller deletes the active pods of a Job that has failed.
  removesPod: true,
  setsPhase: false,
  // The Job's outcome is decided before any container stops.
  failsPod: () => false,
  whyRepeatsWork: () => undefined,
};

export const stopSidecars: ActionDefinition = {
  name: "stop-sidecars",
  permissions: [need("pods", ["patch"]), need("pods/portforward", ["get", "create"])],
  whyUnfit({ finding, context }) {
    if (finding.object.hostNetwork) return "the pod shares its node's loopback, where another process may answer";
    const deaf = context.lingeringSidecars.find(({ quit }) => !quit);
    return deaf && `${deaf.name} has no quit endpoint`;
  },
  target: "pod",
  interruptsPod: false,
  removesPod: false,
  setsPhase: false,
  // A sidecar that quits with an error fails the pod, whatever the mains did.
  failsPod: () => true,
  whyRepeatsWork({ context }) {
    const job = unfinishedJobOf(context);
    return job && `if a sidecar exits with an error, Job ${job.name} runs the finished work again`;
  },
};

export const failPod: ActionDefinition = {
  name: "fail-pod",
  permissions: [need("pods", ["patch"])],
  whyUnfit({ finding: { object: pod, reason } }) {
    if (isFinished(pod) || pod.deletedAt !== undefined) return "the pod has finished, or is deleted already";
    if (FAILED_ANNOTATION in pod.annotations) return "its deadline is set already, and the kubelet is stopping it";
    return pod.startedAt === undefined || reason === "NodeNotReady"
      ? "no kubelet is there to enforce a deadline"
      : undefined;
  },
  target: "pod",
  interruptsPod: true,
  removesPod: false,
  // The kubelet stops the containers first and sets the phase afterwards.
  setsPhase: false,
  failsPod: () => true,
  whyRepeatsWork: () => undefined,
};

export const ACTIONS: Readonly<Record<Action, ActionDefinition>> = {
  "complete-pod": completePod,
  "delete-pod": deletePod,
  "evict-pod": evictPod,
  "remove-finalizer": removeFinalizer,
  "fail-job": failJob,
  "stop-sidecars": stopSidecars,
  "fail-pod": failPod,
};

/** The shared state holds digests, which are short and tell a reader no tenant's names. */
export function digestOf(text: string): string {
  return createHash("sha256").update(text).digest("base64url").slice(0, 12);
}

export function ownerDigestOf(finding: Finding): string {
  return digestOf(ownerKeyOf(finding));
}

/** A dump trimmed by hand may have no UIDs. */
export function podIdOf(pod: Pick<Pod, "namespace" | "name" | "uid">): string {
  return pod.uid || keyOf(pod);
}

/** Names what an action changes, so that several pods of one Job make one action on that Job. */
export function targetOf({ finding: { object: pod }, action }: Planned): string {
  return `${action.name}/${action.target === "job" ? pod.controller?.uid : podIdOf(pod)}`;
}
