platforms:
  - name: volcano
    match:
      - {controller: Job.batch.volcano.sh}
    # On a failure Volcano reads the first container's exit code, which may be a sidecar's.
    completeUnder: [{kind: Job, onlySucceeded: true}]
    remakesDeleted: true
    readWhen: []
