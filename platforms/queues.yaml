# What a scheduler says of a pod that waits its turn on purpose. Letter case does not matter.
queues:
  # Volcano's words about a gang, and those of the coscheduling plugin and Koordinator, under any scheduler name.
  - messages:
      - "*pod group is not ready*"
      - "*tasks in gang unschedulable*"
      - "*minAvailable is satisfied*"
      - "*gets rejected due to Pod * is unschedulable*"
  # The one pod of a gang that found no room is told only that.
  - scheduler: volcano*
    messages: ["*Insufficient*", "*resource fit failed*", "*queue*overused*"]
  # SchedulingSkipped is the condition's reason where the queue's quota is used up.
  - scheduler: yunikorn*
    messages: ["*waiting for cluster resources*", "*queue*quota*", SchedulingSkipped]
