import type { Config } from "../../config/config.js";
import { type JobLookup, jobIn } from "../../model/finding.js";
import { COMPLETED_ANNOTATION } from "../../model/names.js";
import {
  anythingRuns,
  type CronJob,
  cronJobRefOf,
  endOf,
  type Holding,
  hasStarted,
  holdsJobFinalizer,
  isFinished,
  type Job,
  jobRefOf,
  keyOf,
  type Namespace,
  type Node,
  occupiesNode,
  type Pod,
} from "../../model/objects.js";
import { slimPod } from "../../model/slim.js";
import { latest, type Timestamp } from "../../model/time.js";
import { endedForGood } from "../containers.js";
import { gangOf } from "../gang.js";
import { groupFollowedBy, groupPartOf } from "../group.js";
import { detectPod } from "../pod.js";
import { workHasStarted } from "../roles.js";
import { CLAIMS, claimsHeldBy } from "./claim.js";
import { type GroupSummary, groupOf, linksToGroup } from "./groups.js";
import { asHolder, isSameUid, type Kind, knownAs, type View } from "./kind.js";
import { isDown } from "./node.js";

/** What a Job's verdict, and those of its other pods, need to know of one of its pods. */
export interface JobMember {
  jobKey: string;
  jobUid: string;
  /** It is active, or its Job has not released it. */
  awaited: boolean;
  workStarted: boolean;
  endedAt: Timestamp | undefined;
}

export interface PodSummary extends GroupSummary {
  member: JobMember | undefined;
  /** Set while it is in a gang and occupies a node. */
  inGang: (Holding & { gang: string }) | undefined;
}

function inGangOf(pod: Pod): PodSummary["inGang"] {
  const gang = occupiesNode(pod) ? gangOf(pod) : undefined;
  if (gang === undefined) return undefined;
  const { namespace, name, uid, cpuCores, memoryBytes, extendedResources } = pod;
  return { gang, namespace, name, uid, cpuCores, memoryBytes, extendedResources };
}

function memberOf(pod: Pod, config: Config): JobMember | undefined {
  const job = jobRefOf(pod);
  if (!job) return undefined;
  const awaited = holdsJobFinalizer(pod) || (!isFinished(pod) && pod.deletedAt === undefined);
  return {
    jobKey: keyOf({ namespace: pod.namespace, name: job.name }),
    jobUid: job.uid,
    awaited,
    workStarted: workHasStarted(pod, config),
    endedAt: awaited ? undefined : latest(endOf(pod), pod.deletedAt),
  };
}

function mayBeHalfCompleted(pod: Pod): boolean {
  const settled = pod.phase === "Succeeded" && !holdsJobFinalizer(pod) && !anythingRuns(pod);
  return COMPLETED_ANNOTATION in pod.annotations && !settled;
}

/** Which containers are the mains matters only while they are at different stages. */
function dependsOnMains({ containers }: Pod): boolean {
  const apps = containers.filter(({ type }) => type === "app");
  return [hasStarted, endedForGood].some((reached) => apps.some(reached) && !apps.every(reached));
}

function nodeOf({ nodeName }: Pod, view: View): Node | undefined {
  return nodeName === undefined ? undefined : view.get<Node>("nodes", nodeName);
}

/** Time cannot make this pod a finding, and it holds nothing up. If its node or a claim changes that, it is read again. */
function isQuiet(pod: Pod, view: View): boolean {
  const { config, now } = view;
  const awaitsRelease = holdsJobFinalizer(pod) && isFinished(pod);
  // Its Job may name the mains or set a limit, now or later.
  if (jobRefOf(pod) && (!isFinished(pod) || dependsOnMains(pod))) return false;
  if (pod.deletedAt !== undefined || awaitsRelease || mayBeHalfCompleted(pod)) return false;
  if (groupFollowedBy(pod, config) !== undefined) return false;
  if (!isFinished(pod) && isDown(nodeOf(pod, view))) return false;
  if (claimsHeldBy(pod).some((key) => view.get(CLAIMS, key))) return false;
  const verdict = detectPod({ pod, job: { is: "none" }, config, now });
  return verdict.is === "none" && verdict.lookAgainAt === undefined;
}

