// Workloads from a seed. With no sidecar each has one possible outcome, so any difference between twins is a fault.
import fc from "fast-check";
import { SIDECARS, type SidecarKind } from "../scenes/workloads.js";

/** A container's exit code on each of its runs, counted apart for each index. Later runs exit 0. */
export type Exits = number[];

export interface FailureRule {
  action: "Ignore" | "Count" | "FailJob" | "FailIndex";
  onExitCodes?: { operator: "In" | "NotIn"; values: number[]; containerName?: string };
  onPodConditions?: { type: string }[];
}

export interface Workload {
  restartPolicy: "Never" | "OnFailure";
  /** By completion index. A workload without indexes has one entry. */
  main: Exits[];
  /** Of a second container that is no sidecar. */
  second?: Exits;
  sidecar: SidecarKind;
  /** With Airflow's label the platform names the main. Without it, kube-limbo has to work that out. */
  airflow: boolean;
  /** Its pods take all of a scarce resource, and another pod waits for it. */
  queue: boolean;
  /** The Job's spec. A bare pod has none. */
  job?: { podFailurePolicy?: { rules: readonly FailureRule[] }; parallelism?: number; [field: string]: unknown };
}

type Shape = fc.Arbitrary<Pick<Workload, "restartPolicy" | "main" | "second" | "job">>;

export const MAIN = "base";
export const SECOND = "upload";

const of = fc.constantFrom;
const never = of("Never" as const);
const oneRun = of<Exits>([0], [0], [1], [42]);
const second = of<Exits | undefined>(undefined, undefined, undefined, [0], [1]);
const INDEXED = { completionMode: "Indexed", completions: 2 };

export function onExit(action: FailureRule["action"], values: number[], containerName?: string): FailureRule {
  return { action, onExitCodes: { operator: "In", values, containerName } };
}

const FAILURE_RULES: FailureRule[][] = [
  [onExit("Ignore", [137, 143])],
  [onExit("Ignore", [137, 143]), onExit("FailJob", [42], MAIN)],
  [onExit("Count", [137, 143]), onExit("FailJob", [42])],
  [onExit("FailJob", [137])],
  [{ action: "FailJob", onExitCodes: { operator: "NotIn", values: [1] } }],
  [onExit("FailJob", [42], MAIN), onExit("Ignore", [137, 143])],
  [onExit("FailJob", [42], MAIN)],
  [onExit("Ignore", [42], MAIN)],
  [onExit("Ignore", [137, 143], MAIN)],
  [{ action: "Ignore", onPodConditions: [{ type: "DisruptionTarget" }] }],
];

const barePod: Shape = fc.record({ restartPolicy: never, main: fc.tuple(oneRun), second });

const retried: Shape = fc.record({
  restartPolicy: never,
  main: fc.tuple(of<Exits>([0], [0], [1], [1, 1])),
  second,
  job: of({ backoffLimit: 0 }, { backoffLimit: 1 }),
});

/** Restarts stay below the backoff limit. At the limit, the Job controller races with the kubelet. */
const restarted: Shape = fc.record({
  restartPolicy: of("OnFailure" as const),
  main: fc.tuple(of<Exits>([0], [1])),
  second,
  job: of(undefined, { backoffLimit: 3 }, { backoffLimit: 3 }),
});

const withFailurePolicy: Shape = fc.record({
  restartPolicy: never,
  main: fc.tuple(of<Exits>([0], [1], [42], [42])),
  second,
  job: fc.record({ backoffLimit: of(0, 1), podFailurePolicy: fc.record({ rules: of(...FAILURE_RULES) }) }),
});

/** Pods run side by side only where no failure can end the Job early, which would race with the other pod. */
const perIndex: Shape = fc.record({
  restartPolicy: never,
  main: fc.tuple(oneRun, oneRun),
  job: fc
    .record({
      backoffLimitPerIndex: of(0, 1),
      podFailurePolicy: of(
        undefined,
        undefined,
        { rules: [onExit("FailIndex", [42], MAIN)] },
        { rules: [onExit("FailIndex", [137, 143])] },
      ),
    })
    .map((spec) => ({ ...INDEXED, parallelism: 2, ...spec })),
});

/** One pod at a time, so that the policy is met or the Job fails before another pod starts. */
const withSuccessPolicy: Shape = fc.record({
  restartPolicy: never,
  main: fc.tuple(oneRun, oneRun),
  job: of(
    { ...INDEXED, backoffLimit: 1, successPolicy: { rules: [{ succeededIndexes: "0" }] } },
    { ...INDEXED, backoffLimit: 0, successPolicy: { rules: [{ succeededIndexes: "1" }] } },
    { ...INDEXED, backoffLimit: 0, successPolicy: { rules: [{ succeededCount: 1 }] } },
  ),
});

const SHAPES = [
  barePod,
  retried,
  restarted,
  withFailurePolicy,
  perIndex,
  withSuccessPolicy,
  retried,
  withFailurePolicy,
];

const setting = fc.record({
  sidecar: of(...(Object.keys(SIDECARS) as SidecarKind[])),
  airflow: fc.boolean(),
  queue: of(true, false, false),
});

/** The shapes take turns, so that a small run has them all. A longer run begins with a shorter one's workloads. */
export function generate(seed: number, count: number): Workload[] {
  const rounds = fc.sample(fc.tuple(...SHAPES.map((shape) => fc.tuple(shape, setting))), {
    seed,
    numRuns: Math.ceil(count / SHAPES.length),
    unbiased: true,
  });
  return rounds.flatMap((round) => round.map(([shape, rest]) => ({ ...shape, ...rest }))).slice(0, count);
}

/** Only a failure policy with a rule that can match a sidecar's exit is grounds for a refusal. */
export function mayBeRefused({ job }: Workload): boolean {
  return job?.podFailurePolicy?.rules.some(({ onExitCodes }) => onExitCodes && !onExitCodes.containerName) ?? false;
}
