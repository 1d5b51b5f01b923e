{{/*
What the account may do, as JSON. The RBAC rules and the admission policy both follow from this, and this follows from
the configuration that the pod reads, so the three cannot disagree.
*/}}
{{- define "kube-limbo.remediation" -}}
{{- $settings := dig "remediation" dict (.Values.config | default dict) -}}
{{- $enforce := eq ($settings.mode | default "dry-run") "enforce" -}}
{{- $confined := and $enforce .Values.admissionPolicy.enabled (empty .Values.namespaces) -}}

{{- if and $enforce (empty $settings.actions) -}}
{{- fail "config.remediation.mode is enforce, so list the actions to allow in config.remediation.actions, such as [complete-pod, delete-pod]" -}}
{{- end -}}
{{- if and $enforce (empty .Values.webhook.existingSecret) -}}
{{- fail "config.remediation.mode is enforce, but no alert can arrive: set webhook.existingSecret to a Secret with the key token" -}}
{{- end -}}

{{- $watched := list -}}
{{- range uniq (.Values.namespaces | default list) -}}
{{- if not (has . ($.Values.namespacesDenylist | default list)) }}{{ $watched = append $watched . }}{{ end -}}
{{- end -}}
{{- if and .Values.namespaces (empty $watched) -}}
{{- fail "namespacesDenylist leaves none of namespaces to watch" -}}
{{- end -}}

{{- $patterns := concat (dig "excludeNamespaces" (list "kube-system") $settings) (.Values.namespacesDenylist | default list) -}}
{{- $excluded := printf "^(%s)$" (join "|" $patterns | replace "*" ".*") -}}

{{- $namespaces := list -}}
{{- range ternary (dig "enforceNamespaces" $watched $settings | uniq) list $enforce -}}
{{- if and $watched (not (has . $watched)) -}}
{{- fail (printf "config.remediation.enforceNamespaces has %s, which namespaces does not watch" .) -}}
{{- else if not (regexMatch $excluded .) -}}
{{- $namespaces = append $namespaces . -}}
{{- else if $settings.enforceNamespaces -}}
{{- fail (printf "config.remediation.enforceNamespaces has %s, which excludeNamespaces or namespacesDenylist rules out" .) -}}
{{- end -}}
{{- end -}}

{{- $actions := ternary ($settings.actions | default list | uniq) list $enforce -}}
{{- $needsHold := false -}}
{{- range (.Files.Get "files/permissions.yaml" | fromYaml).HOLD_NODES -}}
{{- $needsHold = or $needsHold (has . $actions) -}}
{{- end -}}
{{- $anywhere := or (not (hasKey $settings "enforceNamespaces")) (not (empty $namespaces)) -}}

{{- dict
  "enforce" $enforce
  "confined" $confined
  "actions" $actions
  "holdsNodes" (and $needsHold $anywhere (empty $watched) (or $confined .Values.rbac.acceptUnconfinedPatch))
  "lacksNodes" (and $needsHold (not (empty $watched)) (not $settings.acceptUnheldNode))
  "rules" ($settings.rules | default list)
  "watched" $watched
  "everywhere" (and $enforce (empty $watched) (not (hasKey $settings "enforceNamespaces")))
  "namespaces" $namespaces
  "excluded" $excluded
  | toJson -}}
{{- end -}}

{{- define "kube-limbo.config" -}}
{{- $config := deepCopy (.Values.config | default dict) -}}
{{- if .Values.evidence.enabled -}}
{{- $evidence := set (pick .Values.evidence "maxSize" "logLines") "directory" "/var/lib/kube-limbo/evidence" -}}
{{- $_ := set $config "remediation" (set ($config.remediation | default dict) "evidence" $evidence) -}}
{{- end -}}
{{- toYaml $config -}}
{{- end -}}
