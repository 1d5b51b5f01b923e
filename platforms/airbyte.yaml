platforms:
  - name: airbyte
    match:
      - labels: {airbyte: job-pod}
    setUpInitContainers: [init]
    owner: {kind: Airbyte, from: [{label: airbyte}]}
    runId: [{label: job_id}]
