import { annotations } from "./annotations.js";
import { type AlertingRule, promql, range, series, steady, withTeam } from "./rule.js";
import type { Settings } from "./settings.js";
import { howMany, OWNER } from "./wording.js";

/** The clusters whose exporters all act without alerts. */
function watching(settings: Settings): string {
  return `min by (cluster) (${series(settings, "limbo_remediation_trigger", 'trigger="watch"')}) == 1`;
}

/** It does not fire under `trigger: watch`: no route is set up there, so it would reach a person. */
function remediate(settings: Settings): AlertingRule {
  const alert = "LimboRemediate";
  const by = "cluster, condition, namespace, owner_kind, owner_name";
  const due = steady(settings, alert, series(settings, "limbo_remediable_pods"), by);
  return {
    alert,
    expr: withTeam(settings, alert, `${due} > 0\nunless on (cluster) ${watching(settings)}`),
    for: settings.remediateFor,
    // Not "info", which kube-prometheus-stack inhibits, nor "warning", which a critical alert may inhibit.
    labels: { severity: "none" },
    annotations: annotations(settings, alert, {
      summary: "Pods are due for remediation. This alert is for kube-limbo's webhook, not for people.",
      description: `${OWNER}: ${howMany("pod")} due for remediation ({{ $labels.condition }}).`,
      dashboard: "owners",
      filters: ["namespace", "owner_kind", "owner_name"],
      condition: "{{ urlquery $labels.condition }}",
    }),
  };
}

/** Counters are summed over replicas, since each webhook reaches only one. */
function recently(settings: Settings, by: string, metric: string, matcher: string): string {
  return `sum by (${by}) (increase(${series(settings, metric, matcher)}${range(settings.remediationWindow)}))`;
}

/** A due pod that a guard refuses does not fire this: its alert goes on arriving, and is accepted. */
function idle(settings: Settings): AlertingRule {
  const alert = "LimboRemediationIdle";
  const due = steady(settings, alert, series(settings, "limbo_remediable_pods"), "cluster");
  const unless = promql(`
    unless on (cluster) ${recently(settings, "cluster", "limbo_webhook_requests_total", 'code="202"')} > 0
    unless on (cluster) ${watching(settings)}
    unless on (cluster) ${series(settings, "limbo_remediation_mode", 'mode="disabled"')} == 1`);
  return {
    alert,
    expr: `${due} > 0\n${unless}`,
    for: settings.remediationIdleFor,
    labels: { severity: "warning" },
    annotations: annotations(settings, alert, {
      summary: "Actions are due, but no alert reaches kube-limbo.",
      description: `Pods are due for remediation, and the webhook has accepted nothing for ${settings.remediationWindow}. Check the route of LimboRemediate, its silences and the token.`,
      dashboard: "remediation",
    }),
  };
}

function failing(settings: Settings): AlertingRule {
  const alert = "LimboRemediationFailing";
  const failures = recently(settings, "cluster, namespace, action", "limbo_remediations_total", 'outcome="failed"');
  return {
    alert,
    expr: withTeam(settings, alert, `round(${failures}) >= ${settings.remediationFailures}`),
    for: settings.remediationFailingFor,
    labels: { severity: "warning" },
    annotations: annotations(settings, alert, {
      summary: "Remediation keeps failing.",
      description: `{{ $labels.action }} failed about {{ $value }} times in namespace {{ $labels.namespace }} in the last ${settings.remediationWindow}. The exporter's log has each error.`,
      dashboard: "remediation",
      filters: ["namespace"],
    }),
  };
}

/**
 * Uses the budget's recent minimum, as it keeps refilling. The refusal counter would not do: it counts each pod only
 * once.
 */
