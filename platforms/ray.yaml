platforms:
  # With its second autoscaler, KubeRay gives workers restartPolicy Never. A RayJob's submitter is an ordinary Job.
  - name: ray
    match:
      - {controller: RayCluster}
    runsForever: true
waitingInitContainers: [wait-gcs-ready]
