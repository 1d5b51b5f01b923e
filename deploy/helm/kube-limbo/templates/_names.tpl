{{- define "kube-limbo.name" -}}
{{- $name := ternary .Release.Name (printf "%s-kube-limbo" .Release.Name) (contains "kube-limbo" .Release.Name) -}}
{{- $name | trunc 63 | trimSuffix "-" -}}
{{- end -}}

{{/* For objects outside the release's namespace, where another release of the same name may have its own. */}}
{{- define "kube-limbo.qualifiedName" -}}
{{ include "kube-limbo.name" . }}.{{ .Release.Namespace }}
{{- end -}}

{{- define "kube-limbo.host" -}}
{{ include "kube-limbo.name" . }}.{{ .Release.Namespace }}.svc
{{- end -}}

{{- define "kube-limbo.scheme" -}}
{{ if .Values.tls.existingSecret }}https{{ else }}http{{ end }}
{{- end -}}

{{- define "kube-limbo.image" -}}
{{- with .Values.image -}}
{{ .repository }}{{ if .digest }}@{{ .digest }}{{ else }}:{{ .tag | default $.Chart.AppVersion }}{{ end }}
{{- end -}}
{{- end -}}

{{- define "kube-limbo.selector" -}}
app.kubernetes.io/name: kube-limbo
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end -}}

{{/* Takes `root`, and optionally `name`, `namespace` (false for a cluster-wide object) and more `labels`. */}}
{{- define "kube-limbo.metadata" -}}
name: {{ .name | default (include "kube-limbo.name" .root) }}
{{- if not (kindIs "bool" .namespace) }}
namespace: {{ .namespace | default .root.Release.Namespace | quote }}
{{- end }}
labels:
  {{- merge (include "kube-limbo.selector" .root | fromYaml) (.labels | default dict) | toYaml | nindent 2 }}
{{- end -}}

{{/* The annotations of an object that neither Helm nor Argo CD may delete. */}}
{{- define "kube-limbo.keep" -}}
helm.sh/resource-policy: keep
argocd.argoproj.io/sync-options: Prune=false,Delete=false
{{- end -}}
