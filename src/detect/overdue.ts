import { jobIn } from "../model/finding.js";
import { MAX_RUNTIME_ANNOTATION } from "../model/names.js";
import { type Duration, earliest, formatDuration, HOUR, NEVER, parseDuration } from "../model/time.js";
import { appsOf, describeLoop, endedForGood, firstStartOf, isPlannedRestart, namesAre } from "./containers.js";
import { type DetectInput, graceOf, type ReasonDefinition, type Symptom } from "./detector.js";
import { platformOf, runsToCompletion, valueFrom } from "./platform.js";

/** A platform needs time after its own timeout to stop the work and to upload what it has. */
const TIMEOUT_MARGIN: Duration = HOUR;
const ISO_8601 = /^P(?:(\d+W)?(\d+D)?)(?:T((?:[\d.]+[HMS])+))?$/i;

interface Limit {
  limit: Duration;
  source: string;
  /** Set if a limit could not be read. The intended limit may be longer, so nothing may act on the finding. */
  doubt?: string;
}

/** Also takes weeks, capitals and ISO 8601. A capital M outside that form may be a month, so it is not read. */
function readDuration(text: string): Duration | undefined {
  const iso = ISO_8601.exec(text)?.slice(1).join("");
  if (iso === undefined && text.includes("M")) return undefined;
  const plain = (iso ?? text).toLowerCase().replace(/(?<=[a-z]) +/g, "");
  const [, weeks, rest] = /^(\d{1,4})w(.*)$/.exec(plain) ?? [];
  return parseDuration(weeks === undefined ? plain : `${Number(weeks) * 7}d${rest}`) || undefined;
}

function limitFrom(text: string, source: string, general: Limit): Limit {
  const limit = readDuration(text);
  if (limit !== undefined) return { limit, source };
  const doubt = `${source} is ${JSON.stringify(text.slice(0, 60))}, which cannot be read as a duration with its unit, such as 2h`;
  const seconds = /^\d+$/.test(text) && parseDuration(`${text}s`);
  return seconds ? { limit: seconds, source: "if those are seconds", doubt } : { ...general, doubt };
}

/** The first limit that is set, and where it comes from. */
export function runtimeLimitOf(input: DetectInput): Limit {
  const { pod, job, config } = input;
  const general = { limit: graceOf({ grace: "running" }, input), source: 'the grace "running"' };
  const own = [pod, jobIn(job)]
    .map((each) => each?.annotations[MAX_RUNTIME_ANNOTATION] ?? each?.labels[MAX_RUNTIME_ANNOTATION])
    .find((text) => text !== undefined);
  if (own !== undefined) return limitFrom(own.trim(), `the annotation ${MAX_RUNTIME_ANNOTATION}`, general);
  const platform = platformOf(pod, config);
  const text = platform?.timeoutFrom && valueFrom(pod, [platform.timeoutFrom]);
  if (!platform || text === undefined) return general;
  const timeout = limitFrom(text.trim(), `its timeout on ${platform.name}`, general);
  const source = `its timeout of ${formatDuration(timeout.limit)} on ${platform.name}, plus a margin`;
  return timeout.doubt ? timeout : { limit: timeout.limit + TIMEOUT_MARGIN, source };
}

export function overdue(input: DetectInput): Symptom | undefined {
  const { pod, config } = input;
  const apps = appsOf(pod);
  const working = apps.filter((container) => !endedForGood(container));
  if (pod.phase !== "Running" || working.length === 0 || !runsToCompletion(pod, config)) return undefined;
  const { limit, source, doubt } = runtimeLimitOf(input);
  if (limit === NEVER) return undefined;
  // A wait for a volume, an image or an init container is not time spent running.
  const since = apps.map(firstStartOf).reduce(earliest) ?? pod.startedAt ?? pod.createdAt;
  const crashing = working.filter(
    (each) => each.restarts > 0 && each.previousRun?.exitCode && !isPlannedRestart(each.previousRun),
  );
  const detail = [
    `${namesAre(working)} still running, and the limit is ${formatDuration(limit)} (${source})`,
    ...crashing.map(describeLoop),
    ...(doubt ? [`${doubt}, so nothing acts on it`] : []),
  ];
  return { condition: "stuck", reason: "Overdue", since, grace: limit, detail: detail.join("; "), doubt };
}

export const Overdue: ReasonDefinition = {
  advice: "See whether the work is still making progress. If it is, raise the limit; if not, end the pod as failed.",
  causes: [[/cannot be read as a duration/, "Write the limit with its unit, such as 2h or 7d."]],
  mustBeNamed: true,
};
