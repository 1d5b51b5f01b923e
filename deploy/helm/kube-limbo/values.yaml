# The table in docs/chart.md is generated from these comments. With the defaults, kube-limbo's account can change nothing.

image:
  # No image is published. Build the Dockerfile, then load it into the nodes under this name, or push it and set this.
  repository: localhost/kube-limbo
  # Default: the chart's version.
  tag: ""
  # Outranks the tag.
  digest: ""
  pullPolicy: IfNotPresent
imagePullSecrets: []

# Replicas share one budget, and alerts count each pod once. Two or more get a PodDisruptionBudget, and are
# spread over nodes.
replicas: 1

# Watch only these, with Roles alone: nothing cluster-wide is installed, not even the admission policy.
# complete-pod then needs an administrator to apply deploy/manifests/phase-lock.yaml first.
namespaces: []
# Neither watched nor touched.
namespacesDenylist: []

# The configuration file (docs/configuration.md), less `remediation.evidence` and `remediation.stateNamespace`.
# The account's permissions follow from it. A change restarts the pods.
config:
  remediation:
    # disabled, dry-run or enforce. With enforce, list the actions too:
    #   actions: [complete-pod, delete-pod]
    #   enforceNamespaces: [awx, ci-*]
    #   enforceNamespaceSelector: kube-limbo/enforce=true
    mode: dry-run
    # With alert it acts when Alertmanager calls the webhook. With watch it acts at once, with no Prometheus, Alertmanager or token.
    trigger: alert

webhook:
  # A Secret in the release's namespace with the key `token`. Without one the webhook is closed.
  existingSecret: ""

# Each pod's manifest, Events and last log lines, saved before an action.
evidence:
  enabled: true
  claim:
    # Default: true under enforce. True also serves a PersistentVolume that you provide. With false, the evidence is
    # lost whenever the pod is replaced.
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
  # Puts the findings page on the Service's port 8081, over IPv4. It has no login and shows every tenant's pods.
  expose: false
  # The names under which a proxy or an Ingress serves it. The Service's own need no entry.
  allowedHosts: []

tls:
  # A Secret with tls.crt, tls.key and ca.crt, for SERVICE.NAMESPACE.svc. Both ports then serve HTTPS, so a
  # scrape job of your own needs a `tls_config`.
  existingSecret: ""

# For the Prometheus Operator. kube-prometheus-stack selects these objects by the name of its own release.
operatorLabels:
  release: kube-prometheus-stack
serviceMonitor:
  enabled: false
  interval: 30s
  relabelings: []
# Enable the rules in one release for each Prometheus.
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

# Thresholds, durations and links of the alerts (docs/alerts.md), such as `climbingPods: 25`. The chart sets
# `webhookUrl`, `webhookSecret` and `release` itself.
alerts: {}

# A ConfigMap for Grafana's sidecar.
dashboards:
  enabled: false
  # Default: the release's. Set it if the sidecar watches only its own.
  namespace: ""
  labels:
    grafana_dashboard: "1"
  annotations: {}

# Limits ingress only.
networkPolicy:
  enabled: false
  # Who may reach /metrics and /webhook.
  from:
    - namespaceSelector:
        matchLabels:
          kubernetes.io/metadata.name: monitoring
  # Who may reach the findings page, if it is exposed.
  pageFrom: []

# See docs/performance.md for sizing.
resources:
  requests:
    cpu: 50m
    memory: 256Mi
  limits:
    memory: 1Gi

# Meets the restricted level. On OpenShift, set the three numbers to null.
podSecurityContext:
  runAsNonRoot: true
  runAsUser: 65532
  runAsGroup: 65532
  fsGroup: 65532
  seccompProfile:
    type: RuntimeDefault

# These keep the pod out of Istio, where strict mTLS would refuse scrapes and webhooks from outside. If Prometheus and
# Alertmanager are in the mesh, set both to null.
podLabels:
  sidecar.istio.io/inject: "false"
  istio.io/dataplane-mode: none
podAnnotations: {}
env: []
nodeSelector: {}
tolerations: []
affinity: {}
priorityClassName: ""
