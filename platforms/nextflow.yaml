platforms:
  - name: nextflow
    match:
      - labels: {nextflow.io/processName: "*"}
    owner: {kind: NextflowProcess, from: [{label: nextflow.io/processName}]}
    runId: [{label: nextflow.io/runName}]
