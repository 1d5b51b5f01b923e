// A CronJob's schedule, read as its controller reads it. Cron libraries differ in the corners, and Kubernetes uses
// robfig/cron, so a test compares this file with a table of that library's answers.
import { messageOf } from "./errors.js";
import { DAY, type Duration, HOUR, MINUTE, SECOND, type Timestamp } from "./time.js";

export interface Schedule {
  /** The first time after `after` at which the controller is sure to want a run. */
  next(after: Timestamp): Timestamp | undefined;
  /** For `@every`, which counts from whatever time the controller starts at. */
  every?: Duration;
  /** It names no time zone, so the controller uses its own. */
  zoneless?: boolean;
}

/** How far a zone's clocks are ahead of UTC at some time. */
type Zone = (time: Timestamp) => Duration;

interface Field {
  values: ReadonlySet<number>;
  /** The field has a `*` or `?` with no step above 1. */
  open: boolean;
}
type Fields = Record<"minute" | "hour" | "day" | "month" | "weekday", Field>;

const SHORTHANDS = new Map([
  ["@yearly", "0 0 1 1 *"],
  ["@annually", "0 0 1 1 *"],
  ["@monthly", "0 0 1 * *"],
  ["@weekly", "0 0 * * 0"],
  ["@daily", "0 0 * * *"],
  ["@midnight", "0 0 * * *"],
  ["@hourly", "0 * * * *"],
]);
const MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split(" ");
const WEEKDAYS = "sun mon tue wed thu fri sat".split(" ");
const GO_UNITS: Record<string, Duration> = {
  ns: 1e-6,
  us: 1e-3,
  µs: 1e-3,
  μs: 1e-3,
  ms: 1,
  s: SECOND,
  m: MINUTE,
  h: HOUR,
};
const GO_DURATION_PART = /(\d+(?:\.\d*)?|\.\d+)([nuµμm]s|[smh])/g;
/** The controller looks no further ahead. */
const YEARS_AHEAD = 5;

function readField(text: string, min: number, max: number, names: readonly string[] = []): Field {
  const integer = (word: string): number => (/^\+?\d+$/.test(word) ? Number(word) : Number.NaN);
  const bound = (word: string): number => (names.includes(word) ? min + names.indexOf(word) : integer(word));
  const values = new Set<number>();
  let open = false;
  for (const item of text.toLowerCase().split(",").filter(Boolean)) {
    const [range = "", stride, ...moreStrides] = item.split("/");
    const [from = "", to, ...moreBounds] = range.split("-");
    const step = integer(stride ?? "1");
    const isAny = from === "*" || from === "?";
    const first = isAny ? min : bound(from);
    const last = isAny || (to === undefined && stride !== undefined) ? max : bound(to ?? from);
    const isWhole = moreStrides.length === 0 && (isAny || moreBounds.length === 0);
    if (!(isWhole && min <= first && first <= last && last <= max && step > 0)) {
      throw new Error(`"${item}" is not a range within ${min}-${max}`);
    }
    for (let value = first; value <= last; value += step) values.add(value);
    open ||= isAny && step === 1;
  }
  return { values, open };
}

function readFields(pattern: string): Fields {
  const words = (SHORTHANDS.get(pattern) ?? pattern).trim().split(/\s+/);
  if (words.length !== 5) throw new Error("it does not have five fields");
  const [minute = "", hour = "", day = "", month = "", weekday = ""] = words;
  return {
    minute: readField(minute, 0, 59),
    hour: readField(hour, 0, 23),
    day: readField(day, 1, 31),
    month: readField(month, 1, 12, MONTHS),
    weekday: readField(weekday, 0, 6, WEEKDAYS),
  };
}

function readEvery(text: string): Schedule {
  const rest = text.replace(GO_DURATION_PART, "");
  if (!/^[+-]?0$/.test(text) && !(/^[+-]?[\d.]/.test(text) && rest === (/^[+-]/.exec(text)?.[0] ?? ""))) {
    throw new Error(`"${text}" is not a duration`);
  }
  const parts = rest === "-" ? [] : [...text.matchAll(GO_DURATION_PART)];
  const total = parts.reduce((sum, [, amount, unit = ""]) => sum + Number(amount) * (GO_UNITS[unit] ?? 0), 0);
  const every = Math.max(SECOND, Math.floor(Math.round(total) / SECOND) * SECOND);
  return { every, next: (after) => after - (after % SECOND) + every };
}

