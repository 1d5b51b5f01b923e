platforms:
  # Only the elected replica serves artifacts, and the others fail their readiness probe until they take over.
  - name: flux
    match:
      - {repository: source-controller}
      - {repository: "*/source-controller"}
      - {repository: "*/source-controller-fips"}
      # Hardened builds and flat mirrors put the project's name into the image's.
      - {repository: "*flux*source-controller*"}
      - {repository: "*fluxcd/source-watcher"}
    standbysBy: [{label: app}, {field: controller, stem: true}]
