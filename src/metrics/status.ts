import { Counter, collectDefaultMetrics, type Registry } from "prom-client";
import { MODES, type RemediationStatus, TRIGGERS } from "../model/remediation.js";
import type { Store } from "../state/store.js";
import { gaugesIn } from "./gauge.js";

export function registerWatches(registry: Registry, store: Store): void {
  const gauge = gaugesIn(registry);
  const synced = () => store.freshness.all().filter(({ syncedAt }) => store.ready && syncedAt !== undefined);
  gauge("limbo_watch_stale", ["resource"], "1 while the view of a resource may be missing changes.", (add) => {
    for (const { resource, stale } of store.freshness.all()) add({ resource }, Number(stale !== undefined));
  });
  new Counter({
    name: "limbo_watch_errors_total",
    help: "Lists and watches that failed.",
    labelNames: ["resource"],
    registers: [registry],
    collect() {
      this.reset();
      for (const { resource, errors } of store.freshness.all()) this.inc({ resource }, errors);
    },
  });
  gauge("limbo_watched_objects", ["resource"], "Objects in the watched namespaces.", (add) => {
    const optional = store.freshness.optionals().filter(({ unread }) => store.ready && !unread);
    for (const { resource } of [...synced(), ...optional]) add({ resource }, store.count(resource));
  });
  gauge(
    "limbo_watch_last_sync_timestamp_seconds",
    ["resource"],
    "When the view of a resource last proved to be up to date.",
    (add) => {
      for (const { resource, syncedAt = 0 } of synced()) add({ resource }, syncedAt / 1000);
    },
  );
}

export function registerRemediation(registry: Registry, status: () => RemediationStatus): void {
  const gauge = gaugesIn(registry);
  const ifKnown = (name: string, help: string, read: (status: RemediationStatus) => number | boolean | undefined) =>
    gauge(name, [], help, (add) => {
      const value = read(status());
      if (value !== undefined) add({}, Number(value));
    });
  gauge("limbo_remediation_mode", ["mode"], "1 for the remediation mode in force.", (add) => {
    for (const mode of MODES) add({ mode }, Number(mode === status().mode));
  });
  gauge("limbo_remediation_trigger", ["trigger"], "1 for the trigger in force.", (add) => {
    for (const trigger of TRIGGERS) add({ trigger }, Number(trigger === status().trigger));
  });
  ifKnown("limbo_webhook_open", "1 if the webhook has a token, so that alerts can arrive.", (it) => it.webhookOpen);
  ifKnown("limbo_remediation_paused", "1 while remediation is paused.", (it) => it.pause !== undefined);
  ifKnown(
    "limbo_remediation_paused_since_timestamp_seconds",
    "When the pause began.",
    (it) => it.pause && it.pause.since / 1000,
  );
  gauge("limbo_namespace_paused_since_timestamp_seconds", ["namespace"], "When one namespace's pause began.", (add) => {
    for (const [namespace, { since }] of status().pausedNamespaces ?? []) add({ namespace }, since / 1000);
  });
  ifKnown("limbo_remediation_budget_remaining", "Actions that the budget still allows.", (it) => it.budgetRemaining);
  ifKnown("limbo_phase_lock", "1 if the cluster has the phase lock.", (it) => it.phaseLock);
  ifKnown("limbo_held_nodes", "Nodes on which kube-limbo has reserved room.", (it) => it.heldNodes?.length);
  gauge("limbo_node_hold_expiry_timestamp_seconds", ["node"], "When a node's oldest reservation expires.", (add) => {
    for (const { name, expiresAt } of status().heldNodes ?? []) add({ node: name }, expiresAt / 1000);
  });
}

export function registerProcess(registry: Registry, version: string): void {
  gaugesIn(registry)("limbo_build_info", ["version"], "1, with the version of kube-limbo.", (add) =>
    add({ version }, 1),
  );
  collectDefaultMetrics({ register: registry });
  // These are gauges with a counter's name, which `promtool check metrics` rejects.
  for (const kind of ["handles", "requests", "resources"]) registry.removeSingleMetric(`nodejs_active_${kind}_total`);
}
