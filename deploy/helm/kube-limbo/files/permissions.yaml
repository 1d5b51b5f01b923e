# Generated from src/policy/permissions.ts by `npm run generate`.
BUILT_IN_NAMESPACES:
  - default
  - kube-system
  - kube-public
  - kube-node-lease
HOLD_NODES:
  - complete-pod
JOB_FINALIZER: batch.kubernetes.io/job-tracking
RESERVATION_NAMESPACE: kube-limbo-reservations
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
    - list
    - watch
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
TO_RESERVE:
  group: ''
  resource: pods
  verbs:
    - create
    - delete
TO_SEE_NODES:
  group: ''
  resource: nodes
  verbs:
    - get
  optional: a Fargate node or a virtual kubelet may go unrecognized
TO_SEE_PHASE_LOCK:
  - group: admissionregistration.k8s.io
    resource: validatingadmissionpolicies
    verbs:
      - list
    optional: a dry run cannot see a missing phase lock
  - group: admissionregistration.k8s.io
    resource: validatingadmissionpolicybindings
    verbs:
      - list
    optional: a dry run cannot see a missing phase lock
TO_SEE_RESERVATIONS:
  - group: ''
    resource: pods
    verbs:
      - get
      - list
      - watch
  - group: ''
    resource: namespaces
    verbs:
      - get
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
    optional: the evidence and explain lack the Events
  - group: batch
    resource: cronjobs
    verbs:
      - list
      - watch
    optional: a CronJob that has stopped starting Jobs is not reported
  - group: ''
    resource: persistentvolumeclaims
    verbs:
      - list
      - watch
    optional: a deleted claim that will not go is not reported
  - group: resource.k8s.io
    resource: resourceclaims
    verbs:
      - list
      - watch
    optional: the DRA devices that pods in limbo hold are not counted
TO_WATCH_CLUSTER:
  - group: ''
    resource: nodes
    verbs:
      - list
      - watch
    optional: a pod on a node that is not Ready is found only if its own status says so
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
