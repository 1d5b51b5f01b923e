// The guard `no-effect`, for an owner whose pods come straight back.
import { ownerKeyOf } from "../model/finding.js";
import { isFinished, type Pod } from "../model/objects.js";
import type { RepeatCount, SharedState } from "../model/shared-state.js";
import { DAY, type Duration, formatTimestamp, SECOND, type Timestamp } from "../model/time.js";
import { digestOf, type Planned } from "./actions.js";

const MAX_ROUNDS = 3;
/** If an owner's pods stay healthy for this long after an action, the action worked, and the count starts again. */
const BRAKE_MEMORY: Duration = DAY;
const MAX_REPEAT_COUNTS = 2000;

/**
 * Names an owner and its template, where an action can be in vain because a controller makes the same pod again.
 * A pod with no controller, or one whose work is done, is followed by new work and not by itself.
 */
export function brakeKeyOf({ finding, action }: Planned, nextTemplate?: string): string | undefined {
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
