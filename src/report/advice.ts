import type { Finding, Reason } from "../model/finding.js";

const NATIVE_SIDECARS = "Make each sidecar an init container with restartPolicy: Always, and the pod ends by itself.";
const ENDED_MAIN = `Let the pod finish; deleting it loses its logs and can run the work again. ${NATIVE_SIDECARS}`;
const ORPHAN = "Remove that one finalizer, and leave any others to their controllers.";

const ADVICE: Readonly<Record<Reason, string>> = {
  NodeNotReady:
    "Bring the node back. Only once it is surely off, delete the Node or taint it node.kubernetes.io/out-of-service; a forced delete can leave the pod running twice.",
  FinalizerHeld:
    "See why the finalizer's controller is not running. Remove the finalizer by hand only if that controller is gone for good.",
  Terminating:
    "Read the kubelet's log on its node, for a container that will not stop or a volume that will not unmount.",
  CrashLoop: "Read the log of the last run, and fix the cause or roll back; a new pod would fail the same way.",
  NotReady: "See which readiness probe or gate fails in the pod's Events and conditions.",
  StillRunning: "Check the kubelet of its node. A virtual kubelet stops containers only when the pod is deleted.",
  Succeeded: ENDED_MAIN,
  Failed: ENDED_MAIN,
  Unconfirmed:
    "See whether the remaining containers are still working. If they are sidecars, list them in the configuration, or name the mains in the annotation kube-limbo/main-containers.",
  InitRunning: "Read the init container's log to see what it waits for.",
  Unschedulable: "Add capacity, or change the requests, selectors or tolerations that the scheduler names.",
  ImagePull: "Correct the image's name, push the image, or give the pod a pull secret.",
  ConfigError: "Create what is missing, or correct the pod's spec; the kubelet tries again by itself.",
  InitFailing: "Read the init container's log, and fix what it fails on.",
  Creating: "Read the pod's Events: a large image may still be downloading, or a volume will not mount.",
  NoJob: ORPHAN,
  JobGone: ORPHAN,
  JobFinished: ORPHAN,
  NoPods: "Read the Job's Events for the quota or admission rule that refuses its pods.",
  PodsInLimbo: "Clear the Job's pods, which are findings of their own.",
};

/** What a person should do. */
export function adviceFor({ reason, condition, platform }: Finding): string {
  const abandoned = condition === "main-terminated" || reason === "ImagePull" || reason === "ConfigError";
  if (platform?.deleteFinished && ADVICE[reason] === ENDED_MAIN) {
    return `Delete the pod, as its platform meant to. ${platform.advice ?? NATIVE_SIDECARS}`;
  }
  return abandoned && platform?.advice ? `${ADVICE[reason]} ${platform.advice}` : ADVICE[reason];
}
