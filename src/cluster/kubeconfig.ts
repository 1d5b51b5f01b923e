import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";
import { type Cluster as ClusterEntry, KubeConfig, type User } from "@kubernetes/client-node";
import { loadAll, type YAMLException } from "js-yaml";
import { readText } from "../files/decode.js";
import { UserError } from "../model/errors.js";
import { type Fields, fieldsAt, isFields, objectsAt, textAt } from "../model/fields.js";
import { oneLine } from "./errors.js";

/** The context in use. */
export interface Context {
  cluster: ClusterEntry;
  user: User;
  /** The two entries as they were written, for the fields that the library drops. */
  written: { cluster: Fields; user: Fields };
  /** The folder that the user's paths are relative to. */
  userDir: string;
  /** Only in a pod. */
  ownNamespace?: string | undefined;
}

export function kubeconfigPaths(flag: string | undefined, env: NodeJS.ProcessEnv): string[] {
  if (flag) return [flag];
  if (!env.KUBECONFIG) return [join(env.HOME ?? homedir(), ".kube", "config")].filter(existsSync);
  const paths = env.KUBECONFIG.split(delimiter).filter(existsSync);
  // Falling back could reach another cluster than the one that was meant.
  if (paths.length === 0) throw new UserError(oneLine(`no kubeconfig at KUBECONFIG=${env.KUBECONFIG}`));
  return paths;
}

async function readKubeconfig(path: string): Promise<{ config: KubeConfig; content: Fields; dir: string }> {
  const text = await readText(path, `the kubeconfig ${path}`);
  let content: unknown;
  try {
    content = loadAll(text, { json: true })[0] ?? {};
  } catch (error) {
    // The parser's own message quotes the file, credentials and all.
    const line = ((error as YAMLException).mark?.line ?? 0) + 1;
    throw new UserError(oneLine(`the kubeconfig ${path} is not valid YAML at line ${line}`));
  }
  if (!isFields(content)) throw new UserError(oneLine(`${path} is not a kubeconfig`));
  const dir = dirname(resolve(path));
  const config = new KubeConfig();
  // As with kubectl, a broken entry matters only if it is used.
  config.loadFromString(JSON.stringify(content), { onInvalidEntry: "filter" });
  config.makePathsAbsolute(dir);
  return { config, content, dir };
}

/** The first file to set a value, or to define a name, wins. That is kubectl's way to merge, and not the library's. */
export async function contextInFiles(paths: readonly string[], wanted: string | undefined): Promise<Context> {
  const files = await Promise.all(paths.map(readKubeconfig));
  const refuse = (why: string): never => {
    throw new UserError(oneLine(`the kubeconfig ${paths.join(", ")} ${why}`));
  };
  const find = (kind: "context" | "cluster" | "user", name: string) => {
    for (const file of files) {
      const entry = objectsAt(file.content, `${kind}s`).find((each) => each.name === name);
      if (entry) return { ...file, written: fieldsAt(entry, kind) };
    }
    return refuse(`has no ${kind} "${name}"`);
  };

  const name =
    wanted ??
    files.map(({ content }) => textAt(content, "current-context")).find(Boolean) ??
    refuse("has no current context: name one with --context");
  const context = find("context", name).config.getContextObject(name) ?? refuse(`names no cluster in "${name}"`);
  const cluster = find("cluster", context.cluster);
  const user = context.user ? find("user", context.user) : undefined;
  return {
    cluster:
      cluster.config.getCluster(context.cluster) ?? refuse(`is incomplete: cluster "${context.cluster}" has no server`),
    user: user?.config.getUser(context.user) ?? { name: "" },
    written: { cluster: cluster.written, user: user?.written ?? {} },
    userDir: user?.dir ?? "",
  };
}

/** The pod's service account, whose files are under `root`. Undefined outside a pod. */
export function contextInPod(root = ""): Context | undefined {
  if (!process.env.KUBERNETES_SERVICE_HOST || !process.env.KUBERNETES_SERVICE_PORT) return undefined;
  const config = new KubeConfig();
  config.loadFromCluster(root);
  const [cluster, user] = [config.getCurrentCluster(), config.getCurrentUser()];
  if (!cluster || !user) return undefined;
  // The library would keep a token for a minute after the server has rejected it.
  const written = { cluster: {}, user: { tokenFile: user.authProvider.config.tokenFile } };
  return { cluster, user, written, userDir: "", ownNamespace: config.getContexts()[0]?.namespace?.trim() };
}