function lookUpJob(pod: Pod, view: View): JobLookup {
  const reference = jobRefOf(pod);
  if (!reference) return { is: "none" };
  const job = view.get<Job>("jobs", keyOf({ namespace: pod.namespace, name: reference.name }));
  if (job) return isSameUid(job, reference) ? { is: "found", job } : { is: "gone" };
  const lack = view.whyIncomplete("jobs", pod.namespace);
  if (lack === undefined) return { is: "gone" };
  return { is: "unknown", why: `${lack}, so nothing shows whether Job ${reference.name} still exists` };
}

interface Siblings {
  siblingStarted: boolean;
  jobPods: Pod[];
}

const NO_SIBLINGS: Siblings = { siblingStarted: false, jobPods: [] };

function siblingsOf(pod: Pod, view: View): Siblings {
  const reference = jobRefOf(pod);
  if (!reference) return NO_SIBLINGS;
  const linked = view.linkedTo({ to: "jobs", key: keyOf({ namespace: pod.namespace, name: reference.name }) });
  const byJobUid = view.once(linked, () => {
    const all = new Map<string, Siblings>();
    for (const { object, summary } of knownAs<Pod, PodSummary>("pods", linked)) {
      const member = summary?.member;
      if (!member) continue;
      const siblings = all.get(member.jobUid) ?? { siblingStarted: false, jobPods: [] };
      all.set(member.jobUid, siblings);
      if (object) siblings.jobPods.push(object);
      siblings.siblingStarted ||= object
        ? workHasStarted(object, view.config, jobIn(lookUpJob(object, view)))
        : member.workStarted;
    }
    return all;
  });
  return byJobUid.get(reference.uid) ?? NO_SIBLINGS;
}

function cronJobOf(job: Job | undefined, view: View): CronJob | undefined {
  const reference = job && cronJobRefOf(job);
  const cronJob = reference && view.get<CronJob>("cronjobs", keyOf({ namespace: job.namespace, name: reference.name }));
  return cronJob && isSameUid(cronJob, reference) ? cronJob : undefined;
}

/** A pod with all else that a decision about it needs. */
export function surroundingsOf(pod: Pod, view: View) {
  const job = lookUpJob(pod, view);
  return {
    pod,
    job,
    cronJob: cronJobOf(jobIn(job), view),
    namespace: view.get<Namespace>("namespaces", pod.namespace),
    ...siblingsOf(pod, view),
    group: groupOf(pod, view),
    node: nodeOf(pod, view),
    events: view.eventsOf(pod),
  };
}

export const pods: Kind<Pod, PodSummary> = {
  resource: "pods",
  group: "",
  version: "v1",
  kind: "Pod",
  noun: "pod",
  shortNames: ["po"],
  namespaced: true,
  slim: slimPod,
  // Nothing is kept of a quiet pod with no siblings, so memory grows with findings and batch work, not with the cluster.
  keep(pod, view) {
    const object = isQuiet(pod, view) ? undefined : pod;
    const member = memberOf(pod, view.config);
    const part = groupPartOf(pod, view.config);
    const inGang = inGangOf(pod);
    const summary = member || part || inGang ? { member, part, inGang } : undefined;
    return object || summary ? { object, summary } : undefined;
  },
  links({ object, summary }, config) {
    const links = linksToGroup(summary?.part, object && groupFollowedBy(object, config));
    if (summary?.member) {
      const { jobKey: key, jobUid: uid, awaited, endedAt } = summary.member;
      links.push({ to: "jobs", key, uid, shared: true, awaited: true, leftAt: awaited ? "now" : endedAt });
    }
    if (summary?.inGang) links.push({ to: "gangs", key: summary.inGang.gang });
    if (object?.nodeName === undefined) return links;
    if (!isFinished(object) || object.deletedAt !== undefined) links.push({ to: "nodes", key: object.nodeName });
    for (const key of new Set(claimsHeldBy(object))) links.push({ to: CLAIMS, key });
    return links;
  },
  judge: (pod, view) => detectPod({ ...surroundingsOf(pod, view), config: view.config, now: view.now }),
  holders(pod, view) {
    const node = nodeOf(pod, view);
    return node && isDown(node) && (pod.deletedAt !== undefined || !isFinished(pod)) ? [asHolder(node)] : [];
  },
};
