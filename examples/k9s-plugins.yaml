# Copy this file to ~/.config/k9s/plugins/kube-limbo.yaml. `k9s info` names the folder on your system.
# The names are passed as arguments, so that the shell never reads them as commands.
plugins:
  limbo-explain:
    shortCut: Shift-E
    description: Limbo explain
    scopes: [pods, jobs]
    command: env
    args:
      - KUBECONFIG=$KUBECONFIG
      - sh
      - -c
      - &run 'kube-limbo "$@"; printf "\nPress Enter to return to k9s. "; read -r _'
      - sh
      - explain
      - --context=$CONTEXT
      - $NAMESPACE/$RESOURCE_NAME/$NAME
  # fix shows its plan and asks first. k9s hides a dangerous plugin in read-only mode.
  limbo-fix:
    shortCut: Shift-X
    description: Limbo fix
    scopes: [pods, jobs]
    dangerous: true
    command: env
    args: [KUBECONFIG=$KUBECONFIG, sh, -c, *run, sh, fix, --context=$CONTEXT, $NAMESPACE/$RESOURCE_NAME/$NAME]
