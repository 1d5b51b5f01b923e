import type { Config } from "../config/config.js";
import type { Condition, Finding, JobLookup, PodReason, Reason, Verdict } from "../model/finding.js";
import type { ClusterEvent, Pod, Slim } from "../model/objects.js";
import type { GraceName } from "../model/platform.js";
import { type Duration, NEVER, type Timestamp } from "../model/time.js";
import { graceFor, platformOf } from "./platform.js";
import type { PodWayOut } from "./way-out.js";

/** What one pod or Job tells the others of its group. */
export interface GroupPart {
  group: string;
  /** A leader at work, a leader that has ended for good, or another member that is not Ready. */
  is: "leading" | "ended" | "unready";
  name: string;
  since: Timestamp | undefined;
}

export interface Group {
  parts: readonly GroupPart[];
  /** When a watch last saw one of the group's parts removed. */
  changedAt?: Timestamp | undefined;
}

/** A Node's Ready condition. */
export interface NodeReadiness {
  ready: "True" | "False" | "Unknown" | undefined;
  readySince: Timestamp | undefined;
  outOfService?: boolean | undefined;
}

export interface DetectInput {
  pod: Pod;
  job: JobLookup;
  /** These three are undefined where they are not known. */
  node?: NodeReadiness | undefined;
  group?: Group | undefined;
  events?: readonly ClusterEvent[] | undefined;
  config: Config;
  now: Timestamp;
}

export interface Symptom {
  condition: Condition;
  reason: Reason;
  since: Timestamp | undefined;
  grace: GraceName | Duration;
  detail: string;
  doubt?: Finding["doubt"];
  injectorFixes?: Finding["injectorFixes"];
  /** When the symptom ends unless the pod changes first. */
  lapsesAt?: Timestamp;
}

/** One row of the table in docs/conditions.md. It gives a symptom, why the pod is fine, or undefined if it does not fit. */
export type Detector = (input: DetectInput) => Symptom | string | undefined;

/** All that follows from a pod's reason. */
export interface ReasonDefinition {
  advice: string;
  /** Better advice, for the causes that a finding's detail can name. The most telling comes first. */
  causes?: readonly (readonly [RegExp, string])[];
  /** What is done by default: complete the pod, clear away one that cannot start, or remove the Job's finalizer. */
  remedy?: "complete" | "clear" | "release";
  /** What a person can do beyond the planned action. */
  wayOut?: PodWayOut;
  /** Its pods may still be at work, or waiting on purpose, so a rule must name the reason to act on it. */
  mustBeNamed?: true;
  /** It never counts for the paging alert, whatever that alert's settings say. */
  neverPages?: true;
}

export type ReasonDefinitions = Partial<Record<PodReason, ReasonDefinition>>;

export function stuck(reason: Reason, since: Timestamp | undefined, detail: string): Symptom {
  return { condition: "stuck", reason, since, grace: "stuck", detail };
}

export function graceOf({ grace }: Pick<Symptom, "grace">, { pod, config }: DetectInput): Duration {
  return typeof grace === "number" ? grace : graceFor(grace, pod.namespace, platformOf(pod, config), config);
}

/** The symptom whose grace ends first, so that one with a long grace hides no other. */
export function soonest(symptoms: readonly (Symptom | undefined)[], input: DetectInput): Symptom | undefined {
  const dueAt = (symptom: Symptom): Timestamp => (symptom.since ?? NEVER) + graceOf(symptom, input);
  return symptoms.reduce((best, each) => (each && (!best || dueAt(each) < dueAt(best)) ? each : best), undefined);
}

export function afterGrace<Subject extends Slim>(
  finding: Finding<Subject>,
  grace: Duration,
  now: Timestamp,
  lapsesAt?: Timestamp,
): Verdict<Subject> {
  const graceEndsAt = finding.since + grace;
  return now >= graceEndsAt
    ? { is: "finding", finding, graceEndsAt, lookAgainAt: lapsesAt }
    : { is: "in-grace", finding, graceEndsAt, lookAgainAt: Math.min(graceEndsAt, lapsesAt ?? graceEndsAt) };
}
