platforms:
  # kubectl debug node/NAME leaves this pod behind, with the node's files mounted in it.
  - name: node-debugger
    match:
      - {name: "node-debugger-*", controller: None}
    grace: {running: 1d}
    advice: Delete a node's debug pod when you leave it, as kubectl does not.
