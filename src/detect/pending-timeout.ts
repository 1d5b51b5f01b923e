import type { Reason } from "../model/finding.js";
import type { Container, Pod } from "../model/objects.js";
import { earliest, latest, type Timestamp } from "../model/time.js";
import {
  CAUSES_OF_EXITS,
  describeExit,
  finalRunOf,
  firstStartOf,
  isPlannedRestart,
  lastRunOf,
  namesAre,
  startupAllowanceFrom,
} from "./containers.js";
import { type Detector, graceOf, type ReasonDefinitions } from "./detector.js";
import { failsToPull, pullCauseOf } from "./pull.js";
import { failIfSourceIsMissing, failOneOffJob } from "./way-out.js";

const CONFIG_FAILURES = new Set(["CreateContainerConfigError", "CreateContainerError"]);
/** A runtime that is busy, as after a large pull, gives CreateContainerError too. */
const SLOW_RUNTIME = /deadline exceeded|is reserved|already in use/;

type Cause = { reason: Reason; detail: string; since?: Timestamp | undefined };

function waitingFor(pod: Pod, reasons: ReadonlySet<string>): { container: Container; message: string } | undefined {
  for (const container of pod.containers) {
    const { state } = container;
    if (state.is === "waiting" && state.reason !== undefined && reasons.has(state.reason)) {
      return { container, message: state.message ?? state.reason };
    }
  }
  return undefined;
}

/** When the kubelet could first have tried to start this container: after the volumes and the containers before it. */
function firstTryOf(container: Container, pod: Pod): Timestamp | undefined {
  const { containers, sandbox, initialized } = pod;
  // Both conditions flap: one when the sandbox is made again, the other when a native sidecar restarts.
  const sandboxAt = sandbox && containers.map(firstStartOf).reduce(earliest, sandbox.since);
  const steady = initialized?.holds && containers.every(({ type, restarts }) => type !== "native-sidecar" || !restarts);
  const earlier = containers.slice(0, containers.indexOf(container));
  return latest(lastStepForward(pod), sandboxAt, steady ? initialized.since : undefined, ...earlier.map(firstStartOf));
}

function imagePull(pod: Pod): Cause | undefined {
  const container = pod.containers.find(failsToPull);
  if (!container) return undefined;
  const { name, image } = container;
  const since = firstTryOf(container, pod);
  const cause = pullCauseOf(container);
  return { reason: "ImagePull", since, detail: `${name} cannot pull the image ${image}${cause && `: ${cause}`}` };
}

function configError(pod: Pod): Cause | undefined {
  const found = waitingFor(pod, CONFIG_FAILURES);
  if (!found || SLOW_RUNTIME.test(found.message)) return undefined;
  const since = firstTryOf(found.container, pod);
  return { reason: "ConfigError", since, detail: `${found.container.name} cannot be created: ${found.message}` };
}

function failsToInitialise(container: Container): boolean {
  const { type, state, restarts, started } = container;
  if (type === "app" || (restarts === 0 && !lastRunOf(container))) return false;
  if (isPlannedRestart(lastRunOf(container))) return false;
  if (type === "native-sidecar") return !(state.is === "running" && started);
  return lastRunOf(container)?.exitCode !== 0;
}

function initFailing(pod: Pod): Cause | undefined {
  const container = pod.containers.find(failsToInitialise);
  if (!container) return undefined;
  const lastRun = lastRunOf(container);
  const ending = lastRun ? describeExit(lastRun) : "failed";
  return {
    reason: "InitFailing",
    detail: `init container ${container.name} ${ending}, with ${container.restarts} restarts so far`,
  };
}

function creating(pod: Pod): Cause {
  const waiting = pod.containers.filter(({ state }) => state.is === "waiting");
  const message = waiting.map(({ state }) => (state.is === "waiting" ? state.message : undefined)).find(Boolean);
  const subject = waiting.length > 0 ? namesAre(waiting) : "it is";
  return {
    reason: "Creating",
    detail: `${subject} still being created on node ${pod.nodeName}${message ? `: ${message}` : ""}`,
  };
}

function lastStepForward(pod: Pod): Timestamp | undefined {
  const initRuns = pod.containers.map((container) => (container.type === "init" ? finalRunOf(container) : undefined));
  return latest(
    pod.createdAt,
    pod.restarting?.since,
    pod.scheduled?.holds ? pod.scheduled.since : undefined,
    ...initRuns.map((run) => (run?.exitCode === 0 ? run.finishedAt : undefined)),
  );
}

/** While the kubelet stops every container to start them all again, no exit is final. */
export const restarting: Detector = ({ pod }) => {
  if (!pod.restarting?.holds) return undefined;
  const detail = "the kubelet is still restarting all its containers";
  return {
    condition: "pending-timeout",
    reason: "Creating",
    since: pod.restarting.since,
    grace: "pending-timeout",
    detail,
  };
};

