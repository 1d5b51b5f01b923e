// What a terminal learns of the exporter that is installed: its configuration, and where its state is.
import { homedir } from "node:os";
import { join } from "node:path";
import type { V1ConfigMap } from "@kubernetes/client-node";
import type { Cluster } from "../cluster/cluster.js";
import { hasStatus } from "../cluster/errors.js";
import { listObjects, readObject, whoAmI } from "../cluster/reads.js";
import type { Config } from "../config/config.js";
import { loadConfig, parseConfig } from "../config/load.js";
import { messageOf, UserError } from "../model/errors.js";
import { inScope, type Scope } from "../model/feed.js";
import { DEFAULT_NAMESPACE } from "../model/names.js";
import { type ConfigMapStore, findStores } from "./state-store.js";

const CONFIG_KEY = "config.yaml";

export interface ConfigChoice {
  /** The path of a configuration file, which wins. */
  config?: string;
  /** False turns the installed configuration off. */
  installedConfig?: boolean;
  stateNamespace?: string;
}

export interface ChosenConfig {
  config: Config;
  /** The exporter's namespace, if the configuration is the one installed there. */
  installedIn?: string;
  /** The namespaces that the installed exporter watches. */
  scope?: Scope;
  /** One line that says where the configuration came from, unless the user chose it. */
  note?: string;
  /** An exporter is installed, but its configuration cannot be used, so the defaults stand in for it. */
  unusable?: boolean;
}

/** Anyone may make a ConfigMap in a namespace of their own, so this looks in one namespace and never searches. */
export async function configMapsIn(cluster: Cluster, namespace: string): Promise<V1ConfigMap[]> {
  const selection = { namespace, labelSelector: "app.kubernetes.io/name=kube-limbo" };
  const found: V1ConfigMap[] = await listObjects(cluster, "configmaps", selection).catch(async (error) => {
    if (!hasStatus(error, 403)) throw error;
    return [(await readObject(cluster, "configmaps", { namespace, name: "kube-limbo" })) ?? {}];
  });
  return found.filter(({ data }) => data?.[CONFIG_KEY] !== undefined);
}

/** The exporter's namespace flags keep it out of a namespace just as `excludeNamespaces` does. */
function configIn({ data = {} }: V1ConfigMap, where: string): { config: Config; scope: Scope } {
  const config = parseConfig(data[CONFIG_KEY] ?? "", where);
  const scope = { only: data.namespaces?.split(","), except: data["namespaces-denylist"]?.split(",") ?? [] };
  const isExcluded = (name: string): boolean => config.remediation.isExcluded(name) || !inScope(scope, name);
  return { config: { ...config, remediation: { ...config.remediation, isExcluded } }, scope };
}

export async function chooseConfig(cluster: Cluster, choice: ConfigChoice): Promise<ChosenConfig> {
  const config = await loadConfig(choice.config);
  if (choice.config !== undefined || choice.installedConfig === false) return { config };
  const namespace = choice.stateNamespace ?? DEFAULT_NAMESPACE;
  let found: V1ConfigMap[];
  try {
    found = await configMapsIn(cluster, namespace);
  } catch (error) {
    if (!hasStatus(error, 403)) throw error;
    return { config, note: `using the defaults, as an exporter's configuration cannot be read: ${error.message}` };
  }
  const [configMap] = found;
  if (!configMap)
    return { config, note: `using the defaults, as namespace ${namespace} has no exporter's configuration` };
  try {
    if (found.length > 1) throw new UserError(`namespace ${namespace} has ${found.length} exporters`);
    const where = `ConfigMap ${namespace}/${configMap.metadata?.name}`;
    return {
      ...configIn(configMap, where),
      installedIn: namespace,
      note: `using the exporter's configuration, ${where}`,
    };
  } catch (error) {
    return { config, unusable: true, note: `the exporter's configuration cannot be used (${messageOf(error)})` };
  }
}

/** The state of every exporter: in the namespace that was named, else anywhere, else where one is known to be. */
export async function findState(
  cluster: Cluster,
  choice: ConfigChoice,
  { config, installedIn }: ChosenConfig,
): Promise<ConfigMapStore[]> {
  const { stateNamespace } = config.remediation;
  const named = [...new Set([choice.stateNamespace ?? installedIn, stateNamespace])].filter(
    (each) => each !== undefined,
  );
  const inNamed = async (): Promise<ConfigMapStore[]> =>
    (await Promise.all(named.map((each) => findStores(cluster, each)))).flat();
  if (choice.stateNamespace !== undefined || (installedIn === undefined && stateNamespace !== undefined))
    return inNamed();
  return findStores(cluster, undefined).catch((error) => {
    if (!hasStatus(error, 403)) throw error;
    if (named.length > 0) return inNamed();
    throw new UserError(`${error.message}; name the exporter's namespace with --state-namespace`);
  });
}

/** Where `fix` keeps its evidence when the configured folder is the exporter's own. */
export function userEvidenceFolder(): string {
  return join(process.env.XDG_STATE_HOME || join(homedir(), ".local", "state"), "kube-limbo", "evidence");
}

/** The user as the cluster knows them, which is also the name in its audit log. */
export async function userOf(cluster: Cluster): Promise<string> {
  // Kubernetes before 1.28 cannot say, and an emergency stop must not fail on that.
  return (await whoAmI(cluster).catch(() => undefined)) ?? process.env.USER ?? "someone";
}
