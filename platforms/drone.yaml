platforms:
  - name: drone
    match:
      - labels: {io.drone: "true"}
    # Container names are random. A step that has not begun runs the placeholder, and may yet be given its own image.
    othersAreMains: true
    helpers: [{repository: drone/placeholder}, {repository: "*/drone/placeholder"}]
    owner: {kind: DroneRepo, from: [{label: io.drone.repo.name}]}
    runId: [{label: io.drone.build.number}]
    advice: Check that the Drone runner was not restarted during the build, as only it deletes the pod.
