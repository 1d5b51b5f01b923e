# docs/install.md explains these. With the defaults, kube-limbo's account can change nothing.

image:
  # No image is published. Build the Dockerfile, then load it into the nodes under this name, or push it and set this.
  repository: localhost/kube-limbo
  # Default: the chart's version.
  tag: ""
  digest: ""
  pullPolicy: IfNotPresent
imagePullSecrets: []

# Replicas share one budget, and alerts count each pod once. Two or more get a PodDisruptionBudget.
replicas: 1

# Watch only these, with Roles alone: nothing cluster-wide is installed, not even the admission policy.
# complete-pod then needs an administrator to apply deploy/manifests/phase-lock.yaml first.
namespaces: []
# Watch all but these.
namespacesDenylist: []

# The configuration file (docs/configuration.md). The account's permissions follow from it.
config:
  remediation:
    # disabled, dry-run or enforce. With enforce, list the actions too:
    #   actions: [complete-pod, delete-pod]
    #   enforceNamespaces: [awx, ci-*]
    #   enforceNamespaceSelector: kube-limbo/enforce=true
    mode: dry-run
    # alert: act when Alertmanager calls the webhook. watch: act at once, with no Prometheus, Alertmanager or token.
    trigger: alert

webhook:
  # A Secret in the release's namespace with the key `token`. Without one the webhook is closed.
  existingSecret: ""

# Each pod's manifest, Events and last log lines, saved before an action.
evidence:
  enabled: true
  claim:
    # Default: true under enforce. With false, the evidence goes when the pod does.
    # create: true
    size: 1Gi
    # Several replicas need ReadWriteMany.
    accessMode: ReadWriteOnce
    # Default: the cluster's.
    storageClassName: ""
  # Or a PersistentVolumeClaim of your own.
  existingClaim: ""
  maxSize: 100Mi
  # With 0, the account cannot read logs.
  logLines: 100

# Under enforce, confines the account's writes to those of the listed actions. Needs Kubernetes 1.30.
admissionPolicy:
  enabled: true
  # With complete-pod, installs all of deploy/manifests/phase-lock.yaml. Without that, complete-pod is refused.
  phaseLock: true

rbac:
  # Without the admission policy, `patch` also lets the account change a pod's image or labels. True accepts that.
  acceptUnconfinedPatch: false
  # Where patterns or a selector choose the enforced namespaces, logs can be kept only by a right to read them everywhere.
  readAllLogs: false
  # With complete-pod, a Role in the reservations' namespace. If you have no rights there, set this to false and have an
  # administrator apply `kube-limbo manifest --service-account NAMESPACE/NAME`.
  reservations: true
  # Who may run `kube-limbo fix` in which namespace, as in `billing: [{kind: Group, name: billing-sre}]`.
  tenants: {}

page:
  # The findings page has no login and shows every tenant's pods. While this is false, only a port-forward reaches it.
  expose: false
  # The names under which a proxy or an Ingress serves it.
  allowedHosts: []

tls:
  # A Secret with tls.crt, tls.key and ca.crt, for SERVICE.NAMESPACE.svc. Both ports then serve HTTPS.
  existingSecret: ""

# For the Prometheus Operator. kube-prometheus-stack selects these objects by the name of its own release.
operatorLabels:
  release: kube-prometheus-stack
serviceMonitor:
  enabled: false
  interval: 30s
  relabelings: []
prometheusRule:
  enabled: false
alertmanagerConfig:
  enabled: false
  # Default: the release's. Name the Alertmanager's own, where the route may get every namespace's alerts. The
  # operator reads the webhook's Secret, and the TLS one if any, from this namespace.
  namespace: ""

# The rules as a file, for a Prometheus without the operator.
rulesConfigMap:
  enabled: false
  # Default: the release's.
  namespace: ""

# Thresholds, durations and links of the alerts (docs/alerts.md), such as `climbingPods: 25`.
alerts: {}

dashboards:
  enabled: false
  # Default: the release's.
  namespace: ""
  labels:
    grafana_dashboard: "1"
  annotations: {}

networkPolicy:
  enabled: false
  # Who may reach /metrics and /webhook.
  from:
    - namespaceSelector:
        matchLabels:
          kubernetes.io/metadata.name: monitoring
  # Who may reach the findings page, if it is exposed.
  pageFrom: []

resources:
  requests:
    cpu: 50m
    memory: 192Mi
  limits:
    memory: 1Gi

# On OpenShift, set the three numbers to null.
podSecurityContext:
  runAsNonRoot: true
  runAsUser: 65532
  runAsGroup: 65532
  fsGroup: 65532
  seccompProfile:
    type: RuntimeDefault

# Inside a mesh with strict mTLS, scrapes and webhooks from outside it would be refused.
podLabels:
  sidecar.istio.io/inject: "false"
  istio.io/dataplane-mode: none
podAnnotations: {}
env: []
nodeSelector: {}
tolerations: []
affinity: {}
priorityClassName: ""
