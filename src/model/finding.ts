import { NO_FIELDS, NO_ITEMS } from "./fields.js";
import type { Container, CronJob, Holding, Job, Namespace, Pod, Slim } from "./objects.js";
import type { Platform, QuitEndpoint } from "./platform.js";
import type { Timestamp } from "./time.js";

/** The names alone, which the configuration needs. Each is defined beside its detector: see src/detect/reasons.ts. */
export const POD_REASONS = {
  stuck: [
    "NodeNotReady",
    "FinalizerHeld",
    "Terminating",
    "CrashLoop",
    "NotReady",
    "StillRunning",
    "ContainerDied",
    "Overdue",
    "LeaderEnded",
  ],
  "main-terminated": ["Succeeded", "Failed", "Unconfirmed"],
  "pending-timeout": ["InitRunning", "Unschedulable", "ImagePull", "ConfigError", "InitFailing", "Creating", "Queued"],
  "finalizer-orphan": ["NoJob", "JobGone", "JobFinished"],
  leftover: ["Rejected", "Evicted", "Completed", "Errored"],
} as const;
/** A deleted object of any kind can also be FinalizerHeld. */
export const JOB_REASONS = ["NoPods", "ShortOfPods", "PodsInLimbo"] as const;
export const OTHER_REASONS = ["NotScheduling", "NamespaceTerminating"] as const;

export type Condition = keyof typeof POD_REASONS;
export type PodReason = (typeof POD_REASONS)[Condition][number];
export type Reason = PodReason | (typeof JOB_REASONS | typeof OTHER_REASONS)[number];
export const CONDITIONS = Object.keys(POD_REASONS) as [Condition, ...Condition[]];

export interface Owner {
  kind: string;
  name: string;
}

/** Stands for every owner past `maxOwners`. */
export const OTHER_OWNER: Owner = { kind: "(other)", name: "(other)" };

export interface Finding<Subject extends Slim = Slim> {
  object: Subject;
  condition: Condition;
  reason: Reason;
  since: Timestamp;
  owner: Owner;
  platform: Platform | undefined;
  detail: string;
  /** What to do about it, where the detector knows better than the reason's general advice. */
  advice?: string | undefined;
  /** Why the finding may be wrong, so that nothing may act on it. */
  doubt?: string;
  /** What a pod holds through other objects, such as DRA devices, by the name of the resource. */
  lent?: Readonly<Record<string, number>> | undefined;
  /** The reason of the Event that the detail quotes as the cause. */
  event?: string;
  /** For each sidecar that holds the pod, its injector's setting that ends the leak. Set only if one of them has that. */
  injectorFixes?: readonly (string | undefined)[];
}

/** `lookAgainAt` is when the answer can change though the object has not. */
export type Verdict<Subject extends Slim = Slim> =
  | { is: "finding"; finding: Finding<Subject>; graceEndsAt: Timestamp; lookAgainAt: Timestamp | undefined }
  | { is: "in-grace"; finding: Finding<Subject>; graceEndsAt: Timestamp; lookAgainAt: Timestamp }
  | { is: "none"; why: string; lookAgainAt?: Timestamp | undefined };

/** A lookup that failed is not a Job that is gone. */
export type JobLookup = { is: "none" } | { is: "found"; job: Job } | { is: "gone" } | { is: "unknown"; why: string };

export function jobIn(lookup: JobLookup): Job | undefined {
  return lookup.is === "found" ? lookup.job : undefined;
}

/** What a pod's surroundings add to the decision. */
export interface PodContext {
  job: JobLookup;
  /** Known only from a fresh read, or from a dump that holds it. */
  cronJob?: CronJob | undefined;
  namespace: Namespace | undefined;
  /** What else a person may call its owner. Set only if some rule forbids acting. */
  aliases: readonly Owner[];
  /** The pods of its Job, where they are known. */
  jobPods: readonly Pod[];
  /** The init containers that have begun, and may be doing the work. */
  workingInits: readonly Container[];
  /** A registry refuses one of its images only because of a rate limit. */
  rateLimited: boolean;
  /** The containers that may be doing the work. */
  mains: readonly Container[];
  /** All its known sidecars, ended or not. */
  sidecarNames: readonly string[];
  /** Work has begun in some pod of the same Job. */
  siblingStarted: boolean;
  /** The known sidecars that outlive the mains. */
  lingeringSidecars: readonly LingeringSidecar[];
}

export interface LingeringSidecar {
  name: string;
  quit: QuitEndpoint | undefined;
  /** For an injected sidecar, its injector's own setting that ends the leak. */
  lastingFix: string | undefined;
  lastingAnnotations?: Pod["annotations"];
}

/** What a pod holds besides CPU and memory. A resource can come twice. */
export function extendedHoldingsOf(pod: Holding, lent: Finding["lent"]): readonly [resource: string, amount: number][] {
  if (pod.extendedResources === NO_FIELDS && !lent) return NO_ITEMS;
  return Object.entries(pod.extendedResources).concat(lent ? Object.entries(lent) : []);
}

export function ownerKeyOf({ object, owner }: Finding): string {
  return `${object.namespace}\0${owner.kind}\0${owner.name}`;
}
