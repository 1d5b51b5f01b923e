import type { Reason } from "../model/finding.js";
import { JOB_FINALIZER } from "../model/names.js";
import { endOf, holdsJobFinalizer, isFinished } from "../model/objects.js";
import { latest, type Timestamp } from "../model/time.js";
import type { Detector, ReasonDefinitions, Symptom } from "./detector.js";

export const finalizerOrphan: Detector = ({ pod, job }) => {
  if (!holdsJobFinalizer(pod) || (pod.deletedAt === undefined && !isFinished(pod))) return undefined;
  const orphan = (reason: Reason, cause: string, jobEnd?: Timestamp): Symptom => ({
    condition: "finalizer-orphan",
    reason,
    since: pod.deletedAt ?? latest(endOf(pod), jobEnd),
    grace: "finalizer-orphan",
    detail: `${cause}, and the Job controller never removed the finalizer ${JOB_FINALIZER}`,
  });
  if (!pod.controller) return orphan("NoJob", "it has no Job");
  if (job.is === "gone") return orphan("JobGone", `Job ${pod.controller.name} is gone`);
  if (job.is === "found" && job.job.outcome && job.job.managedBy === undefined) {
    return orphan("JobFinished", `Job ${job.job.name} is ${job.job.outcome}`, job.job.finishedAt);
  }
  return undefined;
};

const ORPHAN = {
  advice: "Remove that one finalizer, and leave any others to their controllers.",
  remedy: "release",
} as const;

export const ORPHAN_REASONS = { NoJob: ORPHAN, JobGone: ORPHAN, JobFinished: ORPHAN } satisfies ReasonDefinitions;
