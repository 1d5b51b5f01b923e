import type { Config } from "../config/config.js";
import { jobIn } from "../model/finding.js";
import { type Container, type Job, lastChangeOf, type Pod, repositoryOf } from "../model/objects.js";
import { latest, type Timestamp } from "../model/time.js";
import { describeEnds, endedForGood, failedForGood, finalRunOf, namesAre, namesOf } from "./containers.js";
import type { Detector } from "./detector.js";
import { rolesOf } from "./roles.js";

/** A pod whose every main has ended for good. */
export interface EndedWork {
  result: "Succeeded" | "Failed";
  endedAt: Timestamp | undefined;
  exits: string;
  /** The main, if it is only a guess. */
  presumed: Container | undefined;
  /** Those that have not ended, by role. */
  sidecars: readonly Container[];
  helpers: readonly Container[];
  unknown: readonly Container[];
}

export function endedWorkOf(pod: Pod, config: Config, job?: Job): EndedWork | undefined {
  if (!pod.containers.some((container) => container.type === "app" && endedForGood(container))) return undefined;
  const { mains, presumed, sidecars, helpers, unknown } = rolesOf(pod, config, job);
  const runs = mains.flatMap((main) => finalRunOf(main) ?? []);
  if (mains.length === 0 || runs.length < mains.length) return undefined;
  const lingers = (container: Container): boolean => !endedForGood(container);
  // With no sidecar, the failure of any other container would have failed the pod.
  const failed = [...mains, ...helpers, ...unknown].filter(failedForGood);
  return {
    result: failed.length > 0 ? "Failed" : "Succeeded",
    endedAt: latest(...runs.map((run) => run.finishedAt ?? latest(run.startedAt, lastChangeOf(pod)))),
    exits: describeEnds([...new Set([...mains, ...failed])]),
    presumed: presumed ? mains[0] : undefined,
    sidecars: sidecars.filter(lingers),
    helpers: helpers.filter(lingers),
    unknown: unknown.filter(lingers),
  };
}

/** A sidecar entry applies to every pod, so it names the image too: `app` is the work elsewhere. */
function sidecarEntryFor({ name, image }: Container): string {
  return `{name: ${/^[a-z]/.test(name) ? name : `"${name}"`}, image: ${JSON.stringify(`${repositoryOf(image)}*`)}}`;
}

function describeDoubt({ presumed, helpers, unknown }: EndedWork): string {
  const entries = unknown.map(sidecarEntryFor).join(", ");
  return [
    presumed && `not sure which container does the work; assuming ${presumed.name}`,
    helpers.length > 0 && `the platform needs ${namesOf(helpers)} to finish, so it is never stopped`,
    unknown.length > 0 && `if ${namesAre(unknown)} safe to stop, add to the configuration: sidecars: [${entries}]`,
  ]
    .filter(Boolean)
    .join("; ");
}

export const mainTerminated: Detector = ({ pod, job, config }) => {
  const work = endedWorkOf(pod, config, jobIn(job));
  if (!work) return undefined;
  const lingering = [...work.unknown, ...work.helpers, ...work.sidecars];
  // With only native sidecars left, the kubelet finishes the pod itself.
  if (lingering.length === 0) return undefined;
  const allRun = lingering.every(({ state }) => state.is === "running");
  const detail = `${work.exits}; ${allRun ? `${namesAre(lingering)} still running` : `${namesOf(lingering)} did not end`}`;
  const symptom = { condition: "main-terminated", since: work.endedAt } as const;
  return lingering.length === work.sidecars.length
    ? { ...symptom, reason: work.result, grace: "main-terminated", detail }
    : { ...symptom, reason: "Unconfirmed", grace: "unconfirmed", detail: `${detail}; ${describeDoubt(work)}` };
};