const zones = new Map<string, Zone>([
  ["", () => 0],
  ["UTC", () => 0],
]);

function zoneNamed(timeZone: string): Zone {
  const known = zones.get(timeZone);
  if (known) return known;
  const format = new Intl.DateTimeFormat("en-US", { timeZone, timeZoneName: "longOffset" });
  const zone: Zone = (time) => {
    const [, sign, hours = 0, minutes = 0] = /GMT([+-])(\d\d):(\d\d)/.exec(format.format(time)) ?? [];
    return (sign === "-" ? -1 : 1) * (Number(hours) * HOUR + Number(minutes) * MINUTE);
  };
  zones.set(timeZone, zone);
  return zone;
}

function isDay({ day, month, weekday }: Fields, date: Date): boolean {
  const [ofMonth, ofWeek] = [day.values.has(date.getUTCDate()), weekday.values.has(date.getUTCDay())];
  return month.values.has(date.getUTCMonth() + 1) && (day.open || weekday.open ? ofMonth && ofWeek : ofMonth || ofWeek);
}

/** The first local time that matches the fields, ignoring daylight saving. */
function firstReading(fields: Fields, from: Timestamp, lastYear: number): Timestamp | undefined {
  for (let time = from; ; ) {
    const date = new Date(time);
    if (!(date.getUTCFullYear() <= lastYear)) return undefined;
    const fitsHour = fields.hour.values.has(date.getUTCHours());
    const skipped = isDay(fields, date) ? (fitsHour ? MINUTE : HOUR) : DAY;
    if (skipped === MINUTE && fields.minute.values.has(date.getUTCMinutes())) return time;
    time += skipped - (time % skipped);
  }
}

/** The first minute after `from` with another offset, given that `until` has one. No zone changes twice in a day. */
function changeBetween(zone: Zone, from: Timestamp, until: Timestamp): Timestamp {
  if (until - from <= MINUTE) return until;
  const middle = from + Math.floor((until - from) / MINUTE / 2) * MINUTE;
  return zone(middle) === zone(from) ? changeBetween(zone, middle, until) : changeBetween(zone, from, middle);
}

/** For a day after the clocks skip midnight, or change by other than a full hour, the controller may drop a run. */
function mayBeDropped({ day, month, weekday }: Fields, zone: Zone, run: Timestamp): boolean {
  const before = zone(run - DAY);
  const shift = zone(run) - before;
  if (shift === 0) return false;
  const clockAtChange = (changeBetween(zone, run - DAY, run) + before) % DAY;
  const isDaily = day.open && weekday.open && month.open;
  return Math.abs(shift) !== HOUR || clockAtChange % HOUR !== 0 || (shift > 0 && clockAtChange === 0 && !isDaily);
}

/** A time that daylight saving skips has no run, and one that it repeats has two. */
function nextRun(fields: Fields, zone: Zone, after: Timestamp): Timestamp | undefined {
  const lastYear = new Date(after + SECOND + zone(after)).getUTCFullYear() + YEARS_AHEAD;
  for (let from = after - (after % MINUTE) + MINUTE; ; ) {
    const offset = zone(from);
    const reading = firstReading(fields, from + offset, lastYear);
    if (reading === undefined) return undefined;
    const run = reading - offset;
    const until = Math.min(run, from + DAY);
    if (zone(until) !== offset) from = changeBetween(zone, from, until);
    else if (until < run) from = Math.max(until, run - DAY);
    else if (mayBeDropped(fields, zone, run)) from = run + MINUTE;
    else return run;
  }
}

/** Gives the schedule, or why it cannot be read. A `TZ=` prefix, as in old CronJobs, outranks `timeZone`. */
export function readSchedule(schedule: string, timeZone: string | undefined): Schedule | string {
  const [prefix, ownZone = timeZone] = /^(?:CRON_)?TZ=([^ ]*) /.exec(schedule) ?? [];
  const pattern = ownZone === undefined ? schedule : schedule.slice(prefix?.length).trim();
  try {
    const zone = zoneNamed(ownZone ?? "");
    if (pattern.startsWith("@every ")) return readEvery(pattern.slice("@every ".length));
    if (/Lord_Howe|LHI/.test(ownZone ?? ""))
      return `the controller drops runs for weeks after the clocks of ${ownZone} change`;
    const fields = readFields(pattern);
    return { next: (after) => nextRun(fields, zone, after), zoneless: ownZone === undefined };
  } catch (error) {
    return messageOf(error);
  }
}
