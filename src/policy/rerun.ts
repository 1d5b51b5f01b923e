import { endedForGood, isPlannedRestart, lastRunOf } from "../detect/containers.js";
import { type Container, hasStarted, isFinished, isHelmHook, type Job } from "../model/objects.js";
import { unfinishedJobOf } from "../model/remediation.js";
import { MINUTE } from "../model/time.js";
import type { Proposal } from "./actions.js";

/** Checks the Job's counts too, since the pods that did its work may have been deleted. */
function whyJobMayHaveWorked({ finding, context }: Proposal, job: Job): string | undefined {
  if (
    job.succeeded > 0 ||
    context.siblingStarted ||
    context.mains.some(hasStarted) ||
    context.workingInits.length > 0
  ) {
    return `Job ${job.name} has done work, which its next run would repeat`;
  }
  // The Job does not count failures that its policy ignores. A pod much younger than its Job may have replaced such a
  // pod.
  const isReplacement = (finding.object.createdAt ?? 0) - (job.createdAt ?? 0) > MINUTE;
  const mayHaveIgnored = isReplacement && job.failureRules.some(({ action }) => action === "Ignore");
  if (job.failed === 0 && !mayHaveIgnored) return undefined;
  return `an earlier pod of Job ${job.name} may have begun the work, which its next run would repeat`;
}

function whyInitCosts({ name }: Container): string {
  return `init container ${name} has begun, and may have done work that would be lost or run again (if it only sets up, add it to setUpInitContainers)`;
}

function whyInterruptionCosts({ finding, context, action }: Proposal): string | undefined {
  const { object: pod, platform, condition } = finding;
  if (isFinished(pod)) {
    return platform?.remakesDeleted && pod.controller
      ? `${platform.name} makes a deleted pod again, and would run its work again`
      : undefined;
  }
  if (pod.restartPolicy === "Always" || platform?.runsForever) {
    if (!pod.controller) return "it is meant to run for ever, and nothing would make it again";
    // A replacement pod reruns init containers anyway, so only one that is running now, such as a restore, can lose
    // work.
    const busy = context.workingInits.find(
      ({ state, previousRun }) => state.is === "running" && !previousRun?.exitCode,
    );
    return busy && whyInitCosts(busy);
  }
  if (action.removesPod && isHelmHook(pod) && finding.reason !== "Succeeded") {
    return "Helm takes a deleted hook for a finished one, and would go on without its work";
  }
  // A main that is between two crashes is doing no work, and would be started afresh anyway.
  const holdsWork = (main: Container): boolean =>
    finding.reason === "CrashLoop" && !isPlannedRestart(lastRunOf(main))
      ? main.state.is === "running" || endedForGood(main)
      : hasStarted(main);
  const started = context.mains.find(holdsWork);
  if (!started) return context.workingInits.map(whyInitCosts)[0];
  if (condition !== "main-terminated") return `${started.name} has begun its work, which would be lost or run again`;
  const job = unfinishedJobOf(context);
  if (job) return `Job ${job.name} would run the finished work again`;
  if (!action.removesPod && finding.reason === "Succeeded") return "its work has succeeded, and would be marked Failed";
  if (action.removesPod && platform?.remakesDeleted) {
    return `${platform.name} makes a deleted pod again, and would run the finished work again`;
  }
  if (platform?.deleteFinished) return undefined;
  if (pod.controller && context.job.is === "none")
    return `its ${pod.controller.kind} might run the finished work again`;
  return undefined;
}

/** The guard `rerun`: how the action could lose work, or make it run again. */
export function whyWorkIsAtRisk(proposal: Proposal): string | undefined {
  const { action, context } = proposal;
  const job = action.target === "job" ? unfinishedJobOf(context) : undefined;
  return (
    (job && whyJobMayHaveWorked(proposal, job)) ??
    (action.interruptsPod ? whyInterruptionCosts(proposal) : undefined) ??
    action.whyRepeatsWork(proposal)
  );
}
