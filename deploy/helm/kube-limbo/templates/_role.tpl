{{/*
A role and its binding. Takes `root`, `purpose`, `needs`, `namespace` (false for the whole cluster), and optionally
`subjects` in place of the exporter's account.
*/}}
{{- define "kube-limbo.role" -}}
{{- $kind := ternary "ClusterRole" "Role" (kindIs "bool" .namespace) -}}
{{- $name := printf "%s.%s" (include "kube-limbo.qualifiedName" .root) .purpose -}}
{{- $metadata := include "kube-limbo.metadata" (dict "root" .root "name" $name "namespace" .namespace) -}}
{{- $rules := list -}}
{{- range .needs }}{{ $rules = append $rules (omit . "optional") }}{{ end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}
metadata:
  {{- $metadata | nindent 2 }}
rules:
  {{- range uniq $rules }}
  - apiGroups: [{{ quote .group }}]
    resources: [{{ .resource }}]
    {{- with .name }}
    resourceNames: [{{ . }}]
    {{- end }}
    verbs: [{{ join ", " .verbs }}]
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}Binding
metadata:
  {{- $metadata | nindent 2 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: {{ $kind }}
  name: {{ $name }}
subjects:
  {{- with .subjects }}
  {{- toYaml . | nindent 2 }}
  {{- else }}
  - kind: ServiceAccount
    name: {{ include "kube-limbo.name" .root }}
    namespace: {{ quote .root.Release.Namespace }}
  {{- end }}
{{- end -}}
