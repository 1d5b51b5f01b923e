import type { Config } from "../config/config.js";
import { jobIn, type Verdict } from "../model/finding.js";
import { DEFAULT_CONTAINER_ANNOTATION, IGNORE_ANNOTATION, MAIN_CONTAINERS_ANNOTATION } from "../model/names.js";
import { isFinished, type Job, type Pod } from "../model/objects.js";
import { endedForGood, namesAre, namesOf } from "./containers.js";
import { afterGrace, type DetectInput, type Detector, type Symptom } from "./detector.js";
import { finalizerOrphan } from "./finalizer-orphan.js";
import { mainTerminated } from "./main-terminated.js";
import { ownerOfPod } from "./owner.js";
import { initRunning, pending } from "./pending-timeout.js";
import { graceFor, platformOf } from "./platform.js";
import { annotatedMains, isIgnored, rolesOf } from "./roles.js";
import { crashLoop, finalizerHeld, nodeNotReady, notReady, stillRunning, terminating } from "./stuck.js";

const ignored: Detector = ({ pod, job }) =>
  isIgnored(pod, jobIn(job)) ? `the annotation ${IGNORE_ANNOTATION} hides it` : undefined;

const finished: Detector = ({ pod }) =>
  isFinished(pod) ? "it has finished, and its platform may still want its logs" : undefined;

const gated: Detector = ({ pod }) =>
  pod.gated || (pod.scheduled?.holds === false && pod.scheduled.reason === "SchedulingGated")
    ? "it waits its turn behind a scheduling gate"
    : undefined;

/** The first detector that matches decides. */
const DETECTORS: readonly Detector[] = [
  ignored,
  finalizerOrphan,
  nodeNotReady,
  finalizerHeld,
  terminating,
  stillRunning,
  finished,
  mainTerminated,
  gated,
  initRunning,
  pending,
  crashLoop,
  notReady,
];

function whyNoMain(pod: Pod, config: Config, job: Job | undefined): string {
  const lacks = (key: string, names: string): string =>
    `the annotation ${key} names a container that it lacks (${names})`;
  const annotated = annotatedMains(pod, job);
  if (annotated.length > 0) return lacks(MAIN_CONTAINERS_ANNOTATION, annotated.join(","));
  const platform = platformOf(pod, config);
  if (platform?.isMain || platform?.mainFrom) return `it lacks the container that ${platform.name} works in`;
  const name = pod.annotations[DEFAULT_CONTAINER_ANNOTATION];
  return name ? lacks(DEFAULT_CONTAINER_ANNOTATION, name) : "it has only sidecars";
}

/** Why a pod that no detector matches is fine. */
function whyHealthy({ pod, job, config }: DetectInput): string {
  if (pod.restartPolicy === "Always" && pod.ready?.holds) return "it is Running and Ready";
  const { mains, presumed, unknown } = rolesOf(pod, config, jobIn(job));
  const working = [...mains, ...(presumed ? unknown : [])].filter((container) => !endedForGood(container));
  const betweenTries = working.filter(({ state }) => state.is !== "running");
  if (mains.length === 0) return `${whyNoMain(pod, config, jobIn(job))}, so it has no main container`;
  const ended = unknown.filter(endedForGood);
  if (presumed && ended.length > 0) {
    const remedy = `if the work was ${namesOf(ended)}, say so in the annotation ${MAIN_CONTAINERS_ANNOTATION}`;
    return `not sure which container does the work; assuming ${namesOf(mains)}, which has not ended; ${remedy}`;
  }
  if (betweenTries.length > 0) return `the kubelet will start ${namesOf(betweenTries)} again`;
  if (working.length > 0) return `${namesAre(working)} still at work`;
  return "its containers have ended, and the kubelet is winding it down";
}

function judge({ pod, job, config, now }: DetectInput, symptom: Symptom): Verdict<Pod> {
  const { condition, reason, since, lapsesAt } = symptom;
  if (since === undefined) return { is: "none", why: "it has no timestamp to count from" };
  const detail = job.is === "unknown" ? `${symptom.detail}; ${job.why}` : symptom.detail;
  const platform = platformOf(pod, config);
  const owner = ownerOfPod(pod, jobIn(job), platform);
  const grace = graceFor(symptom.grace, pod.namespace, platform, config);
  return afterGrace({ object: pod, condition, reason, since, owner, platform, detail }, grace, now, lapsesAt);
}

export function detectPod(input: DetectInput): Verdict<Pod> {
  for (const detector of DETECTORS) {
    const answer = detector(input);
    if (answer !== undefined) return typeof answer === "string" ? { is: "none", why: answer } : judge(input, answer);
  }
  return { is: "none", why: whyHealthy(input) };
}
