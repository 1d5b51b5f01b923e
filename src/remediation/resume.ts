import { modeIn } from "../config/remediation.js";
import { isFinished } from "../model/objects.js";
import { type Duration, MINUTE, SECOND, type Timestamp } from "../model/time.js";
import type { Store } from "../state/store.js";
import { isReleased } from "./actions/complete-pod.js";
import type { Candidate } from "./candidate.js";
import { unfinishedCompletion } from "./preflight.js";

const FIRST_RETRY: Duration = 5 * SECOND;
const MAX_RETRY: Duration = 10 * MINUTE;

interface Unfinished {
  /** Nobody else is known to be at work on it, so its evidence and its outcome are ours to record. */
  ours: boolean;
  tries: number;
  notBefore: Timestamp;
}

/** Finds the completions that were begun and not finished, by this process or by another. */
export class Resumer {
  private known: Map<string, Unfinished> | undefined;

  constructor(private readonly store: Store) {}

  /** To be called after each sweep. `resume` gives undefined if the pod is in flight, else whether it was followed. */
  lookForWork(resume: (candidate: Candidate, ours: boolean) => Promise<boolean> | undefined): void {
    const { store } = this;
    if (!store.ready) return;
    const known = new Map<string, Unfinished>();
    for (const pod of store.markedPods()) {
      if (modeIn(store.config.remediation, pod.namespace, store.namespaces.get(pod.namespace)?.labels) !== "enforce")
        continue;
      const proposal = unfinishedCompletion(store.situationOf(pod), store.config);
      // After start-up the annotation alone is not enough. A finished phase shows a replica at work, which may die.
      const ours = this.known === undefined || (!isFinished(pod) && isReleased(pod));
      const work = this.known?.get(pod.uid) ?? (ours || isFinished(pod) ? { ours, tries: 0, notBefore: 0 } : undefined);
      if (!proposal || !work) continue;
      known.set(pod.uid, work);
      if (store.clock() < work.notBefore) continue;
      const resuming = { record: work.ours && work.tries === 0 };
      void resume({ finding: proposal.finding, action: proposal.action, resuming }, work.ours)?.then((followed) => {
        if (followed) work.tries++;
        work.notBefore = store.clock() + Math.min(FIRST_RETRY * 4 ** work.tries, MAX_RETRY);
      });
    }
    this.known = known;
  }
}
