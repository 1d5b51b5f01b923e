platforms:
  - name: velero
    match:
      - labels: {velero.io/exposer-pod-group: "*"}
      - {controller: DataUpload.velero.io}
      - {controller: DataDownload.velero.io}
      - {controller: PodVolumeBackup.velero.io}
      - {controller: PodVolumeRestore.velero.io}
    # Velero waits this long for a data mover's pod and its claim, and then gives up by itself.
    grace: {pending-timeout: 30m}
