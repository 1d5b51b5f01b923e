{{/* Not empty if the chart makes the claim. Unless told, it does under enforce, and keeps one that it made before. */}}
{{- define "kube-limbo.makesClaim" -}}
{{- with .Values.evidence -}}
{{- if and .existingClaim (.claim).create }}{{ fail "set evidence.existingClaim or evidence.claim.create, not both" }}{{ end -}}
{{- if or (not .enabled) .existingClaim -}}
{{- else if kindIs "bool" (.claim).create -}}
{{- if (.claim).create }}asked{{ end -}}
{{- else if (include "kube-limbo.remediation" $ | fromJson).enforce -}}
default
{{- else if and $.Release.IsUpgrade (le (int $.Values.replicas) 1) -}}
{{- if lookup "v1" "PersistentVolumeClaim" $.Release.Namespace (printf "%s-evidence" (include "kube-limbo.name" $)) }}kept{{ end -}}
{{- end -}}
{{- end -}}
{{- end -}}

{{/* The name of the claim that holds the evidence, if there is one. */}}
{{- define "kube-limbo.evidenceClaim" -}}
{{- if include "kube-limbo.makesClaim" . -}}
{{ include "kube-limbo.name" . }}-evidence
{{- else if .Values.evidence.enabled -}}
{{ .Values.evidence.existingClaim }}
{{- end -}}
{{- end -}}

{{/* A refused lookup cannot be caught, but Helm's error quotes this name. */}}
{{- define "looking for a default StorageClass; to skip that, set evidence.claim.storageClassName or evidence.claim.create" -}}
{{- with lookup "storage.k8s.io/v1" "StorageClass" "" "" -}}
{{- $found := false -}}
{{- range .items -}}
{{- range $key, $value := .metadata.annotations -}}
{{- $found = or $found (and (hasSuffix "kubernetes.io/is-default-class" $key) (eq $value "true")) -}}
{{- end -}}
{{- end -}}
{{- if not $found }}none{{ end -}}
{{- end -}}
{{- end -}}
