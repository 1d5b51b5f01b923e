import type { Reason } from "../model/finding.js";
import { type Container, type Pod, repositoryOf } from "../model/objects.js";
import { earliest, latest, type Timestamp } from "../model/time.js";
import { describeExit, finalRunOf, firstStartOf, isPlannedRestart, lastRunOf, namesAre } from "./containers.js";
import type { Detector } from "./detector.js";
import { failsToPull, pullCauseOf } from "./pull.js";
import { possibleMains } from "./roles.js";

const CONFIG_FAILURES = new Set(["CreateContainerConfigError", "CreateContainerError"]);
/** A runtime that is busy, as after a large pull, gives CreateContainerError too. */
const SLOW_RUNTIME = /deadline exceeded|is reserved|already in use/;

const DEFAULT_SCHEDULER = "default-scheduler";
const YUNIKORN_PLACEHOLDER = ["internal.yunikorn.apache.org/placeholder", "yunikorn.apache.org/placeholder"];
const PAUSE_IMAGE = /(^|\/)(pause(-\w+)?|mirrored-pause|\w+-pause)$/;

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

function unschedulable({ nodeName, scheduled, schedulerName = DEFAULT_SCHEDULER }: Pod): Cause | undefined {
  if (nodeName !== undefined) return undefined;
  const speaker = schedulerName === DEFAULT_SCHEDULER ? "" : `scheduler ${schedulerName} says: `;
  const answer = scheduled?.message ? `${speaker}${scheduled.message}` : `scheduler ${schedulerName} has not answered`;
  return { reason: "Unschedulable", detail: `it has no node: ${answer}` };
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

/** It only reserves room, and is meant to be displaced and to wait. */
export const placeholder: Detector = ({ pod, config }) => {
  if (pod.priority >= 0 && !YUNIKORN_PLACEHOLDER.some((key) => pod.annotations[key] === "true")) return undefined;
  // While it waits for a node, nothing can be wrong with the containers that a mesh has injected.
  const judged = pod.nodeName === undefined ? possibleMains(pod, config) : pod.containers;
  const idle = judged.every(({ image }) => PAUSE_IMAGE.test(repositoryOf(image)));
  return idle ? "it is a placeholder, which only reserves room" : undefined;
};

export const queued: Detector = ({ pod, config }) => {
  const { nodeName, scheduled, schedulerName = DEFAULT_SCHEDULER } = pod;
  const refusal = scheduled?.holds === false ? scheduled : undefined;
  const symptom = { condition: "pending-timeout", reason: "Queued", since: pod.createdAt, grace: "queued" } as const;
  if (pod.gated || refusal?.reason === "SchedulingGated")
    return { ...symptom, detail: "it waits behind a scheduling gate" };
  if (nodeName !== undefined || !refusal) return undefined;
  const answer = refusal.message ?? refusal.reason ?? "";
  if (![answer, refusal.reason].some((text) => text && config.isQueueAnswer(schedulerName, text))) return undefined;
  return { ...symptom, detail: `it waits its turn: scheduler ${schedulerName} says: ${answer}` };
};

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

export const pending: Detector = ({ pod }) => {
  if (pod.phase !== "Pending") return undefined;
  const cause = unschedulable(pod) ?? imagePull(pod) ?? configError(pod) ?? initFailing(pod) ?? creating(pod);
  const restarted = pod.containers.some((container) => isPlannedRestart(lastRunOf(container)));
  // Such a restart erases the containers' timestamps, and the pod's age says nothing about it.
  const undated = restarted && !pod.restarting && cause.reason === "Creating" && !pod.containers.some(finalRunOf);
  if (undated) return "it is restarting all its containers, as its restart rules ask";
  return {
    condition: "pending-timeout",
    ...cause,
    since: cause.since ?? lastStepForward(pod),
    grace: cause.reason === "Unschedulable" ? "unschedulable" : "pending-timeout",
  };
};
