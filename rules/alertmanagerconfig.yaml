# Generated from tools/rules. To change a setting, see docs/alerts.md.
# By default the operator limits this route to alerts about its own namespace. Apply it in the Alertmanager's
# namespace, and set spec.alertmanagerConfigMatcherStrategy.type: OnNamespaceExceptForAlertmanagerNamespace on
# the Alertmanager (operator 0.84 or later). Or use the plain route.
apiVersion: monitoring.coreos.com/v1alpha1
kind: AlertmanagerConfig
metadata:
  name: kube-limbo
  labels:
    app.kubernetes.io/name: kube-limbo
    release: kube-prometheus-stack
spec:
  route:
    matchers:
      - name: alertname
        matchType: '='
        value: LimboRemediate
    receiver: kube-limbo
    groupBy:
      - cluster
      - namespace
    groupWait: 10s
    groupInterval: 30s
    repeatInterval: 50s
  receivers:
    - name: kube-limbo
      webhookConfigs:
        - url: http://kube-limbo.kube-limbo.svc:8080/webhook
          sendResolved: false
          httpConfig:
            authorization:
              type: Bearer
              credentials:
                name: kube-limbo-webhook
                key: token
