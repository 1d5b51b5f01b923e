import { type Condition, POD_REASONS } from "../../src/model/finding.js";
import { annotations } from "./annotations.js";
import { type AlertingRule, namespaced, series, steady, withTeam } from "./rule.js";
import type { Settings } from "./settings.js";
import { byReason, type Counted, countAndReason, howMany, OWNER, queried } from "./wording.js";

const OWNER_LABELS = ["namespace", "owner_kind", "owner_name"];

interface OwnerWarning extends Partial<Counted> {
  alert: string;
  metric: string;
  condition: Condition;
  summary: string;
  threshold?: "leftoverPods";
}

const OWNER_WARNINGS: OwnerWarning[] = [
  {
    alert: "LimboPodsStuck",
    metric: "limbo_stuck_pods",
    condition: "stuck",
    summary: "Pods are stuck.",
  },
  {
    alert: "LimboMainTerminated",
    metric: "limbo_notready_main_terminated_pods",
    condition: "main-terminated",
    summary: "Pods have done their work, but a sidecar keeps them running.",
  },
  {
    alert: "LimboPendingTimeout",
    metric: "limbo_pending_timeout_pods",
    condition: "pending-timeout",
    summary: "Pods have been Pending for too long.",
  },
  {
    alert: "LimboFinalizerOrphans",
    metric: "limbo_finalizer_orphan_pods",
    condition: "finalizer-orphan",
    summary: "Pods hold a Job finalizer that nothing will remove.",
  },
  {
    alert: "LimboLeftoverPods",
    metric: "limbo_leftover_pods",
    condition: "leftover",
    summary: "Pods that have ended are piling up.",
    threshold: "leftoverPods",
  },
  {
    alert: "LimboJobStuck",
    metric: "limbo_stuck_jobs",
    // PodsInLimbo would repeat what the pods' own alert says.
    matchers: ['reason!="PodsInLimbo"'],
    condition: "stuck",
    summary: "Jobs are stuck.",
    noun: "Job",
    reasons: ["NoPods", "ShortOfPods", "FinalizerHeld"],
  },
];

/** No `condition` label here: with it, a warning routed to the webhook by mistake would start remediation. */
function ownerWarning(settings: Settings, warning: OwnerWarning): AlertingRule {
  const { alert, metric, matchers = [], condition, summary, threshold = "warningPods" } = warning;
  const count = steady(
    settings,
    alert,
    namespaced(settings, metric, ...matchers),
    `cluster, ${OWNER_LABELS.join(", ")}`,
  );
  return {
    alert,
    expr: withTeam(settings, alert, `${count} >= ${settings[threshold]}`),
    for: settings.warningFor,
    labels: { severity: "warning" },
    annotations: annotations(settings, alert, {
      summary,
      description: `${OWNER}: ${byReason(settings, { noun: "pod", reasons: POD_REASONS[condition], ...warning })}.`,
      dashboard: "owners",
      filters: OWNER_LABELS,
      condition,
    }),
  };
}

function objectStuck(settings: Settings): AlertingRule {
  const alert = "LimboObjectStuck";
  const metric = "limbo_stuck_objects";
  // The empty alternative admits an object in no namespace, such as a node.
  const gauge = series(settings, metric, `namespace=~"${settings.namespaces}|"`);
  const count = steady(settings, alert, gauge, "cluster, namespace, kind");
  const found = `${queried(settings, metric, ["cluster", "namespace", "kind"], "reason")} | sortByLabel "reason"`;
  const one = countAndReason("object", ["FinalizerHeld", "NotScheduling"]);
  const reasons = `{{ range $i, $_ := ${found} }}{{ if $i }}; {{ end }}${one}{{ else }}${howMany("object")} stuck{{ end }}`;
  return {
    alert,
    expr: withTeam(settings, alert, `${count} > 0`),
    for: settings.warningFor,
    labels: { severity: "warning" },
    annotations: annotations(settings, alert, {
      summary: "Objects other than pods and Jobs are stuck.",
      description: `{{ $labels.kind }}{{ with $labels.namespace }} in {{ . }}{{ end }}: ${reasons}.`,
      dashboard: "overview",
      filters: ["namespace"],
      condition: "stuck",
    }),
  };
}

function namespaceBlocked(settings: Settings): AlertingRule {
  const alert = "LimboNamespaceBlocked";
  const either = namespaced(settings, "", '__name__=~"limbo_blocked_namespace_pods|limbo_stuck_namespaces"');
  const count = steady(settings, alert, either, "cluster, namespace");
  const found = (metric: string): string => queried(settings, metric, ["cluster", "namespace"], "namespace");
  const cause = [
    `{{ range ${found("limbo_blocked_namespace_pods")} }}, and ${howMany("pod", ".Value")} blocking it{{ else }}`,
    `{{ if ${found("limbo_stuck_namespaces")} }}, and no pod or Job explains it. Its conditions say what remains{{ end }}`,
    "{{ end }}",
  ].join("");
  return {
    alert,
    expr: withTeam(settings, alert, `${count} > 0`),
    for: settings.warningFor,
    labels: { severity: "warning" },
    annotations: annotations(settings, alert, {
      summary: "A namespace cannot finish deleting.",
      description: `Namespace {{ $labels.namespace }} is stuck Terminating${cause}.`,
      dashboard: "owners",
      filters: ["namespace"],
    }),
  };
}

export function findingRules(settings: Settings): AlertingRule[] {
  return [
    ...OWNER_WARNINGS.map((warning) => ownerWarning(settings, warning)),
    objectStuck(settings),
    namespaceBlocked(settings),
  ];
}
