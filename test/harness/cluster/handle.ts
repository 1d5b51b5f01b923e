import { type Argv, output, type RunOptions, type RunResult, run } from "../run.js";
import { scratchDir } from "../scratch.js";
import { IMPORT_IMAGE } from "./node.js";
import { inNetworkOf } from "./sandbox.js";

// biome-ignore lint/suspicious/noExplicitAny: tests read arbitrary fields of arbitrary kinds.
export type ApiObject = Record<string, any>;

/** All that another process needs to use a running cluster. */
export interface ClusterAddress {
  kubeconfig: string;
  kubectl: string;
  version: string;
  /** Absent for a cluster that the harness did not start. */
  inside?: { pid: number; nodePids: Record<string, number>; kubeconfig: string; ctr: string };
}

export interface Cluster {
  address: ClusterAddress;
  /** An administrator's, valid for any process on the host. */
  kubeconfig: string;
  /** The API server's, such as `v1.34.3`. */
  version: string;
  /** Returns standard output, and throws if kubectl fails. */
  kubectl(args: string[], options?: RunOptions): Promise<string>;
  /** The same, for a command that may fail. */
  tryKubectl(args: string[], options?: RunOptions): Promise<RunResult>;
  apply(...objects: object[]): Promise<void>;
  /** Throws if there is no such object. */
  get(kind: string, name: string, namespace?: string): Promise<ApiObject>;
  find(kind: string, name: string, namespace?: string): Promise<ApiObject | undefined>;
  list(kind: string, namespace?: string, labelSelector?: string): Promise<ApiObject[]>;
  /** The command line that runs a program in the cluster's network, where pods can be reached by address. */
  inside(command: string, args?: string[]): Argv;
  /** An administrator's, valid for a program run by `inside`. */
  readonly insideKubeconfig: string;
  /** The path at which the host sees a node's own /run, /var/lib or /var/log. */
  pathOnNode(node: string, path: string): string;
  /** On every node. */
  importImage(archive: string): Promise<void>;
}

export async function serverVersion(kubectl: string, kubeconfig: string): Promise<string> {
  return JSON.parse(await output(kubectl, [`--kubeconfig=${kubeconfig}`, "get", "--raw=/version"])).gitVersion;
}

export function connect(address: ClusterAddress): Cluster {
  const flags = [`--kubeconfig=${address.kubeconfig}`, `--cache-dir=${scratchDir("kubectl")}`];
  const kubectl: Cluster["kubectl"] = (args, options) => output(address.kubectl, [...flags, ...args], options);
  const read = (args: string[], namespace?: string): Promise<string> =>
    kubectl(["get", "--output=json", ...(namespace ? [`--namespace=${namespace}`] : []), ...args]);
  const own = (): NonNullable<ClusterAddress["inside"]> => {
    if (!address.inside) throw new Error("Only a cluster that the harness started can be entered");
    return address.inside;
  };
  const pathOnNode: Cluster["pathOnNode"] = (node, path) => `/proc/${own().nodePids[node]}/root${path}`;
  return {
    address,
    kubeconfig: address.kubeconfig,
    version: address.version,
    kubectl,
    tryKubectl: (args, options) => run(address.kubectl, [...flags, ...args], options),
    apply: async (...items) => {
      const input = JSON.stringify({ apiVersion: "v1", kind: "List", items });
      await kubectl(["apply", "--filename=-"], { input });
    },
    get: async (kind, name, namespace) => JSON.parse(await read([kind, name], namespace)),
    find: async (kind, name, namespace) => {
      const text = await read([kind, name, "--ignore-not-found"], namespace);
      return text ? JSON.parse(text) : undefined;
    },
    list: async (kind, namespace, labelSelector = "") => {
      const scope = namespace ? [] : ["--all-namespaces"];
      return JSON.parse(await read([kind, `--selector=${labelSelector}`, ...scope], namespace)).items;
    },
    inside: (command, args) => inNetworkOf(own().pid, command, args),
    get insideKubeconfig(): string {
      return own().kubeconfig;
    },
    pathOnNode,
    importImage: async (archive) => {
      const sockets = Object.keys(own().nodePids).map((node) => pathOnNode(node, "/run/containerd/containerd.sock"));
      await Promise.all(sockets.map((socket) => output(own().ctr, [`--address=${socket}`, ...IMPORT_IMAGE, archive])));
    },
  };
}
