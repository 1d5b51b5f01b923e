platforms:
  - name: metaflow
    match:
      - annotations: {metaflow/flow_name: "*"}
    owner: {kind: MetaflowFlow, from: [{annotation: metaflow/flow_name}]}
    runId: [{annotation: metaflow/run_id}]
