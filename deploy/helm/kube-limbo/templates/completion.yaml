{{- /* deploy/manifests/phase-lock.yaml, with policies of this release's own, so that it can stand beside other copies. */ -}}
{{- $remediation := include "kube-limbo.remediation" . | fromJson -}}
{{- if $remediation.bringsPolicies -}}
{{- $namespace := $remediation.reservations -}}
{{- range (lookup "v1" "Pod" $namespace "").items -}}
{{- if not (dig "labels" "kube-limbo/reservation" "" .metadata) -}}
{{- fail (printf "the namespace %s would admit only reservations, and it has the pod %s: set config.remediation.nodeHold.namespace to a new one" $namespace .metadata.name) -}}
{{- end -}}
{{- end -}}

{{- $table := .Files.Get "files/permissions.yaml" | fromYaml -}}
{{- $owner := include "kube-limbo.qualifiedName" . -}}
{{- $text := .Files.Get "files/completion.yaml" | replace $table.RESERVATION_NAMESPACE $namespace | replace "standalone-kube-limbo.cluster" $owner -}}
{{- range splitList "\n---\n" $text -}}
{{- $object := fromYaml . -}}
{{- $isOurs := true -}}
{{- if has $object.kind (list "Namespace" "PriorityClass") -}}
{{- /* All installs share these two. The first makes them, and they outlast it, since another may still need them. */ -}}
{{- $_ := set $object.metadata "annotations" (include "kube-limbo.keep" $ | fromYaml) -}}
{{- $_ := unset $object.metadata.labels "app.kubernetes.io/instance" -}}
{{- with lookup $object.apiVersion $object.kind "" $object.metadata.name -}}
{{- $marks := .metadata.annotations | default dict -}}
{{- $isOurs = and (eq (get $marks "meta.helm.sh/release-name") $.Release.Name) (eq (get $marks "meta.helm.sh/release-namespace") $.Release.Namespace) -}}
{{- end -}}
{{- else -}}
{{- $_ := set $object.metadata.labels "app.kubernetes.io/instance" $.Release.Name -}}
{{- end -}}
{{- if $isOurs }}
---
{{ toYaml $object }}
{{- end -}}
{{- end -}}
{{- end }}
