import type { Finding, PodContext } from "../model/finding.js";
import { cronJobRefOf, type Pod } from "../model/objects.js";
import type { Action } from "../model/remediation.js";
import { type Duration, HOUR } from "../model/time.js";

/** An action and how long after `since` it is due, or why there is none. */
type Choice = { action: Action; after: Duration } | string;

/** Sooner, a registry outage or a late Secret may still heal. */
const TIME_TO_HEAL: Duration = HOUR;

function forEndedMain({ object: pod, platform }: Finding<Pod>, { job }: PodContext): Choice {
  if (!pod.controller) return { action: platform?.deleteFinished ? "delete-pod" : "complete-pod", after: 0 };
  if (job.is === "none") return `its ${pod.controller.kind} might run the work again`;
  if (job.is === "found" && job.job.managedBy !== undefined) return `its Job is managed by ${job.job.managedBy}`;
  return { action: "complete-pod", after: 0 };
}

function forPodThatCannotStart({ object: pod }: Finding<Pod>, { job, workStarted }: PodContext): Choice {
  if (workStarted) return "a main container has already started, and its work would be lost";
  if (!pod.controller) {
    if (pod.restartPolicy === "Always") return "it is meant to run for ever, and nothing would make it again";
    return { action: "delete-pod", after: TIME_TO_HEAL };
  }
  if (job.is === "unknown") return job.why;
  if (job.is !== "found" || !cronJobRefOf(job.job)) return "a replacement would fail the same way";
  if (job.job.succeeded > 0) return "its Job has had successes, which the next run would repeat";
  return { action: "fail-job", after: TIME_TO_HEAL };
}

export function defaultChoice(finding: Finding<Pod>, context: PodContext): Choice {
  if (finding.condition === "finalizer-orphan") return { action: "remove-finalizer", after: 0 };
  switch (finding.reason) {
    case "Succeeded":
    case "Failed":
      return forEndedMain(finding, context);
    case "ImagePull":
    case "ConfigError":
      return forPodThatCannotStart(finding, context);
    case "Unconfirmed":
      return "a container that is not known to be a sidecar has not ended";
    default:
      return "this takes a person's decision, or a rule";
  }
}
