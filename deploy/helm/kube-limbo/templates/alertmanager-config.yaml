{{- if .Values.alertmanagerConfig.enabled -}}
{{- $_ := required "alertmanagerConfig.enabled needs webhook.existingSecret, a Secret with the key token" .Values.webhook.existingSecret -}}
{{- $spec := (include "kube-limbo.alerting" . | fromJson).alertmanagerConfig -}}
{{- if .Values.tls.existingSecret -}}
{{- $_ := set (first (first $spec.receivers).webhookConfigs).httpConfig "tlsConfig" (include "kube-limbo.tlsConfig" . | fromYaml) -}}
{{- end -}}
apiVersion: monitoring.coreos.com/v1alpha1
kind: AlertmanagerConfig
metadata:
  {{- include "kube-limbo.metadata" (dict "root" . "namespace" .Values.alertmanagerConfig.namespace "labels" .Values.operatorLabels) | nindent 2 }}
spec:
  {{- toYaml $spec | nindent 2 }}
{{- end }}
