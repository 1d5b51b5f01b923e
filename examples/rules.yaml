# Rules for what the defaults leave alone. Copy those that fit your cluster into your configuration,
# and watch them in a dry run first. The first rule that matches a finding wins.
remediation:
  rules:
    # AWX gives up on a pod that finds no node in 2 hours, and does not always manage to delete it.
    - {condition: pending-timeout, reasons: [Unschedulable], owner: {kind: AWX}, after: 3h, action: delete-pod}

    # An Airflow task whose pod is deleted fails, and is retried if its DAG says so. Keep `after` well above
    # the time for which tasks may queue for capacity.
    - {condition: pending-timeout, reasons: [Unschedulable], owner: {kind: AirflowDag}, after: 6h, action: delete-pod}

    # Pods that a node evicted or rejected, an hour after they died. With `grace: {finished: 24h}`, other finished pods too.
    - {condition: leftover, action: delete-pod}

    # A runner that has done its one job, while Docker runs on. Its controller makes a new runner; the job is not rerun.
    # kube-limbo cannot know that of another controller, so the rule has to say acceptRerun.
    - {condition: main-terminated, owner: {kind: ActionsRunner}, after: 10m, action: delete-pod, acceptRerun: true}

    # A crash loop that a new pod cures, such as one on a corrupt emptyDir. Only for pods that are labelled so.
    # An eviction honours disruption budgets, and after three tries without effect the brake holds.
    - {condition: stuck, reasons: [CrashLoop], selector: restart-cures=true, after: 1h, action: evict-pod}
