// A Job that we fail has lost its run. That is worth it only if the Job blocks a later run, which then starts.
import { type CronJob, cronJobRefOf, type Job, type Pod } from "../model/objects.js";
import { readSchedule, type Schedule } from "../model/schedule.js";
import {
  type Duration,
  earliest,
  formatTimestamp,
  HOUR,
  MINUTE,
  parseTimestamp,
  SECOND,
  type Timestamp,
} from "../model/time.js";

/** The Job counts as active until its pods have gone, which takes their grace and the controllers' own time. */
const CONTROLLER_DELAY: Duration = MINUTE;
/** With less time than this, the controller may not get to a run before it is dropped. */
const SHORTEST_DEADLINE: Duration = 10 * SECOND;
const SCHEDULED_AT_ANNOTATION = "batch.kubernetes.io/cronjob-scheduled-timestamp";
const ZONE_OFFSETS = Array.from({ length: 105 }, (_, quarters) => quarters * 15 * MINUTE - 12 * HOUR);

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

/** Why no run would start in place of a Job that is failed now, and when that answer may change. */
export interface Outlook {
  why: string | undefined;
  changesAt?: Timestamp | undefined;
}

/**
 * The ways in which the controller may be reading a schedule that names no zone. Its own is nearly always UTC, but on a
 * control plane that runs on the host, the time for which it made this Job can show another.
 */
function readingsOf(schedule: Schedule, job: Job): Schedule[] {
  const at = parseTimestamp(job.annotations[SCHEDULED_AT_ANNOTATION] ?? "");
  const explainsJob = (reading: Schedule): boolean => at === undefined || reading.next(at - SECOND) === at;
  if (!schedule.zoneless || explainsJob(schedule)) return [schedule];
  const shifted = ZONE_OFFSETS.map((offset) => ({
    next(after: Timestamp) {
      const run = schedule.next(after + offset);
      return run && run - offset;
    },
  }));
  // The schedule may also have been edited since, so UTC still counts.
  return [schedule, ...shifted.filter(explainsJob)];
}

function outlookUnder(schedule: Schedule, cronJob: CronJob, job: Job, timeToEnd: Duration, now: Timestamp): Outlook {
  const { name, lastScheduledAt, startingDeadlineSeconds } = cronJob;
  const last = lastScheduledAt ?? job.createdAt ?? now;
  const deadline = (startingDeadlineSeconds ?? Number.POSITIVE_INFINITY) * SECOND;
  const missed = schedule.next(last);
  if (missed === undefined) return { why: `CronJob ${name} has no later run` };
  if (missed > now)
    return { why: `no later run of CronJob ${name} is due before ${formatTimestamp(missed)}`, changesAt: missed };
  const why = `the runs that CronJob ${name} has missed are past its startingDeadlineSeconds, so none would start now`;
  // After a missed run, the controller counts `@every` from now less the deadline, so a longer interval is never due.
  const unblockedAt = now + timeToEnd;
  if (schedule.every !== undefined && schedule.every > deadline) return { why };
  if (deadline < SHORTEST_DEADLINE)
    return { why: `the startingDeadlineSeconds of CronJob ${name} is too short to be sure of any run` };
  // A missed run is dropped once its deadline has passed. The next one will do if it comes while this Job is ending.
  const starting = schedule.next(Math.max(last, Math.min(unblockedAt - deadline, now)));
  if (starting === undefined || starting > unblockedAt) return { why, changesAt: starting && starting - timeToEnd };
  const lapses = startingDeadlineSeconds !== undefined && schedule.every === undefined;
  return { why: undefined, changesAt: lapses ? Math.max(starting, starting + deadline - timeToEnd) : undefined };
}

export function outlookOf(cronJob: CronJob, job: Job, pod: Pod, now: Timestamp): Outlook {
  const schedule = readSchedule(cronJob.schedule, cronJob.timeZone);
  if (typeof schedule === "string")
    return { why: `the schedule of CronJob ${cronJob.name} cannot be read: ${schedule}` };
  const timeToEnd = pod.terminationGraceSeconds * SECOND + CONTROLLER_DELAY;
  const outlooks = readingsOf(schedule, job).map((reading) => outlookUnder(reading, cronJob, job, timeToEnd, now));
  return {
    why: outlooks.find(({ why }) => why)?.why,
    changesAt: outlooks.map(({ changesAt }) => changesAt).reduce(earliest),
  };
}
