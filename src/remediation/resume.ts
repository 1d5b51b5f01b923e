import type { Cluster } from "../cluster/cluster.js";
import type { Config } from "../config/config.js";
import { modeIn } from "../config/remediation.js";
import { type EndedWork, endedWorkOf } from "../detect/main-terminated.js";
import { ownerOfPod } from "../detect/owner.js";
import { platformOf } from "../detect/platform.js";
import { messageOf } from "../model/errors.js";
import type { Finding } from "../model/finding.js";
import type { Log } from "../model/log.js";
import { COMPLETED_ANNOTATION, IGNORE_ANNOTATION } from "../model/names.js";
import { annotationSays, isFinished, type Pod } from "../model/objects.js";
import { type Duration, MINUTE, SECOND, type Timestamp } from "../model/time.js";
import { contextOf, type Situation } from "../state/assess.js";
import type { Store } from "../state/store.js";
import type { Stopping } from "./actions/action.js";
import { followCompletion } from "./actions/complete-pod.js";
import { isReleased, nextStep } from "./actions/completion-step.js";
import { reportOf } from "./attempt.js";
import { targetOf } from "./candidate.js";
import { recordEvent } from "./event.js";
import { evidenceOf, keepEvidence } from "./evidence.js";
import { askEveryGuard, firstRefusal, type Proposal } from "./guards.js";
import type { Journal } from "./journal.js";
import { planFor, remedyFor } from "./policy.js";
import { readAfresh } from "./read.js";
import type { Underway } from "./underway.js";

const FIRST_RETRY: Duration = 5 * SECOND;
const LONGEST_RETRY: Duration = 10 * MINUTE;

interface Debt {
  /** Nobody else is known to be at work on it, so its evidence and its outcome are ours to record. */
  ours: boolean;
  /** How often it has been followed. */
  tries: number;
  notBefore: Timestamp;
}

function unsettledWorkOf(pod: Pod, config: Config): EndedWork | undefined {
  if (!(COMPLETED_ANNOTATION in pod.annotations) || annotationSays(pod, IGNORE_ANNOTATION, "true")) return undefined;
  const work = endedWorkOf(pod, config);
  return work && nextStep(pod, work.result) !== "settled" ? work : undefined;
}

/** After start-up the annotation alone is not enough. */
function newDebtFor(pod: Pod, starting: boolean): Debt | undefined {
  const runsOnAfterRelease = !isFinished(pod) && isReleased(pod);
  // A finished phase shows that a replica is at work, and that replica may die.
  if (!starting && !runsOnAfterRelease && !isFinished(pod)) return undefined;
  return { ours: starting || runsOnAfterRelease, tries: 0, notBefore: 0 };
}

/** The completion that a marked pod still needs, if policy would have begun it. Anyone can set an annotation. */
function unfinishedCompletion(situation: Situation, config: Config): Proposal | undefined {
  const { pod, job } = situation;
  const work = unsettledWorkOf(pod, config);
  if (work?.endedAt === undefined) return undefined;
  const platform = platformOf(pod, config);
  const finding: Finding<Pod> = {
    object: pod,
    condition: "main-terminated",
    reason: work.helpers.length + work.unknown.length > 0 ? "Unconfirmed" : work.result,
    since: work.endedAt,
    owner: ownerOfPod(pod, job.is === "found" ? job.job : undefined, platform),
    platform,
    detail: `${work.exits}; its completion was begun and not finished`,
  };
  const context = contextOf(situation, config);
  const plan = planFor(finding, context, config.remediation);
  if (plan.is === "none" || plan.remedy.action !== "complete-pod") return undefined;
  const remedy = { ...remedyFor(finding, "complete-pod", 0), rule: plan.remedy.rule };
  return { finding, context, remedy, config: config.remediation };
}

export interface ResumerParts extends Stopping {
  cluster: Cluster;
  store: Store;
  underway: Underway;
  journal: Journal;
  log: Log;
}

/** Half a completion harms its Job, so one that another process began is finished, whatever the budget or the pause. */
export class Resumer {
  private owed: Map<string, Debt> | undefined;

  constructor(private readonly parts: ResumerParts) {}

  /** To be called after each sweep. */
  lookForWork(): void {
    const { store, underway } = this.parts;
    if (!store.ready) return;
    const owed = new Map<string, Debt>();
    for (const pod of store.markedPods()) {
      const enforced = modeIn(store.config.remediation, pod.namespace) === "enforce";
      if (!enforced || !unsettledWorkOf(pod, store.config)) continue;
      const debt = this.owed?.get(pod.uid) ?? newDebtFor(pod, this.owed === undefined);
      if (!debt) continue;
      owed.set(pod.uid, debt);
      const target = targetOf({ finding: { object: pod }, action: "complete-pod" });
      if (underway.has(target) || store.clock() < debt.notBefore) continue;
      if (!unfinishedCompletion(store.situationOf(pod), store.config)) continue;
      const resumed = this.resume(pod, debt)
        .catch((error) => this.noteFailure(pod, error))
        .finally(() => {
          debt.notBefore = store.clock() + Math.min(FIRST_RETRY * 4 ** debt.tries, LONGEST_RETRY);
        });
      underway.add(target, pod.namespace, resumed);
    }
    this.owed = owed;
  }

  private noteFailure({ namespace, name }: Pod, error: unknown): void {
    if (this.parts.signal.aborted) return;
    this.parts.log.warn({ namespace, pod: name, error: messageOf(error) }, "a step in resuming a completion failed");
  }

  private async resume(marked: Pod, debt: Debt): Promise<void> {
    const { cluster, store, journal, log, signal, lastCall } = this.parts;
    const { config } = store;
    const reading = await readAfresh(cluster, config, marked);
    const proposal = reading?.situation.pod.uid === marked.uid && unfinishedCompletion(reading.situation, config);
    if (!proposal) return;
    const candidate = { finding: proposal.finding, action: proposal.remedy.action };
    const stale = store.freshness.whyStale() ?? reading.doubt;
    const moment = { now: store.clock(), stale, pause: undefined, braked: undefined, overBudget: undefined };
    const refusal = firstRefusal(askEveryGuard(proposal, moment));
    if (refusal) return journal.refused(candidate, refusal);
    const record = debt.ours && debt.tries === 0;
    const evidence = evidenceOf(proposal, reading, { by: "resume" }, store.clock());
    const saved = record ? await keepEvidence(evidence, proposal.finding.object, config, cluster) : undefined;
    if (saved && "guard" in saved) return journal.refused(candidate, saved);
    if (record) log.info({ audit: true, dryRun: false, evidence }, "resuming complete-pod");

    debt.tries++;
    const ending = await followCompletion({ ...proposal, cluster, config, log, signal, lastCall })();
    const troubled = ending.outcome === "failed" || ending.outcome === "blocked";
    if (debt.ours || troubled) journal.ended(reportOf(candidate, ending, store.clock()));
    await Promise.all([saved?.conclude(ending), record && !troubled && recordEvent(cluster, proposal)]);
  }
}
