# An inline pipeline is labelled with its run's name, and an inline task not at all: hence the stems.
platforms:
  - name: tekton-pipeline
    match:
      - labels: {tekton.dev/taskRun: "*", tekton.dev/pipeline: "*"}
    main: ["step-*"]
    waitingHelpers: [sidecar-tekton-log-results]
    setUpInitContainers: [prepare, place-scripts, place-tools, step-init, working-dir-initializer]
    owner: {kind: TektonPipeline, from: [{label: tekton.dev/pipeline, stem: true}]}
    runId: [{label: tekton.dev/pipelineRun}, {label: tekton.dev/taskRun}]
    remakesDeleted: true
    completeUnder: [{kind: TaskRun}]
    readWhen: []
    advice: Cancel the PipelineRun rather than delete its pod, and check that the Tekton controller can swap sidecars to its nop image.
  - name: tekton-task
    match:
      - labels: {tekton.dev/taskRun: "*"}
    main: ["step-*"]
    waitingHelpers: [sidecar-tekton-log-results]
    setUpInitContainers: [prepare, place-scripts, place-tools, step-init, working-dir-initializer]
    owner: {kind: TektonTask, from: [{label: tekton.dev/task}, {label: tekton.dev/taskRun, stem: true}]}
    runId: [{label: tekton.dev/taskRun}]
    remakesDeleted: true
    completeUnder: [{kind: TaskRun}]
    readWhen: []
    advice: Cancel the TaskRun rather than delete its pod, and check that the Tekton controller can swap sidecars to its nop image.
