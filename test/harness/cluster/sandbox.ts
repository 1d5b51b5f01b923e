import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { type Daemon, startDaemon } from "../daemon.js";
import { type Argv, output } from "../run.js";
import { scratchDir } from "../scratch.js";

export const NODE_NAME = "test-node";
// Ranges reserved for documentation and benchmarks. The cluster's network has no uplink.
export const NODE_ADDRESS = "192.0.2.1";
export const SERVICE_RANGE = "198.51.100.0/24";
export const KUBERNETES_SERVICE_ADDRESS = "198.51.100.1";

/** The network, mounts and host name of one node. */
export interface Machine {
  name: string;
  address: string;
  podRange: string;
  /** Of a process in its namespaces, as the host numbers it. */
  pid: number;
  /** Holds configuration and logs, and is removed with the sandbox. */
  dir: string;
  run(command: string, args: string[]): Promise<string>;
  start(name: string, args: string[]): Daemon;
}

/** Private network, mount and process namespaces. They hold the control plane, and are the first node's machine. */
export interface Sandbox extends Machine {
  /** The machine of the second node, the third and so on. It ends with the sandbox. */
  addMachine(number: number): Promise<Machine>;
  /** Makes a port inside reachable on the host's loopback, and returns the port there. */
  relay(port: number): Promise<number>;
  stop(): Promise<void>;
}

function beside(name: string): string {
  return fileURLToPath(new URL(name, import.meta.url));
}

export function inNetworkOf(pid: number, command: string, args: string[] = []): Argv {
  return ["nsenter", `--target=${pid}`, "--net", command, ...args];
}

/** `unshare` and `nsenter` fork to enter a process namespace, and pass no signal on to that child. */
function childOf(pid: number): number | undefined {
  try {
    return Number.parseInt(readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8"), 10) || undefined;
  } catch {
    return undefined;
  }
}

function stoppingTheChild(nsenter: Daemon): Daemon {
  let running = true;
  const exited = nsenter.exited.finally(() => {
    running = false;
  });
  const stop = (signal: NodeJS.Signals = "SIGTERM"): Promise<number> => {
    const child = running && childOf(nsenter.pid);
    if (!child) return nsenter.stop(signal);
    process.kill(child, signal);
    return exited;
  };
  return { ...nsenter, stop };
}

async function relay(enter: string[], port: number): Promise<number> {
  const listener = createServer().listen(0, "127.0.0.1");
  await once(listener, "listening");
  try {
    const child = spawn("nsenter", [...enter, process.execPath, beside("relay.mjs"), String(port)], {
      stdio: ["ignore", "ignore", "inherit", "ipc"],
      env: { PATH: process.env.PATH },
    });
    child.send("listener", listener);
    const [answer] = await Promise.race([once(child, "message"), once(child, "exit")]);
    if (answer !== "relaying") throw new Error(`The relay exited ${answer}`);
    return (listener.address() as AddressInfo).port;
  } finally {
    listener.close();
  }
}

const NAMESPACES = ["--net", "--mount", "--pid", "--uts"];

function entering(pid: number, dir: string): string[] {
  return [`--target=${pid}`, ...NAMESPACES, `--wdns=${dir}`];
}

function identity(number: number): Pick<Machine, "name" | "address" | "podRange"> {
  return {
    name: number === 1 ? NODE_NAME : `${NODE_NAME}-${number}`,
    address: `192.0.2.${number}`,
    podRange: `198.18.${16 * (number - 1)}.0/20`,
  };
}

function machine(number: number, pid: number, dir: string, env: NodeJS.ProcessEnv): Machine {
  const enter = entering(pid, dir);
  return {
    ...identity(number),
    pid,
    dir,
    run: (command, args) => output("nsenter", [...enter, command, ...args], { env }),
    start: (name, args) =>
      stoppingTheChild(startDaemon(["nsenter", ...enter, name, ...args], join(dir, `${name}.log`), env)),
  };
}

export async function startSandbox(
  busybox: string,
  programDirs: string[],
  variables: NodeJS.ProcessEnv,
): Promise<Sandbox> {
  const dir = scratchDir("cluster");
  // No proxy applies in a network without an uplink.
  const env = { PATH: [...programDirs, process.env.PATH].join(":"), NO_PROXY: "*", no_proxy: "*", ...variables };
  const init = ["bash", beside("init.sh"), busybox, dir, NODE_NAME, NODE_ADDRESS, KUBERNETES_SERVICE_ADDRESS];
  const unshare = spawn("unshare", [...NAMESPACES, "--fork", "--mount-proc", "--kill-child", ...init], {
    stdio: ["pipe", "pipe", "inherit"],
    env,
    // Out of reach of Ctrl-C, so that it lives to clean up.
    detached: true,
  });
  const exited = once(unshare, "exit");
  const [answer] = await Promise.race([once(unshare.stdout, "data"), exited]);
  const pid = Buffer.isBuffer(answer) && unshare.pid && childOf(unshare.pid);
  if (!pid) {
    unshare.stdin.destroy();
    throw new Error("Could not set up private namespaces: a cluster needs root, and in a container --privileged");
  }

  const first = machine(1, pid, dir, env);
  return {
    ...first,
    addMachine: async (number) => {
      const { name, address, podRange } = identity(number);
      const own = join(dir, name);
      mkdirSync(own);
      const script = ["bash", beside("join.sh"), busybox, own, name, address, podRange, NODE_ADDRESS];
      const holder = first.start("unshare", ["--net", "--mount", "--uts", ...script]);
      await holder.until(`the machine of ${name}`, () => existsSync(join(own, "machine.pid")));
      return machine(number, childOf(holder.pid) as number, own, env);
    },
    relay: (port) => relay(entering(pid, dir), port),
    stop: async () => {
      unshare.stdin.destroy();
      await exited;
    },
  };
}
