import type { Budget } from "../config/remediation.js";
import type { BudgetEntry, SharedState } from "../model/shared-state.js";
import { formatDuration, type Timestamp } from "../model/time.js";

const KEPT_FROM_CLEAN_UP = 1 / 4;

export function entriesInWindow(state: SharedState, budget: Budget, now: Timestamp): BudgetEntry[] {
  return state.budget.filter(({ at }) => at > now - budget.per);
}

export function remainingIn(state: SharedState, budget: Budget, now: Timestamp): number {
  return Math.max(0, budget.actions - entriesInWindow(state, budget, now).length);
}

/** Cleaning up leftover pods can go on for a day, so it leaves a part of the budget to findings that hold room. */
export function whyOverBudget(remaining: number, { actions, per }: Budget, condition: string): string | undefined {
  if (remaining <= 0) return `the budget of ${actions} actions in ${formatDuration(per)} is spent`;
  return condition === "leftover" && remaining <= actions * KEPT_FROM_CLEAN_UP
    ? "the rest of the budget is kept for findings other than leftover pods"
    : undefined;
}
