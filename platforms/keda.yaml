platforms:
  - name: keda
    match:
      - labels: {scaledjob.keda.sh/name: "*"}
    owner: {kind: ScaledJob, from: [{label: scaledjob.keda.sh/name}]}
