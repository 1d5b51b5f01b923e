platforms:
  - name: spark
    match:
      - labels: {spark-role: "*"}
    # Spark 2 calls it executor.
    main: [spark-kubernetes-driver, spark-kubernetes-executor, executor]
    owner:
      kind: SparkApplication
      from:
        - {label: sparkoperator.k8s.io/scheduled-app-name}
        - {label: sparkoperator.k8s.io/app-name, stem: true}
        - {label: spark-app-name, stem: true}
    runId: [{label: spark-app-selector}]
    # An executor's controller is its driver's pod.
    completeUnder: [{kind: SparkApplication}, {kind: Pod}]
    group:
      by: [{label: spark-app-selector}]
      leader: [{labels: {spark-role: driver}}]
      followers: [{labels: {spark-role: executor}}]
      # In client mode the driver is no pod, or has no such label. An executor loses its controller with its driver's pod.
      alwaysLed: [{labels: {sparkoperator.k8s.io/launched-by-spark-operator: "true"}, controller: None}]
    advice: Make sidecars init containers with restartPolicy Always in the pod templates, and set timeToLiveSeconds on the SparkApplication.
