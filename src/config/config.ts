import type { ContainerPattern, GraceName, Graces, Pattern, Platform, Sidecar } from "../model/platform.js";
import type { Duration } from "../model/time.js";
import type { RemediationConfig } from "./remediation.js";

/** The settings with defaults filled in, built-in platforms added and patterns compiled. */
export interface Config {
  clusterName: string | undefined;
  teamLabel: string;
  maxOwners: number;
  grace: Graces & Readonly<Record<Exclude<GraceName, "unschedulable" | "finished" | "running">, Duration>>;
  namespaceGrace: readonly { matches: Pattern; grace: Graces }[];
  crashLoopRestarts: number;
  sidecars: readonly Sidecar[];
  isHelper: ContainerPattern;
  isWaitingInit: ContainerPattern;
  isSetUpInit: ContainerPattern;
  /** Whether a scheduler's answer means that the pod waits its turn. */
  isQueueAnswer: (scheduler: string, message: string) => boolean;
  platforms: readonly Platform[];
  otherResources: readonly string[];
  remediation: RemediationConfig;
}
