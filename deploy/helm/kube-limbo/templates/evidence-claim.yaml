{{- $name := include "kube-limbo.evidenceClaim" . -}}
{{- $why := include "kube-limbo.makesClaim" . -}}
{{- $claim := .Values.evidence.claim | default dict -}}
{{- $otherwise := "name a claim of your own in evidence.existingClaim, or set evidence.claim.create to false and lose the evidence with each pod" -}}

{{- if and $name (gt (int .Values.replicas) 1) -}}
{{- $modes := list $claim.accessMode -}}
{{- if not $why -}}
{{- $modes = dig "spec" "accessModes" (list "ReadWriteMany") (lookup "v1" "PersistentVolumeClaim" .Release.Namespace $name) -}}
{{- end -}}
{{- if not (has "ReadWriteMany" $modes) -}}
{{- fail (printf "several replicas share the evidence claim %s, which is not ReadWriteMany. Set replicas to 1, set evidence.claim.accessMode to ReadWriteMany, %s" $name $otherwise) -}}
{{- end -}}
{{- end -}}

{{- if and (eq $why "default") (not $claim.storageClassName) (not (lookup "v1" "PersistentVolumeClaim" .Release.Namespace $name)) -}}
{{- if include "looking for a default StorageClass; to skip that, set evidence.claim.storageClassName or evidence.claim.create" . -}}
{{- fail (printf "under enforce the evidence is kept on a claim, and this cluster has no default StorageClass. Set evidence.claim.storageClassName, set evidence.claim.create to true for a PersistentVolume that you provide, %s" $otherwise) -}}
{{- end -}}
{{- end -}}

{{- if $why -}}
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  {{- include "kube-limbo.metadata" (dict "root" . "name" $name) | nindent 2 }}
  # The evidence is all that is left of the pods that were deleted, so it outlasts the release.
  annotations:
    {{- include "kube-limbo.keep" . | nindent 4 }}
spec:
  accessModes: [{{ $claim.accessMode | default "ReadWriteOnce" }}]
  {{- with $claim.storageClassName }}
  storageClassName: {{ quote . }}
  {{- end }}
  resources:
    requests:
      storage: {{ $claim.size | default "1Gi" | quote }}
{{- end }}
