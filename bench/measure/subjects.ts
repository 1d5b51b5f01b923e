import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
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
export const ALLOWLISTED = "kube-state-metrics, allowlisted";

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
];

export function urlOf(port: number, path: string): string {
  return `http://${LOOPBACK}:${port}${path}`;
}

function podsIn(truth: Truth): number {
  return Object.values(truth).reduce((sum, count) => sum + count);
}

function unfinishedJobsIn(truth: Truth): number {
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
    ["stuck Jobs", sumOf(body, "limbo_stuck_jobs{"), unfinishedJobsIn(truth)],
    ["stuck pods by owner", sumOf(body, "limbo_stuck_pods{"), truth.stuck],
    ...[...CONDITIONS, "leftover" as const].map((condition): [string, number, number] => [
      condition,
      sumOf(body, `limbo_pods{condition="${condition}"`),
      truth[condition],
    ]),
  ],
  markersIn: (body) => sumOf(body, `limbo_stuck_pods{namespace="${MARKER_NAMESPACE}"`),
};

const STOCK_INFORMER: Subject = {
  ...KUBE_LIMBO,
  name: "stock informer",
  argv: (kubeconfig, { metrics }) => [
    process.execPath,
    `--import=${import.meta.resolve("tsx")}`,
    fileURLToPath(new URL("stock-informer.ts", import.meta.url)),
    kubeconfig,
    String(metrics),
  ],
};

function kubeStateMetrics(name: string, binary: string, flags: string[]): Subject {
  const waiting = "kube_pod_container_status_waiting_reason{";
  return {
    name,
    argv: (kubeconfig, { metrics, other }) => [
      binary,
      `--kubeconfig=${kubeconfig}`,
      "--resources=pods,jobs",
      "--use-apiserver-cache",
      `--host=${LOOPBACK}`,
      `--port=${metrics}`,
      `--telemetry-host=${LOOPBACK}`,
      `--telemetry-port=${other}`,
      ...flags,
    ],
    // Its probes do not wait for the lists, but each watch starts once its list is stored.
    isReady: async ({ other }) => {
      const { body } = await scrape(urlOf(other, "/metrics"));
      return ["v1.Pod", "v1.Job"].every((type) => sumOf(body, "kube_state_metrics_watch_total{", type) > 0);
    },
    counts: (body, truth) => [
      ["pods", sumOf(body, "kube_pod_owner{"), podsIn(truth)],
      ["active Jobs", sumOf(body, "kube_job_status_active{"), unfinishedJobsIn(truth)],
      ["crash loops", sumOf(body, waiting, "CrashLoopBackOff"), truth.stuck],
    ],
    markersIn: (body) => sumOf(body, `${waiting}namespace="${MARKER_NAMESPACE}"`),
  };
}

export function subjectsWith(kubeStateMetricsBinary: string | undefined): Subject[] {
  if (kubeStateMetricsBinary === undefined) return [KUBE_LIMBO, STOCK_INFORMER];
  return [
    KUBE_LIMBO,
    kubeStateMetrics(ALLOWLISTED, kubeStateMetricsBinary, [`--metric-allowlist=${ALLOWLIST}`]),
    kubeStateMetrics("kube-state-metrics, in full", kubeStateMetricsBinary, []),
    STOCK_INFORMER,
  ];
}
