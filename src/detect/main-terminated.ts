import type { Config } from "../config/config.js";
import { jobIn } from "../model/finding.js";
import { MAIN_CONTAINERS_ANNOTATION } from "../model/names.js";
import { type Container, isInTemplate, type Job, type Pod, repositoryOf } from "../model/objects.js";
import type { GraceName } from "../model/platform.js";
import { DAY, earliest, latest, type Timestamp } from "../model/time.js";
import {
  appsOf,
  describeEnds,
  endedAtOf,
  endedForGood,
  failedForGood,
  failedToStart,
  isRunning,
  namesAre,
  namesOf,
  wasKilled,
} from "./containers.js";
import { type DetectInput, type Detector, graceOf, type ReasonDefinitions, type Symptom } from "./detector.js";
import { platformOf, runsToCompletion } from "./platform.js";
import { annotatedMains, lingeringSidecarOf, rolesOf, sidecarEntriesFor } from "./roles.js";

/** A pod whose every main has ended for good. */
export interface EndedWork {
  result: "Succeeded" | "Failed";
  endedAt: Timestamp | undefined;
  exits: string;
  /** The main, if it is only a guess. */
  presumed: Container | undefined;
  /** Those that have not ended, by role. A helper that waits in vain for a dead main counts as a sidecar. */
  sidecars: readonly Container[];
  helpers: readonly Container[];
  unknown: readonly Container[];
  /** The grace that applies if only sidecars are left. */
  grace: GraceName;
}

const lingers = (container: Container): boolean => !endedForGood(container);

export function endedWorkOf(pod: Pod, config: Config, job?: Job): EndedWork | undefined {
  if (appsOf(pod).every(lingers)) return undefined;
  const { mains, presumed, sidecars, helpers, unknown } = rolesOf(pod, config, job);
  if (mains.length === 0 || mains.some(lingers)) return undefined;
  const platform = platformOf(pod, config);
  // With no sidecar, the failure of any other container would have failed the pod.
  const dependents = sidecars.filter(
    (container) => platform?.isDependent(container) && sidecarEntriesFor(container, platform, config).length === 0,
  );
  const failed = [...mains, ...helpers, ...unknown, ...dependents].filter(failedForGood);
  const killed = mains.some(wasKilled);
  const noSignal = killed || mains.some(failedToStart);
  const stranded = helpers.filter((helper) => noSignal && lingers(helper) && platform?.isWaitingHelper?.(helper));
  const exits = describeEnds([...new Set([...mains, ...failed])]);
  return {
    result: failed.length > 0 ? "Failed" : "Succeeded",
    endedAt: latest(...mains.map((main) => endedAtOf(main, pod))),
    exits: stranded.length > 0 ? `${exits}, and could not signal its end to ${namesOf(stranded)}` : exits,
    presumed: presumed ? mains[0] : undefined,
    sidecars: [...stranded, ...sidecars.filter(lingers)],
    helpers: helpers.filter((helper) => lingers(helper) && !stranded.includes(helper)),
    unknown: unknown.filter(lingers),
    // After a kill, wait longer: the wrapper may have survived, and then the helper is really uploading.
    grace: killed && stranded.length > 0 ? "unconfirmed" : "main-terminated",
  };
}

/**
 * The suggested entry names the image too: it applies to every pod, and in another a container of this name may be the
 * main.
 */
function sidecarEntryFor({ name, image }: Container): string {
  return `{name: ${/^[a-z]/.test(name) ? name : `"${name}"`}, image: ${JSON.stringify(`${repositoryOf(image)}*`)}}`;
}

function askForMains(ended: readonly Container[]): string {
  const names = ended.map(({ name }) => name).join(",");
  return `not sure which container does the work; if it was only ${namesOf(ended)}, add the annotation ${MAIN_CONTAINERS_ANNOTATION}: ${names}`;
}

