# Kubeflow Pipelines too: each run is a Workflow named after its pipeline.
platforms:
  - name: argo
    match:
      - labels: {workflows.argoproj.io/workflow: "*"}
    main: [main]
    # They save outputs and artifacts once main's wrapper has written its exit code to a file.
    waitingHelpers: [wait, supervisor, "artifact-plugin-*"]
    setUpInitContainers: [init, kfp-launcher]
    owner: {kind: Workflow, from: [{label: workflows.argoproj.io/workflow, stem: true}]}
    runId: [{label: pipeline/runid}, {label: workflows.argoproj.io/workflow}]
    completeUnder: [{kind: Workflow}]
    readWhen: [{labels: {workflows.argoproj.io/completed: "true"}}]
    advice: Set activeDeadlineSeconds and a podGC strategy on the Workflow.
