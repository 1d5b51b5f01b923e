import { jobIn, type Verdict } from "../model/finding.js";
import { IGNORE_ANNOTATION } from "../model/names.js";
import { isFinished, type Pod } from "../model/objects.js";
import { crashLoop } from "./crash-loop.js";
import { finalizerOrphan } from "./finalizer-orphan.js";
import { whyHealthy } from "./healthy.js";
import { mainTerminated } from "./main-terminated.js";
import { ownerOfPod } from "./owner.js";
import { initRunning, pending } from "./pending-timeout.js";
import { graceFor, platformOf } from "./platform.js";
import { isIgnored } from "./roles.js";
import type { Question, Row, Trouble } from "./row.js";
import { finalizerHeld, nodeNotReady, notReady, terminating } from "./stuck.js";
import { afterGrace } from "./verdict.js";

const ignored: Row = ({ pod, job }) =>
  isIgnored(pod, jobIn(job)) ? `the annotation ${IGNORE_ANNOTATION} hides it` : undefined;

const finished: Row = ({ pod }) =>
  isFinished(pod) ? "it has finished, and its platform may still want its logs" : undefined;

const gated: Row = ({ pod }) =>
  pod.gated || (pod.scheduled?.holds === false && pod.scheduled.reason === "SchedulingGated")
    ? "it waits its turn behind a scheduling gate"
    : undefined;

/** The first row that fits decides. */
const ROWS: readonly Row[] = [
  ignored,
  finalizerOrphan,
  nodeNotReady,
  finalizerHeld,
  terminating,
  finished,
  mainTerminated,
  gated,
  initRunning,
  pending,
  crashLoop,
  notReady,
];

function judge({ pod, job, config, now }: Question, trouble: Trouble): Verdict<Pod> {
  const { condition, reason, since, lapsesAt } = trouble;
  if (since === undefined) return { is: "none", why: "it has no timestamp to count from" };
  const detail = job.is === "unknown" ? `${trouble.detail}; ${job.why}` : trouble.detail;
  const platform = platformOf(pod, config);
  const owner = ownerOfPod(pod, jobIn(job), platform);
  const grace = graceFor(trouble.grace, pod.namespace, platform, config);
  return afterGrace({ object: pod, condition, reason, since, owner, platform, detail }, grace, now, lapsesAt);
}

export function detectPod(question: Question): Verdict<Pod> {
  for (const row of ROWS) {
    const answer = row(question);
    if (answer !== undefined) return typeof answer === "string" ? { is: "none", why: answer } : judge(question, answer);
  }
  return { is: "none", why: whyHealthy(question) };
}
