{{- $table := .Files.Get "files/permissions.yaml" | fromYaml -}}
{{- $remediation := include "kube-limbo.remediation" . | fromJson -}}
apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "kube-limbo.metadata" (dict "root" .) | nindent 2 }}

{{- $toWatch := $table.TO_WATCH }}
{{- range dig "otherResources" list (.Values.config | default dict) }}
{{- $parts := splitList "." . }}
{{- $toWatch = append $toWatch (dict "group" (join "." (rest $parts)) "resource" (first $parts) "verbs" (list "list" "watch")) }}
{{- end }}
{{- range $remediation.watched }}
{{- $needs := append $toWatch $table.TO_WATCH_OWN_NAMESPACE }}
{{- include "kube-limbo.role" (dict "root" $ "purpose" "watch" "namespace" . "needs" $needs) }}
{{- else }}
{{- $needs := concat $toWatch (list $table.TO_WATCH_EVERY_NAMESPACE $table.TO_SEE_NODES) $table.TO_WATCH_CLUSTER $table.TO_SEE_PHASE_LOCK }}
{{- include "kube-limbo.role" (dict "root" $ "purpose" "watch" "namespace" false "needs" $needs) }}
{{- end }}

{{- $keepsLogs := and .Values.evidence.enabled (ne (toString .Values.evidence.logLines) "0") (not $remediation.withholdsLogs) }}
{{- if $remediation.enforce }}
{{- $needs := list $table.TO_RECORD }}
{{- if $keepsLogs }}
{{- $needs = append $needs $table.TO_KEEP_LOGS }}
{{- end }}
{{- range $action := $remediation.actions }}
{{- range get $table.TO_ACT $action }}
{{- if or (not (has "patch" .verbs)) $remediation.confined $.Values.rbac.acceptUnconfinedPatch }}
{{- $needs = append $needs . }}
{{- else if not .optional }}
{{- fail (printf "%s needs patch on %s, which no admission policy confines here: drop the action, or set rbac.acceptUnconfinedPatch to true" $action .resource) }}
{{- end }}
{{- end }}
{{- end }}

{{- range $remediation.namespaces }}
{{- include "kube-limbo.role" (dict "root" $ "purpose" "act" "namespace" . "needs" $needs) }}
{{- end }}
{{- if or $remediation.everywhere $remediation.selects }}
{{- include "kube-limbo.role" (dict "root" . "purpose" "act" "namespace" false "needs" $needs) }}
{{- /* Only here: a Terminating namespace loses its Roles, so under Roles there is no action in it to record. */}}
{{- include "kube-limbo.role" (dict "root" . "purpose" "record" "namespace" "default" "needs" (list $table.TO_RECORD_WHILE_TERMINATING)) }}
{{- end }}

{{- if $remediation.reserves }}
{{- $toReserve := prepend $table.TO_SEE_RESERVATIONS $table.TO_RESERVE }}
{{- include "kube-limbo.role" (dict "root" . "purpose" "reserve" "namespace" $remediation.reservations "needs" $toReserve) }}
{{- end }}

{{- /* The exporter makes the ConfigMap itself: if the chart did, Argo CD would undo each pause. RBAC cannot limit a create by name. */}}
{{- $create := set (deepCopy $table.TO_KEEP_STATE) "verbs" (list "create") }}
{{- $keep := merge (dict "name" $table.STATE_NAME "verbs" (without $table.TO_KEEP_STATE.verbs "create")) $table.TO_KEEP_STATE }}
{{- include "kube-limbo.role" (dict "root" . "purpose" "state" "namespace" .Release.Namespace "needs" (list $create $keep)) }}
{{- else }}
{{- /* A dry run obeys a pause, so that a pause can be tried before anything is enforced. */}}
{{- $read := merge (dict "name" $table.STATE_NAME "verbs" (without $table.TO_KEEP_STATE.verbs "create" "update")) $table.TO_KEEP_STATE }}
{{- include "kube-limbo.role" (dict "root" . "purpose" "state" "namespace" .Release.Namespace "needs" (list $read)) }}
{{- end }}

{{- /* Whoever can reserve can fill any node, so tenants cannot. `fix` then refuses complete-pod, and needs no right for it. */}}
{{- $settings := dig "remediation" dict (.Values.config | default dict) }}
{{- $toFix := concat $table.TO_WATCH (list $table.TO_WATCH_OWN_NAMESPACE $table.TO_RECORD) (ternary (list $table.TO_KEEP_LOGS) list $keepsLogs) }}
{{- range $action, $needs := $table.TO_ACT }}
{{- if and (has $action (dig "actions" (list $action) $settings)) (or $settings.acceptUnheldNode (not (has $action $table.HOLD_NODES))) }}
{{- $toFix = concat $toFix $needs }}
{{- end }}
{{- end }}
{{- $tenants := list }}
{{- range $namespace, $subjects := .Values.rbac.tenants }}
{{- if and $subjects (not (include "kube-limbo.isMissing" (list $ $namespace))) }}
{{- include "kube-limbo.role" (dict "root" $ "purpose" "fix" "namespace" $namespace "needs" $toFix "subjects" $subjects) }}
{{- $tenants = concat $tenants $subjects }}
{{- end }}
{{- end }}
{{- with $tenants }}
{{- /* `fix` finds the configuration and the pause by their labels, and RBAC cannot limit a list by label. */}}
{{- $toRead := set (deepCopy $table.TO_KEEP_STATE) "verbs" (without $table.TO_KEEP_STATE.verbs "create" "update") }}
{{- include "kube-limbo.role" (dict "root" $ "purpose" "read-state" "namespace" $.Release.Namespace "needs" (list $toRead) "subjects" (uniq .)) }}
{{- end }}
