import { RE2JS } from "re2js";
import * as z from "zod";
import type { StringMap } from "../model/objects.js";
import { DAY, type Duration, HOUR, MINUTE, parseDuration } from "../model/time.js";

/** Alertmanager accepts this, but doctor cannot evaluate it. */
export class Unsupported extends Error {}

type Matcher = (labels: StringMap) => boolean;

function compile(pattern: string): RE2JS {
  try {
    return RE2JS.compile(pattern);
  } catch {
    throw new Unsupported(`the regular expression ${pattern}`);
  }
}

export function matcherOf(name: string, value: string, isRegex: boolean, isEqual = true): Matcher {
  const regex = isRegex ? compile(value) : undefined;
  return (labels) => {
    const text = (Object.hasOwn(labels, name) && labels[name]) || "";
    return (regex ? regex.testExact(text) : text === value) === isEqual;
  };
}

const QUOTED = String.raw`"(?:[^"\\]|\\.)*"`;
const MATCHER = new RegExp(`^(${QUOTED}|[^=!"]+)(=~|!~|!=|=)(${QUOTED})$`, "s");

function unquoted(text: string): string {
  return text.startsWith('"') ? text.slice(1, -1).replace(/\\(.)/gs, (_, next) => (next === "n" ? "\n" : next)) : text;
}

/** However it was written, a running Alertmanager shows a matcher in one form: `name="value"`. */
function parseMatcher(text: string): Matcher {
  const [, name, operator, value] = MATCHER.exec(text) ?? [];
  if (!name || !operator || !value) throw new Unsupported(`the matcher ${text}`);
  return matcherOf(unquoted(name), unquoted(value), operator.endsWith("~"), !operator.startsWith("!"));
}

const pairs = z.record(z.string(), z.string()).default({});

export const ROUTE = z.object({
  receiver: z.string().optional(),
  match: pairs,
  match_re: pairs,
  matchers: z.array(z.string()).default([]),
  continue: z.boolean().default(false),
  group_interval: z.string().optional(),
  repeat_interval: z.string().optional(),
  get routes() {
    return z.array(ROUTE).optional();
  },
});

/** With what it inherits filled in. */
export interface Route {
  receiver: string;
  groupInterval: Duration;
  repeatInterval: Duration;
  matchers: Matcher[];
  continues: boolean;
  children: Route[];
}

type Inherited = Pick<Route, "receiver" | "groupInterval" | "repeatInterval">;

const ALERTMANAGER_DEFAULTS: Inherited = { receiver: "", groupInterval: 5 * MINUTE, repeatInterval: 4 * HOUR };

function durationOf(text: string): Duration {
  const [, years = 0, weeks = 0, rest] = /^(?:(\d+)y)?(?:(\d+)w)?(.*)$/s.exec(text) ?? [];
  const duration = parseDuration(rest || "0");
  if (duration === undefined) throw new Unsupported(`the interval ${text}`);
  return (Number(years) * 365 + Number(weeks) * 7) * DAY + duration;
}

export function routeOf(written: z.infer<typeof ROUTE>, parent: Inherited = ALERTMANAGER_DEFAULTS): Route {
  const own: Inherited = {
    receiver: written.receiver || parent.receiver,
    groupInterval: written.group_interval ? durationOf(written.group_interval) : parent.groupInterval,
    repeatInterval: written.repeat_interval ? durationOf(written.repeat_interval) : parent.repeatInterval,
  };
  const matchers = [
    ...Object.entries(written.match).map(([name, value]) => matcherOf(name, value, false)),
    ...Object.entries(written.match_re).map(([name, value]) => matcherOf(name, value, true)),
    ...written.matchers.map(parseMatcher),
  ];
  const children = (written.routes ?? []).map((child) => routeOf(child, own));
  return { ...own, matchers, continues: written.continue, children };
}

/** The routes that deliver an alert. A parent does so only if no child matches, even one with `continue`. */
export function routesFor(route: Route, labels: StringMap): Route[] {
  if (!route.matchers.every((matches) => matches(labels))) return [];
  const found: Route[] = [];
  for (const child of route.children) {
    const routes = routesFor(child, labels);
    found.push(...routes);
    if (routes.length > 0 && !child.continues) break;
  }
  return found.length > 0 ? found : [route];
}

/** Alertmanager looks at a group once each group_interval, and repeats it only once repeat_interval has passed. */
export function effectiveRepeat({ groupInterval, repeatInterval }: Route): Duration {
  return (Math.floor(repeatInterval / groupInterval) + 1) * groupInterval;
}
