import type { Config } from "../config/config.js";
import { jobIn } from "../model/finding.js";
import { type Container, type Job, lastChangeOf, type Pod } from "../model/objects.js";
import { latest, type Timestamp } from "../model/time.js";
import { describeExit, endedForGood, finalRunOf, namesAre, namesOf } from "./containers.js";
import { rolesOf } from "./roles.js";
import type { Row } from "./row.js";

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
  return {
    result: runs.every(({ exitCode }) => exitCode === 0) ? "Succeeded" : "Failed",
    endedAt: latest(...runs.map((run) => run.finishedAt ?? latest(run.startedAt, lastChangeOf(pod)))),
    exits: runs.map((run, index) => `${mains[index]?.name} ${describeExit(run)}`).join(", "),
    presumed: presumed ? mains[0] : undefined,
    sidecars: sidecars.filter(lingers),
    helpers: helpers.filter(lingers),
    unknown: unknown.filter(lingers),
  };
}

function describeLingering(containers: readonly Container[]): string {
  const allRun = containers.every(({ state }) => state.is === "running");
  return allRun ? `${namesAre(containers)} still running` : `${namesOf(containers)} did not end`;
}

/** With the image, since a sidecar entry holds in every pod, and a name such as `app` is the work in others. */
function sidecarEntryFor({ name, image }: Container): string {
  const repository = image.replace(/(:[^/@]*)?(@.*)?$/, "");
  return `{name: ${/^[a-z]/.test(name) ? name : `"${name}"`}, image: ${JSON.stringify(`${repository}*`)}}`;
}

function describeDoubt({ presumed, helpers, unknown }: EndedWork): string {
  const entries = unknown.map(sidecarEntryFor).join(", ");
  return [
    presumed && `${presumed.name} is only presumed to be the main`,
    helpers.length > 0 && `the platform needs ${namesOf(helpers)} to end unaided, and no setting overrides that`,
    unknown.length > 0 && `if ${namesAre(unknown)} safe to stop, add to the configuration: sidecars: [${entries}]`,
  ]
    .filter(Boolean)
    .join("; ");
}

export const mainTerminated: Row = ({ pod, job, config }) => {
  const work = endedWorkOf(pod, config, jobIn(job));
  if (!work) return undefined;
  const lingering = [...work.unknown, ...work.helpers, ...work.sidecars];
  // With only native sidecars left, the kubelet finishes the pod itself.
  if (lingering.length === 0) return undefined;
  const detail = `${work.exits}; ${describeLingering(lingering)}`;
  const trouble = { condition: "main-terminated", since: work.endedAt } as const;
  return lingering.length === work.sidecars.length
    ? { ...trouble, reason: work.result, grace: "main-terminated", detail }
    : { ...trouble, reason: "Unconfirmed", grace: "unconfirmed", detail: `${detail}; ${describeDoubt(work)}` };
};
