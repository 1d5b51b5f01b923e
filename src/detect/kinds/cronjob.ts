import type { Verdict } from "../../model/finding.js";
import { type CronJob, cronJobRefOf, type Job } from "../../model/objects.js";
import { readSchedule, type Schedule } from "../../model/schedule.js";
import { slimCronJob } from "../../model/slim.js";
import { type Duration, formatTimestamp, HOUR, latest, MINUTE, SECOND, type Timestamp } from "../../model/time.js";
import type { WayOut } from "../../model/way-out.js";
import { graceFor } from "../platform.js";
import type { Means } from "../way-out.js";
import { asHolder, isSameUid, type Kind, knownAs, type View } from "./kind.js";
import { dependentHolders, HIDDEN, isHidden, judgeDeleted, stuck } from "./other.js";

/** Every run is late for a moment, which is not worth a word. */
const USUAL_DELAY: Duration = MINUTE;
/** The controller looks about this often, so it can miss a shorter deadline each time. */
const SHORTEST_SAFE_DEADLINE = 10;
/** How far the clocks of a control plane can be ahead of UTC. */
const ZONE_OFFSETS: readonly Duration[] = Array.from({ length: 105 }, (_, step) => (step - 48) * 15 * MINUTE);

function jobsOf(cronJob: CronJob, view: View): Job[] {
  return knownAs<Job>("jobs", view.linkedTo(cronJob))
    .flatMap(({ object }) => object ?? [])
    .filter((job) => isSameUid(cronJob, { uid: cronJobRefOf(job)?.uid }));
}

/** The controller names a Job after its run's minute. That counts too, as the status may lag or be lost. */
function scheduledAtOf({ name, createdAt }: Job, cronJob: CronJob): Timestamp | undefined {
  const time = Number(name.slice(cronJob.name.length + 1)) * MINUTE;
  return createdAt !== undefined && time > (cronJob.createdAt ?? 0) && time <= createdAt + MINUTE ? time : undefined;
}

function blockingJobs(cronJob: CronJob, view: View): Job[] {
  return cronJob.concurrencyPolicy === "Forbid" ? jobsOf(cronJob, view).filter(({ outcome }) => !outcome) : [];
}

/** With no time zone the controller uses its own, which nothing shows. This allows for each that fits the last run. */
function latestInAnyZone(schedule: Schedule, last: Timestamp | undefined, after: Timestamp): Timestamp | undefined {
  const nextIn = (offset: Duration, time: Timestamp): Timestamp | undefined => {
    const next = schedule.next(time + offset);
    return next === undefined ? undefined : next - offset;
  };
  const fitting = last === undefined ? [] : ZONE_OFFSETS.filter((offset) => nextIn(offset, last - SECOND) === last);
  const next = latest(...(fitting.length > 0 ? fitting : ZONE_OFFSETS).map((offset) => nextIn(offset, after)));
  const daylightSaving = fitting.length > 0 && !fitting.includes(0) ? HOUR : 0;
  return next === undefined ? undefined : next + daylightSaving;
}

function describeCause(cronJob: CronJob, jobs: readonly Job[]): { cause?: string; advice: string } {
  const { concurrencyPolicy, activeJobUids, startingDeadlineSeconds = SHORTEST_SAFE_DEADLINE } = cronJob;
  if (concurrencyPolicy === "Forbid" && activeJobUids.length > 0) {
    const state = jobs.some(({ uid }) => activeJobUids.includes(uid)) ? "has finished" : "is gone";
    return {
      cause: `it forbids overlap, and its status still lists as active a Job that ${state}`,
      advice:
        "Check that the controller manager is running. If it is, clear the CronJob's status.active, or recreate it.",
    };
  }
  if (startingDeadlineSeconds < SHORTEST_SAFE_DEADLINE) {
    return {
      cause: `its startingDeadlineSeconds is only ${startingDeadlineSeconds}`,
      advice: "Raise startingDeadlineSeconds, so that the controller has time to start a run.",
    };
  }
  return {
    advice:
      "Read the CronJob's Events: a quota or an admission rule may be refusing its Jobs. If there are none, check the controller manager.",
  };
}

