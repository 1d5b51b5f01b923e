import { join } from "node:path";
import type { Daemon } from "../daemon.js";
import { busyboxArchive } from "../install/images.js";
import {
  containerRuntime,
  DEFAULT_KUBERNETES,
  type KubernetesVersion,
  kubernetesPrograms,
} from "../install/programs.js";
import { type Argv, output, type RunOptions } from "../run.js";
import {
  API_PORT,
  type ControllerFlags,
  compactEtcd,
  ETCD_URL,
  startApiServer,
  startControllers,
  startEtcd,
  writeCredentials,
} from "./control-plane.js";
import { type Cluster, connect, serverVersion } from "./handle.js";
import { killContainers, startContainerd, startKubelet } from "./node.js";
import { inNetworkOf, type Machine, NODE_NAME, type Sandbox, startSandbox } from "./sandbox.js";

/** The cluster's network while only etcd runs in it. */
export interface EtcdAccess {
  etcdUrl: string;
  inside(command: string, args?: string[]): Argv;
  run(command: string, args?: string[], options?: RunOptions): Promise<string>;
}

export interface ClusterOptions extends ControllerFlags {
  kubernetes?: KubernetesVersion;
  /** With false, only etcd and the API server: nothing acts on the objects. */
  node?: boolean;
  /** How many, each with its own kubelet, containerd and network. One by default. */
  nodes?: number;
  beforeApiServer?: (etcd: EtcdAccess) => Promise<unknown>;
  apiServerFlags?: string[];
}

export interface OwnCluster extends Cluster {
  /** The nodes' names. The first is `NODE_NAME`, and the one meant where none is named. */
  nodes: string[];
  /** Holds each component's log until the cluster stops. A later node's are in a folder of its name. */
  logDir: string;
  /** Kills it, as a crash would. */
  stopApiServer(): Promise<void>;
  startApiServer(): Promise<void>;
  /** Containers run on meanwhile. */
  stopKubelet(node?: string, signal?: NodeJS.Signals): Promise<void>;
  /** Kills its kubelet and its containers, as a loss of power would. */
  stopNode(node?: string): Promise<void>;
  /** Also brings back a kubelet or a node that was stopped. */
  restartKubelet(node?: string): Promise<void>;
  compactEtcd(): Promise<void>;
  stop(): Promise<void>;
}

function etcdAccess({ pid }: Sandbox): EtcdAccess {
  return {
    etcdUrl: ETCD_URL,
    inside: (command, args) => inNetworkOf(pid, command, args),
    run: (command, args, options) => {
      const [nsenter, ...rest] = inNetworkOf(pid, command, args);
      return output(nsenter, rest, options);
    },
  };
}

/** Starts a real cluster in private namespaces. It ends with this process at the latest. */
export async function startCluster(options: ClusterOptions = {}): Promise<OwnCluster> {
  const { kubernetes = DEFAULT_KUBERNETES, node = true, nodes = 1, apiServerFlags = [] } = options;
  const [programs, runtime] = await Promise.all([kubernetesPrograms(kubernetes), containerRuntime()]);
  const programDirs = [programs, join(runtime, "usr/bin"), join(runtime, "usr/sbin")];
  // A cluster that runs pods is small and short of CPU, so Go may collect its garbage less often.
  const sandbox = await startSandbox(join(runtime, "bin/busybox"), programDirs, node ? { GOGC: "400" } : {});
  try {
    const [relayPort] = await Promise.all([sandbox.relay(API_PORT), startEtcd(sandbox)]);
    writeCredentials(sandbox, relayPort);
    await options.beforeApiServer?.(etcdAccess(sandbox));
    let apiServer = await startApiServer(sandbox, apiServerFlags);
    const machines: Machine[] = node ? [sandbox] : [];
    const kubelets = new Map<Machine, Daemon>();
    const runKubelet = async (machine: Machine): Promise<void> => {
      kubelets.set(machine, await startKubelet(sandbox, machine, kubernetes));
    };
    if (node) {
      for (let number = 2; number <= nodes; number++) machines.push(await sandbox.addMachine(number));
      const image = await busyboxArchive();
      const runtimes = machines.map((machine) => startContainerd(machine, runtime, image));
      await Promise.all([startControllers(sandbox, options), ...runtimes]);
      await Promise.all(machines.map(runKubelet));
    }

    const kubectl = join(programs, "kubectl");
    const kubeconfig = join(sandbox.dir, "host.kubeconfig");
    const inside = {
      pid: sandbox.pid,
      nodePids: Object.fromEntries(machines.map(({ name, pid }) => [name, pid])),
      kubeconfig: join(sandbox.dir, "admin.kubeconfig"),
      ctr: join(runtime, "usr/bin/ctr"),
    };
    const stopApiServer = async (): Promise<void> => {
      await apiServer.stop("SIGKILL");
    };
    const machineOf = (name = NODE_NAME): Machine => {
      const found = machines.find((machine) => machine.name === name);
      if (!found) throw new Error(`This cluster has no node ${name}`);
      return found;
    };
    const stopKubelet: OwnCluster["stopKubelet"] = async (name, signal) => {
      await kubelets.get(machineOf(name))?.stop(signal);
    };
    return {
      ...connect({ kubectl, kubeconfig, inside, version: await serverVersion(kubectl, kubeconfig) }),
      nodes: machines.map(({ name }) => name),
      logDir: sandbox.dir,
      stopApiServer,
      startApiServer: async () => {
        await stopApiServer();
        apiServer = await startApiServer(sandbox, apiServerFlags);
      },
      stopKubelet,
      stopNode: async (name) => {
        await stopKubelet(name, "SIGKILL");
        await killContainers(machineOf(name));
      },
      restartKubelet: async (name) => {
        await stopKubelet(name);
        await runKubelet(machineOf(name));
      },
      compactEtcd: () => compactEtcd(sandbox),
      stop: sandbox.stop,
    };
  } catch (error) {
    await sandbox.stop();
    throw error;
  }
}
