{{- if and .Values.evidence.enabled (.Values.evidence.claim).create -}}
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  {{- include "kube-limbo.metadata" (dict "root" . "name" (include "kube-limbo.evidenceClaim" .)) | nindent 2 }}
  # The evidence is all that is left of the pods that were deleted, so it outlasts the release.
  annotations:
    helm.sh/resource-policy: keep
spec:
  {{- with .Values.evidence.claim }}
  {{- $accessMode := .accessMode | default "ReadWriteOnce" }}
  {{- if and (gt (int $.Values.replicas) 1) (ne $accessMode "ReadWriteMany") }}
  {{- fail "several replicas share the evidence claim, so set evidence.claim.accessMode to ReadWriteMany" }}
  {{- end }}
  accessModes: [{{ $accessMode }}]
  {{- with .storageClassName }}
  storageClassName: {{ quote . }}
  {{- end }}
  resources:
    requests:
      storage: {{ .size | default "1Gi" | quote }}
  {{- end }}
{{- end }}
