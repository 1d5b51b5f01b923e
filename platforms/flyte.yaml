platforms:
  # Flyte names each SparkApplication after its execution, so the workflow is the owner that lasts.
  - name: flyte-spark
    match:
      - labels: {spark-role: "*", workflow-name: "*", execution-id: "*"}
    main: [spark-kubernetes-driver, spark-kubernetes-executor, executor]
    owner: {kind: FlyteWorkflow, from: [{label: workflow-name}]}
    runId: [{label: execution-id}]
    completeUnder: [{kind: SparkApplication}, {kind: Pod}]
  - name: flyte
    match:
      - annotations: {primary_container_name: "*"}
    mainFrom: {annotation: primary_container_name}
    # The uploader's prefix is a setting.
    helpers: ["*uploader", "flyte-copilot-*"]
    setUpInitContainers: ["*downloader"]
    owner: {kind: FlyteWorkflow, from: [{label: workflow-name}]}
    runId: [{label: execution-id}]
    completeUnder: [{kind: flyteworkflow}]
    readWhen: []
  # Without the annotation Flyte waits for every container.
  - name: flyte-raw
    match:
      - {labels: {workflow-name: "*", execution-id: "*"}, controller: flyteworkflow}
      # Flyte can be set to leave out the owner reference.
      - {labels: {workflow-name: "*", execution-id: "*", node-id: "*"}, controller: None}
    helpers: ["*uploader", "flyte-copilot-*"]
    setUpInitContainers: ["*downloader"]
    owner: {kind: FlyteWorkflow, from: [{label: workflow-name}]}
    runId: [{label: execution-id}]
    # On a failure it reads the first container that failed, which may be a sidecar that we stopped.
    completeUnder: [{kind: flyteworkflow, onlySucceeded: true}, {kind: None, onlySucceeded: true}]
    readWhen: []
