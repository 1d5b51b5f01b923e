platforms:
  # Airflow names each SparkApplication anew, so the DAG is the owner that lasts.
  - name: airflow-spark
    match:
      - labels: {spark_kubernetes_operator: "True", spark-role: "*", dag_id: "*"}
    main: [spark-kubernetes-driver, spark-kubernetes-executor, executor]
    owner: {kind: AirflowDag, from: [{label: dag_id}]}
    runId: [{label: run_id}]
    completeUnder: [{kind: SparkApplication}, {kind: Pod}]
  - name: airflow
    match:
      - labels: {kubernetes_executor: "True"}
      - labels: {kubernetes_pod_operator: "True"}
    main: [base]
    # It holds the task's result until Airflow has read it.
    helpers: [airflow-xcom-sidecar]
    setUpInitContainers: [git-sync-init, git-sync-clone, dags-git-clone, kerberos-init, wait-for-airflow-migrations]
    owner: {kind: AirflowDag, from: [{label: dag_id}]}
    runId: [{annotation: run_id}, {label: run_id}]
    advice: Run "airflow kubernetes cleanup-pods" on a schedule, and set active_deadline_seconds on pod operator tasks.
