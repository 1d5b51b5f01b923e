import type { Config } from "../config/config.js";
import type { Group } from "../detect/detector.js";
import { endedWorkOf } from "../detect/main-terminated.js";
import { aliasesOf } from "../detect/owner.js";
import { platformOf } from "../detect/platform.js";
import { detectPod } from "../detect/pod.js";
import { isRateLimited } from "../detect/pull.js";
import { lingeringSidecarOf, possibleMains, rolesOf, workingInits } from "../detect/roles.js";
import { NO_ITEMS } from "../model/fields.js";
import { type Finding, type JobLookup, jobIn, type PodContext, type Verdict } from "../model/finding.js";
import type { ClusterEvent, CronJob, Namespace, Node, Pod } from "../model/objects.js";
import type { Plan } from "../model/remediation.js";
import { earliest, type Timestamp } from "../model/time.js";
import { planAt, planFor } from "../policy/plan.js";

/** A pod with all else that a decision about it needs. */
export interface Situation {
  pod: Pod;
  job: JobLookup;
  /** Known only from a fresh read, or from a dump that holds it. */
  cronJob?: CronJob | undefined;
  namespace: Namespace | undefined;
  node?: Node | undefined;
  group?: Group | undefined;
  /** The pods of its Job, which an action on that Job would end too. */
  jobPods?: readonly Pod[] | undefined;
  /** Work has begun in some pod of the same Job. */
  siblingStarted: boolean;
  /** The pod's Events, where they are known. */
  events?: readonly ClusterEvent[] | undefined;
}

export type Assessment =
  | { verdict: Extract<Verdict<Pod>, { is: "none" }>; finding?: undefined; context?: undefined; plan?: undefined }
  | { verdict: Exclude<Verdict<Pod>, { is: "none" }>; finding: Finding<Pod>; context: PodContext; plan: Plan };

export function contextOf(situation: Situation, config: Config): PodContext {
  const { pod, job, cronJob, namespace, siblingStarted, jobPods = NO_ITEMS, events } = situation;
  const mayBeProtected = config.remediation.rules.some(({ action }) => action === "none");
  return {
    job,
    cronJob,
    namespace,
    aliases: mayBeProtected ? aliasesOf(pod, jobIn(job), platformOf(pod, config)) : NO_ITEMS,
    jobPods,
    workingInits: workingInits(pod, config),
    rateLimited: isRateLimited(pod, events),
    mains: possibleMains(pod, config, jobIn(job)),
    sidecarNames: rolesOf(pod, config, jobIn(job)).sidecars.map(({ name }) => name),
    siblingStarted,
    lingeringSidecars: (endedWorkOf(pod, config, jobIn(job))?.sidecars ?? []).map((sidecar) =>
      lingeringSidecarOf(sidecar, pod, config),
    ),
  };
}

/** Detects and plans. The exporter, `scan`, `explain` and the last check before an action all call this. */
export function assess(situation: Situation, config: Config, now: Timestamp): Assessment {
  const { pod, job, node, group, events } = situation;
  const verdict = detectPod({ pod, job, node, group, events, config, now });
  if (verdict.is === "none") return { verdict };
  const context = contextOf(situation, config);
  const { finding, graceEndsAt } = verdict;
  const standing = planFor(finding, context, config.remediation, graceEndsAt);
  const { plan, changesAt } = planAt(standing, finding, context, config.remediation, now);
  if (changesAt !== undefined) verdict.lookAgainAt = earliest(verdict.lookAgainAt, changesAt);
  return { verdict, finding, context, plan };
}
