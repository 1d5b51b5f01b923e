import type { Finding, Reason } from "../model/finding.js";

export const NATIVE_SIDECARS =
  "Make each sidecar an init container with restartPolicy: Always, and the pod ends by itself.";
const ENDED_MAIN = "Complete the pod rather than delete it, which loses its logs and can run the work again.";
const ORPHAN = "Remove that one finalizer, and leave any others to their controllers.";
const FINISHED = "Delete the pod once nobody needs its logs or its result.";

const ADVICE: Readonly<Partial<Record<Reason, string>>> = {
  NodeNotReady:
    "Bring the node back. Only once it is surely off, delete the Node or taint it node.kubernetes.io/out-of-service; a forced delete can leave the pod running twice.",
  FinalizerHeld:
    "See why the finalizer's controller has not removed it. Remove it by hand only if that controller is gone for good.",
  Terminating:
    "Read the kubelet's log on its node, for a container that will not stop or a volume that will not unmount.",
  StillRunning: "Read the kubelet's log on its node, to see why it does not stop the containers of a finished pod.",
  CrashLoop: "Read the log of the last run, and fix the cause or roll back; a new pod would fail the same way.",
  NotReady: "See which readiness probe or gate fails in the pod's Events and conditions.",
  ContainerDied:
    "Read the log of the container that ended; it will not be restarted. If the work cannot finish without it, end the pod as failed.",
  Overdue: "See whether the work is still making progress. If it is, raise the limit; if not, end the pod as failed.",
  Succeeded: ENDED_MAIN,
  Failed: ENDED_MAIN,
  // The detail gives a line of configuration where one is safe. Any of these containers may be the work.
  Unconfirmed: "See whether the remaining containers are still working, and let them finish if they are.",
  InitRunning: "Read the init container's log to see what it waits for.",
  Queued: "Look at the queue or controller that should admit the pod: it may lack quota, or may have lost track of it.",
  Unschedulable: "Add capacity, or change the requests, selectors or tolerations that the scheduler names.",
  ImagePull: "Correct the image's name, push the image, or give the pod a pull secret.",
  ConfigError: "Create what is missing, or correct the pod's spec; the kubelet tries again by itself.",
  InitFailing: "Read the init container's log, and fix what it fails on.",
  Creating: "Read the pod's Events: a large image may still be downloading, or a volume will not mount.",
  NoJob: ORPHAN,
  JobGone: ORPHAN,
  JobFinished: ORPHAN,
  Rejected:
    "Fix or cordon the node that refused the pod, or more will follow. The pod will not run, and can be deleted.",
  Evicted: "The pod will not run again, and can be deleted. If evictions go on, look at its node and its requests.",
  Completed: FINISHED,
  Errored: FINISHED,
};

/** By the reason of the Event that the detail quotes. */
const ADVICE_FOR_EVENTS = new Map([
  ["FailedMount", "Create or repair the volume's source; the kubelet tries again by itself."],
  ["FailedAttachVolume", "Free the volume from the node or pod that has it, or see why its driver cannot attach it."],
  ["FailedCreatePodSandBox", "Check the network plugin and the container runtime on that node."],
  ["Pulling", "The image is still downloading. Wait, or check the registry and the node's network."],
  ["FailedCreate", "Remove what refuses the Job's pods; the Job controller tries again by itself."],
]);

/** The advice for where the detail already rules out what the general advice would suggest. */
function specificAdvice({ object, reason, event, platform }: Finding): string | undefined {
  if (event !== undefined && reason !== "Terminating" && reason !== "ImagePull") {
    return ADVICE_FOR_EVENTS.get(event) ?? "Fix what that Event names.";
  }
  if (object.kind !== "Pod") return undefined;
  if (ADVICE[reason] === ENDED_MAIN && platform?.deleteFinished) return "Delete the pod, as its platform meant to.";
  if (reason === "Creating" && object.statusReason) return "Fix what the pod's status names, on its node or provider.";
  if (reason === "Unschedulable" && !object.scheduled?.message) return "Check that the pod's scheduler is running.";
  const failing = object.containers.some(
    ({ type, ready, state }) => type !== "init" && !ready && state.is !== "running",
  );
  if (reason === "NotReady" && failing)
    return "Fix what keeps that container from running; see its log and the Events.";
  return undefined;
}

/** What a person should do about this one finding. */
export function nextStepFor(finding: Finding): string {
  return specificAdvice(finding) ?? finding.advice ?? ADVICE[finding.reason] ?? "";
}

/** The platform's own setting against such pods. One about sidecars is no help to a pod that never started. */
export function platformAdviceFor({ reason, condition, platform }: Finding): string | undefined {
  const advice = platform?.advice;
  if (!advice || condition === "main-terminated") return advice;
  const abandoned = ["ImagePull", "ConfigError", "Overdue"].includes(reason);
  return abandoned && !/sidecar|restartPolicy/.test(advice) ? advice : undefined;
}

/** The next step, and how to prevent more such findings as far as the finding alone shows. */
export function adviceFor(finding: Finding): string {
  const general = ADVICE[finding.reason] === ENDED_MAIN && !finding.platform ? NATIVE_SIDECARS : undefined;
  const ofPlatform = platformAdviceFor(finding);
  const ofSidecars = finding.injectorFixes?.map((fix) => fix ?? general) ?? [general];
  return [...new Set([nextStepFor(finding), ...ofSidecars, ofPlatform])].filter(Boolean).join(" ");
}
