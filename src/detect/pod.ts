import { jobIn, type Verdict } from "../model/finding.js";
import {
  DEFAULT_CONTAINER_ANNOTATION,
  IGNORE_ANNOTATION,
  MAIN_CONTAINERS_ANNOTATION,
  RESERVATION_LABEL,
} from "../model/names.js";
import type { Job, Pod } from "../model/objects.js";
import { endedForGood, namesAre, namesOf } from "./containers.js";
import { afterGrace, type DetectInput, type Detector, graceOf, type Symptom, soonest } from "./detector.js";
import { finalizerOrphan } from "./finalizer-orphan.js";
import { leaderEnded } from "./group.js";
import { leftover } from "./leftover.js";
import { endedLongAgo, mainTerminated } from "./main-terminated.js";
import { overdue, runtimeLimitOf } from "./overdue.js";
import { ownerOfPod } from "./owner.js";
import { initRunning, pending, restarting } from "./pending-timeout.js";
import { platformOf } from "./platform.js";
import { annotatedMains, isIgnored, rolesOf } from "./roles.js";
import { placeholder, queued, unschedulable } from "./scheduling.js";
import { containerDied, finalizerHeld, nodeNotReady, sidecarsNotStopped, stillRunning, terminating } from "./stuck.js";
import { crashLoop, notReady, restartLoop } from "./unready.js";

const ignored: Detector = ({ pod, job }) =>
  isIgnored(pod, jobIn(job)) ? `the annotation ${IGNORE_ANNOTATION} hides it` : undefined;

/** Anyone can set the label, so it counts only in the namespace that admits nothing but reservations. */
const reservation: Detector = ({ pod, config }) =>
  pod.namespace === config.remediation.nodeHold.namespace && pod.labels[RESERVATION_LABEL] === "true"
    ? "it is one of kube-limbo's reservations, which never run"
    : undefined;

const longRunning: Detector = (input) => soonest([endedLongAgo(input), overdue(input)], input);

/** The first detector that matches decides. */
const DETECTORS: readonly Detector[] = [
  ignored,
  reservation,
  finalizerOrphan,
  nodeNotReady,
  finalizerHeld,
  terminating,
  stillRunning,
  leftover,
  sidecarsNotStopped,
  placeholder,
  restartLoop,
  restarting,
  mainTerminated,
  queued,
  unschedulable,
  initRunning,
  pending,
  crashLoop,
  leaderEnded,
  containerDied,
  notReady,
  longRunning,
];

function whyNoMain(pod: Pod, job: Job | undefined): string {
  const annotated = annotatedMains(pod, job).join(",");
  const key = annotated ? MAIN_CONTAINERS_ANNOTATION : DEFAULT_CONTAINER_ANNOTATION;
  const names = annotated || pod.annotations[key];
  return names ? `the annotation ${key} names a container that it lacks (${names})` : "it has only sidecars";
}

/** Why a pod that no detector matches is fine. */
function whyHealthy({ pod, job, config }: DetectInput): string {
  if (pod.restartPolicy === "Always" && pod.ready?.holds) return "it is Running and Ready";
  const { mains, presumed, unknown } = rolesOf(pod, config, jobIn(job));
  const working = [...mains, ...(presumed ? unknown : [])].filter((container) => !endedForGood(container));
  const betweenTries = working.filter(({ state }) => state.is !== "running");
  if (mains.length === 0) return `${whyNoMain(pod, jobIn(job))}, so it has no main container`;
  if (betweenTries.length > 0) return `the kubelet will start ${namesOf(betweenTries)} again`;
  if (working.length > 0) return `${namesAre(working)} still at work`;
  return "its containers have ended, and the kubelet is winding it down";
}

function judge(input: DetectInput, symptom: Symptom): Verdict<Pod> {
  const { pod, job, config, now } = input;
  const { condition, reason, since, lapsesAt, injectorFixes, doubt } = symptom;
  if (since === undefined) return { is: "none", why: "it has no timestamp to count from" };
  const status = [pod.statusReason, pod.statusMessage].filter(Boolean).join(": ");
  const detail = [symptom.detail, status, job.is === "unknown" && job.why].filter(Boolean).join("; ");
  const platform = platformOf(pod, config);
  const owner = ownerOfPod(pod, jobIn(job), platform);
  return afterGrace(
    {
      object: pod,
      condition,
      reason,
      since,
      owner,
      platform,
      detail,
      ...(injectorFixes && { injectorFixes }),
      ...(doubt && { doubt }),
    },
    graceOf(symptom, input),
    now,
    lapsesAt,
  );
}

export function detectPod(input: DetectInput): Verdict<Pod> {
  for (const detector of DETECTORS) {
    const answer = detector(input);
    if (answer !== undefined) return typeof answer === "string" ? { is: "none", why: answer } : judge(input, answer);
  }
  return { is: "none", why: [whyHealthy(input), runtimeLimitOf(input).doubt].filter(Boolean).join("; ") };
}
