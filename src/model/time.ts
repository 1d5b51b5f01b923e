/** Milliseconds since 1970. */
export type Timestamp = number;
/** Milliseconds. */
export type Duration = number;
export type Clock = () => Timestamp;

export const SECOND: Duration = 1000;
export const MINUTE: Duration = 60 * SECOND;
export const HOUR: Duration = 60 * MINUTE;
export const DAY: Duration = 24 * HOUR;
export const NEVER = Number.POSITIVE_INFINITY;

const RFC_3339 = /^\d{4}-\d\d-\d\d[Tt ]\d\d:\d\d:\d\d(\.\d+)?([Zz]| ?[+-]\d\d:?\d\d)$/;

/** Needs a time zone: without one the answer would depend on the machine. */
export function parseTimestamp(text: string): Timestamp | undefined {
  const time = RFC_3339.test(text) ? Date.parse(text) : Number.NaN;
  // Date.parse takes 30 February for 2 March.
  const day = Number(text.slice(8, 10));
  const isInMonth = day <= 28 || new Date(text.slice(0, 10)).getUTCDate() === day;
  return Number.isNaN(time) || !isInMonth ? undefined : time;
}

export function formatTimestamp(time: Timestamp): string {
  return new Date(time).toISOString().replace(/\.\d+Z$/, "Z");
}

export function latest(...times: (Timestamp | undefined)[]): Timestamp | undefined {
  let result: Timestamp | undefined;
  for (const time of times) if (time !== undefined && (result === undefined || time > result)) result = time;
  return result;
}

export function earliest(a: Timestamp | undefined, b: Timestamp | undefined): Timestamp | undefined {
  return a === undefined || (b !== undefined && b < a) ? b : a;
}

const UNITS: Record<string, Duration> = { d: DAY, h: HOUR, m: MINUTE, s: SECOND, ms: 1 };
const DURATION_PART = /(\d{1,9}(?:\.\d+)?)(ms|[dhms])/g;
export const DURATION_SYNTAX = /^(0|(\d{1,9}(\.\d+)?(ms|[dhms])){1,5})$/;
const LONGEST_DURATION: Duration = 36_500 * DAY;

/** Reads `90s`, `1h30m`, `2d`. */
export function parseDuration(text: string): Duration | undefined {
  if (!DURATION_SYNTAX.test(text)) return undefined;
  let total = 0;
  for (const [, amount, unit = ""] of text.matchAll(DURATION_PART)) total += Number(amount) * (UNITS[unit] ?? 0);
  return total <= LONGEST_DURATION ? Math.round(total) : undefined;
}

/** The two largest units, as kubectl shows an age: `45s`, `3m`, `2h5m`, `3d4h`. */
export function formatDuration(duration: Duration): string {
  const span = Math.max(0, duration);
  const pair = (big: Duration, bigName: string, small: Duration, smallName: string): string => {
    const rest = Math.floor((span % big) / small);
    const count = Math.floor(span / big);
    return rest === 0 || count >= 10 ? `${count}${bigName}` : `${count}${bigName}${rest}${smallName}`;
  };
  if (span >= DAY) return pair(DAY, "d", HOUR, "h");
  if (span >= HOUR) return pair(HOUR, "h", MINUTE, "m");
  if (span >= MINUTE) return pair(MINUTE, "m", SECOND, "s");
  return `${Math.floor(span / SECOND)}s`;
}