/** Since when nothing is known to have kept a run from starting. */
function freeSince(cronJob: CronJob, jobs: readonly Job[], view: View): Timestamp | undefined {
  // The last write may have resumed it, or changed its schedule. Without a deadline the controller then catches up.
  const changedAt = cronJob.startingDeadlineSeconds === undefined ? undefined : cronJob.changedAt;
  if (cronJob.concurrencyPolicy !== "Forbid") return changedAt;
  return latest(changedAt, cronJob.lastSucceededAt, view.lastLeftAt(cronJob), ...jobs.map((job) => job.finishedAt));
}

function judge(cronJob: CronJob, view: View): Verdict<CronJob> {
  const { namespace, startingDeadlineSeconds = Number.POSITIVE_INFINITY } = cronJob;
  if (cronJob.deletedAt !== undefined) return judgeDeleted(cronJob, view);
  if (isHidden(cronJob)) return HIDDEN;
  if (cronJob.suspended) return { is: "none", why: "it is suspended" };
  const [blocking] = blockingJobs(cronJob, view);
  if (blocking) return { is: "none", why: `it forbids overlap, and Job ${blocking.name} has not finished` };
  const waits = cronJob.concurrencyPolicy === "Forbid" && cronJob.activeJobUids.length > 0;
  const lack = waits && view.whyIncomplete("jobs", namespace);
  if (lack) return { is: "none", why: `${lack}, so nothing shows whether its active Job is still at work` };

  const schedule = readSchedule(cronJob.schedule, cronJob.timeZone);
  if (typeof schedule === "string") return { is: "none", why: `its schedule cannot be read: ${schedule}` };
  const jobs = jobsOf(cronJob, view);
  const lastScheduledAt = latest(cronJob.lastScheduledAt, ...jobs.map((job) => scheduledAtOf(job, cronJob)));
  const last = lastScheduledAt ?? cronJob.createdAt;
  if (last === undefined) return { is: "none", why: "it has no timestamp to count from" };
  const free = freeSince(cronJob, jobs, view) ?? last;
  // A run that was past its deadline before it could start was skipped rightly.
  const after = Math.max(last, free - startingDeadlineSeconds * SECOND);
  const grace = graceFor("stuck", namespace, undefined, view.config);
  const lateAt = (due: Timestamp): Timestamp => Math.max(due, free) + Math.min(grace, USUAL_DELAY);

  let due = schedule.next(after);
  if (due !== undefined && view.now >= lateAt(due) && schedule.zoneless && !schedule.every)
    due = Math.max(due, latestInAnyZone(schedule, lastScheduledAt, after) ?? due);
  if (due === undefined) return { is: "none", why: "its schedule has no later run" };
  if (view.now < lateAt(due)) return { is: "none", why: "no run is overdue", lookAgainAt: lateAt(due) };
  const { cause, advice } = describeCause(cronJob, jobs);
  const history =
    lastScheduledAt === undefined
      ? "it has never started a run"
      : `it has started no run since ${formatTimestamp(last)}`;
  const detail = [`${history}, though one was due by ${formatTimestamp(due)}`, cause].filter(Boolean).join("; ");
  return stuck(cronJob, { reason: "NotScheduling", since: Math.max(due, free), detail, advice }, view);
}

/** Such a CronJob is a finding only when every Job that it lists as active has finished or is gone. */
function forgetActiveJobs(cronJob: CronJob, _: unknown, { shell }: Means): WayOut[] {
  const { concurrencyPolicy, activeJobUids, deletedAt } = cronJob;
  if (concurrencyPolicy !== "Forbid" || activeJobUids.length === 0 || deletedAt !== undefined) return [];
  const removals = activeJobUids.flatMap((value) => [
    { op: "test", path: "/status/active/0/uid", value },
    { op: "remove", path: "/status/active/0" },
  ]);
  const risk =
    "The CronJob stops waiting for Jobs that have finished or are gone, and may start its last missed run at once.";
  return [{ command: shell.patch(cronJob, removals, "--subresource=status"), risk }];
}

export const cronJobs: Kind<CronJob> = {
  resource: "cronjobs",
  group: "batch",
  version: "v1",
  kind: "CronJob",
  noun: "CronJob",
  shortNames: ["cj"],
  namespaced: true,
  withoutIt: "a CronJob that has stopped starting Jobs is not reported",
  slim: slimCronJob,
  wasBusy: ({ activeJobUids }) => activeJobUids.length > 0,
  judge,
  wayOut: forgetActiveJobs,
  holders: (cronJob, view) =>
    cronJob.deletedAt === undefined ? blockingJobs(cronJob, view).map(asHolder) : dependentHolders(cronJob, view),
};
