#!/usr/bin/env bash
# Holds the network and mount namespaces of one more node, with a cable to the cluster's bridge.
# usage: join.sh BUSYBOX STATE_DIR NODE_NAME NODE_ADDRESS POD_RANGE GATEWAY
set -euo pipefail
busybox=$1 state=$2 node_name=$3 node_address=$4 pod_range=$5 gateway=$6
[[ $(tr '\0' ' ' </proc/1/cmdline) == *init.sh* ]] || { echo "join.sh must run in a test cluster" >&2 && exit 1; }
on_first_node() { nsenter --target=1 --net "$busybox" "$@"; }

"$busybox" hostname "$node_name"
"$busybox" ip link set lo up
# Busybox cannot name a peer, so the pair is veth0 and this.
cable=cable${node_address##*.}
"$busybox" ip link add "$cable" type veth
"$busybox" ip link set "$cable" netns 1
on_first_node ip link set "$cable" master node0
on_first_node ip link set "$cable" up
on_first_node ip route add "$pod_range" via "$node_address"
"$busybox" ip addr add "$node_address/24" dev veth0
"$busybox" ip link set veth0 up
"$busybox" ip route add default via "$gateway"

for dir in /run /var/log /var/lib; do
  mount -t tmpfs none $dir
  mount --make-rshared $dir
done

echo $$ >"$state/machine.pid"
exec sleep infinity
