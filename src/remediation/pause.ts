import type { Cluster } from "../cluster/cluster.js";
import { hasStatus } from "../cluster/errors.js";
import { messageOf, UserError } from "../model/errors.js";
import { STATE_LABEL } from "../model/names.js";
import type { Pause } from "../model/remediation.js";
import { formatTimestamp, type Timestamp } from "../model/time.js";
import { DEFAULT_NAMESPACE } from "./installed.js";
import { type ConfigMapStore, EVERYWHERE, findStores, pausesInForce } from "./state-store.js";

export interface PauseRequest {
  /** Gives the pause, or undefined to resume. */
  pauseAt: (now: Timestamp) => Pause | undefined;
  /** Undefined means all. */
  namespaces: readonly string[] | undefined;
  stateNamespace: string | undefined;
}

/** An emergency stop must work for someone who may not list ConfigMaps everywhere, so it tries the likely places too. */
async function storesFor(
  cluster: Cluster,
  { namespaces = [], stateNamespace }: PauseRequest,
): Promise<ConfigMapStore[]> {
  const stores = await findStores(cluster, stateNamespace).catch(async (error) => {
    if (stateNamespace !== undefined || !hasStatus(error, 403)) throw error;
    const places = [...new Set([DEFAULT_NAMESPACE, ...namespaces])];
    const found = (await Promise.all(places.map((place) => findStores(cluster, place).catch(() => [])))).flat();
    if (found.length > 0) return found;
    throw new UserError(`${messageOf(error)}; name the exporter's namespace with --state-namespace`);
  });
  if (stores.length > 0) return stores;
  throw new UserError(
    `found no exporter state (a ConfigMap labelled ${STATE_LABEL}=true) in ${stateNamespace ?? "any namespace"} ` +
      `of ${cluster.server}; only an exporter in enforce mode keeps one`,
  );
}

function describe([namespace, { until }]: [string, Pause]): string {
  const end = until === undefined ? "kube-limbo resume" : formatTimestamp(until);
  return `${namespace === EVERYWHERE ? "All remediation" : `Remediation in namespace ${namespace}`} is paused until ${end}.`;
}

/** Pauses or resumes every exporter that it finds, and tells of each step in one line. */
export async function changePause(
  cluster: Cluster,
  request: PauseRequest,
  tell: (line: string) => void,
): Promise<void> {
  const { namespaces } = request;
  const stores = await storesFor(cluster, request);
  const pause = request.pauseAt(cluster.now());
  const isOwn = (store: ConfigMapStore): boolean => namespaces?.includes(store.namespace) ?? true;
  const inForce = new Set<string>();

  const change = async (store: ConfigMapStore): Promise<void> => {
    // Naming an exporter's own namespace stops all of them. It resumes only that one, since anyone can forge a state.
    const whole = pause ? stores.some(isOwn) : isOwn(store);
    const all = whole && !pause ? [...(await store.readPauses()).pauses.keys()] : [];
    await store.setPause(whole ? [EVERYWHERE, ...all] : (namespaces ?? []), pause);
    tell(
      `${pause ? "Paused" : "Resumed"} ${whole ? "" : `${namespaces?.join(", ")} in `}${store.where} on ${cluster.server}.`,
    );
    for (const each of pausesInForce(await store.readPauses(), cluster.now())) inForce.add(describe(each));
    if (pause && !whole && !store.pausesNamespaces) {
      tell(`WARNING: the exporter of ${store.where} is too old to honour this. To stop it, pause without -n.`);
    }
  };
  // One that cannot be written must not keep the others from pausing.
  for (const result of await Promise.allSettled(stores.map(change)))
    if (result.status === "rejected") throw result.reason;
  for (const line of inForce) tell(line);
  if (pause) tell("Actions already begun will finish.");
  else if (inForce.size === 0) tell("All remediation is resumed.");
}
