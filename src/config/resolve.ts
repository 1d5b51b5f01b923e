import { DAY, HOUR, MINUTE } from "../model/time.js";
import { readBuiltIn } from "./built-in.js";
import type { Config } from "./config.js";
import { gracesOf } from "./durations.js";
import { compilePattern } from "./pattern.js";
import { anyContainer, compilePlatforms, compileQueues, compileSidecar } from "./platforms.js";
import { resolveRemediation } from "./remediation.js";
import type { Settings } from "./schema.js";

const DEFAULT_GRACE: Config["grace"] = {
  stuck: 15 * MINUTE,
  "main-terminated": 5 * MINUTE,
  unconfirmed: HOUR,
  "pending-timeout": 15 * MINUTE,
  "init-running": 6 * HOUR,
  "finalizer-orphan": 5 * MINUTE,
  leftover: HOUR,
  queued: 3 * DAY,
};

export function resolveConfig(settings: Settings = {}): Config {
  const builtIn = readBuiltIn();
  const platforms = compilePlatforms(settings.platforms ?? [], builtIn.platforms);
  return {
    clusterName: settings.clusterName,
    teamLabel: settings.teamLabel ?? "team",
    maxOwners: settings.maxOwners ?? 2000,
    grace: { ...DEFAULT_GRACE, ...gracesOf(settings.grace) },
    // Helm sorts keys, so their order cannot matter: an exact name wins, then the longest pattern.
    namespaceGrace: Object.entries(settings.namespaceGrace ?? {})
      .sort(([a], [b]) => Number(a.includes("*")) - Number(b.includes("*")) || b.length - a.length)
      .map(([pattern, grace]) => ({ matches: compilePattern(pattern), grace: gracesOf(grace) })),
    crashLoopRestarts: settings.crashLoopRestarts ?? 5,
    sidecars: [...(settings.sidecars ?? []), ...builtIn.sidecars].map(compileSidecar),
    isHelper: anyContainer([...(settings.helpers ?? []), ...builtIn.helpers]),
    isWaitingInit: anyContainer([...(settings.waitingInitContainers ?? []), ...builtIn.waitingInitContainers]),
    isSetUpInit: anyContainer([...(settings.setUpInitContainers ?? []), ...builtIn.setUpInitContainers]),
    isQueueAnswer: compileQueues([...(settings.queues ?? []), ...builtIn.queues]),
    platforms,
    otherResources: settings.otherResources ?? [],
    remediation: resolveRemediation(settings.remediation, platforms),
  };
}
