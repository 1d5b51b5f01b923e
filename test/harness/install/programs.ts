import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { cached } from "./cache.js";
import { fromConda } from "./conda.js";
import { installedDebian, unpackDebian } from "./debian.js";

export type KubernetesVersion = "1.34" | "1.30";
export const DEFAULT_KUBERNETES = (process.env.LIMBO_TEST_KUBERNETES || "1.34") as KubernetesVersion;

/** The folder of etcd, kubectl, the kubelet and the control plane. */
export function kubernetesPrograms(version: KubernetesVersion): Promise<string> {
  const packages = ["server", "node", "client"].map((part) => `kubernetes-${part}=${version}`);
  return fromConda(`kubernetes-${version}`, [...packages, "etcd=3.4"]);
}

/** The root of an unpacked containerd, runc, CNI plugins and busybox. */
export function containerRuntime(): Promise<string> {
  const packages = ["containerd", "runc", "containernetworking-plugins", "busybox-static"];
  return cached("container-runtime", (dir) => unpackDebian(dir, packages));
}

/** Debian's Alertmanager reads its templates from a fixed path, so it gets a private /usr/share. */
function withPrivateShare(name: string): string {
  return `#!/bin/sh
root=$(dirname "$(readlink -f "$0")")
[ "$(id -u)" = 0 ] || as_root=--map-root-user
exec unshare $as_root --mount sh -c 'mount --bind "$0/usr/share" /usr/share && exec "$0/usr/bin/${name}" "$@"' "$root" "$@"
`;
}

function monitoring(): Promise<string> {
  return cached("prometheus", async (dir) => {
    await unpackDebian(dir, ["prometheus", "prometheus-alertmanager"]);
    writeFileSync(join(dir, "alertmanager"), withPrivateShare("prometheus-alertmanager"), { mode: 0o755 });
    writeFileSync(join(dir, "amtool"), withPrivateShare("amtool"), { mode: 0o755 });
  });
}

const PROGRAMS = {
  kubectl: async () => join(await fromConda("kubectl", ["kubernetes-client=1.34"]), "kubectl"),
  helm: async () => join(await fromConda("helm", ["kubernetes-helm=4.2"]), "helm"),
  kustomize: async () => join(await fromConda("kustomize", ["kustomize=5"]), "kustomize"),
  zsh: async () => join(await fromConda("shells", ["zsh", "fish"]), "zsh"),
  fish: async () => join(await fromConda("shells", ["zsh", "fish"]), "fish"),
  actionlint: async () => join(await fromConda("actionlint", ["actionlint=1.7"]), "actionlint"),
  prometheus: async () => join(await monitoring(), "usr/bin/prometheus"),
  promtool: async () => join(await monitoring(), "usr/bin/promtool"),
  alertmanager: async () => join(await monitoring(), "alertmanager"),
  amtool: async () => join(await monitoring(), "amtool"),
  registry: async () =>
    join(await cached("registry", (dir) => unpackDebian(dir, ["docker-registry"])), "usr/bin/docker-registry"),
  chromium: () => installedDebian("chromium"),
  buildah: () => installedDebian("buildah"),
} satisfies Record<string, () => Promise<string>>;

export type ProgramName = keyof typeof PROGRAMS;

/** The path of a real program, installed on first use. */
export function program(name: ProgramName): Promise<string> {
  return PROGRAMS[name]();
}
