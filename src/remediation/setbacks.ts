import { type Duration, formatTimestamp, HOUR, type Timestamp } from "../model/time.js";

const MOST_FAILURES = 3;
const REST: Duration = HOUR;

/** Actions that took from the budget and failed. One that keeps doing so rests, and leaves the budget to others. */
export class Setbacks {
  private readonly failures = new Map<string, { count: number; lastAt: Timestamp }>();

  note(target: string, now: Timestamp): void {
    for (const [key, { lastAt }] of this.failures) if (now - lastAt >= 2 * REST) this.failures.delete(key);
    this.failures.set(target, { count: (this.failures.get(target)?.count ?? 0) + 1, lastAt: now });
  }

  whyResting(target: string, now: Timestamp): string | undefined {
    const { count, lastAt } = this.failures.get(target) ?? { count: 0, lastAt: 0 };
    if (count < MOST_FAILURES || now - lastAt >= REST) return undefined;
    return `it has failed ${count} times; the next try is after ${formatTimestamp(lastAt + REST)}`;
  }
}
