# Init containers that hold no work, so that a pod in which only they have run may be deleted.
# A name must be the product's own. A generic one belongs to a platform's entry, or needs its image.
setUpInitContainers:
  # Service meshes redirect the pod's traffic, or check that their plugin has.
  - istio-init
  - istio-validation
  - linkerd-init
  - linkerd-network-validator
  - kuma-init
  - kuma-validation
  - osm-init
  - {repository: "*/aws-appmesh-proxy-route-manager"}
  # Secret injectors copy a program into the pod, or fetch its secrets.
  - azwi-proxy-init
  - copy-vault-env
  - copy-secret-init
  - copy-secrets-init
  - copy-azurekeyvault-env
  - copy-berglas-bin
  - copy-op-bin
  - infisical-agent-init
  - akeyless-init
  - {repository: "*conjur-authn-k8s-client"}
  - {repository: "*/conjur-kubernetes-authenticator"}
  - {repository: "*/conjur-openshift-authenticator"}
  - {repository: "*/secrets-provider-for-k8s"}
  # Tracing agents copy their libraries.
  - "opentelemetry-auto-instrumentation*"
  - datadog-init-apm-inject
  - "datadog-lib-*-init"
  - dynatrace-operator
  - install-oneagent
  # It only clones a repository.
  - {repository: "*/git-sync"}
# These hold no work either, and are a finding sooner. Velero's restore-wait is left out, since a restore can take hours.
waitingInitContainers: [vault-agent-init, "consul-connect-inject-init*"]
