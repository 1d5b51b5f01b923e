import { type Clock, type Duration, HOUR, MINUTE, SECOND, type Timestamp } from "../model/time.js";

/** A pod in a back-off loop changes its status every few seconds. */
const MAX_CONFLICTS = 3;
export const MAX_FAILURES = 3;
/** The watch gets this long to show an action's effect, or the pod would be tried again for nothing. */
const WATCH_LAG: Duration = 5 * SECOND;

interface Tries {
  refusals: number;
  conflicts: number;
  failures: number;
  notBefore: Timestamp;
}

const NONE: Readonly<Tries> = { refusals: 0, conflicts: 0, failures: 0, notBefore: 0 };

/** How long each pod waits for its next try. An alert cuts short only the wait after a refusal. */
export class Backoff {
  private readonly pods = new Map<string, Tries>();

  constructor(private readonly clock: Clock) {}

  of(podId: string): Readonly<Tries> {
    return this.pods.get(podId) ?? NONE;
  }

  /** Whether to read the pod again at once. */
  conflicted(podId: string): boolean {
    return ++this.entry(podId).conflicts % MAX_CONFLICTS > 0;
  }

  refused(podId: string): Duration {
    return Math.min(2 ** this.entry(podId).refusals++ * SECOND, MINUTE);
  }

  /** An action that takes from the budget each time rests longest, which leaves the budget to others. */
  failed(podId: string, spent: boolean): Duration {
    const tries = this.entry(podId);
    const delay = ++tries.failures >= MAX_FAILURES && spent ? HOUR : Math.min(4 ** tries.failures * (SECOND / 2), HOUR);
    tries.notBefore = this.clock() + delay;
    return delay;
  }

  succeeded(podId: string): void {
    this.pods.set(podId, { ...NONE, notBefore: this.clock() + WATCH_LAG });
  }

  /** A failure is remembered for an hour more, as its owner may be armed again. */
  forgetIdle(isQueued: (podId: string) => boolean): void {
    for (const [podId, { notBefore, failures }] of this.pods)
      if (this.clock() > notBefore + (failures > 0 ? HOUR : 0) && !isQueued(podId)) this.pods.delete(podId);
  }

  private entry(podId: string): Tries {
    const tries = this.pods.get(podId) ?? { ...NONE };
    this.pods.set(podId, tries);
    return tries;
  }
}
