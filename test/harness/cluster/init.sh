#!/usr/bin/env bash
# Process 1 of a test cluster's private namespaces: when it ends, the kernel ends everything in the cluster.
# usage: init.sh BUSYBOX STATE_DIR NODE_NAME NODE_ADDRESS SERVICE_ADDRESS
set -euo pipefail
busybox=$1 state=$2 node_name=$3 node_address=$4 service_address=$5
((BASHPID == 1)) || { echo "init.sh must be process 1 of new namespaces" >&2 && exit 1; }

"$busybox" hostname "$node_name"
"$busybox" ip link set lo up
# A bridge that leads only to the other nodes. Without a MAC address of its own, it would take each new port's.
"$busybox" ip link add node0 type bridge
"$busybox" ip link set node0 address 02:00:00:00:00:01
"$busybox" ip addr add "$node_address/24" dev node0
# There is no kube-proxy, so the node itself holds the address of the `kubernetes` Service.
"$busybox" ip addr add "$service_address/32" dev node0
"$busybox" ip link set node0 up
"$busybox" ip route add default dev node0
# Of this network namespace only.
echo 1 >/proc/sys/net/ipv4/ip_forward

for dir in /run /var/log /var/lib; do
  mount -t tmpfs none $dir
  mount --make-rshared $dir
done

# The kubelet rewrites these machine-wide settings unless it reads the values it wants.
for setting in vm/overcommit_memory=1 vm/panic_on_oom=0 kernel/panic=10 kernel/panic_on_oops=1 \
  kernel/keys/root_maxkeys=1000000 kernel/keys/root_maxbytes=25000000; do
  path=/proc/sys/${setting%=*}
  echo "${setting#*=}" >"/run/sysctl.${path##*/}"
  if [[ -e $path ]]; then mount --bind "/run/sysctl.${path##*/}" "$path"; fi
done

echo ready
# Standard input closes when the test process ends, even by SIGKILL. Meanwhile bash reaps the orphans.
cat >/dev/null

# The containers' cgroups belong to the machine and would outlive the namespaces.
shopt -s nullglob
for machine in 1 $(cat /dev/null "$state"/*/machine.pid); do
  for bundle in /proc/"$machine"/root/run/containerd/io.containerd.runtime.v2.task/k8s.io/*; do
    nsenter --target="$machine" --mount \
      runc --root /run/containerd/runc/k8s.io delete --force "${bundle##*/}" 2>/dev/null || true
  done
done
rm -rf --one-file-system "$state"
