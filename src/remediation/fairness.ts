import type { Budget } from "../config/remediation.js";
import { type Duration, formatDuration, MINUTE, type Timestamp } from "../model/time.js";
import { type Ledger, spendsInWindow } from "./ledger.js";

/** Alerts repeat every minute. An owner that is not heard of for this long has healed or is silenced. */
const PATIENCE: Duration = 3 * MINUTE;

interface Claim {
  /** Pods that its last pass had to leave for want of budget. */
  unserved: number;
  heardAt: Timestamp;
  lastTurn: number;
}

export function whyOverBudget(ledger: Ledger, budget: Budget, now: Timestamp): string | undefined {
  if (spendsInWindow(ledger, budget, now).length < budget.actions) return undefined;
  return `the budget of ${budget.actions} actions in ${formatDuration(budget.per)} is spent`;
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

  whyNot(owner: string, ledger: Ledger, now: Timestamp): string | undefined {
    const spent = whyOverBudget(ledger, this.budget, now);
    if (spent) return spent;
    const spends = spendsInWindow(ledger, this.budget, now);
    const spentBy = new Map<string, number>();
    for (const spend of spends) spentBy.set(spend.owner, (spentBy.get(spend.owner) ?? 0) + 1);
    for (const [key, { heardAt }] of this.claims) if (now - heardAt > PATIENCE) this.claims.delete(key);

    const rivals = [...this.claims].filter(([key, { unserved }]) => key !== owner && unserved > 0);
    const share = Math.max(1, Math.floor(this.budget.actions / (rivals.length + 1)));
    const reserved = rivals
      .filter(([, { lastTurn }]) => lastTurn < this.lastTurnOf(owner))
      .reduce((sum, [key, { unserved }]) => sum + Math.min(unserved, Math.max(0, share - (spentBy.get(key) ?? 0))), 0);
    const remaining = this.budget.actions - spends.length;
    return remaining > reserved ? undefined : "the rest of the budget is kept for owners that have waited longer";
  }
}
