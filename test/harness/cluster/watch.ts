import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { childEnvironment } from "../environment.js";
import { tiedToThisProcess } from "../run.js";
import { Hopeless } from "../wait.js";
import type { ApiObject, Cluster } from "./handle.js";

export interface Watch {
  /** The last version of every object seen so far. One that was deleted has `gone: true`. */
  all(): ApiObject[];
  stop(): Promise<void>;
}

/** Follows a collection such as `/api/v1/pods`. It is cheaper than polling, and sees objects that come and go. */
export function watchObjects(cluster: Cluster, path: string, onChange?: (object: ApiObject) => void): Watch {
  const objects = new Map<string, ApiObject>();
  const stopping = new AbortController();
  let failure: Error | undefined;
  // With none, the API server would wait for a progress report that etcd 3.4 does not send.
  let version = "0";

  async function watchOnce(): Promise<void> {
    const url = `${path}?watch=true&resourceVersion=${version}`;
    const flags = [`--kubeconfig=${cluster.kubeconfig}`, `--raw=${url}`];
    const [file, ...args] = tiedToThisProcess([cluster.address.kubectl, "get", ...flags]);
    const env = childEnvironment();
    const child = spawn(file, args, { env, signal: stopping.signal, stdio: ["ignore", "pipe", "inherit"] });
    createInterface({ input: child.stdout }).on("line", (line) => {
      if (stopping.signal.aborted) return;
      const { type, object } = JSON.parse(line);
      if (type === "ERROR") {
        failure = new Error(object.message);
        return;
      }
      version = object.metadata.resourceVersion;
      object.gone = type === "DELETED";
      objects.set(object.metadata.uid, object);
      onChange?.(object);
    });
    const [code] = await once(child, "close");
    if (code !== 0) throw new Error(`kubectl exited ${code}`);
  }

  const running = (async () => {
    // The server ends a watch that is old, or that has fallen behind.
    while (!failure) await watchOnce();
  })().catch((error) => {
    if (!stopping.signal.aborted) failure = error;
  });
  return {
    all: () => {
      if (failure) throw new Hopeless(`The watch of ${path} failed: ${failure.message}`);
      return [...objects.values()];
    },
    stop: () => {
      stopping.abort();
      return running;
    },
  };
}
