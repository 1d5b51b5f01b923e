import { mapAt } from "../../model/fields.js";
import type { Finding, Verdict } from "../../model/finding.js";
import { cronJobRefOf, type Job, keyOf, type Pod } from "../../model/objects.js";
import { slimJob } from "../../model/slim.js";
import { counted } from "../../model/text.js";
import { type Duration, latest } from "../../model/time.js";
import { afterGrace } from "../detector.js";
import { groupPartOf } from "../group.js";
import { ownerOfJob } from "../owner.js";
import { graceFor, platformOf } from "../platform.js";
import { describeFinalizer } from "../stuck.js";
import { type GroupSummary, linksToGroup } from "./groups.js";
import { asHolder, isSameUid, type Kind, type Known, knownAs, type View } from "./kind.js";
import { HIDDEN, isHidden } from "./other.js";
import type { PodSummary } from "./pod.js";

type Symptom = Pick<Finding, "reason" | "since" | "detail" | "advice">;

const REFUSED_PODS = "Read the Job's Events: a quota or an admission rule may be refusing its pods.";

function podsOf(job: Job, view: View): Known<Pod, PodSummary>[] {
  return knownAs<Pod, PodSummary>("pods", view.linkedTo(job)).filter(
    ({ summary }) => summary?.member && isSameUid(job, { uid: summary.member.jobUid }),
  );
}

function whyExempt(job: Job): string | undefined {
  if (job.outcome) return `it is ${job.outcome}`;
  if (job.suspended) return "it is suspended";
  if (job.deletedAt !== undefined) return "it is being deleted";
  return job.managedBy === undefined ? undefined : `it is managed by ${job.managedBy}`;
}

/** How many pods the Job controller wants active. */
function wantedBy({ decided, parallelism, completions, succeeded, failedIndexes }: Job): number {
  if (decided) return 0;
  // Without `completions`, a Job creates no more pods after its first success.
  if (completions === undefined) return succeeded > 0 ? 0 : parallelism;
  return Math.max(0, Math.min(parallelism, completions - succeeded - failedIndexes));
}

function symptomOf(job: Job, view: View): Symptom | string {
  const pods = podsOf(job, view);
  if (job.deletedAt !== undefined) {
    const podsStopping = pods.some(({ object, finding }) => object?.deletedAt !== undefined && !finding);
    if (podsStopping && job.finalizers.every((finalizer) => finalizer === "foregroundDeletion"))
      return "it is deleted, and waits for its pods to stop";
    const holders = job.finalizers.map((finalizer) => describeFinalizer(finalizer, job)).join("; and by ");
    return { reason: "FinalizerHeld", since: job.deletedAt, detail: `deleted, but held by the finalizer ${holders}` };
  }

  const awaited = pods.filter(({ summary }) => summary?.member?.awaited);
  const inLimbo = awaited.flatMap(({ finding }) => finding ?? []);
  if (inLimbo.length > 0 && inLimbo.length === awaited.length) {
    const reasons = [...new Set(inLimbo.map(({ condition, reason }) => `${condition}/${reason}`))].sort().join(", ");
    return {
      reason: "PodsInLimbo",
      since: inLimbo.reduce((newest, finding) => Math.max(newest, finding.since), 0),
      detail: `it waits only for ${counted(inLimbo.length, "pod")} in limbo: ${reasons}`,
      advice: "Clear the Job's pods, which are findings of their own.",
    };
  }

  const [has, wanted] = [Math.max(job.livePods, awaited.length), wantedBy(job)];
  const someRun = awaited.some(({ object }) => object?.phase === "Running");
  if (awaited.length > 0 && !(someRun && has < wanted)) return "it has pods that are not in limbo";
  if (awaited.length === 0 && job.livePods > 0) return "its status counts pods at work";
  if (wanted === 0) return "it wants no more pods";
  // Each pod that comes or goes shows that the Job still moves.
  const since = pods.reduce(
    (time, { object, summary }) => latest(time, summary?.member?.endedAt, has > 0 ? object?.createdAt : undefined),
    latest(job.startedAt ?? job.createdAt, view.lastLeftAt(job)),
  );
  if (since === undefined) return "it has no timestamp to count from";
  if (has === 0) return { reason: "NoPods", since, detail: "it wants pods and has none", advice: REFUSED_PODS };
  const detail = `it wants ${counted(wanted, "pod")} and has only ${has}`;
  return { reason: "ShortOfPods", since, detail, advice: REFUSED_PODS };
}

function judge(job: Job, view: View): Verdict<Job> {
  if (isHidden(job)) return HIDDEN;
  const held = job.deletedAt !== undefined && job.finalizers.length > 0;
  const symptom = (held ? undefined : whyExempt(job)) ?? symptomOf(job, view);
  if (typeof symptom === "string") return { is: "none", why: symptom };
  const platform = platformOf(job, view.config);
  // Its pods have had their grace.
  const grace: Duration =
    symptom.reason === "PodsInLimbo" ? 0 : graceFor("stuck", job.namespace, platform, view.config);
  const owner = ownerOfJob(job, platform);
  return afterGrace({ object: job, condition: "stuck", owner, platform, ...symptom }, grace, view.now);
}

export const jobs: Kind<Job, GroupSummary> = {
  resource: "jobs",
  group: "batch",
  version: "v1",
  kind: "Job",
  noun: "Job",
  namespaced: true,
  slim: slimJob,
  keep(job, { config }) {
    const part = groupPartOf(job, config);
    const summary = part && { part };
    if (!job.outcome || job.deletedAt !== undefined) return { object: job, summary };
    // A finished Job is only ever looked up, for which our own labels are enough.
    const labels = mapAt({ labels: job.labels }, "labels", (name) => name.startsWith("kube-limbo/"));
    return { object: { ...job, labels }, summary };
  },
  links({ object, summary }) {
    const links = linksToGroup(summary?.part);
    const cronJob = object && cronJobRefOf(object);
    if (cronJob) links.push({ to: "cronjobs", key: keyOf({ namespace: object.namespace, name: cronJob.name }) });
    return links;
  },
  wasBusy: ({ livePods }) => livePods > 0,
  judge,
  holders: (job, view) =>
    podsOf(job, view).flatMap(({ object, finding }) =>
      object && (finding || object.deletedAt !== undefined) ? asHolder(object) : [],
    ),
};
