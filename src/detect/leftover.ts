import { COMPLETED_ANNOTATION } from "../model/names.js";
import { endOf, holdsJobFinalizer, isFinished, type Pod } from "../model/objects.js";
import { NEVER } from "../model/time.js";
import { describeEnds, failedForGood, lastRunOf } from "./containers.js";
import { type Detector, graceOf, type ReasonDefinitions } from "./detector.js";
import { runsToCompletion } from "./platform.js";
import { deleteLeftover } from "./way-out.js";

/** How the kubelet begins a refusal: today, and in older releases for a node under pressure. */
const REFUSAL = /^Pod (was rejected|The node had condition)/;
const ENDED_AFTER_ADMISSION = /^(Evicted|Preempting|Terminated|Shutdown|DeadlineExceeded|NodeLost)$/;

/** Whether the kubelet refused the pod. Rejection reasons are open-ended, so this looks for signs that it never ran. */
function wasRejected({ statusReason, statusMessage, disruption, containers, ready }: Pod): boolean {
  if (REFUSAL.test(statusMessage ?? "")) return true;
  if (disruption || ENDED_AFTER_ADMISSION.test(statusReason ?? "")) return false;
  if (containers.some((container) => lastRunOf(container)?.startedAt !== undefined)) return false;
  return statusReason !== undefined || ready === undefined;
}

/** `judge` adds the pod's own status.reason and message. */
function describeEnd(pod: Pod): string {
  const where = pod.nodeName === undefined ? "" : ` on node ${pod.nodeName}`;
  const { disruption, statusMessage } = pod;
  const disrupted = disruption && !statusMessage && [disruption.reason, disruption.message].filter(Boolean).join(": ");
  // Such a container's exit code is made up, and would only hide the real cause.
  const seen = pod.containers.filter((container) => lastRunOf(container)?.reason !== "ContainerStatusUnknown");
  const failed = seen.filter((each) => failedForGood({ ...each, restartPolicy: "Never" }));
  return [`it ended as ${pod.phase}${where}`, disrupted, describeEnds(failed)].filter(Boolean).join("; ");
}

export const leftover: Detector = (input) => {
  const { pod, config } = input;
  if (!isFinished(pod)) return undefined;
  if (holdsJobFinalizer(pod)) return "it has finished, and its controller has not counted it yet";
  const symptom = { condition: "leftover", since: endOf(pod) } as const;
  if (!runsToCompletion(pod, config) && !(COMPLETED_ANNOTATION in pod.annotations)) {
    return wasRejected(pod)
      ? { ...symptom, reason: "Rejected", grace: "leftover", detail: `node ${pod.nodeName ?? "(unknown)"} refused it` }
      : { ...symptom, reason: "Evicted", grace: "leftover", detail: describeEnd(pod) };
  }
  if (graceOf({ grace: "finished" }, input) === NEVER) return "it has finished, and no keeping time is set for it";
  const reason = pod.phase === "Succeeded" ? "Completed" : "Errored";
  return { ...symptom, reason, grace: "finished", detail: describeEnd(pod) };
};

const LEFT = { wayOut: deleteLeftover, mustBeNamed: true, neverPages: true } as const;
const FINISHED = { ...LEFT, advice: "Delete the pod once nobody needs its logs or its result." };

export const LEFTOVER_REASONS = {
  Rejected: {
    ...LEFT,
    advice:
      "Fix or cordon the node that refused the pod, or more will follow. The pod will not run, and can be deleted.",
    causes: [
      [
        /UnexpectedAdmissionError/,
        "Check the device plugin on the node that refused the pod. The pod will not run, and can be deleted.",
      ],
      [
        /NodeAffinity/,
        "The node lacked a label that the pod selects, as happens just after a restart. The pod will not run, and can be deleted.",
      ],
    ],
  },
  Evicted: {
    ...LEFT,
    advice: "The pod will not run again, and can be deleted. If evictions go on, look at its node and its requests.",
    causes: [
      [
        /ephemeral local storage|EmptyDir volume|local ephemeral storage/,
        "The pod wrote more than its storage limit: raise that, or write less. It will not run again, and can be deleted.",
      ],
      [/node shutdown/, "Its node was shut down. The pod will not run again, and can be deleted."],
    ],
  },
  Completed: FINISHED,
  Errored: FINISHED,
} satisfies ReasonDefinitions;
