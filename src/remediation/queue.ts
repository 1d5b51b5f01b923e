import { type Finding, OTHER_OWNER, type Owner } from "../model/finding.js";
import type { Hint, PlannedFinding } from "../model/remediation.js";
import { type Candidate, candidateOf, ownerDigestOf } from "./candidate.js";

export const MAX_WAITING_HINTS = 50_000;

/** One visit to one owner's findings. */
export interface Pass {
  key: string;
  owner: string;
  namespace: string;
  alert: Hint["alert"];
  /** Newest first: the oldest is taken from the end. */
  candidates: Candidate[];
}

function keyOfHint(condition: string, namespace: string, { kind, name }: Owner): string {
  // Whatever kind an alert gives the folded owners, it means them all.
  return [condition, namespace, name === OTHER_OWNER.name ? "" : kind, name].join("\0");
}

function oldestSince({ candidates }: Pass): number {
  return candidates.at(-1)?.finding.since ?? 0;
}

/** Alerts wait here, without duplicates, and become passes over the findings that they point at. */
export class Queue {
  private readonly hints = new Map<string, Hint["alert"]>();
  private readonly passes = new Map<string, Pass>();
  private round: Pass[] = [];

  get hasHints(): boolean {
    return this.hints.size > 0;
  }

  /** False if there was no room for some. */
  offer(hints: readonly Hint[]): boolean {
    for (const { condition, namespace, owner, alert } of hints) {
      const key = keyOfHint(condition, namespace, owner);
      if (this.hints.size >= MAX_WAITING_HINTS && !this.hints.has(key)) return false;
      this.hints.set(key, alert);
    }
    return true;
  }

  /** One walk over the findings serves every waiting alert. An owner whose pass is under way gets no second one. */
  openPasses(findings: Iterable<PlannedFinding>, labelOf: (finding: Finding) => Owner): void {
    const opened = new Map<string, Pass>();
    for (const planned of findings) {
      const candidate = candidateOf(planned);
      if (!candidate) continue;
      const { finding } = candidate;
      const { condition, owner } = finding;
      const { namespace } = finding.object;
      const key = keyOfHint(condition, namespace, owner);
      const alert = this.hints.get(key) ?? this.hints.get(keyOfHint(condition, namespace, labelOf(finding)));
      if (!alert || this.passes.has(key)) continue;
      const pass = opened.get(key) ?? { key, owner: ownerDigestOf(finding), namespace, alert, candidates: [] };
      pass.candidates.push(candidate);
      opened.set(key, pass);
    }
    this.hints.clear();
    if (opened.size > 0) this.round = [];
    for (const [key, pass] of opened) {
      pass.candidates.sort((a, b) => b.finding.since - a.finding.since);
      this.passes.set(key, pass);
    }
  }

  /**
   * Goes round the passes. In each round the owner that has waited longest for a turn comes first;
   * among equals, the one with the oldest finding.
   */
  next(lastTurnOf: (pass: Pass) => number): Pass | undefined {
    if (this.round.length === 0) {
      this.round = [...this.passes.values()].sort(
        (a, b) => lastTurnOf(b) - lastTurnOf(a) || oldestSince(b) - oldestSince(a),
      );
    }
    return this.round.pop();
  }

  close({ key }: Pass): void {
    this.passes.delete(key);
  }

  clear(): void {
    this.hints.clear();
    this.passes.clear();
    this.round = [];
  }
}
