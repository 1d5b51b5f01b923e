// Whether anything can make an enforcing exporter act. Its webhook's token is a flag, so no configuration shows it.
import type { V1Pod } from "@kubernetes/client-node";
import type { Cluster } from "../cluster/cluster.js";
import { hasStatus } from "../cluster/errors.js";
import { listObjects } from "../cluster/reads.js";
import { type Check, failure, listed, ok, skipped } from "./check.js";

export function closedWebhook(exporters: string): Check {
  return failure(
    "trigger",
    `the mode is enforce, and nothing can trigger ${exporters}: it waits for alerts, and its webhook is closed`,
    "Give it a token (--webhook-token-file, or the chart's webhook.existingSecret), or set remediation.trigger: watch.",
  );
}

export async function checkWebhookIsOpen(cluster: Cluster, namespace: string): Promise<Check> {
  const selection = { namespace, labelSelector: "app.kubernetes.io/name=kube-limbo" };
  const pods: V1Pod[] = await listObjects(cluster, "pods", selection).catch((error) => {
    if (hasStatus(error, 403)) return [];
    throw error;
  });
  const exporters = pods
    .filter(({ metadata }) => !metadata?.deletionTimestamp)
    .map(({ metadata, spec }) => ({
      name: `${namespace}/${metadata?.name}`,
      words: spec?.containers.flatMap(({ command = [], args = [] }) => [...command, ...args]).join(" ") ?? "",
    }));
  const closed = exporters.filter(({ words }) => !words.includes("--webhook-token-file"));
  if (closed.length > 0) return closedWebhook(listed(closed.map(({ name }) => name)));
  if (exporters.length > 0) return ok("trigger", "alert, and the exporter's webhook has a token");
  return skipped(
    "trigger",
    `alert, and no exporter is seen in ${namespace}: pass --prometheus-url to check its webhook`,
  );
}
