import type { Config } from "../config/config.js";
import type { LingeringSidecar } from "../model/finding.js";
import { DEFAULT_CONTAINER_ANNOTATION, IGNORE_ANNOTATION, MAIN_CONTAINERS_ANNOTATION } from "../model/names.js";
import { annotationSays, type Container, hasStarted, type Job, type Pod } from "../model/objects.js";
import type { Platform, QuitEndpoint, Sidecar } from "../model/platform.js";
import { appsOf, endedForGood } from "./containers.js";
import { mainsNamedBy, platformOf } from "./platform.js";

/** The part that each ordinary container plays. Init containers and native sidecars play none. */
export interface Roles {
  mains: readonly Container[];
  /** The main is a guess among the unknown containers, and never grounds for an action. */
  presumed: boolean;
  sidecars: readonly Container[];
  helpers: readonly Container[];
  unknown: readonly Container[];
}

/** A Job's annotation covers its pods. */
export function isIgnored(pod: Pod, job?: Job): boolean {
  return [pod, job].some((object) => object && annotationSays(object, IGNORE_ANNOTATION, "true"));
}

/** The pod's own annotation wins over its Job's. */
export function annotatedMains(pod: Pod, job?: Job): string[] {
  const names = pod.annotations[MAIN_CONTAINERS_ANNOTATION]?.trim() || job?.annotations[MAIN_CONTAINERS_ANNOTATION];
  return names?.split(/[\s,]+/).filter(Boolean) ?? [];
}

/** If a named main is not in the pod, it has none. */
function named(apps: readonly Container[], names: readonly string[]): Container[] {
  const found = apps.filter(({ name }) => names.includes(name));
  return found.length === new Set(names).size ? found : [];
}

function presumedMain(pod: Pod, apps: readonly Container[], candidates: readonly Container[]): Container[] {
  const name = pod.annotations[DEFAULT_CONTAINER_ANNOTATION];
  if (name && !apps.some((container) => container.name === name)) return [];
  const main = candidates.find((container) => container.name === name) ?? candidates[0];
  return main ? [main] : [];
}

export function sidecarEntriesFor(container: Container, platform: Platform | undefined, config: Config): Sidecar[] {
  return [...(platform?.sidecars ?? []), ...config.sidecars].filter(({ matches }) => matches(container));
}

export function rolesOf(pod: Pod, config: Config, job?: Job): Roles {
  const platform = platformOf(pod, config);
  const apps = appsOf(pod);
  const annotated = annotatedMains(pod, job);
  const declared = annotated.length > 0 ? named(apps, annotated) : platform && mainsNamedBy(platform, pod);
  const others = apps.filter((container) => !declared?.includes(container));
  const helpers = others.filter((container) => config.isHelper(container) || platform?.isHelper(container));
  const isSidecar = (container: Container): boolean =>
    annotated.length > 0 ||
    !!platform?.isDependent(container) ||
    sidecarEntriesFor(container, platform, config).length > 0;
  // Whatever its name, the pod's default container may be the work.
  const favoured = declared ? undefined : pod.annotations[DEFAULT_CONTAINER_ANNOTATION];
  const sidecars = others.filter((each) => !helpers.includes(each) && each.name !== favoured && isSidecar(each));
  const unknown = others.filter((container) => !helpers.includes(container) && !sidecars.includes(container));
  if (declared) return { mains: declared, presumed: false, sidecars, helpers, unknown };
  if (unknown.length === 1 || platform?.othersAreMains || unknown.every(endedForGood)) {
    return { mains: unknown, presumed: false, sidecars, helpers, unknown: [] };
  }
  const mains = presumedMain(pod, apps, unknown);
  return { mains, presumed: true, sidecars, helpers, unknown: unknown.filter((each) => !mains.includes(each)) };
}

/** Where the mains are not certain, any container might be the work. */
export function possibleMains(pod: Pod, config: Config, job?: Job): readonly Container[] {
  const { mains, presumed, unknown } = rolesOf(pod, config, job);
  if (mains.length === 0) return appsOf(pod);
  return presumed ? [...mains, ...unknown] : mains;
}

/** The ordinary init containers that have begun, and are not known only to set up or to wait. */
export function workingInits(pod: Pod, config: Config): Container[] {
  const begun = pod.containers.filter((container) => container.type === "init" && hasStarted(container));
  const platform = begun.length > 0 ? platformOf(pod, config) : undefined;
  return begun.filter(
    (each) => !(config.isSetUpInit(each) || config.isWaitingInit(each) || platform?.isSetUpInit(each)),
  );
}

export function workHasStarted(pod: Pod, config: Config, job?: Job): boolean {
  return possibleMains(pod, config, job).some(hasStarted) || workingInits(pod, config).length > 0;
}

export function quitEndpointOf(container: Container, pod: Pod, config: Config): QuitEndpoint | undefined {
  const ofPlatform = platformOf(pod, config)?.sidecars.find(({ matches, quit }) => quit && matches(container));
  return (ofPlatform ?? config.sidecars.find(({ matches }) => matches(container)))?.quit;
}

export function lingeringSidecarOf(container: Container, pod: Pod, config: Config): LingeringSidecar {
  const hasFix = (entry: Config["sidecars"][number]): unknown => entry.lastingFix ?? entry.lastingAnnotations;
  const { lastingFix, lastingAnnotations } =
    config.sidecars.find((entry) => hasFix(entry) && entry.matches(container)) ?? {};
  return { name: container.name, quit: quitEndpointOf(container, pod, config), lastingFix, lastingAnnotations };
}
