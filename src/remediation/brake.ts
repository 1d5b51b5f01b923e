import { type Finding, ownerKeyOf } from "../model/finding.js";
import type { Pod } from "../model/objects.js";
import type { Action } from "../model/remediation.js";
import { DAY, type Duration, formatTimestamp, SECOND, type Timestamp } from "../model/time.js";
import { digestOf, type Ledger, type Streak } from "./ledger.js";

const MOST_ROUNDS = 3;
/** An owner that needs help less often than this is being cured each time. */
const MEMORY: Duration = DAY;
const MOST_STREAKS = 2000;
const BRINGS_A_REPLACEMENT: readonly Action[] = ["delete-pod", "evict-pod", "fail-job"];

/**
 * Names an owner and its template, where an action can be in vain: a controller makes the same pod again.
 * A pod with no controller, or one whose work is done, is followed by new work and not by itself.
 */
export function streakKeyOf(finding: Finding<Pod>, action: Action, nextTemplate?: string): string | undefined {
  const { labels, containers, controller } = finding.object;
  if (!controller || finding.condition === "main-terminated" || !BRINGS_A_REPLACEMENT.includes(action))
    return undefined;
  const revision = [labels["pod-template-hash"], labels["controller-revision-hash"]];
  const template = nextTemplate ?? [...revision, ...containers.map(({ image }) => image)].join();
  return digestOf(`${ownerKeyOf(finding)}\0${template}`);
}

function liveStreaks({ streaks }: Ledger, now: Timestamp): Streak[] {
  return streaks.filter(({ roundBeganAt }) => now - roundBeganAt < MEMORY);
}

/** Creation times are whole seconds. */
function cameBackAfter(pod: Pod, { roundBeganAt }: Streak): boolean {
  return (pod.createdAt ?? 0) + SECOND > roundBeganAt;
}

export function whyBraked(ledger: Ledger, key: string | undefined, pod: Pod, now: Timestamp): string | undefined {
  const streak = liveStreaks(ledger, now).find((each) => each.key === key);
  if (!streak || streak.rounds < MOST_ROUNDS || !cameBackAfter(pod, streak)) return undefined;
  const until = formatTimestamp(streak.roundBeganAt + MEMORY);
  return `its owner's pods came back the same ${streak.rounds} times; left alone until the template changes or ${until}`;
}

/** Notes an action. Pods that were there together make one round, however many they are. */
export function withRound(ledger: Ledger, key: string, pod: Pod, now: Timestamp): Ledger {
  const streaks = liveStreaks(ledger, now);
  const streak = streaks.find((each) => each.key === key);
  if (streak && !cameBackAfter(pod, streak)) return ledger;
  const others = streaks.filter((each) => each !== streak).slice(1 - MOST_STREAKS);
  return { ...ledger, streaks: [...others, { key, rounds: (streak?.rounds ?? 0) + 1, roundBeganAt: now }] };
}
