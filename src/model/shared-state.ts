// What restarts and replicas share, and its format in the state ConfigMap. Later releases must go on reading version 1.
import { UserError } from "./errors.js";
import { type Fields, isFields, numberAt, objectsAt, textAt } from "./fields.js";
import type { Pause } from "./remediation.js";
import { formatTimestamp, parseTimestamp, type Timestamp } from "./time.js";

const VERSION = "1";
/** Stands for every namespace among the keys of `pauses`. */
export const EVERYWHERE = "";

/** One action's share of the budget. Its target and owner are digests. */
export interface BudgetEntry {
  at: Timestamp;
  target: string;
  owner: string;
}

/** How many generations of one owner's pods, made from one template, have been removed in a row. */
export interface RepeatCount {
  key: string;
  rounds: number;
  roundBeganAt: Timestamp;
}

export interface SharedState {
  budget: readonly BudgetEntry[];
  repeats: readonly RepeatCount[];
  pauses: ReadonlyMap<string, Pause>;
}

export const EMPTY_STATE: SharedState = { budget: [], repeats: [], pauses: new Map() };

export function pausesInForce({ pauses }: SharedState, now: Timestamp): [namespace: string, pause: Pause][] {
  return [...pauses].filter(([, { until }]) => until === undefined || now < until);
}

export function pauseIn(state: SharedState, namespace: string, now: Timestamp): Pause | undefined {
  const pauses = new Map(pausesInForce(state, now));
  return pauses.get(EVERYWHERE) ?? pauses.get(namespace);
}

/** Every action that either has spent, the higher count of each brake, and the longer of each pause. */
export function mergeStates(first: SharedState, second: SharedState): SharedState {
  const endOf = ({ until }: Pause): number => until ?? Number.MAX_SAFE_INTEGER;
  const spends = new Map([...first.budget, ...second.budget].map((entry) => [`${entry.at} ${entry.target}`, entry]));
  const counts = [...first.repeats, ...second.repeats].sort((a, b) => a.rounds - b.rounds);
  return {
    budget: [...spends.values()],
    repeats: [...new Map(counts.map((count) => [count.key, count])).values()],
    pauses: new Map([...first.pauses, ...second.pauses].sort(([, a], [, b]) => endOf(a) - endOf(b))),
  };
}

/** Each pause has a key of its own, so that setting one needs no earlier read. */
export function keyOfPause(namespace: string): string {
  return namespace === EVERYWHERE ? "pause" : `pause.${namespace}`;
}

export function encodePause({ since, until, by, reason }: Pause): string {
  return JSON.stringify({ since: formatTimestamp(since), until: until && formatTimestamp(until), by, reason });
}

/** Any value under a pause's key is a pause, so that a typo in a manual `kubectl patch` still stops remediation. */
function decodePause(text: string, writtenAt: Timestamp): Pause {
  let fields: unknown;
  try {
    fields = JSON.parse(text);
  } catch {
    fields = undefined;
  }
  const { since, until, by, reason }: Fields = isFields(fields) ? fields : {};
  return {
    since: parseTimestamp(String(since)) || writtenAt,
    until: parseTimestamp(String(until)),
    by: typeof by === "string" ? by : "someone",
    reason: typeof reason === "string" ? reason : undefined,
  };
}

/** `writtenAt` dates a pause that does not say when it began. */
export function decodePauses(data: Fields, writtenAt: (key: string) => Timestamp): SharedState["pauses"] {
  const keys = Object.keys(data).filter((key) => /^pause($|\.)/.test(key));
  return new Map(keys.map((key) => [key.slice("pause.".length), decodePause(String(data[key]), writtenAt(key))]));
}

export function encodeState({ budget, repeats, pauses }: SharedState): Record<string, string> {
  const paused = [...pauses].map(([namespace, pause]) => [keyOfPause(namespace), encodePause(pause)]);
  return {
    version: VERSION,
    spends: JSON.stringify(budget),
    streaks: JSON.stringify(repeats),
    ...Object.fromEntries(paused),
  };
}

function required<Value>(value: Value | undefined, name: string): Value {
  if (value === undefined) throw new Error(`${name} is missing`);
  return value;
}

export function decodeState(data: Fields, writtenAt: (key: string) => Timestamp = () => Date.now()): SharedState {
  const version = textAt(data, "version") ?? VERSION;
  if (version !== VERSION) throw new UserError(`it has format version ${version}, from a newer kube-limbo`);
  const listIn = (key: string): readonly Fields[] => objectsAt({ [key]: JSON.parse(textAt(data, key) ?? "[]") }, key);
  return {
    budget: listIn("spends").map((entry) => ({
      ...entry,
      at: required(numberAt(entry, "at"), "at"),
      target: textAt(entry, "target") ?? "",
      owner: textAt(entry, "owner") ?? "",
    })),
    repeats: listIn("streaks").map((count) => ({
      key: required(textAt(count, "key"), "key"),
      rounds: required(numberAt(count, "rounds"), "rounds"),
      roundBeganAt: required(numberAt(count, "roundBeganAt"), "roundBeganAt"),
    })),
    pauses: decodePauses(data, writtenAt),
  };
}
