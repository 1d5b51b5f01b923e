# Generated from package.json by `npm run generate`.
apiVersion: v2
type: application
name: kube-limbo
description: Finds the pods that Kubernetes never finishes on its own, counts them for Prometheus, and clears them without losing work or running it twice
version: 0.2.0
appVersion: 0.2.0
