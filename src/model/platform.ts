import type { Metadata, Pod } from "./objects.js";
import type { Duration } from "./time.js";

export type Pattern = (text: string) => boolean;

export const GRACE_NAMES = [
  "stuck",
  "main-terminated",
  "unconfirmed",
  "pending-timeout",
  "unschedulable",
  "init-running",
  "finalizer-orphan",
  "leftover",
  "finished",
  "running",
  "queued",
] as const;
export type GraceName = (typeof GRACE_NAMES)[number];
export type Graces = Readonly<Partial<Record<GraceName, Duration>>>;

export interface QuitEndpoint {
  port: number;
  path: string;
}

export type ContainerPattern = (container: { name: string; image: string }) => boolean;

export interface Sidecar {
  matches: ContainerPattern;
  /** The work depends on it, so even a clean exit leaves the work stranded. */
  proxy: boolean;
  quit: QuitEndpoint | undefined;
  lastingFix: string | undefined;
  lastingAnnotations?: Metadata["annotations"];
}

/** Where a value such as an owner's name is read from. */
export interface ValueSource {
  label?: string;
  annotation?: string;
  field?: "pod" | "controller";
  stem?: boolean;
}

/** How to find a pod's leader. A leader need not match the platform itself. */
export interface GroupShape {
  by: readonly ValueSource[];
  isLeader: Platform["matches"];
  isFollower: Platform["matches"];
  /** Its leader was in the cluster, so one that cannot be found is gone. */
  isAlwaysLed: Platform["matches"];
}

export interface Platform {
  name: string;
  matches: (object: Metadata & Partial<Pick<Pod, "containers">>) => boolean;
  isMain: Pattern | undefined;
  mainFrom: ValueSource | undefined;
  /** Every container without another role is a main. */
  othersAreMains: boolean;
  isHelper: ContainerPattern;
  /** The helpers that wait for a signal from the mains. Set only where the containers wait for each other. */
  isWaitingHelper: ContainerPattern | undefined;
  /** These work only for the main, so they may be stopped once it has ended. Unlike a sidecar's, their failure counts. */
  isDependent: ContainerPattern;
  isSetUpInit: ContainerPattern;
  timeoutFrom: ValueSource | undefined;
  sidecars: readonly Sidecar[];
  owner: { kind: string; from: readonly ValueSource[] } | undefined;
  runId: readonly ValueSource[];
  grace: Graces;
  deleteFinished: boolean;
  remakesDeleted: boolean;
  /** The kinds of controller under which `complete-pod` is the default. */
  completeUnder: readonly { kind: string; onlySucceeded: boolean }[];
  /** False while the platform may still need this finished pod for its result. */
  hasRead: (pod: Metadata) => boolean;
  /** Its pods are meant to run for ever, whatever their `restartPolicy`. */
  runsForever: boolean;
  group: GroupShape | undefined;
  /** Of the pods that have this in common only the leader is Ready, by design. */
  standbysBy: readonly ValueSource[] | undefined;
  advice: string | undefined;
}
