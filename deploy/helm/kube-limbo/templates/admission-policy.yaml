{{- $remediation := include "kube-limbo.remediation" . | fromJson -}}
{{- if $remediation.confined -}}
{{- $table := .Files.Get "files/permissions.yaml" | fromYaml -}}
{{- $name := include "kube-limbo.qualifiedName" . -}}
{{- $removable := list -}}
{{- if has "remove-finalizer" $remediation.actions -}}
{{- $removable = list $table.JOB_FINALIZER -}}
{{- range $remediation.rules }}{{ $removable = concat $removable (.finalizers | default list) }}{{ end -}}
{{- end -}}
{{- $failable := ternary (list "jobs" "pods") (list "jobs") (has "fail-pod" $remediation.actions) -}}
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  {{- include "kube-limbo.metadata" (dict "root" . "name" $name "namespace" false) | nindent 2 }}
spec:
  failurePolicy: Fail
  matchConstraints:
    matchPolicy: Exact
    # The server's own defaults, written out so that Argo CD sees no drift.
    namespaceSelector: {}
    objectSelector: {}
    resourceRules:
      - apiGroups: ["", batch, events.k8s.io]
        apiVersions: ["*"]
        operations: ["*"]
        resources: [pods, pods/status, pods/eviction, pods/portforward, jobs, configmaps, events]
        scope: "*"
  matchConditions:
    - name: only-kube-limbo
      expression: request.userInfo.username == 'system:serviceaccount:{{ .Release.Namespace }}:{{ include "kube-limbo.name" . }}'
  variables:
    - name: target
      expression: >-
        request.resource.resource
        + (has(request.subResource) && request.subResource != '' ? '/' + request.subResource : '')
    - name: isPatch
      expression: request.operation == 'UPDATE' && variables.target != 'configmaps'
    # A policy on that namespace says what a reservation may hold.
    - name: isReservation
      expression: >-
        variables.target == 'pods' && request.namespace == '{{ $remediation.reservations }}' && request.operation != 'UPDATE'
        && dyn(request.operation == 'CREATE' ? object : oldObject).metadata.?labels[?'kube-limbo/reservation'].orValue('') == 'true'
    # The rest are the state, the reservations, and the Events in `default` about a Terminating namespace.
    - name: isAction
      expression: variables.target != 'configmaps' && !variables.isReservation && request.resource.group != 'events.k8s.io'
    - name: namespaceLabels
      expression: "has(namespaceObject.metadata.labels) ? namespaceObject.metadata.labels : {}"
    # Untyped, so that one expression serves every kind, and covers fields that Kubernetes has yet to add.
    - name: after
      expression: dyn(object)
    - name: before
      expression: dyn(oldObject)
    {{- range $side := list "after" "before" }}
    - name: {{ $side }}Annotations
      expression: "has(variables.{{ $side }}.metadata.annotations) ? variables.{{ $side }}.metadata.annotations : {}"
    - name: {{ $side }}Finalizers
      expression: "has(variables.{{ $side }}.metadata.finalizers) ? variables.{{ $side }}.metadata.finalizers : []"
    {{- end }}
    {{- range $part := list "metadata" "spec" "status" }}
    - name: {{ $part }}Changes
      expression: >-
        {{- include "kube-limbo.changedKeys" (list (print "variables.before." $part) (print "variables.after." $part)) | nindent 8 }}
    {{- end }}
    - name: annotationChanges
      expression: >-
        {{- include "kube-limbo.changedKeys" (list "variables.beforeAnnotations" "variables.afterAnnotations") | nindent 8 }}
  validations:
    - message: kube-limbo may create no pod but a reservation
      expression: variables.target != 'pods' || request.operation != 'CREATE' || variables.isReservation
    - message: kube-limbo may not act in an excluded namespace
      expression: "!variables.isAction || !request.namespace.matches('{{ $remediation.excluded }}')"
    {{- if not $remediation.everywhere }}
    - message: kube-limbo may act only in the enforced namespaces
      expression: >-
        !variables.isAction || request.namespace.matches('^({{ join "|" $remediation.listed | replace "*" ".*" }})$')
        {{- with $remediation.selector }}
        || ({{ include "kube-limbo.selectorCel" . }})
        {{- end }}
    {{- end }}
    - message: kube-limbo may not change labels, owners or other metadata
      expression: >-
        !variables.isPatch || variables.metadataChanges.all(key,
        key in ['annotations', 'finalizers', 'managedFields', 'generation', 'resourceVersion'])
    # Not all of kube-limbo/*: `ignore`, `remediate` and `main-containers` are the pod's owner's to set.
    - message: kube-limbo may set only its own kube-limbo/*-at annotations
      expression: >-
        !variables.isPatch || variables.annotationChanges.all(key,
        key.matches('^kube-limbo/[a-z-]+-at$') && key in variables.afterAnnotations)
    - message: kube-limbo may add no finalizer, and remove only those that its configuration names
      expression: >-
        !variables.isPatch || (
        variables.afterFinalizers.all(name, name in variables.beforeFinalizers)
        && variables.beforeFinalizers.all(name, name in variables.afterFinalizers
        || (variables.target == 'pods' && name in {{ uniq $removable | toJson }})))
    - message: kube-limbo may change no spec, except to set activeDeadlineSeconds to 1 for fail-job or fail-pod
      expression: >-
        !variables.isPatch || variables.specChanges.all(key,
        variables.target in {{ toJson $failable }} && key == 'activeDeadlineSeconds'
        && key in variables.after.spec && variables.after.spec[key] == 1
        && 'kube-limbo/failed-at' in variables.afterAnnotations)
    - message: kube-limbo may change no status, except to set a pod's phase to Succeeded or Failed
      expression: >-
        !variables.isPatch || variables.statusChanges.all(key,
        variables.target == 'pods/status' && key == 'phase'
        && key in variables.after.status && variables.after.status[key] in ['Succeeded', 'Failed']
        && 'kube-limbo/completed-at' in variables.afterAnnotations)
    # The server has filled in the grace by now: the pod's own, or 0 where no container can be running.
    - message: kube-limbo may not force a delete
      expression: >-
        request.operation != 'DELETE' || variables.isReservation || !has(dyn(request).options.gracePeriodSeconds)
        || !has(variables.before.spec.nodeName) || variables.before.status.phase in ['Succeeded', 'Failed']
        || dyn(request).options.gracePeriodSeconds >= variables.before.spec.terminationGracePeriodSeconds
    - message: kube-limbo may not force an eviction
      expression: >-
        variables.target != 'pods/eviction' || !has(variables.after.deleteOptions)
        || !has(variables.after.deleteOptions.gracePeriodSeconds)
    - message: kube-limbo may write no ConfigMap but {{ $table.STATE_NAME }}
      expression: variables.target != 'configmaps' || variables.after.metadata.name == '{{ $table.STATE_NAME }}'
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  {{- include "kube-limbo.metadata" (dict "root" . "name" $name "namespace" false) | nindent 2 }}
spec:
  policyName: {{ $name }}
  validationActions: [Deny]
{{- end }}

{{- /* CEL for the keys that were added, changed or removed between two maps. */}}
{{- define "kube-limbo.changedKeys" -}}
{{- $before := first . }}{{ $after := last . -}}
{{ $after }}.filter(key, !(key in {{ $before }}) || {{ $before }}[key] != {{ $after }}[key])
+ {{ $before }}.filter(key, !(key in {{ $after }}))
{{- end }}
