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
{{- $byAlert := ne ($settings.trigger | default "alert") "watch" -}}
{{- if and $enforce $byAlert (empty .Values.webhook.existingSecret) -}}
{{- fail "config.remediation.mode is enforce, but no alert can arrive: set webhook.existingSecret to a Secret with the key token, or config.remediation.trigger to watch" -}}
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

{{- $selector := $settings.enforceNamespaceSelector | default "" -}}
{{- $listed := ternary (dig "enforceNamespaces" $watched $settings | uniq) list $enforce -}}
{{- $everywhere := and $enforce (empty $watched) (not (hasKey $settings "enforceNamespaces")) (empty $selector) -}}
{{- $selects := and $enforce (or (not (empty $selector)) (contains "*" (join "," $listed))) -}}
{{- if and $selects (not $confined) -}}
{{- fail "RBAC cannot select namespaces, so a pattern in enforceNamespaces or an enforceNamespaceSelector needs the admission policy: leave admissionPolicy.enabled true and namespaces empty, or list the namespaces by name" -}}
{{- end -}}

{{- range $listed -}}
{{- if and $watched (not (has . $watched)) -}}
{{- fail (printf "config.remediation.enforceNamespaces has %s, which namespaces does not watch" .) -}}
{{- else if and $settings.enforceNamespaces (not (contains "*" .)) (regexMatch $excluded .) -}}
{{- fail (printf "config.remediation.enforceNamespaces has %s, which excludeNamespaces or namespacesDenylist rules out" .) -}}
{{- end -}}
{{- end -}}

{{- $namespaces := list -}}
{{- $missing := list -}}
{{- range ternary list $listed $selects -}}
{{- if include "kube-limbo.isMissing" (list $ .) -}}
{{- $missing = append $missing . -}}
{{- else if not (regexMatch $excluded .) -}}
{{- $namespaces = append $namespaces . -}}
{{- end -}}
{{- end -}}

{{- $actions := ternary ($settings.actions | default list | uniq) list $enforce -}}
{{- $completes := and (has "complete-pod" $actions) (or $everywhere $selects (not (empty $namespaces))) -}}
{{- $bringsPolicies := and $completes $confined .Values.admissionPolicy.phaseLock -}}

{{- $table := .Files.Get "files/permissions.yaml" | fromYaml -}}
{{- $reservations := dig "nodeHold" "namespace" $table.RESERVATION_NAMESPACE $settings -}}
{{- if has $reservations (concat $table.BUILT_IN_NAMESPACES $watched $listed (list .Release.Namespace)) -}}
{{- fail (printf "the namespace %s has other uses, and reservations need one of their own: change config.remediation.nodeHold.namespace" $reservations) -}}
{{- end -}}
{{- /* The right to create pods is safe only under the policies, so it waits for the manifest. Another release's may go. */ -}}
{{- $reserves := and $completes .Values.rbac.reservations -}}
{{- if and $reserves (not $bringsPolicies) (lookup "v1" "ServiceAccount" .Release.Namespace "") -}}
{{- $reserves = include "looking for the reservations' namespace; with no rights there, set rbac.reservations to false" $reservations | empty | not -}}
{{- end -}}

{{- dict
  "enforce" $enforce
  "byAlert" $byAlert
  "confined" $confined
  "actions" $actions
  "completes" $completes
  "bringsPolicies" $bringsPolicies
  "reserves" $reserves
  "reservations" $reservations
  "rules" ($settings.rules | default list)
  "watched" $watched
  "everywhere" $everywhere
  "selects" $selects
  "listed" $listed
  "selector" $selector
  "namespaces" $namespaces
  "missing" $missing
  "withholdsLogs" (and $selects (not .Values.rbac.readAllLogs))
  "excluded" $excluded
  | toJson -}}
{{- end -}}

{{/* A refused lookup cannot be caught, but Helm's error quotes this name. */}}
{{- define "looking for the reservations' namespace; with no rights there, set rbac.reservations to false" -}}
{{- if eq (dig "metadata" "labels" "app.kubernetes.io/instance" "" (lookup "v1" "Namespace" "" .)) "standalone" }}found{{ end -}}
{{- end -}}

{{/*
Takes the root and a namespace. Not empty if the namespace is known not to exist, so that a Role in it would fail the
release. `helm template` sees no cluster, and in namespaced mode the installer may have no right to look.
*/}}
{{- define "kube-limbo.isMissing" -}}
{{- $root := first . }}{{ $name := last . -}}
{{- if and (empty $root.Values.namespaces) (ne $name $root.Release.Namespace) -}}
{{- if and (lookup "v1" "Namespace" "" "default") (not (lookup "v1" "Namespace" "" $name)) }}missing{{ end -}}
{{- end -}}
{{- end -}}

{{/* CEL for whether a namespace's labels match a selector, written as for kubectl. */}}
{{- define "kube-limbo.selectorCel" -}}
{{- $key := "[A-Za-z0-9][\\w./-]*" -}}
{{- $terms := list -}}
{{- range regexFindAll "[^,(]+(\\([^)]*\\))?" . -1 -}}
{{- $term := trim . -}}
{{- if not (regexMatch (printf "^(!?\\s*%s|%s\\s*(==?|!=)\\s*[\\w.-]*|%s\\s+(in|notin)\\s*\\([\\w.,\\s-]+\\))$" $key $key $key) $term) -}}
{{- fail (printf "config.remediation.enforceNamespaceSelector: %q is not a label selector: write key=value, key!=value, key in (a,b) or !key" $term) -}}
{{- end -}}
{{- $name := regexFind $key $term -}}
{{- $test := printf "%s in variables.namespaceLabels" (toJson $name) -}}
{{- with regexFind "[=(].*" (nospace $term) -}}
{{- $test = printf "%s && variables.namespaceLabels[%s] in %s" $test (toJson $name) (trimAll "=()" . | splitList "," | toJson) -}}
{{- end -}}
{{- $terms = append $terms (printf "%s(%s)" (ternary "!" "" (regexMatch "!|\\snotin\\s*\\(" $term)) $test) -}}
{{- end -}}
{{- required "config.remediation.enforceNamespaceSelector names no label" (join " && " $terms) -}}
{{- end -}}

{{- define "kube-limbo.config" -}}
{{- $remediation := include "kube-limbo.remediation" . | fromJson -}}
{{- $config := deepCopy (.Values.config | default dict) -}}
{{- if .Values.evidence.enabled -}}
{{- $evidence := set (pick .Values.evidence "maxSize" "logLines") "directory" "/var/lib/kube-limbo/evidence" -}}
{{- if $remediation.withholdsLogs }}{{ $_ := set $evidence "logLines" 0 }}{{ end -}}
{{- $_ := set $config "remediation" (set ($config.remediation | default dict) "evidence" $evidence) -}}
{{- end -}}
{{- if $remediation.completes -}}
{{- /* A reservation's image is never pulled, but an image policy must allow it. */ -}}
{{- $_ := merge $config.remediation (dict "nodeHold" (dict "image" (include "kube-limbo.image" .))) -}}
{{- end -}}
{{- toYaml $config -}}
{{- end -}}
