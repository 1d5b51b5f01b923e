import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Daemon } from "../daemon.js";
import { PAUSE_IMAGE } from "../install/images.js";
import type { KubernetesVersion } from "../install/programs.js";
import { kubectlInside } from "./control-plane.js";
import type { Machine, Sandbox } from "./sandbox.js";

export const IMPORT_IMAGE = ["--namespace=k8s.io", "images", "import"];

export async function startContainerd(machine: Machine, runtime: string, imageArchive: string): Promise<void> {
  const ipam = { type: "host-local", subnet: machine.podRange, routes: [{ dst: "0.0.0.0/0" }] };
  const plugins = [{ type: "bridge", bridge: "cni0", isGateway: true, ipam }];
  const networks = join(machine.dir, "cni");
  mkdirSync(networks);
  writeFileSync(join(networks, "pods.conflist"), JSON.stringify({ cniVersion: "1.0.0", name: "pods", plugins }));
  writeFileSync(
    join(machine.dir, "containerd.toml"),
    `version = 2
disabled_plugins = ["io.containerd.internal.v1.opt"]
[plugins."io.containerd.grpc.v1.cri"]
sandbox_image = "${PAUSE_IMAGE}"
restrict_oom_score_adj = true
disable_apparmor = true
cni = { bin_dir = "${join(runtime, "usr/lib/cni")}", conf_dir = "${networks}" }
`,
  );
  const containerd = machine.start("containerd", ["--config=containerd.toml"]);
  await containerd.until("containerd", () => machine.run("ctr", [...IMPORT_IMAGE, imageArchive]));
}

function kubeletConfiguration(version: KubernetesVersion): object {
  const newerSettings = {
    failCgroupV1: false,
    featureGates: { KubeletCrashLoopBackOffMax: true },
    crashLoopBackOff: { maxContainerRestartPeriod: "1s" },
  };
  return {
    apiVersion: "kubelet.config.k8s.io/v1beta1",
    kind: "KubeletConfiguration",
    containerRuntimeEndpoint: "unix:///run/containerd/containerd.sock",
    authentication: { anonymous: { enabled: true }, webhook: { enabled: false } },
    authorization: { mode: "AlwaysAllow" },
    maxPods: 250,
    kubeAPIQPS: 500,
    kubeAPIBurst: 1000,
    registryPullQPS: 0,
    // The machine is not the kubelet's to manage.
    cgroupDriver: "cgroupfs",
    cgroupsPerQOS: false,
    enforceNodeAllocatable: [],
    failSwapOn: false,
    makeIPTablesUtilChains: false,
    localStorageCapacityIsolation: false,
    oomScoreAdj: 0,
    volumePluginDir: "/run/volume-plugins",
    evictionHard: { "memory.available": "10Mi" },
    imageGCHighThresholdPercent: 100,
    resolvConf: "",
    clusterDNS: ["127.0.0.1"],
    ...(version === "1.30" ? {} : newerSettings),
  };
}

export async function startKubelet(sandbox: Sandbox, machine: Machine, version: KubernetesVersion): Promise<Daemon> {
  writeFileSync(join(machine.dir, "kubelet.json"), JSON.stringify(kubeletConfiguration(version)));
  const flags = [
    "--config=kubelet.json",
    `--kubeconfig=${join(sandbox.dir, "kubelet.kubeconfig")}`,
    `--node-ip=${machine.address}`,
  ];
  const kubelet = machine.start("kubelet", flags);
  await kubelet.until(`${machine.name} to take pods`, async () => {
    // After a restart the Node still says Ready, so ask the kubelet itself too.
    await kubectlInside(sandbox, ["get", `--raw=/api/v1/nodes/${machine.name}/proxy/healthz`]);
    const { spec, status } = JSON.parse(await kubectlInside(sandbox, ["get", "node", machine.name, "--output=json"]));
    const ready = status.conditions.find(({ type }: { type: string }) => type === "Ready");
    if (ready.status !== "True") throw new Error(ready.message);
    return !spec.taints?.some(({ key }: { key: string }) => key.startsWith("node.kubernetes.io/"));
  });
  return kubelet;
}

/** With the pods' sandboxes, as a loss of power would. */
export async function killContainers(machine: Machine): Promise<void> {
  const tasks = "ctr --namespace=k8s.io tasks";
  // A container may end by itself in between.
  await machine.run("sh", [
    "-c",
    `for id in $(${tasks} list --quiet); do ${tasks} kill --signal=KILL $id || true; done`,
  ]);
}
