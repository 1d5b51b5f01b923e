# Only containers with no work of their own: a match may be stopped once the mains have ended.
# A name must be the product's own. A generic one belongs to a platform's entry, or needs its image.
# Vault's and Istio's images are not matched, because Jobs also run them as their main. Nor is fluentd, for the same reason.
sidecars:
  - name: istio-proxy
    proxy: true
    quit: {port: 15020, path: /quitquitquit}
    lastingFix: 'Annotate the pod template with sidecar.istio.io/nativeSidecar: "true".'
    lastingAnnotations: {sidecar.istio.io/nativeSidecar: "true"}
  - name: linkerd-proxy
    proxy: true
    quit: {port: 4191, path: /shutdown}
    lastingFix: 'Annotate the pod template with config.linkerd.io/proxy-enable-native-sidecar: "true". An older Linkerd takes the prefix config.beta.linkerd.io or config.alpha.linkerd.io.'
    lastingAnnotations: {config.linkerd.io/proxy-enable-native-sidecar: "true"}
  - name: consul-dataplane
    proxy: true
    quit: {port: 20600, path: /graceful_shutdown}
    lastingFix: 'Annotate the pod template with consul.hashicorp.com/enable-consul-dataplane-as-sidecar: "true", or on an older Consul end the work with a POST to http://127.0.0.1:20600/graceful_shutdown.'
    lastingAnnotations: {consul.hashicorp.com/enable-consul-dataplane-as-sidecar: "true"}
  # A pod with several services has one for each, and each has its own quit port.
  - {name: "consul-dataplane-*", repository: "*consul-dataplane*", proxy: true}
  - name: kuma-sidecar
    proxy: true
    lastingFix: Upgrade Kuma, which now always injects a native sidecar.
  - name: vault-agent
    quit: {port: 8200, path: /agent/v1/quit}
    lastingFix: 'If the secrets need no renewal, annotate the pod template with vault.hashicorp.com/agent-pre-populate-only: "true".'
    lastingAnnotations: {vault.hashicorp.com/agent-pre-populate-only: "true"}
  - name: daprd
    quit: {port: 3500, path: /v1.0/shutdown}
    lastingFix: 'Annotate the pod template with dapr.io/enable-native-sidecar: "true", or on an older Dapr end the work with a POST to /v1.0/shutdown.'
    lastingAnnotations: {dapr.io/enable-native-sidecar: "true"}
  - name: azwi-proxy
    proxy: true
    lastingFix: Upgrade Azure Workload Identity to 1.5 or later, which injects a native sidecar.
  - name: opentelemetry-auto-instrumentation
    lastingFix: Remove the annotation instrumentation.opentelemetry.io/inject-go from the pod template.
  - name: otc-container
    lastingFix: Upgrade the OpenTelemetry Operator to 0.132 or later, which injects a native sidecar.
  - name: datadog-agent-injected
    lastingFix: Remove the label agent.datadoghq.com/sidecar from the pod template, or write the agent into it as a native sidecar.
  - {name: jaeger-agent, repository: "*jaeger-agent*"}
  # App Mesh calls its containers envoy and xray-daemon.
  - {repository: "*/aws-appmesh-envoy", proxy: true}
  - {repository: "*/aws-xray-daemon"}
  # Cloud SQL Auth Proxy 1, which has no quit endpoint, and 2.
  - {repository: "*/cloudsql-docker/gce-proxy", proxy: true}
  - {repository: "*/cloud-sql-proxy", proxy: true, quit: {port: 9091, path: /quitquitquit}}
  - {name: cloud-sql-proxy, proxy: true, quit: {port: 9091, path: /quitquitquit}}
  - {repository: "*/alloydb-auth-proxy", proxy: true, quit: {port: 9091, path: /quitquitquit}}
  # Conjur's authenticator, published under three names.
  - {repository: "*conjur-authn-k8s-client"}
  - {repository: "*/conjur-kubernetes-authenticator"}
  - {repository: "*/conjur-openshift-authenticator"}
# It may have writes to flush to its bucket.
helpers: [gke-gcsfuse-sidecar]
