platforms:
  - name: buildkite
    match:
      - labels: {buildkite.com/job-uuid: "*"}
    main: [agent]
    # checkout and the command containers, which can have any name, take their orders from the agent.
    dependents: ["*"]
    sidecars: [{name: "sidecar-*"}]
    setUpInitContainers: [copy-agent, "imagecheck-*", "imagepullcheck-*"]
    owner: {kind: BuildkitePipeline, from: [{annotation: buildkite.com/pipeline-slug}, {label: buildkite.com/pipeline-slug}]}
    runId: [{label: buildkite.com/job-uuid}]
    advice: Check that Buildkite's agent-stack-k8s controller is running, and set its job-active-deadline-seconds.
