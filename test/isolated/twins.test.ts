import { afterAll, beforeAll, describe, expect, test } from "vitest";
import type { OwnCluster } from "../harness/index.js";
import { startCompletingCluster, type Trigger } from "../scenes/full-node.js";
import { generate, MAIN, onExit, type Workload } from "../twins/generate.js";
import { numbered, runTwins, type TwinsResult } from "../twins/run.js";

const plainly = { restartPolicy: "Never", sidecar: "exits 143", airflow: false, main: [[0]] } satisfies Workload;
const failingUnder = (exitCode: number, backoffLimit: number, ...rules): Workload => ({
  ...plainly,
  main: [[exitCode]],
  job: { backoffLimit, podFailurePolicy: { rules } },
});
const AGREED = { is: "agreed" };
const refused = (guard: string, why: string) => ({ is: "refused", guard, why: expect.stringContaining(why) });
const HIDES_THE_FAILURE = refused("failure-policy", `containerName: ${MAIN}`);

/** Workloads whose verdict is known, which also show that a generated one is not refused or agreed by default. */
const TRIALS: Record<Trigger, Record<string, [Workload, object]>> = {
  alert: {
    "ignore-signals": [failingUnder(1, 0, onExit("Ignore", [137, 143])), HIDES_THE_FAILURE],
    "ignore-then-fail": [
      failingUnder(42, 1, onExit("Ignore", [137, 143]), onExit("FailJob", [42], MAIN)),
      HIDES_THE_FAILURE,
    ],
    "ignore-main-only": [failingUnder(1, 0, onExit("Ignore", [137, 143], MAIN)), AGREED],
    "upload-fails": [{ ...plainly, airflow: true, second: [1] }, AGREED],
  },
  watch: {
    "init-works": [{ ...plainly, init: [0], job: { backoffLimit: 0 } }, AGREED],
    "debugger-stays": [{ ...plainly, debug: "stays" }, refused("debugging", "debugger")],
    "debugger-leaves": [{ ...plainly, debug: "leaves" }, AGREED],
    "host-port": [{ ...plainly, hostPort: true, neighbours: { waiting: "queued" } }, refused("node-room", "port")],
    "urgent-job": [
      {
        ...plainly,
        sidecar: "ignores SIGTERM",
        priority: "high",
        neighbours: { waiting: "late", bystanders: ["same", "other"] },
        job: { completions: 2, backoffLimit: 0 },
      },
      AGREED,
    ],
  },
};

let cluster: OwnCluster;
beforeAll(async () => {
  cluster = await startCompletingCluster({ nodes: 2 });
});
afterAll(() => cluster?.stop());

describe.each([
  ["alert", 1],
  ["watch", 2],
] as const)("under the trigger %s, with two replicas that are killed at random", (trigger, seed) => {
  const generated = numbered(generate(seed, 16));
  const trials = Object.entries(TRIALS[trigger]);
  let result: TwinsResult;
  const pair = (name: string) => result.pairs.find((each) => each.name === name);

  beforeAll(async () => {
    const workloads = { ...generated, ...Object.fromEntries(trials.map(([name, [workload]]) => [name, workload])) };
    result = await runTwins({ cluster, trigger, seed, killEvery: 12, workloads, timeoutMs: 180_000 });
  });

  test.each(Object.keys(generated))("%s ends as its twin with no sidecar does, or is refused with grounds", (name) => {
    expect(["agreed", "refused"], JSON.stringify(pair(name))).toContain(pair(name)?.verdict.is);
  });

  test.each(trials)("%s has the verdict that it should", (name, [, verdict]) => {
    expect(pair(name)?.verdict, JSON.stringify(pair(name))).toEqual(verdict);
  });

  test("no phase is taken back, no reservation runs, and nothing is left", () => {
    expect(result.faults).toEqual([]);
    expect(result.kills.busy).toBeGreaterThan(0);
  });
});
