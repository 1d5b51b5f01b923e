# Generated from src/remediation/permissions.ts by `npm run generate`.
HOLD_NODES:
  - complete-pod
HOLD_TAINT: status-taint.cluster-autoscaler.kubernetes.io/kube-limbo
JOB_FINALIZER: batch.kubernetes.io/job-tracking
STATE_NAME: kube-limbo-state
TO_ACT:
  complete-pod:
    - group: ''
      resource: pods/status
      verbs:
        - patch
    - group: ''
      resource: pods
      verbs:
        - delete
  delete-pod:
    - group: ''
      resource: pods
      verbs:
        - delete
    - group: ''
      resource: pods
      verbs:
        - patch
      optional: the pod is removed without an annotation
  evict-pod:
    - group: ''
      resource: pods/eviction
      verbs:
        - create
    - group: ''
      resource: pods
      verbs:
        - patch
      optional: the pod is removed without an annotation
  remove-finalizer:
    - group: ''
      resource: pods
      verbs:
        - patch
  fail-job:
    - group: batch
      resource: jobs
      verbs:
        - patch
  stop-sidecars:
    - group: ''
      resource: pods
      verbs:
        - patch
    - group: ''
      resource: pods/portforward
      verbs:
        - get
        - create
  fail-pod:
    - group: ''
      resource: pods
      verbs:
        - patch
TO_HOLD_NODES:
  group: ''
  resource: nodes
  verbs:
    - patch
  optional: complete-pod is refused wherever a pod may be waiting
TO_KEEP_LOGS:
  group: ''
  resource: pods/log
  verbs:
    - get
TO_KEEP_STATE:
  group: ''
  resource: configmaps
  verbs:
    - get
    - create
    - update
TO_RECORD:
  group: ''
  resource: events
  verbs:
    - create
  optional: no Event records an action
TO_RECORD_WHILE_TERMINATING:
  group: events.k8s.io
  resource: events
  verbs:
    - create
  optional: no Event records an action in a Terminating namespace
TO_SEE_NODES:
  group: ''
  resource: nodes
  verbs:
    - get
    - list
    - watch
  optional: held nodes are not counted, and complete-pod cannot hold one
TO_SEE_PHASE_LOCK:
  - group: admissionregistration.k8s.io
    resource: validatingadmissionpolicies
    verbs:
      - list
    optional: a missing phase lock goes unreported
  - group: admissionregistration.k8s.io
    resource: validatingadmissionpolicybindings
    verbs:
      - list
    optional: a missing phase lock goes unreported
TO_WATCH:
  - group: ''
    resource: pods
    verbs:
      - get
      - list
      - watch
  - group: batch
    resource: jobs
    verbs:
      - get
      - list
      - watch
  - group: batch
    resource: cronjobs
    verbs:
      - get
    optional: no action is taken on a CronJob's pod, since the CronJob may have opted out
  - group: ''
    resource: events
    verbs:
      - list
    optional: the evidence and explain lack the Events, and a kubelet's restart goes unseen
TO_WATCH_EVERY_NAMESPACE:
  group: ''
  resource: namespaces
  verbs:
    - get
    - list
    - watch
TO_WATCH_OWN_NAMESPACE:
  group: ''
  resource: namespaces
  verbs:
    - get
