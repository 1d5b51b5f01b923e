apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "kube-limbo.metadata" (dict "root" .) | nindent 2 }}
data:
  config.yaml: |
    {{- include "kube-limbo.config" . | nindent 4 }}
  {{- /* For scan, explain and fix, which keep to the same namespaces as the exporter. */}}
  {{- with .Values.namespaces }}
  namespaces: {{ join "," . | quote }}
  {{- end }}
  {{- with .Values.namespacesDenylist }}
  namespaces-denylist: {{ join "," . | quote }}
  {{- end }}
