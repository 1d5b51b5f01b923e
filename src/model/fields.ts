import type { StringMap } from "./objects.js";
import { parseTimestamp, type Timestamp } from "./time.js";

/** An object is not what the Kubernetes API would have served. The message names the field. */
export class MalformedObject extends Error {}

export type Fields = Readonly<Record<string, unknown>>;

export const NO_FIELDS: Readonly<Record<string, never>> = Object.freeze({});
export const NO_ITEMS: readonly never[] = Object.freeze([]);
const START_OF_1971: Timestamp = Date.UTC(1971, 0);

export function isFields(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function malformed(key: string, expected: string): never {
  throw new MalformedObject(`${key} is not ${expected}`);
}

// Each reader takes an absent or null field for an empty one, as the API does, and refuses a wrong type.

export function fieldsAt(parent: Fields, key: string): Fields {
  const value = parent[key] ?? NO_FIELDS;
  return isFields(value) ? value : malformed(key, "an object");
}

export function listAt(parent: Fields, key: string): readonly unknown[] {
  const value = parent[key] ?? NO_ITEMS;
  return Array.isArray(value) ? value : malformed(key, "a list");
}

export function objectsAt(parent: Fields, key: string): readonly Fields[] {
  const items = listAt(parent, key);
  return items.every(isFields) ? items : malformed(key, "a list of objects");
}

export function textsAt(parent: Fields, key: string): readonly string[] {
  const items = listAt(parent, key);
  return items.every((item) => typeof item === "string") ? items : malformed(key, "a list of text");
}

/** YAML typed by hand leaves `5120` and `true` unquoted. */
export function textAt(parent: Fields, key: string): string | undefined {
  const value = parent[key] ?? "";
  if (typeof value === "string") return value || undefined;
  if (typeof value === "number" || typeof value === "boolean") return String(value);
  return value instanceof Date ? value.toISOString() : malformed(key, "text");
}

export function numberAt(parent: Fields, key: string): number | undefined {
  const value = parent[key] ?? undefined;
  if (value === undefined || (typeof value === "number" && Number.isFinite(value))) return value;
  return typeof value === "string" && /^-?\d+$/.test(value) ? Number(value) : malformed(key, "a number");
}

export function flagAt(parent: Fields, key: string): boolean {
  const value = parent[key];
  return value === true || value === "True" || value === "true";
}

/** Runtimes write 1970, and Go writes the year 1, for a time that they do not know. */
export function timeAt(parent: Fields, key: string): Timestamp | undefined {
  const value = parent[key] ?? "";
  if (value === "") return undefined;
  const time = value instanceof Date ? value.getTime() : typeof value === "string" ? parseTimestamp(value) : undefined;
  if (time === undefined || Number.isNaN(time)) malformed(key, "a time such as 2026-06-11T08:46:00Z");
  return time < START_OF_1971 ? undefined : time;
}

export function mapAt(parent: Fields, key: string, keep?: (name: string, value: string) => boolean): StringMap {
  const fields = fieldsAt(parent, key);
  let map: Record<string, string> | undefined;
  for (const name in fields) {
    const value = textAt(fields, name) ?? "";
    if (keep && !keep(name, value)) continue;
    map ??= {};
    map[name] = value;
  }
  return map ?? NO_FIELDS;
}
