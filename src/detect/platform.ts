import type { Config } from "../config/config.js";
import type { Container, Job, Metadata, Pod } from "../model/objects.js";
import type { GraceName, Platform, ValueSource } from "../model/platform.js";
import { stemOf } from "../model/stem.js";
import { type Duration, NEVER } from "../model/time.js";
import { appsOf } from "./containers.js";
import { rememberingLast } from "./remember.js";

/** The containers that the platform names as the work, or undefined if it names none. */
export function mainsNamedBy(platform: Platform, pod: Pod): Container[] | undefined {
  const name = platform.mainFrom && valueFrom(pod, [platform.mainFrom]);
  const isMain = (container: Container): boolean =>
    name === undefined ? !!platform.isMain?.(container.name) && !platform.isHelper(container) : container.name === name;
  return name === undefined && !platform.isMain ? undefined : appsOf(pod).filter(isMain);
}

/** What holds only beside a platform's main. Without it, the pod's containers are judged as in any pod. */
const WITHOUT_MAIN = {
  isMain: undefined,
  mainFrom: undefined,
  sidecars: [],
  isDependent: () => false,
  deleteFinished: false,
} satisfies Partial<Platform>;

export const platformOf = rememberingLast((object: Pod | Job, config): Platform | undefined => {
  const platform = config.platforms.find(({ matches }) => matches(object));
  const lacksMain = platform && object.kind === "Pod" && mainsNamedBy(platform, object)?.length === 0;
  return lacksMain ? { ...platform, ...WITHOUT_MAIN } : platform;
});

export function runsToCompletion(pod: Pod, config: Config): boolean {
  return pod.restartPolicy !== "Always" && !platformOf(pod, config)?.runsForever;
}

function rawValue(object: Metadata, { label, annotation, field }: ValueSource): string | undefined {
  if (label !== undefined) return object.labels[label];
  if (annotation !== undefined) return object.annotations[annotation];
  return field === "pod" ? object.name : object.controller?.name;
}

/** The first source that has a value. */
export function valueFrom(object: Metadata, sources: readonly ValueSource[]): string | undefined {
  for (const source of sources) {
    const value = rawValue(object, source);
    if (typeof value === "string" && value !== "") return source.stem ? stemOf(value) : value;
  }
  return undefined;
}

/** These wait for work that may be going on, or for its result to be read. */
const PROTECTS_WORK: readonly GraceName[] = ["unconfirmed", "init-running", "running", "finished"];

/**
 * The namespace's setting, else the platform's, else the general one. A more specific `pending-timeout` can
 * lengthen a general `unschedulable`, but never shortens it. A grace that is not set is NEVER.
 */
function configuredGrace(name: GraceName, namespace: string, platform: Platform | undefined, config: Config): Duration {
  const general = name === "unschedulable" ? "pending-timeout" : name;
  const ofNamespace = config.namespaceGrace.filter(({ matches }) => matches(namespace)).map(({ grace }) => grace);
  let nearer: Duration | undefined;
  for (const graces of [...ofNamespace, platform?.grace, config.grace]) {
    const own = graces?.[name];
    if (own !== undefined) return Math.max(own, nearer ?? 0);
    nearer ??= graces?.[general];
  }
  return nearer ?? config.grace[general] ?? NEVER;
}

/** The configured grace, unless `--grace` stands in for it. */
export function graceFor(name: GraceName, namespace: string, platform: Platform | undefined, config: Config): Duration {
  const configured = configuredGrace(name, namespace, platform, config);
  const given = config.remediation.decision?.grace ?? configured;
  if (PROTECTS_WORK.includes(name)) return Math.max(given, configured);
  // A platform's time for its pod to start is its own timeout, and until then it still wants the pod.
  const starts = name === "pending-timeout" || name === "unschedulable";
  const timeout = starts ? (platform?.grace[name] ?? platform?.grace["pending-timeout"]) : undefined;
  return Math.max(given, Math.min(timeout ?? 0, configured));
}
