# Kubeflow Pipelines are Argo Workflows.
platforms:
  - name: kubeflow-katib
    match:
      - labels: {katib.kubeflow.org/trial: "*"}
    # They report the trial's result after training has ended.
    helpers: [metrics-collector, metrics-logger-and-collector]
    owner: {kind: KatibExperiment, from: [{label: katib.kubeflow.org/experiment}]}
    runId: [{label: katib.kubeflow.org/trial}]
    completeUnder:
      - {kind: PyTorchJob}
      - {kind: TFJob}
      - {kind: XGBoostJob}
      - {kind: PaddleJob}
      - {kind: JAXJob}
      - {kind: MXJob}
      - {kind: MPIJob}
  # The training operators count only phases, and make a deleted pod again while its job runs.
  - name: kubeflow-training
    match:
      - {controller: PyTorchJob}
      - {controller: TFJob}
      - {controller: XGBoostJob}
      - {controller: PaddleJob}
      - {controller: JAXJob}
      - {controller: MXJob}
      - {controller: MPIJob}
    completeUnder:
      - {kind: PyTorchJob}
      - {kind: TFJob}
      - {kind: XGBoostJob}
      - {kind: PaddleJob}
      - {kind: JAXJob}
      - {kind: MXJob}
      - {kind: MPIJob}
    setUpInitContainers: [init-pytorch, kubectl-delivery]
    group:
      by: [{label: training.kubeflow.org/job-name}, {field: controller}]
      # An MPI launcher is a pod, or a Job with pods of its own.
      leader:
        - {controller: MPIJob, name: "*-launcher"}
        - labels: {training.kubeflow.org/job-role: launcher}
        - labels: {training.kubeflow.org/replica-type: launcher}
      followers: [{controller: MPIJob}]
      alwaysLed: [{controller: MPIJob}]
    remakesDeleted: true
    readWhen: []
