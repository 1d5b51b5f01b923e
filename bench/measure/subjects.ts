import { readFileSync } from "node:fs";
import { type Argv, CLI } from "../../test/harness/index.js";
import { CONDITIONS, MARKER_NAMESPACE, type Truth } from "../load/population.js";
import { scrape, sumOf } from "./scrape.js";

export interface Ports {
  metrics: number;
  other: number;
}

/** A program that is measured. */
export interface Subject {
  name: string;
  argv(kubeconfig: string, ports: Ports): Argv;
  isReady(ports: Ports): Promise<boolean>;
  /** What a scrape says, beside what it should say. */
  counts(body: Buffer, truth: Truth): [what: string, shown: number, real: number][];
  markersIn(body: Buffer): number;
}

export const LOOPBACK = "127.0.0.1";

/** kube-limbo is measured as its image runs it. */
const IMAGE_ENVIRONMENT =
  readFileSync(new URL("../../Dockerfile", import.meta.url), "utf8").match(/(?<=^ENV ).+/gm) ?? [];

/** The least from which rules could come near kube-limbo's conditions. */
const ALLOWLIST = [
  "kube_pod_owner",
  "kube_pod_created",
  "kube_pod_deletion_timestamp",
  "kube_pod_status_phase",
  "kube_pod_status_ready",
  "kube_pod_container_status_running",
  "kube_pod_container_status_waiting_reason",
  "kube_pod_container_status_terminated_reason",
  "kube_pod_container_status_restarts_total",
  "kube_job_owner",
  "kube_job_status_active",
  "kube_cronjob_status_active",
  "kube_cronjob_next_schedule_time",
  "kube_node_status_condition",
  "kube_namespace_status_phase",
  "kube_persistentvolumeclaim_deletion_timestamp",
];
/** The kinds that kube-limbo watches, and that the cluster has. */
const KINDS = ["Pod", "Job", "CronJob", "Node", "Namespace", "PersistentVolumeClaim"];

export function urlOf(port: number, path: string): string {
  return `http://${LOOPBACK}:${port}${path}`;
}

function podsIn({ neighbours: _, ...pods }: Truth): number {
  return Object.values(pods).reduce((sum, count) => sum + count);
}

function stuckJobsIn(truth: Truth): number {
  return truth["main-terminated"] + truth["pending-timeout"];
}

export const KUBE_LIMBO: Subject = {
  name: "kube-limbo",
  argv: (kubeconfig, { metrics, other }) => [
    "env",
    ...IMAGE_ENVIRONMENT,
    process.execPath,
    CLI,
    "serve",
    `--kubeconfig=${kubeconfig}`,
    `--host=${LOOPBACK}`,
    `--port=${metrics}`,
    `--page-port=${other}`,
  ],
  isReady: async ({ metrics }) => (await scrape(urlOf(metrics, "/readyz"))).ok,
  counts: (body, truth) => [
    ["pods", sumOf(body, 'limbo_watched_objects{resource="pods"'), podsIn(truth)],
    ["stuck Jobs", sumOf(body, "limbo_stuck_jobs{"), stuckJobsIn(truth)],
    ["stuck pods by owner", sumOf(body, "limbo_stuck_pods{"), truth.stuck],
    ...[...CONDITIONS, "leftover" as const].map((condition): [string, number, number] => [
      condition,
      sumOf(body, `limbo_pods{condition="${condition}"`),
      truth[condition],
    ]),
    ["other stuck objects", sumOf(body, "limbo_stuck_objects{"), 0],
    ...Object.entries(truth.neighbours).map(([resource, count]): [string, number, number] => [
      resource,
      sumOf(body, `limbo_watched_objects{resource="${resource}"`),
      count,
    ]),
  ],
  markersIn: (body) => sumOf(body, `limbo_stuck_pods{namespace="${MARKER_NAMESPACE}"`),
};

export function kubeStateMetrics(binary: string): Subject {
  const waiting = "kube_pod_container_status_waiting_reason{";
  return {
    name: "kube-state-metrics, allowlisted",
    argv: (kubeconfig, { metrics, other }) => [
      binary,
      `--kubeconfig=${kubeconfig}`,
      `--resources=${KINDS.map((kind) => `${kind.toLowerCase()}s`)}`,
      `--metric-allowlist=${ALLOWLIST}`,
      "--use-apiserver-cache",
      `--host=${LOOPBACK}`,
      `--port=${metrics}`,
      `--telemetry-host=${LOOPBACK}`,
      `--telemetry-port=${other}`,
    ],
    // Its probes do not wait for the lists, but each watch starts once its list is stored.
    isReady: async ({ other }) => {
      const { body } = await scrape(urlOf(other, "/metrics"));
      return KINDS.every((kind) => sumOf(body, "kube_state_metrics_watch_total{", `v1.${kind}"`) > 0);
    },
    counts: (body, truth) => [
      ["pods", sumOf(body, "kube_pod_owner{"), podsIn(truth)],
      ["active Jobs", sumOf(body, "kube_job_status_active{"), stuckJobsIn(truth) + truth.working],
      ["crash loops", sumOf(body, waiting, "CrashLoopBackOff"), truth.stuck],
    ],
    markersIn: (body) => sumOf(body, `${waiting}namespace="${MARKER_NAMESPACE}"`),
  };
}
