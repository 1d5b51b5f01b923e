platforms:
  - name: gitlab-runner
    match:
      - labels: {manager.runner.gitlab.com/name: "*"}
    main: [build]
    # It uploads artifacts and the cache.
    helpers: [helper]
    sidecars: [{name: "svc-*"}]
    setUpInitContainers: [init-permissions]
    # A runner's name defaults to its host's: the manager pod's, new at each rollout.
    owner: {kind: GitLabRunner, from: [{label: manager.runner.gitlab.com/name, stem: true}]}
    runId: [{annotation: job.runner.gitlab.com/id}]
    timeoutFrom: {annotation: job.runner.gitlab.com/timeout}
    advice: Turn on the runner's FF_USE_POD_ACTIVE_DEADLINE_SECONDS flag, or deploy GitLab Runner Pod Cleanup.
