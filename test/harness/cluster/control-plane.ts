import { generateKeyPairSync, randomUUID } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Daemon } from "../daemon.js";
import { NODE_ADDRESS, type Sandbox, SERVICE_RANGE } from "./sandbox.js";

export const API_PORT = 443;
export const ETCD_URL = "http://127.0.0.1:2379";
export const CONTROLLERS_USER = "system:kube-controller-manager";

const USERS = { admin: "admin", controllers: CONTROLLERS_USER, kubelet: "kubelet" };
const CERTIFICATE = "certs/apiserver.crt";

function kubeconfigFor(sandbox: Sandbox, host: string, token: string): string {
  const cluster = {
    server: `https://${host}`,
    "tls-server-name": "kubernetes",
    "certificate-authority": join(sandbox.dir, CERTIFICATE),
  };
  return JSON.stringify({
    apiVersion: "v1",
    kind: "Config",
    "current-context": "test",
    clusters: [{ name: "test", cluster }],
    users: [{ name: "test", user: { token } }],
    contexts: [{ name: "test", context: { cluster: "test", user: "test" } }],
  });
}

/** Writes the signing key, the tokens, a `ROLE.kubeconfig` for use inside, and `host.kubeconfig` for the relay. */
export function writeCredentials(sandbox: Sandbox, relayPort: number): void {
  const write = (name: string, text: string): void => writeFileSync(join(sandbox.dir, name), text, { mode: 0o600 });
  const { privateKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });
  write("accounts.key", privateKey.export({ type: "sec1", format: "pem" }).toString());
  const lines = Object.entries(USERS).map(([role, user]) => {
    const token = randomUUID();
    write(
      `${role}.kubeconfig`,
      kubeconfigFor(sandbox, `${role === "kubelet" ? NODE_ADDRESS : "127.0.0.1"}:${API_PORT}`, token),
    );
    if (role === "admin") write("host.kubeconfig", kubeconfigFor(sandbox, `127.0.0.1:${relayPort}`, token));
    return `${token},${user},${user},system:masters\n`;
  });
  write("tokens.csv", lines.join(""));
}

export function kubectlInside(sandbox: Sandbox, args: string[]): Promise<string> {
  return sandbox.run("kubectl", ["--kubeconfig=admin.kubeconfig", "--cache-dir=/run/kubectl", ...args]);
}

export async function startEtcd(sandbox: Sandbox): Promise<void> {
  const etcd = sandbox.start("etcd", [
    "--data-dir=/run/etcd",
    "--quota-backend-bytes=8000000000",
    "--listen-peer-urls=http://127.0.0.1:2380",
    `--listen-client-urls=${ETCD_URL}`,
    `--advertise-client-urls=${ETCD_URL}`,
  ]);
  await etcd.until("etcd", () => sandbox.run("etcdctl", ["endpoint", "status"]));
}

export async function compactEtcd(sandbox: Sandbox): Promise<void> {
  // A write first, since etcd refuses to compact the same revision twice.
  const { header } = JSON.parse(await sandbox.run("etcdctl", ["put", "/compacted", "", "--write-out=json"]));
  await sandbox.run("etcdctl", ["compact", "--physical", "--command-timeout=2m", String(header.revision)]);
}

export async function startApiServer(sandbox: Sandbox, flags: string[]): Promise<Daemon> {
  const apiServer = sandbox.start("kube-apiserver", [
    `--etcd-servers=${ETCD_URL}`,
    "--cert-dir=certs",
    `--secure-port=${API_PORT}`,
    `--advertise-address=${NODE_ADDRESS}`,
    `--service-cluster-ip-range=${SERVICE_RANGE}`,
    "--token-auth-file=tokens.csv",
    "--authorization-mode=RBAC",
    "--service-account-key-file=accounts.key",
    "--service-account-signing-key-file=accounts.key",
    "--service-account-issuer=https://kubernetes.default.svc",
    "--kubelet-preferred-address-types=InternalIP",
    ...flags,
  ]);
  // Long enough to read 150,000 preloaded pods.
  await apiServer.until("the API server", () => kubectlInside(sandbox, ["get", "--raw=/readyz"]), 600_000);
  return apiServer;
}

export interface ControllerFlags {
  controllerManagerFlags?: string[];
  schedulerFlags?: string[];
}

export async function startControllers(sandbox: Sandbox, flags: ControllerFlags): Promise<void> {
  const common = [
    "--kubeconfig=controllers.kubeconfig",
    "--leader-elect=false",
    "--secure-port=0",
    "--kube-api-qps=500",
    "--kube-api-burst=1000",
  ];
  sandbox.start("kube-scheduler", [...common, ...(flags.schedulerFlags ?? [])]);
  const controllers = sandbox.start("kube-controller-manager", [
    ...common,
    "--service-account-private-key-file=accounts.key",
    `--root-ca-file=${CERTIFICATE}`,
    "--flex-volume-plugin-dir=/run/volume-plugins",
    ...(flags.controllerManagerFlags ?? []),
  ]);
  await controllers.until("the controllers", () => kubectlInside(sandbox, ["get", "serviceaccount", "default"]));
}
