platforms:
  - name: airbyte
    match:
      - labels: {airbyte: job-pod}
    owner: {kind: Airbyte, from: [{label: airbyte}]}
    runId: [{label: job_id}]
