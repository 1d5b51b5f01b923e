import type { Reason } from "../../src/model/finding.js";
import { series } from "./rule.js";
import type { Settings } from "./settings.js";

// Pieces of the alerts' texts, in Prometheus's template language.

/** Each completes "1 pod is …" or "2 Jobs are …". */
const REASON_WORDS: Record<Reason, string> = {
  CrashLoop: "crash-looping",
  NotReady: "not ready",
  NodeNotReady: "on a node that has stopped reporting",
  Terminating: "still Terminating after the grace period",
  FinalizerHeld: "deleted but held by a finalizer",
  StillRunning: "still running after the work has ended",
  ContainerDied: "running beside a container that has died",
  Overdue: "running past the time limit",
  LeaderEnded: "running on after the leader has ended",
  Succeeded: "kept running by a sidecar after the work succeeded",
  Failed: "kept running by a sidecar after the work failed",
  Unconfirmed: "still running after what may be the main container ended",
  Unschedulable: "unschedulable",
  ImagePull: "unable to pull an image",
  ConfigError: "unable to start because of a configuration error",
  InitFailing: "held up by a failing init container",
  InitRunning: "waiting for an init container to end",
  Creating: "waiting for containers to be created",
  Queued: "still waiting in a queue",
  NoJob: "held by a Job finalizer, with no Job",
  JobGone: "held by the finalizer of a Job that is gone",
  JobFinished: "held by the finalizer of a Job that has finished",
  Rejected: "left over after being rejected by a node",
  Evicted: "left over after being evicted",
  Completed: "left over after succeeding",
  Errored: "left over after failing",
  NoPods: "unable to create pods",
  ShortOfPods: "unable to create some of the pods",
  NotScheduling: "overdue for a run",
  PodsInLimbo: "waiting for pods in limbo",
  NamespaceTerminating: "stuck Terminating",
};

/** As "Deployment web in shop", or "Pod group crash in ci" for pods with no controller. */
export const OWNER = [
  '{{ if eq $labels.owner_kind "(other)" }}Other owners',
  '{{ else if eq $labels.owner_kind "None" }}Pod group {{ $labels.owner_name }}',
  "{{ else }}{{ $labels.owner_kind }} {{ $labels.owner_name }}{{ end }} in {{ $labels.namespace }}",
].join("");

/** As "1 pod is" or "3 pods are". */
export function howMany(noun: string, value: string = "$value"): string {
  return `{{ printf "%.0f" ${value} }} ${noun}{{ if eq ${value} 1.0 }} is{{ else }}s are{{ end }}`;
}

/**
 * A pipeline that gives the samples of a gauge that have the alert's own `labels`, once for all replicas.
 * `inReplica` works on the samples before the replicas are merged.
 */
export function queried(
  settings: Settings,
  metric: string,
  labels: string[],
  by: string,
  matchers: string[] = [],
  inReplica: (samples: string) => string = (samples) => samples,
): string {
  // The selector is an argument of printf, so that a percent sign in it stays one.
  const own = series({ ...settings, selector: "%s" }, metric, ...labels.map((label) => `${label}=%q`), ...matchers);
  const values = [...labels.map((label) => `$labels.${label}`), `\`${settings.selector}\``].join(" ");
  return `printf \`max by (${by}) (${inReplica(own)})\` ${values} | query`;
}

/** As "2 pods are crash-looping", for a sample of a query by reason. */
export function countAndReason(noun: string, reasons: readonly Reason[]): string {
  const words = reasons.map((reason) => `if eq .Labels.reason "${reason}" }}${REASON_WORDS[reason]}{{ else`);
  return `${howMany(noun, ".Value")} {{ ${words.join(" ")} }}in limbo ({{ .Labels.reason }}){{ end }}`;
}

export interface Counted {
  metric: string;
  matchers?: string[];
  noun: string;
  reasons: readonly Reason[];
}

/**
 * As "2 pods are crash-looping; 1 pod is not ready". The reasons come from a query, because as a label they would
 * restart the alert whenever one changed. While the exporter restarts there is only the alert's own count.
 */
export function byReason(settings: Settings, { metric, matchers = [], noun, reasons }: Counted): string {
  const labels = ["cluster", "namespace", "owner_kind", "owner_name"];
  const found = `${queried(settings, metric, labels, "reason", matchers)} | sortByLabel "reason"`;
  const one = countAndReason(noun, reasons);
  return `{{ range $i, $_ := ${found} }}{{ if $i }}; {{ end }}${one}{{ else }}${howMany(noun)} in limbo{{ end }}`;
}
