import type { Budget } from "../config/remediation.js";
import { type Duration, formatDuration, MINUTE, type Timestamp } from "../model/time.js";
import type { BudgetEntry, SharedState } from "./state-store.js";

/** Alerts repeat every minute. An owner that is not heard of for this long has healed or is silenced. */
const CLAIM_TIMEOUT: Duration = 3 * MINUTE;

const KEPT_FROM_CLEAN_UP = 1 / 4;

interface Claim {
  /** The pods that its last pass had to leave for want of budget. */
  unserved: number;
  heardAt: Timestamp;
  lastTurn: number;
}

export function entriesInWindow(state: SharedState, budget: Budget, now: Timestamp): BudgetEntry[] {
  return state.budget.filter(({ at }) => at > now - budget.per);
}

export function remainingIn(state: SharedState, budget: Budget, now: Timestamp): number {
  return Math.max(0, budget.actions - entriesInWindow(state, budget, now).length);
}

/** Shares a budget between owners whose alerts arrive one after another, so that the first cannot take it all. */
export class Fairness {
  private readonly claims = new Map<string, Claim>();
  private turns = 0;

  constructor(private readonly budget: Budget) {}

  lastTurnOf(owner: string): number {
    return this.claims.get(owner)?.lastTurn ?? 0;
  }

  served(owner: string, now: Timestamp): void {
    this.claims.set(owner, { unserved: 0, heardAt: now, lastTurn: ++this.turns });
  }

  leftWaiting(owner: string, unserved: number, now: Timestamp): void {
    this.claims.set(owner, { unserved, heardAt: now, lastTurn: this.lastTurnOf(owner) });
  }

  /** Cleaning up leftover pods can go on for a day, so it leaves a part of the budget to findings that hold room. */
  whyNot(owner: string, state: SharedState, now: Timestamp, isCleanUp = false): string | undefined {
    const { actions, per } = this.budget;
    const entries = entriesInWindow(state, this.budget, now);
    if (entries.length >= actions) return `the budget of ${actions} actions in ${formatDuration(per)} is spent`;
    if (isCleanUp && actions - entries.length <= actions * KEPT_FROM_CLEAN_UP) {
      return "the rest of the budget is kept for findings other than leftover pods";
    }
    const spentBy = new Map<string, number>();
    for (const entry of entries) spentBy.set(entry.owner, (spentBy.get(entry.owner) ?? 0) + 1);
    for (const [key, { heardAt }] of this.claims) if (now - heardAt > CLAIM_TIMEOUT) this.claims.delete(key);

    const rivals = [...this.claims].filter(([key, { unserved }]) => key !== owner && unserved > 0);
    const share = Math.max(1, Math.floor(actions / (rivals.length + 1)));
    const reserved = rivals
      .filter(([, { lastTurn }]) => lastTurn < this.lastTurnOf(owner))
      .reduce((sum, [key, { unserved }]) => sum + Math.min(unserved, Math.max(0, share - (spentBy.get(key) ?? 0))), 0);
    if (actions - entries.length > reserved) return undefined;
    return "the rest of the budget is kept for owners that have waited longer";
  }
}
