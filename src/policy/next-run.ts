// A Job that we fail has lost its run. That is worth it only if the Job blocks a later run, which then starts.
import { Cron } from "croner";
import { messageOf } from "../model/errors.js";
import { type CronJob, cronJobRefOf, type Job, type Pod } from "../model/objects.js";
import { type Duration, formatTimestamp, MINUTE, parseDuration, SECOND, type Timestamp } from "../model/time.js";

/** The Job counts as active until its pods have gone, which takes their grace and the controllers' own time. */
const CONTROLLER_DELAY: Duration = MINUTE;

export function whyNoLaterRun(job: Job, cronJob: CronJob | undefined): string | undefined {
  if (!cronJobRefOf(job)) return `Job ${job.name} has no CronJob, so nothing would replace its run`;
  if (!cronJob) return undefined;
  const { name, suspended, concurrencyPolicy, activeJobUids, deletedAt } = cronJob;
  if (suspended || deletedAt !== undefined) {
    return `CronJob ${name} is ${suspended ? "suspended" : "being deleted"}, so nothing would replace this run`;
  }
  if (concurrencyPolicy !== "Forbid") {
    return `CronJob ${name} has concurrencyPolicy ${concurrencyPolicy}, so this run blocks no other and may still heal`;
  }
  if (!activeJobUids.includes(job.uid)) return `CronJob ${name} did not start this Job, and does not wait for it`;
  return activeJobUids.length > 1 ? `CronJob ${name} has another active Job, which would still block it` : undefined;
}

/** The first scheduled time after `after`. The controller also takes `@every` and, in old objects, a `TZ=` prefix. */
function runAfter({ schedule, timeZone }: CronJob, last: Timestamp, after: Timestamp): Timestamp | undefined {
  const [, zone, pattern = ""] = /^\s*(?:(?:CRON_)?TZ=(\S+)\s+)?(.*?)\s*$/.exec(schedule) ?? [];
  const every = pattern.startsWith("@every ") && parseDuration(pattern.slice("@every ".length));
  if (every) return last + (Math.floor((after - last) / every) + 1) * every;
  // With no zone the controller uses its own, which is UTC on all but hand-built control planes.
  const cron = new Cron(pattern.replaceAll("?", "*"), { timezone: zone ?? timeZone ?? "UTC", sloppyRanges: true });
  return cron.nextRun(new Date(after))?.getTime();
}

export function whyNoRunIsDue(cronJob: CronJob, job: Job, pod: Pod, now: Timestamp): string | undefined {
  const last = cronJob.lastScheduledAt ?? job.createdAt ?? now;
  const unblockedAt = now + pod.terminationGraceSeconds * SECOND + CONTROLLER_DELAY;
  const deadline = (cronJob.startingDeadlineSeconds ?? Number.POSITIVE_INFINITY) * SECOND;
  try {
    const missed = runAfter(cronJob, last, last);
    if (missed === undefined) return `CronJob ${cronJob.name} has no later run`;
    if (missed > now) return `no later run of CronJob ${cronJob.name} is due before ${formatTimestamp(missed)}`;
    // A missed run is dropped once its deadline has passed. The next one will do if it comes while this Job is ending.
    const starting = runAfter(cronJob, last, Math.max(last, Math.min(unblockedAt - deadline, now)));
    if (starting !== undefined && starting <= unblockedAt) return undefined;
    return `the runs that CronJob ${cronJob.name} has missed are past its startingDeadlineSeconds, so none would start now`;
  } catch (error) {
    return `the schedule of CronJob ${cronJob.name} cannot be read: ${messageOf(error)}`;
  }
}
