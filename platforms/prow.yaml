platforms:
  - name: prow
    match:
      - labels: {created-by-prow: "true"}
    # A job with one container calls it test, and one with several keeps their names.
    othersAreMains: true
    # It uploads logs and artifacts once each main's wrapper has written its marker file.
    waitingHelpers: [sidecar]
    setUpInitContainers: [clonerefs, initupload, place-entrypoint]
    # The label is cut to 63 characters.
    owner: {kind: ProwJob, from: [{annotation: prow.k8s.io/job}, {label: prow.k8s.io/job}]}
    runId: [{label: prow.k8s.io/id}]
    remakesDeleted: true
    readWhen: []
    advice: Check that Prow's sinker is running, and set pod_running_timeout in Plank's configuration.
