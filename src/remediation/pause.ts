import type { Cluster } from "../cluster/cluster.js";
import { hasStatus } from "../cluster/errors.js";
import { messageOf, UserError } from "../model/errors.js";
import { DEFAULT_NAMESPACE, STATE_LABEL } from "../model/names.js";
import type { Pause } from "../model/remediation.js";
import { EVERYWHERE, pausesInForce } from "../model/shared-state.js";
import { type Duration, formatTimestamp } from "../model/time.js";
import { configMapsIn, userOf } from "./installed.js";
import { ConfigMapStore, findStores } from "./state-store.js";

export interface PauseRequest {
  /** Undefined resumes. */
  pause: { length: Duration | undefined; reason: string | undefined } | undefined;
  /** Only says what would change. */
  dryRun: boolean;
  /** Undefined means all. */
  namespaces: readonly string[] | undefined;
  stateNamespace: string | undefined;
}

/** An emergency stop must work for someone who may not list ConfigMaps everywhere, so it tries the likely places too. */
async function storesFor(
  cluster: Cluster,
  { namespaces = [], stateNamespace, dryRun }: PauseRequest,
): Promise<ConfigMapStore[]> {
  const stores = await findStores(cluster, stateNamespace).catch(async (error) => {
    if (stateNamespace !== undefined || !hasStatus(error, 403)) throw error;
    const places = [...new Set([DEFAULT_NAMESPACE, ...namespaces])];
    const found = (await Promise.all(places.map((place) => findStores(cluster, place).catch(() => [])))).flat();
    if (found.length > 0) return found;
    throw new UserError(`${messageOf(error)}; name the exporter's namespace with --state-namespace`);
  });
  if (stores.length > 0) return stores;
  // An exporter in a dry run makes no state, but obeys one. A pause can thus be tried before anything is enforced.
  const home = stateNamespace ?? DEFAULT_NAMESPACE;
  if ((await configMapsIn(cluster, home).catch(() => [])).length > 0) {
    const store = new ConfigMapStore(cluster, home);
    if (!dryRun) await store.update((state) => state);
    return [store];
  }
  throw new UserError(
    `found no exporter state (a ConfigMap labelled ${STATE_LABEL}=true) in ${stateNamespace ?? "any namespace"} ` +
      `of ${cluster.server}; outside the chart, only an exporter in enforce mode keeps one`,
  );
}

function describe([namespace, { until, by, reason }]: [string, Pause]): string {
  const end = until === undefined ? "kube-limbo resume" : formatTimestamp(until);
  return `${namespace === EVERYWHERE ? "All remediation" : `Remediation in namespace ${namespace}`} is paused until ${end}, by ${by}${reason ? `: ${reason}` : "."}`;
}

/** Pauses or resumes every exporter that it finds, and tells of each step in one line. */
export async function changePause(
  cluster: Cluster,
  request: PauseRequest,
  tell: (line: string) => void,
): Promise<void> {
  const { namespaces } = request;
  const stores = await storesFor(cluster, request);
  const since = cluster.now();
  const { length, reason } = request.pause ?? {};
  const pause = request.pause && { since, until: length && since + length, by: await userOf(cluster), reason };
  const isOwn = (store: ConfigMapStore): boolean => namespaces?.includes(store.namespace) ?? true;
  const inForce = new Set<string>();

  const change = async (store: ConfigMapStore): Promise<void> => {
    // Naming an exporter's own namespace stops all of them. It resumes only that one, since anyone can forge a state.
    const whole = pause ? stores.some(isOwn) : isOwn(store);
    const all = whole && !pause ? [...(await store.readPauses()).pauses.keys()] : [];
    const what = `${whole ? "" : `${namespaces?.join(", ")} in `}${store.where} on ${cluster.server}`;
    if (request.dryRun) return tell(`Would ${pause ? "pause" : "resume"} ${what}.`);
    await store.setPause(whole ? [EVERYWHERE, ...all] : (namespaces ?? []), pause);
    tell(`${pause ? "Paused" : "Resumed"} ${what}.`);
    for (const each of pausesInForce(await store.readPauses(), cluster.now())) inForce.add(describe(each));
  };
  // One that cannot be written must not keep the others from pausing.
  for (const result of await Promise.allSettled(stores.map(change)))
    if (result.status === "rejected") throw result.reason;
  for (const line of inForce) tell(line);
  if (request.dryRun) tell("Dry run: nothing was changed.");
  else if (pause) tell("Actions already begun will finish.");
  else if (inForce.size === 0) tell("All remediation is resumed.");
}
