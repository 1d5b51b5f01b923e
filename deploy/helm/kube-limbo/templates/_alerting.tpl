{{/* The patterns of files/alerting.yaml with each __setting__ filled in, as JSON. */}}
{{- define "kube-limbo.alerting" -}}
{{- $file := .Files.Get "files/alerting.yaml" | fromYaml -}}
{{- $settings := $file.defaults -}}
{{- with .Values.webhook.existingSecret -}}
{{- $_ := set $settings "webhookTokenFile" (printf "/etc/alertmanager/secrets/%s/token" .) -}}
{{- end -}}
{{- range $key, $value := .Values.alerts -}}
{{- $_ := set $settings $key (ternary (toString $value | trimSuffix "/") $value (hasSuffix "Url" $key)) -}}
{{- end -}}
{{- $_ := set $settings "webhookUrl" (printf "%s://%s:8080/webhook" (include "kube-limbo.scheme" .) (include "kube-limbo.host" .)) -}}
{{- $_ := set $settings "webhookSecret" (.Values.webhook.existingSecret | default "") -}}
{{- $json := toJson $file.patterns -}}
{{- if not $settings.selector -}}
{{- $json = $json | replace "{__selector__}" "" | replace ", __selector__" "" -}}
{{- end -}}
{{- range $key, $value := $settings -}}
{{- $json = replace (printf "__%s__" $key) (toJson $value | trimPrefix "\"" | trimSuffix "\"") $json -}}
{{- end -}}
{{- $json -}}
{{- end -}}

{{/* How the operator's Prometheus and Alertmanager check the exporter's certificate. */}}
{{- define "kube-limbo.tlsConfig" -}}
serverName: {{ include "kube-limbo.host" . }}
ca:
  secret:
    name: {{ quote .Values.tls.existingSecret }}
    key: ca.crt
{{- end -}}
