# Only containers with no work of their own: a match may be stopped once the mains have ended.
# A name must be the product's own. A generic one belongs to a platform's entry, or needs its image.
# Vault's and Istio's images are not matched, because Jobs also run them as their main.
sidecars:
  - {name: istio-proxy, quit: {port: 15020, path: /quitquitquit}}
  - {name: linkerd-proxy, quit: {port: 4191, path: /shutdown}}
  - {name: vault-agent, quit: {port: 8200, path: /agent/v1/quit}}
  - {name: daprd, quit: {port: 3500, path: /v1.0/shutdown}}
  - {name: consul-dataplane, quit: {port: 20300, path: /graceful_shutdown}}
  # Cloud SQL Auth Proxy 1, which has no quit endpoint, and 2.
  - {repository: "*/cloudsql-docker/gce-proxy"}
  - {repository: "*/cloud-sql-proxy", quit: {port: 9091, path: /quitquitquit}}
  - {name: cloud-sql-proxy, quit: {port: 9091, path: /quitquitquit}}
  # Conjur's authenticator, published under three names.
  - {repository: "*conjur-authn-k8s-client"}
  - {repository: "*/conjur-kubernetes-authenticator"}
  - {repository: "*/conjur-openshift-authenticator"}
