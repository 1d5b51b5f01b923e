# All that complete-pod needs in a cluster: the phase lock, and a place for reservations. It grants no rights.
# `kube-limbo manifest` prints this file, and the chart installs its own copy. Needs Kubernetes 1.30.
#
# A reservation is a pod that keeps a completed pod's room until its containers have stopped. The scheduler counts it,
# and the kubelet refuses to run it.
apiVersion: v1
kind: Namespace
metadata:
  name: "kube-limbo-reservations"
  labels:
    # The chart grants the right to reserve here only if this label shows that the policies below were applied too.
    app.kubernetes.io/instance: standalone
    app.kubernetes.io/name: kube-limbo
    pod-security.kubernetes.io/enforce: restricted
    istio-injection: disabled
---
# The lowest priority, so that the scheduler preempts a reservation before any pod that does work. The cost is
# some delay: waiting pods are nominated to the node and count against each other, so they start together, and each
# failed attempt doubles their back-off.
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata:
  name: kube-limbo-reservation
  labels:
    app.kubernetes.io/name: kube-limbo
value: -2147483648
preemptionPolicy: Never
description: For kube-limbo's reservations, which never run.
---
# The phase lock. A kubelet that is behind with its status writes can take back the phase that complete-pod set, and
# the pod's Job may react before kube-limbo can. This refuses that one write; the kubelet's next one has the right phase.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: phase-lock.standalone-kube-limbo.cluster
  labels:
    app.kubernetes.io/instance: standalone
    app.kubernetes.io/name: kube-limbo
    kube-limbo/phase-lock: "true"
spec:
  # It sees every pod's status writes, so a fault in it must stop none.
  failurePolicy: Ignore
  matchConstraints:
    matchPolicy: Exact
    # The server's own defaults are written out, so that Argo CD sees no drift.
    namespaceSelector: {}
    objectSelector: {}
    resourceRules:
      - apiGroups: [""]
        apiVersions: [v1]
        operations: [UPDATE]
        resources: [pods/status]
        scope: "*"
  matchConditions:
    - name: completed-or-dry-run
      expression: request.dryRun || oldObject.metadata.?annotations[?'kube-limbo/completed-at'].hasValue()
  validations:
    # kube-limbo takes only this answer to a dry run as proof that the policy covers a pod.
    - message: "kube-limbo probe: the phase lock is in force"
      expression: >-
        !request.dryRun || object.metadata.?annotations[?'kube-limbo/probe-at'].orValue('')
        == oldObject.metadata.?annotations[?'kube-limbo/probe-at'].orValue('')
    # The kubelet removes a deleted pod only after a status write of its own. kube-limbo's corrections renew the annotation.
    - message: kube-limbo has completed this pod, so its phase stays
      expression: >-
        !oldObject.metadata.?annotations[?'kube-limbo/completed-at'].hasValue()
        || !(oldObject.status.phase in ['Succeeded', 'Failed']) || has(oldObject.metadata.deletionTimestamp)
        || object.status.phase == oldObject.status.phase
        || object.metadata.annotations['kube-limbo/completed-at'] != oldObject.metadata.annotations['kube-limbo/completed-at']
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: phase-lock.standalone-kube-limbo.cluster
  labels:
    app.kubernetes.io/instance: standalone
    app.kubernetes.io/name: kube-limbo
    kube-limbo/phase-lock: "true"
spec:
  policyName: phase-lock.standalone-kube-limbo.cluster
  validationActions: [Deny]
---
# Whoever asks, the namespace takes only pods that never run. Validation comes after mutation, so this also refuses a
# reservation that a webhook has made runnable.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: admit.kube-limbo-reservations.standalone-kube-limbo.cluster
  labels:
    app.kubernetes.io/instance: standalone
    app.kubernetes.io/name: kube-limbo
    kube-limbo/reservation: "true"
