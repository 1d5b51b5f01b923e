# Generated from deploy/helm/kube-limbo, with its default values, by `npm run generate:manifests`.
apiVersion: v1
kind: Namespace
metadata:
  name: kube-limbo
  labels:
    pod-security.kubernetes.io/enforce: restricted
---
# Source: kube-limbo/templates/rbac.yaml
apiVersion: v1
kind: ServiceAccount
metadata:
  name: kube-limbo
  namespace: "kube-limbo"
  labels:
    app.kubernetes.io/instance: kube-limbo
    app.kubernetes.io/name: kube-limbo
---
# Source: kube-limbo/templates/config.yaml
apiVersion: v1
kind: ConfigMap
metadata:
  name: kube-limbo
  namespace: "kube-limbo"
  labels:
    app.kubernetes.io/instance: kube-limbo
    app.kubernetes.io/name: kube-limbo
data:
  config.yaml: |
    remediation:
      evidence:
        directory: /var/lib/kube-limbo/evidence
        logLines: 100
        maxSize: 100Mi
      mode: dry-run
      trigger: alert
---
# Source: kube-limbo/templates/rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: kube-limbo.kube-limbo.watch
  labels:
    app.kubernetes.io/instance: kube-limbo
    app.kubernetes.io/name: kube-limbo
rules:
  - apiGroups: [""]
    resources: [pods]
    verbs: [get, list, watch]
  - apiGroups: ["batch"]
    resources: [jobs]
    verbs: [get, list, watch]
  - apiGroups: ["batch"]
    resources: [cronjobs]
    verbs: [get]
  - apiGroups: [""]
    resources: [events]
    verbs: [list]
  - apiGroups: ["batch"]
    resources: [cronjobs]
    verbs: [list, watch]
  - apiGroups: [""]
    resources: [persistentvolumeclaims]
    verbs: [list, watch]
  - apiGroups: ["resource.k8s.io"]
    resources: [resourceclaims]
    verbs: [list, watch]
  - apiGroups: [""]
    resources: [namespaces]
    verbs: [get, list, watch]
  - apiGroups: [""]
    resources: [nodes]
    verbs: [get]
  - apiGroups: [""]
    resources: [nodes]
    verbs: [list, watch]
  - apiGroups: ["admissionregistration.k8s.io"]
    resources: [validatingadmissionpolicies]
    verbs: [list]
  - apiGroups: ["admissionregistration.k8s.io"]
    resources: [validatingadmissionpolicybindings]
    verbs: [list]
---
# Source: kube-limbo/templates/rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: kube-limbo.kube-limbo.watch
  labels:
    app.kubernetes.io/instance: kube-limbo
    app.kubernetes.io/name: kube-limbo
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: kube-limbo.kube-limbo.watch
subjects:
  - kind: ServiceAccount
    name: kube-limbo
    namespace: "kube-limbo"
---
# Source: kube-limbo/templates/rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: kube-limbo.kube-limbo.state
  namespace: "kube-limbo"
  labels:
    app.kubernetes.io/instance: kube-limbo
    app.kubernetes.io/name: kube-limbo
rules:
  - apiGroups: [""]
    resources: [configmaps]
    resourceNames: [kube-limbo-state]
    verbs: [get, list, watch]
---
# Source: kube-limbo/templates/rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: kube-limbo.kube-limbo.state
  namespace: "kube-limbo"
  labels:
    app.kubernetes.io/instance: kube-limbo
    app.kubernetes.io/name: kube-limbo
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: kube-limbo.kube-limbo.state
subjects:
  - kind: ServiceAccount
    name: kube-limbo
    namespace: "kube-limbo"
---
# Source: kube-limbo/templates/service.yaml
apiVersion: v1
kind: Service
metadata:
  name: kube-limbo
  namespace: "kube-limbo"
  labels:
    app.kubernetes.io/instance: kube-limbo
    app.kubernetes.io/name: kube-limbo
spec:
  selector:
    app.kubernetes.io/name: kube-limbo
    app.kubernetes.io/instance: "kube-limbo"
  ports:
    - name: http
      port: 8080
---
# Source: kube-limbo/templates/deployment.yaml
apiVersion: apps/v1
kind: Deployment
metadata:
  name: kube-limbo
  namespace: "kube-limbo"
  labels:
    app.kubernetes.io/instance: kube-limbo
    app.kubernetes.io/name: kube-limbo
spec:
  replicas: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: kube-limbo
      app.kubernetes.io/instance: "kube-limbo"
  template:
    metadata:
      labels:
        app.kubernetes.io/instance: kube-limbo
        app.kubernetes.io/name: kube-limbo
        istio.io/dataplane-mode: none
        sidecar.istio.io/inject: "false"
      annotations:
        checksum/config: 66027aad311d4fe8bfe68cc8bd900b3a1ca50ad1099e46385bad5cb6c08f9fde
        prometheus.io/port: "8080"
        prometheus.io/scheme: http
        prometheus.io/scrape: "true"
    spec:
      serviceAccountName: kube-limbo
      enableServiceLinks: false
      securityContext:
        fsGroup: 65532
        runAsGroup: 65532
        runAsNonRoot: true
        runAsUser: 65532
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: kube-limbo
          image: "localhost/kube-limbo:0.2.0"
          imagePullPolicy: IfNotPresent
          args:
            - serve
            - --config=/etc/kube-limbo/config/config.yaml
          ports:
            - name: http
              containerPort: 8080
          # Not on /readyz: a restart would not help while the API server is away.
          livenessProbe:
            httpGet: {path: /healthz, port: 8080, scheme: HTTP}
            periodSeconds: 20
            timeoutSeconds: 10
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /readyz, port: 8080, scheme: HTTP}
            periodSeconds: 5
            timeoutSeconds: 5
          resources:
            limits:
              memory: 1Gi
            requests:
              cpu: 50m
              memory: 256Mi
          # So that `kubectl describe` shows why a configuration was refused.
          terminationMessagePolicy: FallbackToLogsOnError
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          # No subPath, so that a new token or certificate reaches the running pod.
          volumeMounts:
            - {name: config, mountPath: /etc/kube-limbo/config, readOnly: true}
            - {name: evidence, mountPath: /var/lib/kube-limbo/evidence}
      volumes:
        - name: config
          configMap:
            name: kube-limbo
        - name: evidence
          emptyDir: {}
