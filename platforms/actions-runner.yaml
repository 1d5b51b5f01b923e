platforms:
  - name: actions-runner
    match:
      - labels: {actions.github.com/scale-set-name: "*"}
      - labels: {runner-deployment-name: "*"}
      - labels: {runnerset-name: "*"}
    main: [runner]
    sidecars: [{name: dind}, {name: docker}]
    setUpInitContainers: [init-dind-externals]
    owner:
      kind: ActionsRunner
      from: [{label: actions.github.com/scale-set-name}, {label: runner-deployment-name}, {label: runnerset-name}]
    advice: Make the Docker daemon an init container with restartPolicy Always, and check that the runner controller is running.