function budgetExhausted(settings: Settings): AlertingRule {
  const alert = "LimboBudgetExhausted";
  const due = steady(settings, alert, series(settings, "limbo_remediable_pods"), "cluster");
  const remaining = series(settings, "limbo_remediation_budget_remaining");
  const enforcing = series(settings, "limbo_remediation_mode", 'mode="enforce"');
  const and = promql(`
    and on (cluster) min_over_time(${remaining}${range(settings.remediationWindow)}) == 0
    and on (cluster) last_over_time(${enforcing}[${settings.scrapeGap}]) == 1`);
  return {
    alert,
    expr: `${due} > 0\n${and}`,
    for: settings.budgetExhaustedFor,
    labels: { severity: "warning" },
    annotations: annotations(settings, alert, {
      summary: "Remediation keeps running out of budget.",
      description: `For ${settings.budgetExhaustedFor}, remediation.budget has kept running out while pods were due.`,
      dashboard: "remediation",
    }),
  };
}

function paused(settings: Settings): AlertingRule {
  const alert = "LimboRemediationPaused";
  const since = steady(
    settings,
    alert,
    series(settings, "limbo_remediation_paused_since_timestamp_seconds"),
    "cluster",
  );
  return {
    alert,
    expr: `time() - ${since} >= ${settings.pausedSeconds}\n`,
    for: "0s",
    labels: { severity: "warning" },
    annotations: annotations(settings, alert, {
      summary: "Remediation is still paused.",
      description:
        "Remediation has been paused for {{ humanizeDuration $value }}. No pod is cleared until it is resumed.",
      dashboard: "remediation",
    }),
  };
}

function namespacePaused(settings: Settings): AlertingRule {
  const alert = "LimboNamespacePaused";
  const gauge = series(settings, "limbo_namespace_paused_since_timestamp_seconds");
  const since = steady(settings, alert, gauge, "cluster, namespace");
  return {
    alert,
    expr: withTeam(settings, alert, `time() - ${since} >= ${settings.pausedSeconds}`),
    for: "0s",
    labels: { severity: "warning" },
    annotations: annotations(settings, alert, {
      summary: "Remediation is still paused in a namespace.",
      description: "Remediation has been paused in {{ $labels.namespace }} for {{ humanizeDuration $value }}.",
      dashboard: "remediation",
      filters: ["namespace"],
    }),
  };
}

function nodeHeld(settings: Settings): AlertingRule {
  const alert = "LimboNodeHeld";
  const gauge = series(settings, "limbo_node_hold_expiry_timestamp_seconds");
  return {
    alert,
    expr: `time() - ${steady(settings, alert, gauge, "cluster, node", "limbo_held_nodes")} > 0\n`,
    for: settings.nodeHeldFor,
    labels: { severity: "warning" },
    annotations: annotations(settings, alert, {
      summary: "A reservation still takes room on a node after its expiry.",
      description: "Node {{ $labels.node }} still has a reservation that expired {{ humanizeDuration $value }} ago.",
      dashboard: "remediation",
    }),
  };
}

/** Only once a pod has been refused: no other action needs the lock. The chart installs none for a dry run. */
function phaseLockMissing(settings: Settings): AlertingRule {
  const alert = "LimboPhaseLockMissing";
  return {
    alert,
    expr: promql(`
      sum by (cluster) (${series(settings, "limbo_remediation_refusals_total", 'guard="phase-lock"')}) > 0
      unless on (cluster) ${series(settings, "limbo_phase_lock")} == 1
      unless on (cluster) min by (cluster) (${series(settings, "limbo_remediation_mode", 'mode="dry-run"')}) == 1`),
    for: settings.warningFor,
    labels: { severity: "warning" },
    annotations: annotations(settings, alert, {
      summary: "Pods cannot be completed without the phase lock.",
      description: "kube-limbo has refused complete-pod, since the phase lock is missing or does not cover the pod.",
      dashboard: "remediation",
    }),
  };
}

export function remediationRules(settings: Settings): AlertingRule[] {
  return [remediate, idle, failing, budgetExhausted, paused, namespacePaused, nodeHeld, phaseLockMissing].map((rule) =>
    rule(settings),
  );
}
