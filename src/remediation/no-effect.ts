// The three grounds of the guard `no-effect`: pods that come straight back, actions that keep failing, and actions
// whose effect never shows.
import { setTimeout as sleep } from "node:timers/promises";
import { ownerKeyOf } from "../model/finding.js";
import { isFinished, type Pod } from "../model/objects.js";
import { DAY, type Duration, formatTimestamp, HOUR, SECOND, type Timestamp } from "../model/time.js";
import { type Candidate, digestOf } from "./candidate.js";
import type { RepeatCount, SharedState } from "./state-store.js";

const MAX_ROUNDS = 3;
/** An owner that needs help less often than this is being cured each time. */
const BRAKE_MEMORY: Duration = DAY;
const MAX_REPEAT_COUNTS = 2000;

/**
 * Names an owner and its template, where an action can be in vain because a controller makes the same pod again.
 * A pod with no controller, or one whose work is done, is followed by new work and not by itself.
 */
export function brakeKeyOf({ finding, action }: Candidate, nextTemplate?: string): string | undefined {
  const { object: pod, condition } = finding;
  if (!pod.controller || condition === "main-terminated" || isFinished(pod) || !action.interruptsPod) return undefined;
  const revision = [pod.labels["pod-template-hash"], pod.labels["controller-revision-hash"]];
  const template = nextTemplate ?? [...revision, ...pod.containers.map(({ image }) => image)].join();
  return digestOf(`${ownerKeyOf(finding)}\0${template}`);
}

function liveCounts({ repeats }: SharedState, now: Timestamp): RepeatCount[] {
  return repeats.filter(({ roundBeganAt }) => now - roundBeganAt < BRAKE_MEMORY);
}

/** Creation times are whole seconds. */
function cameBackAfter(pod: Pod, { roundBeganAt }: RepeatCount): boolean {
  return (pod.createdAt ?? 0) + SECOND > roundBeganAt;
}

export function whyBraked(state: SharedState, key: string | undefined, pod: Pod, now: Timestamp): string | undefined {
  const count = liveCounts(state, now).find((each) => each.key === key);
  if (!count || count.rounds < MAX_ROUNDS || !cameBackAfter(pod, count)) return undefined;
  const until = formatTimestamp(count.roundBeganAt + BRAKE_MEMORY);
  return `its owner's pods came back the same ${count.rounds} times; left alone until the template changes or ${until}`;
}

/** Notes an action for the brake. Pods that were there together make one round, however many they are. */
export function withRound(state: SharedState, key: string, pod: Pod, now: Timestamp): SharedState {
  const counts = liveCounts(state, now);
  const count = counts.find((each) => each.key === key);
  if (count && !cameBackAfter(pod, count)) return state;
  const others = counts.filter((each) => each !== count).slice(1 - MAX_REPEAT_COUNTS);
  return { ...state, repeats: [...others, { key, rounds: (count?.rounds ?? 0) + 1, roundBeganAt: now }] };
}

const MAX_FAILURES = 3;
const BACKOFF: Duration = HOUR;

/** An action that keeps taking from the budget and failing backs off, which leaves the budget to others. */
export class FailureBackoff {
  private readonly failures = new Map<string, { count: number; lastAt: Timestamp }>();

  note(target: string, now: Timestamp): void {
    for (const [key, { lastAt }] of this.failures) if (now - lastAt >= 2 * BACKOFF) this.failures.delete(key);
    this.failures.set(target, { count: (this.failures.get(target)?.count ?? 0) + 1, lastAt: now });
  }

  whyWaiting(target: string, now: Timestamp): string | undefined {
    const { count, lastAt } = this.failures.get(target) ?? { count: 0, lastAt: 0 };
    if (count < MAX_FAILURES || now - lastAt >= BACKOFF) return undefined;
    return `it has failed ${count} times; the next try is after ${formatTimestamp(lastAt + BACKOFF)}`;
  }
}

/** Each action in flight holds a watch open. */
const MAX_IN_FLIGHT = 100;
/** Past the usual termination grace an action gives up its slot, so that slow pods hold up only their own namespace. */
const USUAL_WAIT: Duration = 45 * SECOND;
const MAX_OVERDUE = 100;

/** The actions whose result is still awaited, by target. */
export class InFlight {
  private readonly actions = new Map<string, { namespace: string; ending: Promise<void>; overdue: boolean }>();
  private readonly slots = new Set<Promise<unknown>>();

  has(target: string): boolean {
    return this.actions.has(target);
  }

  /** An action that waits for its wave takes no slot, or a node's pods would be split between waves. */
  add(target: string, namespace: string, ending: Promise<void>, inWave: boolean): void {
    const action = { namespace, ending, overdue: false };
    this.actions.set(target, action);
    void ending.finally(() => this.actions.get(target) === action && this.actions.delete(target));
    if (inWave) return;
    const slot = Promise.race([ending, sleep(USUAL_WAIT, undefined, { ref: false })]).then(() => {
      action.overdue = true;
      this.slots.delete(slot);
    });
    this.slots.add(slot);
  }

  whyCrowded(namespace: string): string | undefined {
    if (this.actions.size < MAX_OVERDUE) return undefined;
    const { length } = [...this.actions.values()].filter((action) => action.overdue && action.namespace === namespace);
    return length < MAX_OVERDUE ? undefined : `${length} actions in its namespace have shown no effect yet`;
  }

  async freeSlot(): Promise<void> {
    while (this.slots.size >= MAX_IN_FLIGHT) await Promise.race(this.slots);
  }

  async allEnded(): Promise<void> {
    await Promise.all([...this.actions.values()].map(({ ending }) => ending));
  }
}