spec:
  failurePolicy: Fail
  matchConstraints:
    matchPolicy: Exact
    namespaceSelector:
      matchLabels:
        kubernetes.io/metadata.name: "kube-limbo-reservations"
    objectSelector: {}
    resourceRules:
      - apiGroups: [""]
        apiVersions: [v1]
        operations: [CREATE, UPDATE]
        resources: [pods, pods/*]
        scope: "*"
  matchConditions:
    # An eviction must pass, or a node could not be drained.
    - name: writes-a-pod
      expression: request.kind.kind == 'Pod'
  variables:
    - name: isUpdate
      expression: request.operation == 'UPDATE'
    - name: expiry
      expression: object.metadata.?annotations[?'kube-limbo/expires-at'].orValue('')
  validations:
    - message: only kube-limbo's reservations may be created in this namespace
      expression: variables.isUpdate || object.metadata.?labels[?'kube-limbo/reservation'].orValue('') == 'true'
    - message: a reservation must name its node and have the nodeSelector kube-limbo/never=true, so that it never runs
      expression: >-
        variables.isUpdate || (object.spec.?nodeName.orValue('') != ''
        && object.spec.?nodeSelector[?'kube-limbo/never'].orValue('') == 'true'
        && !object.metadata.?annotations[?'kubernetes.io/config.mirror'].hasValue())
    - message: a reservation must have the PriorityClass kube-limbo-reservation
      expression: variables.isUpdate || object.spec.?priorityClassName.orValue('') == 'kube-limbo-reservation'
    - message: a reservation must have one container, with the command /kube-limbo-never-runs and no hook, probe, port or Secret
      expression: >-
        variables.isUpdate || (size(object.spec.containers) == 1 && !has(object.spec.initContainers)
        && object.spec.restartPolicy == 'Never' && object.spec.containers.all(c,
        has(c.command) && c.command == ['/kube-limbo-never-runs'] && !has(c.args) && !has(c.lifecycle) && !has(c.ports)
        && !has(c.startupProbe) && !has(c.livenessProbe) && !has(c.readinessProbe) && !has(c.envFrom)
        && (!has(c.env) || c.env.all(entry, !entry.?valueFrom.?secretKeyRef.hasValue()))))
    - message: a reservation may have no volume, token, device claim, privilege or host namespace
      expression: >-
        variables.isUpdate || (!has(object.spec.volumes) && !has(object.spec.resourceClaims)
        && !object.spec.?automountServiceAccountToken.orValue(true) && !object.spec.?hostNetwork.orValue(false)
        && !object.spec.?hostPID.orValue(false) && !object.spec.?hostIPC.orValue(false)
        && object.spec.containers.all(c, !c.?securityContext.?allowPrivilegeEscalation.orValue(true)))
    # A policy has no clock, but the API server sets creationTimestamp itself.
    - message: a reservation must have the annotation kube-limbo/expires-at, at most an hour from now
      expression: >-
        variables.isUpdate || (variables.expiry != ''
        && timestamp(variables.expiry) <= timestamp(dyn(object).metadata.creationTimestamp) + duration('1h'))
    - message: a reservation's spec, label and expiry cannot be changed
      expression: >-
        !variables.isUpdate || (object.spec == oldObject.spec
        && variables.expiry == oldObject.metadata.?annotations[?'kube-limbo/expires-at'].orValue('')
        && object.metadata.?labels[?'kube-limbo/reservation'].orValue('')
        == oldObject.metadata.?labels[?'kube-limbo/reservation'].orValue(''))
    - message: "kube-limbo probe: only reservations are admitted here"
      expression: variables.isUpdate || object.metadata.?annotations[?'kube-limbo/probe'].orValue('') != 'admit'
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: admit.kube-limbo-reservations.standalone-kube-limbo.cluster
  labels:
    app.kubernetes.io/instance: standalone
    app.kubernetes.io/name: kube-limbo
    kube-limbo/reservation: "true"
spec:
  policyName: admit.kube-limbo-reservations.standalone-kube-limbo.cluster
  validationActions: [Deny]
---
# Refuses the kubelet's report that it has rejected a reservation, so that the scheduler goes on counting it. After the
# expiry the report passes, and the room is free again even if kube-limbo is gone.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: keep.kube-limbo-reservations.standalone-kube-limbo.cluster
  labels:
    app.kubernetes.io/instance: standalone
    app.kubernetes.io/name: kube-limbo
    kube-limbo/reservation: "true"
spec:
  # A fault must free the room, and never keep it for good.
  failurePolicy: Ignore
  matchConstraints:
    matchPolicy: Exact
    namespaceSelector:
      matchLabels:
        kubernetes.io/metadata.name: "kube-limbo-reservations"
    objectSelector:
      matchLabels:
        kube-limbo/reservation: "true"
    resourceRules:
      - apiGroups: [""]
        apiVersions: [v1]
        operations: [CREATE, UPDATE]
        resources: [pods, pods/status]
        scope: "*"
  validations:
    # The API server stamps each write's time into managedFields, unless someone has cleared them.
    - message: the reservation stays until it expires
      expression: >-
        request.operation == 'CREATE' || object.status.phase == oldObject.status.phase
        || !has(dyn(object).metadata.managedFields) || dyn(object).metadata.managedFields.exists(entry,
        has(entry.time) && timestamp(entry.time) >= timestamp(object.metadata.annotations['kube-limbo/expires-at']))
    - message: "kube-limbo probe: reservations stay until they expire"
      expression: request.operation != 'CREATE' || object.metadata.?annotations[?'kube-limbo/probe'].orValue('') != 'keep'
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: keep.kube-limbo-reservations.standalone-kube-limbo.cluster
  labels:
    app.kubernetes.io/instance: standalone
    app.kubernetes.io/name: kube-limbo
    kube-limbo/reservation: "true"
spec:
  policyName: keep.kube-limbo-reservations.standalone-kube-limbo.cluster
  validationActions: [Deny]