function describeDoubt({ presumed, helpers, unknown }: EndedWork): string {
  const entries = unknown.map(sidecarEntryFor).join(", ");
  const asSidecars = `if ${namesAre(unknown)} never the work, add to the configuration: sidecars: [${entries}]`;
  return [
    helpers.length > 0 && `${namesOf(helpers)} may have work to finish, and is never stopped`,
    // Beside a main that is only a guess, any other container may be the work.
    unknown.length > 0 && (presumed ? askForMains([presumed]) : asSidecars),
  ]
    .filter(Boolean)
    .join("; ");
}

/** An injector's setting is no cure for a sidecar that the Job's own template holds. */
function injectorFixesOf({ sidecars }: EndedWork, pod: Pod, config: Config, job?: Job): Symptom["injectorFixes"] {
  const fixes = sidecars.map((sidecar) =>
    isInTemplate(job, sidecar.name) ? undefined : lingeringSidecarOf(sidecar, pod, config).lastingFix,
  );
  return fixes.some(Boolean) ? fixes : undefined;
}

export const mainTerminated: Detector = ({ pod, job, config }) => {
  const work = endedWorkOf(pod, config, jobIn(job));
  if (!work) return undefined;
  const lingering = [...work.unknown, ...work.helpers, ...work.sidecars];
  // With only native sidecars left, the kubelet finishes the pod itself.
  if (lingering.length === 0) return undefined;
  const rest = lingering.every(isRunning)
    ? `${namesAre(lingering)} still running`
    : `${namesOf(lingering)} did not end`;
  const detail = `${work.exits}; ${rest}`;
  const symptom = { condition: "main-terminated", since: work.endedAt } as const;
  return lingering.length === work.sidecars.length
    ? {
        ...symptom,
        reason: work.result,
        grace: work.grace,
        detail,
        injectorFixes: injectorFixesOf(work, pod, config, jobIn(job)),
      }
    : { ...symptom, reason: "Unconfirmed", grace: "unconfirmed", detail: `${detail}; ${describeDoubt(work)}` };
};

/** The presumed main runs on, but it may be an unknown sidecar that is listed first. */
export function endedLongAgo(input: DetectInput): Symptom | undefined {
  const { pod, job, config } = input;
  const ended = appsOf(pod).filter(endedForGood);
  if (ended.length === 0 || !runsToCompletion(pod, config)) return undefined;
  const { mains, presumed, unknown } = rolesOf(pod, config, jobIn(job));
  const runningOn = [...mains, ...unknown].filter(isRunning);
  const platform = platformOf(pod, config);
  // A waiting helper ends only after the real work. A container that outlives it is probably an unknown sidecar.
  const outlived =
    platform?.othersAreMains &&
    annotatedMains(pod, jobIn(job)).length === 0 &&
    ended.some((each) => platform.isWaitingHelper?.(each));
  if (!(presumed || outlived) || runningOn.length === 0) return undefined;
  const candidates = [...mains, ...unknown].filter(endedForGood);
  const doubt = candidates.length > 0 ? askForMains(candidates) : "not sure which container does the work";
  return {
    condition: "main-terminated",
    reason: "Unconfirmed",
    since: ended.map((container) => endedAtOf(container, pod)).reduce(earliest),
    grace: Math.max(DAY, graceOf({ grace: "unconfirmed" }, input)),
    detail: `${describeEnds(ended)}; ${namesAre(runningOn)} still running; ${doubt}`,
  };
}

const ENDED = {
  advice: "Complete the pod rather than delete it, which loses its logs and can run the work again.",
  remedy: "complete",
} as const;

export const ENDED_MAIN_REASONS = {
  Succeeded: ENDED,
  Failed: ENDED,
  // This advice suggests no sidecar entry, as any of these containers may be the work. The detail does where that is
  // safe.
  Unconfirmed: { advice: "See whether the remaining containers are still working, and let them finish if they are." },
} satisfies ReasonDefinitions;
