// Workloads from a seed. With no sidecar each has one possible outcome, so any difference between twins is a fault.
import fc from "fast-check";
import { PRIORITIES, type Priority } from "../scenes/full-node.js";
import { SIDECARS, type SidecarKind } from "../scenes/workloads.js";

/** A container's exit code on each of its runs, counted apart for each index. Later runs exit 0. */
export type Exits = number[];

export interface FailureRule {
  action: "Ignore" | "Count" | "FailJob" | "FailIndex";
  onExitCodes?: { operator: "In" | "NotIn"; values: number[]; containerName?: string };
  onPodConditions?: { type: string }[];
}

/**
 * The workload's pods take all that is free of a scarce resource, and one more pod of their priority wants it. A pod
 * that is `queued` is there before the work ends. One that is `late` comes the moment that the workload has ended.
 * Only then can there be bystanders, which hold that resource at a lower priority: a queued pod would preempt them.
 */
export type Neighbours = { waiting: "queued" } | { waiting: "late"; bystanders: readonly ("same" | "other")[] };

export interface Workload {
  restartPolicy: "Never" | "OnFailure";
  /** By completion index. A workload without indexes has one entry. */
  main: Exits[];
  /** Of a second container that is no sidecar. */
  second?: Exits;
  /** Of an init container that does work. */
  init?: Exits;
  /** A debug container that has ended before the main, that stays for good, or that leaves after our refusal. */
  debug?: "ended" | "stays" | "leaves";
  sidecar: SidecarKind;
  /** With Airflow's label the platform names the main. Without it, kube-limbo has to work that out. */
  airflow: boolean;
  priority?: Priority;
  /** Its pods, and the one that waits, tolerate every taint. */
  tolerant?: boolean;
  hostPort?: boolean;
  neighbours?: Neighbours;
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
  job: of(undefined, { backoffLimit: 4 }, { backoffLimit: 4 }),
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

/** After a success the next pod comes within a second, while the last one's sidecar may still be stopping. */
const inSequence: Shape = fc.record({
  restartPolicy: never,
  main: of<Exits[]>([[0]]),
  job: of({ completions: 2, backoffLimit: 0 }, { completions: 3, backoffLimit: 1 }),
});

const SHAPES = [
  barePod,
  retried,
  restarted,
  withFailurePolicy,
  perIndex,
  withSuccessPolicy,
  inSequence,
  withFailurePolicy,
];

/** One time in `odds`. */
function seldom<T>(odds: number, values: fc.Arbitrary<T>): fc.Arbitrary<T | undefined> {
  return fc.oneof({ weight: odds - 1, arbitrary: of(undefined) }, { weight: 1, arbitrary: values });
}

const setting = fc.record({
  sidecar: of(...(Object.keys(SIDECARS) as SidecarKind[])),
  airflow: fc.boolean(),
  init: seldom(4, of<Exits>([0], [0], [1])),
  debug: seldom(6, of("ended" as const, "stays" as const, "leaves" as const)),
  priority: of(...(Object.keys(PRIORITIES) as Priority[]).filter((priority) => priority !== "bystander")),
  tolerant: fc.boolean(),
  hostPort: seldom(25, of(true)),
  neighbours: of<Neighbours | undefined>(
    undefined,
    undefined,
    { waiting: "queued" },
    { waiting: "queued" },
    { waiting: "late", bystanders: ["other"] },
    { waiting: "late", bystanders: ["same", "other"] },
  ),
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

export interface Refusal {
  guard: string;
  why: string;
}

/** The only grounds: a failure rule that a sidecar's exit can match, a host port, and a debug container that stays. */
export function isGrounded({ guard, why }: Refusal, { job, hostPort, debug }: Workload): boolean {
  const rules = job?.podFailurePolicy?.rules ?? [];
  const grounds: Record<string, boolean | undefined> = {
    "failure-policy": rules.some(({ onExitCodes }) => onExitCodes && !onExitCodes.containerName),
    "node-room": hostPort && /port/i.test(why),
    debugging: debug === "stays",
  };
  return Boolean(why && grounds[guard]);
}
