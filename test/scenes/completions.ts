// Jobs that a sidecar holds, whose every run of the work leaves a line in a file on the node.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { scratchDir } from "../harness/index.js";
import { job, jobOutcome, podSpec, shell, sleeper } from "./workloads.js";

const FAIL_ON_137 = {
  podFailurePolicy: { rules: [{ action: "FailJob", onExitCodes: { operator: "In", values: [137] } }] },
};

/** The kinds of Job that must each complete exactly once. */
export const SHAPES = {
  never: {},
  "on-failure": { restartPolicy: "OnFailure" },
  indexed: { completionMode: "Indexed" },
  "fail-on-137": FAIL_ON_137,
};

export function runCounter() {
  const folder = scratchDir("runs");
  const volumes = [{ name: "runs", hostPath: { path: folder } }];
  const volumeMounts = [{ name: "runs", mountPath: "/runs" }];
  const env = [{ name: "POD", valueFrom: { fieldRef: { fieldPath: "metadata.name" } } }];
  const template = (name, { exitCode = 0, restartPolicy = "Never" } = {}) => {
    const script = `echo "$POD" >> /runs/${name}; echo the work is done; exit ${exitCode}`;
    return podSpec([shell("work", script, { volumeMounts, env }), sleeper("istio-proxy")], { volumes, restartPolicy });
  };
  return {
    template,
    job: (namespace, name, { exitCode, restartPolicy, ...spec } = {}) =>
      job(namespace, name, template(name, { exitCode, restartPolicy }), spec),
    runsOf: (name) => {
      const file = join(folder, name);
      return existsSync(file) ? readFileSync(file, "utf8").trim().split("\n") : [];
    },
  };
}

/** How often a pod's main failed by itself, as when a kubelet is killed while starting it. The Job rightly tries again. */
function failedTriesOf({ status }) {
  const work = status.containerStatuses?.find(({ name }) => name === "work");
  return (work?.restartCount ?? 0) + (work?.state.terminated?.exitCode ? 1 : 0);
}

/** What became of each Job. `runs` above `completions` is work done twice. */
export async function tally(cluster, namespace, counter) {
  const pods = await cluster.list("pods", namespace);
  return (await cluster.list("jobs", namespace)).map((each) => {
    const { name, uid } = each.metadata;
    const own = pods.filter(({ metadata }) => metadata.ownerReferences?.[0].uid === uid);
    const runs = counter.runsOf(name);
    const excused = own.map((pod) => {
      const tries = runs.filter((run) => run === pod.metadata.name).length;
      const succeeded = pod.status.containerStatuses?.some(
        (c) => c.name === "work" && c.state.terminated?.exitCode === 0,
      );
      return Math.min(failedTriesOf(pod), tries - (succeeded ? 1 : 0));
    });
    return {
      name,
      outcome: jobOutcome(each)?.type,
      completions: each.spec.completions,
      runs: runs.length - excused.reduce((sum, count) => sum + count, 0),
      failedMains: own.reduce((sum, pod) => sum + failedTriesOf(pod), 0),
      succeeded: each.status.succeeded ?? 0,
      failed: each.status.failed ?? 0,
      phases: own.map(({ status }) => status.phase),
      stillRunning: own.filter(({ status }) => status.containerStatuses?.some(({ state }) => state.running)).length,
      /** Pods with a failed main, which the guard `failure-policy` leaves to a person. */
      held: own.filter((pod) => each.spec.podFailurePolicy && pod.status.phase === "Running" && failedTriesOf(pod))
        .length,
      why: jobOutcome(each)?.message,
      pods: own.map(({ metadata }) => metadata.name),
    };
  });
}

/** Each action logs its evidence before its first write. */
export function actionsBegunBy(exporter) {
  return exporter.output().split("evidence before").length - 1;
}

export function seeded(seed) {
  let state = seed;
  return () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
}

/**
 * Kills an exporter again and again with SIGKILL. Most kills follow the start of an action by a random part of a
 * second, as a kill at any other time would be harmless. Returns a way to stop, which gives the number of kills.
 */
export function keepKilling(exporter, seed) {
  const random = seeded(seed);
  const begun = () => actionsBegunBy(exporter);
  let stopped = false;
  const running = (async () => {
    let kills = 0;
    while (!stopped) {
      const awaited = begun() + 1 + Math.floor(random() * 8);
      const latest = Date.now() + 10_000 + random() * 20_000;
      while (!stopped && begun() < awaited && Date.now() < latest) await sleep(25);
      await sleep(random() ** 2 * 1000);
      if (stopped) break;
      await exporter.restart("SIGKILL");
      kills++;
    }
    return kills;
  })();
  return () => {
    stopped = true;
    return running;
  };
}
