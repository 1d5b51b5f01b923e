import type { Config } from "../config/config.js";
import type { Metadata } from "../model/objects.js";
import type { GraceName, Platform, ValueSource } from "../model/platform.js";
import { type Duration, NEVER } from "../model/time.js";
import { stemOf } from "./stem.js";

export function platformOf(object: Metadata, config: Config): Platform | undefined {
  return config.platforms.find(({ matches }) => matches(object));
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

/**
 * The namespace's setting, else the platform's, else the general one. A more specific `pending-timeout` can
 * lengthen a general `unschedulable`, but never shortens it. A grace that is not set is NEVER.
 */
export function graceFor(name: GraceName, namespace: string, platform: Platform | undefined, config: Config): Duration {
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
