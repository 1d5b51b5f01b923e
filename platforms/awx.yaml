platforms:
  - name: awx
    match:
      - labels: {ansible-awx: "*"}
      - labels: {ansible-awx-job-id: "*"}
      - {name: "automation-job-*", controller: None}
    main: [worker]
    sidecars: [{name: authenticator}]
    setUpInitContainers: [authenticator]
    owner: {kind: AWX, from: [{field: pod, stem: true}]}
    runId: [{label: ansible-awx-job-id}]
    # AWX itself waits this long for a node.
    grace: {unschedulable: 2h}
    deleteFinished: true
    advice: In the container group's pod spec, make each sidecar an init container with restartPolicy Always, and keep RECEPTOR_RELEASE_WORK on.
