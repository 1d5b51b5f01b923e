import { createHash } from "node:crypto";
import type { Budget } from "../config/remediation.js";
import { UserError } from "../model/errors.js";
import { type Fields, isFields, numberAt, objectsAt, textAt } from "../model/fields.js";
import type { Pause } from "../model/remediation.js";
import { formatTimestamp, parseTimestamp, type Timestamp } from "../model/time.js";

const LEDGER_VERSION = "1";

/** One action's share of the budget. Its target and owner are digests. */
export interface Spend {
  at: Timestamp;
  target: string;
  owner: string;
}

/** How many generations of one owner's pods, made from one template, have been removed in a row. */
export interface Streak {
  key: string;
  rounds: number;
  roundBeganAt: Timestamp;
}

/** What restarts and replicas share. */
export interface Ledger {
  spends: readonly Spend[];
  streaks: readonly Streak[];
  pause: Pause | undefined;
}

export const EMPTY_LEDGER: Ledger = { spends: [], streaks: [], pause: undefined };

export function digestOf(text: string): string {
  return createHash("sha256").update(text).digest("base64url").slice(0, 12);
}

export function spendsInWindow({ spends }: Ledger, budget: Budget, now: Timestamp): Spend[] {
  return spends.filter(({ at }) => at > now - budget.per);
}

export function remainingIn(ledger: Ledger, budget: Budget, now: Timestamp): number {
  return Math.max(0, budget.actions - spendsInWindow(ledger, budget, now).length);
}

export function pauseInForce({ pause }: Ledger, now: Timestamp): Pause | undefined {
  return pause && (pause.until === undefined || now < pause.until) ? pause : undefined;
}

/** The data of the state ConfigMap. Later releases must go on reading version 1. */
export function encodeLedger({ spends, streaks, pause }: Ledger): Record<string, string> {
  const data = { version: LEDGER_VERSION, spends: JSON.stringify(spends), streaks: JSON.stringify(streaks) };
  return pause ? { ...data, pause: encodePause(pause) } : data;
}

export function encodePause({ since, until, by }: Pause): string {
  return JSON.stringify({ since: formatTimestamp(since), until: until && formatTimestamp(until), by });
}

function required<Value>(value: Value | undefined, name: string): Value {
  if (value === undefined) throw new Error(`${name} is missing`);
  return value;
}

/** Whatever stands under `pause` is a pause: a brake pulled by hand must hold however it was spelled. */
function decodePause(text: string): Pause {
  let fields: unknown;
  try {
    fields = JSON.parse(text);
  } catch {
    fields = undefined;
  }
  const { since, until, by }: Fields = isFields(fields) ? fields : {};
  return {
    since: parseTimestamp(String(since)) ?? 0,
    until: parseTimestamp(String(until)),
    by: typeof by === "string" ? by : "someone",
  };
}

export function decodeLedger(data: Fields): Ledger {
  const version = textAt(data, "version") ?? LEDGER_VERSION;
  if (version !== LEDGER_VERSION) throw new UserError(`it has format version ${version}, from a newer kube-limbo`);
  const listIn = (key: string): readonly Fields[] => objectsAt({ [key]: JSON.parse(textAt(data, key) ?? "[]") }, key);
  return {
    spends: listIn("spends").map((spend) => ({
      at: required(numberAt(spend, "at"), "at"),
      target: textAt(spend, "target") ?? "",
      owner: textAt(spend, "owner") ?? "",
    })),
    streaks: listIn("streaks").map((streak) => ({
      key: required(textAt(streak, "key"), "key"),
      rounds: required(numberAt(streak, "rounds"), "rounds"),
      roundBeganAt: required(numberAt(streak, "roundBeganAt"), "roundBeganAt"),
    })),
    pause: typeof data.pause === "string" ? decodePause(data.pause) : undefined,
  };
}
