platforms:
  - name: jenkins
    match:
      - labels: {jenkins: slave}
      # The Helm chart replaces the label above.
      - labels: {jenkins/label: "*"}
    main: [jnlp]
    # The others take their commands through the agent, so without it none has work.
    sidecars: [{name: "*"}]
    runId: [{annotation: runUrl}]
    advice: Turn on garbage collection in the Kubernetes cloud's settings in Jenkins.