export const initRunning: Detector = ({ pod, config }) => {
  if (pod.phase !== "Pending") return undefined;
  for (const container of pod.containers) {
    const { type, state, restarts, previousRun, name } = container;
    // After its node's reboot an init container runs again, though it has never failed.
    const hasFailed = restarts > 0 && previousRun?.exitCode !== 0 && !isPlannedRestart(previousRun);
    if (type !== "init" || state.is !== "running" || hasFailed) continue;
    const onlyWaits = config.isWaitingInit(container);
    return {
      condition: "pending-timeout",
      reason: "InitRunning",
      since: state.startedAt ?? lastStepForward(pod),
      grace: onlyWaits ? "pending-timeout" : "init-running",
      detail: `init container ${name} is still ${onlyWaits ? "waiting" : "running"}, and has not failed`,
    };
  }
  return undefined;
};

export const pending: Detector = (input) => {
  const { pod } = input;
  if (pod.phase !== "Pending") return undefined;
  const cause = imagePull(pod) ?? configError(pod) ?? initFailing(pod) ?? creating(pod);
  const restarted = pod.containers.some((container) => isPlannedRestart(lastRunOf(container)));
  // Such a restart erases the containers' timestamps, and the pod's age says nothing about it.
  const undated = restarted && !pod.restarting && cause.reason === "Creating" && !pod.containers.some(finalRunOf);
  if (undated) return "it is restarting all its containers, as its restart rules ask";
  const since = cause.since ?? lastStepForward(pod);
  // A native sidecar keeps its pod Pending until its startup probe passes.
  const startup = cause.reason === "Creating" ? startupAllowanceFrom(since, pod) : 0;
  const grace = Math.max(graceOf({ grace: "pending-timeout" }, input), startup);
  return { condition: "pending-timeout", ...cause, since, grace };
};

export const PENDING_REASONS = {
  InitRunning: { advice: "Read the init container's log to see what it waits for." },
  InitFailing: { advice: "Read the init container's log, and fix what it fails on.", causes: CAUSES_OF_EXITS },
  ConfigError: {
    advice: "Correct what the kubelet names in the pod's spec or its image.",
    causes: [
      [
        /runAsNonRoot|non-root policy/,
        "Set runAsUser to a user ID other than 0, or build the image with a numeric USER.",
      ],
      [/couldn't find key /, "Add that key, or correct its name in the pod; the kubelet tries again by itself."],
      [
        /(secret|configmap) "[^"]*" not found/,
        "Create what is missing, or correct its name in the pod; the kubelet tries again by itself.",
      ],
      [/subPath/, "Correct the volume mount's subPath, or repair that path in the volume."],
      [
        /failed to sync \w+ cache|services have not yet been read/,
        "Check that the node's kubelet can reach the API server.",
      ],
      [/seccomp profile/, "Put that seccomp profile on the node, or correct its path in the pod."],
      [/no command specified/, "Give the container a command, as its image has none."],
      [
        /unable to find (user|group)|no (users|groups) found/,
        "The image lacks the user or group that it is to run as. Give a numeric one.",
      ],
      [/no space left on device/, "Free disk space on the node."],
    ],
    remedy: "clear",
    wayOut: failOneOffJob,
  },
  Creating: {
    advice: "Read the pod's Events: a large image may still be downloading, or a volume will not mount.",
    causes: [
      [/^Pulling: /, "The image is still downloading. Wait, or check the registry and the node's network."],
      [
        /^FailedMount: .*not found in the list of registered CSI drivers/,
        "Check that the volume's CSI driver runs on that node.",
      ],
      [/^FailedMount: /, "Create or repair the volume's source; the kubelet tries again by itself."],
      [
        /^FailedAttachVolume: /,
        "Free the volume from the node or pod that has it, or see why its driver cannot attach it.",
      ],
      [/^FailedPrepareDynamicResources: /, "Check that the driver of its ResourceClaim runs on that node."],
      [
        /failed to assign an IP|no IP addresses available|range is full/,
        "The node or its subnet has run out of pod addresses. Free some, or add a range.",
      ],
      [/no runtime for /, "Install the handler of the pod's RuntimeClass on that node, or select nodes that have it."],
      [
        /^(FailedCreatePodSandBox|NetworkNotReady): /,
        "Check the network plugin and the container runtime on that node.",
      ],
      [
        /deadline exceeded|is reserved|already in use/,
        "The node's container runtime is slow or stuck. Check its load and its disk.",
      ],
      [/still restarting all/, "Read the kubelet's log on its node, to see which container it cannot stop."],
    ],
    wayOut: failIfSourceIsMissing,
  },
} satisfies ReasonDefinitions;
