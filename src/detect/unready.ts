// Pods that run, and do not get well.
import { type Container, lastChangeOf, type Pod } from "../model/objects.js";
import { counted } from "../model/text.js";
import { type Duration, latest, MINUTE, NEVER, type Timestamp } from "../model/time.js";
import {
  appsOf,
  CAUSES_OF_EXITS,
  describeEnds,
  describeLoop,
  endedForGood,
  isPlannedRestart,
  isRunning,
  lastRunOf,
  lengthOf,
  startupAllowanceFrom,
} from "./containers.js";
import { type Detector, graceOf, type ReasonDefinitions, stuck } from "./detector.js";
import { membershipOf } from "./group.js";
import { runsToCompletion } from "./platform.js";

function describeUnready(container: Container): string {
  const { name, state, restarts } = container;
  const now =
    state.is === "waiting" && state.reason
      ? `${name} is waiting (${[state.reason, state.message].filter(Boolean).join(": ")})`
      : `${name} is ${state.is === "running" ? (container.startupAllowance === undefined ? "running but not ready" : "running, but its startup probe has not passed") : "not running"}`;
  if (state.is === "terminated" && restarts === 0) return describeEnds([container]);
  return restarts > 0 && !isPlannedRestart(lastRunOf(container)) ? `${now}; ${describeLoop(container)}` : now;
}

export const notReady: Detector = (input) => {
  const { pod, config, group } = input;
  if (pod.phase !== "Running" || pod.ready?.holds || runsToCompletion(pod, config)) return undefined;
  const unready = pod.containers.filter(({ type, ready }) => type !== "init" && !ready);
  const allRun = unready.every(isRunning);
  const peers = allRun && membershipOf(pod, config)?.is === "replica" ? group : undefined;
  const leader = peers?.parts.find(({ is }) => is === "leading");
  if (leader) return `it is a standby, which is unready by design while ${leader.name} is Ready`;
  // A standby has been unready all along, so it counts from when its group was left without a leader.
  const since = latest(
    pod.ready?.since ?? lastChangeOf(pod),
    peers?.changedAt,
    ...(peers?.parts ?? []).map((part) => part.since),
  );
  const detail =
    unready.map(describeUnready).join("; ") || (pod.ready?.message ?? "it is not Ready, though its containers are");
  const symptom = stuck("NotReady", since, detail);
  return { ...symptom, grace: Math.max(graceOf(symptom, input), allRun ? startupAllowanceFrom(since, pod) : 0) };
};

/** After a run this long the kubelet forgets its back-off too. */
const HEALTHY_RUN: Duration = 10 * MINUTE;
const PROOF_OF_RECOVERY: Duration = 2 * MINUTE;

/** Until when the container counts as looping if nothing changes. */
function loopsUntil(container: Container): Timestamp {
  const { state } = container;
  const lastRun = lastRunOf(container);
  // Garbage collection can take the last run's record away.
  if (!lastRun) return state.is === "waiting" && state.reason === "CrashLoopBackOff" ? NEVER : 0;
  if (lengthOf(lastRun) >= HEALTHY_RUN || isPlannedRestart(lastRun)) return 0;
  if (state.is !== "running") return NEVER;
  return (state.startedAt ?? lastRun.finishedAt ?? 0) + lengthOf(lastRun) + PROOF_OF_RECOVERY;
}

export const crashLoop: Detector = ({ pod, config, now }) => {
  const looping = pod.containers.filter(
    (container) =>
      container.restarts >= config.crashLoopRestarts && !endedForGood(container) && loopsUntil(container) > now,
  );
  if (looping.length === 0) return undefined;
  const lapsesAt = Math.min(...looping.map(loopsUntil));
  // No timestamp marks the start of a loop.
  const symptom = stuck("CrashLoop", pod.startedAt ?? pod.createdAt, looping.map(describeLoop).join("; "));
  return lapsesAt === NEVER ? symptom : { ...symptom, lapsesAt };
};

/** However old the pod, this many times `crashLoopRestarts` is a loop. */
const RESTARTS_BEYOND_DOUBT = 20;

function plannedRestartsOf({ containers }: Pod): number {
  return Math.max(0, ...containers.map((each) => (isPlannedRestart(lastRunOf(each)) ? each.restarts : 0)));
}

/** A planned restart erases the last run's times, so only the count and the pod's age show how short the runs are. */
export const restartLoop: Detector = ({ pod, config, now }) => {
  const restarts = plannedRestartsOf(pod);
  const since = pod.startedAt ?? pod.createdAt;
  if (restarts < config.crashLoopRestarts || appsOf(pod).some(endedForGood) || since === undefined) return undefined;
  const starts = pod.containers.map(({ state }) => (state.is === "running" ? state.startedAt : undefined));
  const lapsesAt = Math.min(
    (latest(pod.restarting?.since, ...starts) ?? NEVER) + HEALTHY_RUN,
    restarts < RESTARTS_BEYOND_DOUBT * config.crashLoopRestarts ? since + restarts * HEALTHY_RUN : NEVER,
  );
  if (now >= lapsesAt) return undefined;
  const symptom = stuck(
    "CrashLoop",
    since,
    `its restart rules have restarted all its containers ${counted(restarts, "time")}`,
  );
  return lapsesAt === NEVER ? symptom : { ...symptom, lapsesAt };
};

export const UNREADY_REASONS = {
  CrashLoop: {
    advice: "Read the log of the last run, and fix the cause or roll back; a new pod would fail the same way.",
    causes: [
      [
        /its restart rules/,
        "Fix the exit that its restartPolicyRules answer, or narrow them: no backoffLimit ends such a loop.",
      ],
      ...CAUSES_OF_EXITS,
      [/last run exited 0 /, "It exits without an error and is started again. Keep it running, or make it a Job."],
      [
        /last run exited (137|143) /,
        "It is being stopped. See in the pod's Events whether its liveness or startup probe fails.",
      ],
    ],
  },
  NotReady: {
    advice: "See which readiness probe or gate fails in the pod's Events and conditions.",
    causes: [
      ...CAUSES_OF_EXITS,
      [
        / is waiting \(| is not running|(^|; )\S+ exited \d/,
        "Fix what keeps that container from running; see its log and the Events.",
      ],
      [
        /its startup probe has not passed/,
        "Read its log. If it only needs longer to start, raise the startup probe's failureThreshold.",
      ],
      [/readiness gate/, "Check the controller that should set that readiness gate, such as a load balancer's."],
    ],
  },
} satisfies ReasonDefinitions;
