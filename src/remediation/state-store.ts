// Reading and writing the state ConfigMap. Its format is in src/model/shared-state.ts.
import type { V1ConfigMap } from "@kubernetes/client-node";
import { pause as sleep } from "../cluster/backoff.js";
import type { Cluster } from "../cluster/cluster.js";
import { hasStatus } from "../cluster/errors.js";
import { listObjects, readObject, watchObjects } from "../cluster/reads.js";
import { createConfigMap, patchConfigMap, replaceConfigMap } from "../cluster/writes.js";
import { messageOf, UserError } from "../model/errors.js";
import { fieldsAt } from "../model/fields.js";
import type { Log } from "../model/log.js";
import { STATE_LABEL, STATE_NAME } from "../model/names.js";
import type { Pause } from "../model/remediation.js";
import * as format from "../model/shared-state.js";
import { EMPTY_STATE, mergeStates, type SharedState } from "../model/shared-state.js";
import { type Clock, type Duration, parseTimestamp, SECOND, type Timestamp } from "../model/time.js";

const MAX_CONFLICTS = 20;
/** For an account that may not watch the state. */
const POLL_INTERVAL: Duration = 10 * SECOND;

type Change = (state: SharedState) => SharedState;

export interface StateStore {
  /** The state as it was last seen. It can only refuse an action: `update` has the last word. */
  readonly known: SharedState;
  /** Applies `change` atomically, so it may be called more than once. Returning its argument writes nothing. */
  update(change: Change): Promise<SharedState>;
}

/** When the API server last saw a key being written. */
function writtenAtIn({ metadata }: V1ConfigMap): (key: string) => Timestamp {
  return (key) => {
    const writer = metadata?.managedFields?.find(({ fieldsV1 }) => `f:${key}` in fieldsAt(fieldsV1 ?? {}, "f:data"));
    return parseTimestamp(String(writer?.time ?? metadata?.creationTimestamp)) ?? Date.now();
  };
}

/** Keeps the state in a ConfigMap, by compare-and-swap on its resourceVersion. */
export class ConfigMapStore implements StateStore {
  readonly where: string;
  /** Why the state could not be read, at the last try. */
  problem: string | undefined;
  private readonly name: string;
  /** An enforcing exporter makes the ConfigMap, and carries its contents over when someone replaces it. */
  private readonly keeps: boolean;
  private uid: string | undefined;
  private stored = EMPTY_STATE;
  /** What was seen in another ConfigMap of this name, and is not yet known to be in the present one. */
  private carried: SharedState | undefined;
  private lastUpdate: Promise<unknown> = Promise.resolve();
  private batch: { changes: Change[]; done: Promise<SharedState> } | undefined;

  constructor(
    private readonly cluster: Cluster,
    readonly namespace: string,
    { name = STATE_NAME, keeps = false }: { name?: string | undefined; keeps?: boolean } = {},
  ) {
    [this.name, this.keeps] = [name, keeps];
    this.where = `ConfigMap ${namespace}/${name}`;
  }

  get known(): SharedState {
    return this.carried ? mergeStates(this.stored, this.carried) : this.stored;
  }

  async read(): Promise<SharedState> {
    this.take(await this.load());
    return this.known;
  }

  /** Changes that come while one is being written go together in the next write, or they would conflict in turn. */
  update(change: Change): Promise<SharedState> {
    if (!this.batch) {
      const changes: Change[] = [];
      const done = this.lastUpdate.then(() => {
        this.batch = undefined;
        return this.write((state) => changes.reduce((changed, each) => each(changed), state));
      });
      this.lastUpdate = done.catch(() => undefined);
      this.batch = { changes, done };
    }
    this.batch.changes.push(change);
    return this.batch.done;
  }

  /** Keeps `known` up to date. The watch is what sees a pause that is set just before the ConfigMap is deleted. */
  async follow(signal: AbortSignal, log: Log): Promise<void> {
    const refresh = async (): Promise<void> => {
      const before = this.problem;
      this.problem = await (this.keeps ? this.update((state) => state) : this.read()).then(
        () => undefined,
        // A dry run must work under an account that may not read the state.
        (error) => (!this.keeps && hasStatus(error, 403) ? undefined : messageOf(error)),
      );
      if (this.problem && this.problem !== before)
        log.warn({}, `no action until the budget can be read: ${this.problem}`);
    };
    const changed = (object: V1ConfigMap, deleted: boolean): void => {
      const seen = this.decodeLeniently(object);
      if (object.metadata?.uid === this.uid) this.stored = seen;
      else if (this.keeps) this.carry(seen);
      if (deleted || object.metadata?.uid !== this.uid || this.problem) void refresh();
    };
    const selection = { namespace: this.namespace, fieldSelector: `metadata.name=${this.name}` };
    const watching = watchObjects(
      this.cluster,
      "configmaps",
      selection,
      { listed: refresh, changed, failed() {} },
      signal,
    );
    for (; !signal.aborted; await sleep(this.problem ? SECOND : POLL_INTERVAL, signal)) await refresh();
    await watching;
  }

  /** Works on a corrupt state too. */
  async readPauses(): Promise<SharedState> {
    return this.decodeLeniently((await this.load()) ?? {});
  }

  /** Sets or ends the pauses of these namespaces. It works on a corrupt state too. */
  async setPause(namespaces: readonly string[], pause: Pause | undefined): Promise<void> {
    const value = pause ? format.encodePause(pause) : null;
    const patch = Object.fromEntries(namespaces.map((each) => [format.keyOfPause(each), value]));
    try {
      // A busy exporter writes for each action, and would win every compare-and-swap against a distant terminal.
      await patchConfigMap(this.cluster, { namespace: this.namespace, name: this.name }, patch);
    } catch (error) {
      // The exporter's own account may update its state, but not patch it.
      if (!hasStatus(error, 403)) throw error;
      await this.retryingConflicts((object) => {
        const entries = Object.entries({ ...object?.data, ...patch }).filter(([, each]) => each !== null);
        return replaceConfigMap(this.cluster, { ...object, data: Object.fromEntries(entries) as V1ConfigMap["data"] });
      });
    }
  }

  /** Also creates the ConfigMap if it is missing, so that `pause` can find it. */
  private write(change: Change): Promise<SharedState> {
    return this.retryingConflicts(async (object) => {
      this.take(object);
      const { namespace, name, carried, stored } = this;
      const changed = change(this.known);
      const data = format.encodeState(changed);
      if (!object || (changed !== stored && JSON.stringify(data) !== JSON.stringify(format.encodeState(stored)))) {
        const labels = { [STATE_LABEL]: "true", "app.kubernetes.io/name": "kube-limbo", ...object?.metadata?.labels };
        const body = {
          apiVersion: "v1",
          kind: "ConfigMap",
          ...object,
          metadata: { name, namespace, ...object?.metadata, labels },
          data,
        };
        const written: V1ConfigMap = await (object
          ? replaceConfigMap(this.cluster, body)
          : createConfigMap(this.cluster, namespace, body));
        // The watch may have brought a later version meanwhile, or the last one of a deleted ConfigMap.
        if (this.stored === stored) this.stored = changed;
        else if (!object) this.carry(this.stored);
        this.uid = written.metadata?.uid;
      }
      if (this.carried === carried) this.carried = undefined;
      return changed;
    });
  }

  private load(): Promise<V1ConfigMap | undefined> {
    return readObject(this.cluster, "configmaps", { namespace: this.namespace, name: this.name });
  }

  private carry(state: SharedState): void {
    this.carried = mergeStates(this.carried ?? EMPTY_STATE, state);
  }

  /** Takes in a fresh read. A deletion changes nothing that is known, so it neither refills the budget nor resumes. */
  private take(object: V1ConfigMap | undefined): void {
    if (!object) return;
    if (this.keeps && object.metadata?.uid !== this.uid) this.carry(this.stored);
    this.uid = object.metadata?.uid;
    try {
      this.stored = format.decodeState(object.data ?? {}, writtenAtIn(object));
    } catch (error) {
      this.stored = this.decodeLeniently(object);
      const reset = `kubectl -n ${this.namespace} patch configmap ${this.name} -p '{"data":{"version":null,"spends":null,"streaks":null}}'`;
      throw new UserError(
        `${this.where} cannot be read (${messageOf(error)}); to start afresh and keep any pause, run ${reset}`,
      );
    }
  }

  /** Of a corrupt state it takes the pauses, so that one set there outlasts that state's deletion. */
  private decodeLeniently(object: V1ConfigMap): SharedState {
    try {
      return format.decodeState(object.data ?? {}, writtenAtIn(object));
    } catch {
      return { ...this.stored, pauses: format.decodePauses(object.data ?? {}, writtenAtIn(object)) };
    }
  }

  private async retryingConflicts<Result>(work: (object: V1ConfigMap | undefined) => Promise<Result>): Promise<Result> {
    for (let conflicts = 1; ; conflicts++) {
      try {
        return await work(await this.load());
      } catch (error) {
        if (!hasStatus(error, 409) || conflicts === MAX_CONFLICTS) throw error;
        await sleep(Math.random() * 10 * conflicts);
      }
    }
  }
}

/** A pause or a brake in any one of them holds. */
function together(stores: readonly ConfigMapStore[], now: Timestamp): SharedState {
  return {
    budget: stores.flatMap(({ known }) => known.budget),
    repeats: stores.flatMap(({ known }) => known.repeats),
    pauses: new Map(stores.flatMap(({ known }) => format.pausesInForce(known, now))),
  };
}

export async function readTogether(stores: readonly ConfigMapStore[], now: Timestamp): Promise<SharedState> {
  await Promise.all(stores.map((store) => store.read())).catch((error) => {
    throw new UserError(
      `${messageOf(error)}; if that is not the exporter's, name its namespace with --state-namespace`,
    );
  });
  return together(stores, now);
}

/** For a dry run and for `fix`: it sees the pauses and the brake, and keeps its own budget to itself. */
export class PrivateStore implements StateStore {
  private budget = EMPTY_STATE.budget;

  /** With `rereads`, each update reads the others afresh. Without, someone else follows them. */
  constructor(
    private readonly others: readonly ConfigMapStore[],
    private readonly clock: Clock,
    private readonly rereads = false,
  ) {}

  get known(): SharedState {
    const [only] = this.others;
    const shared = only && this.others.length === 1 ? only.known : together(this.others, this.clock());
    return { ...shared, budget: this.budget };
  }

  async update(change: Change): Promise<SharedState> {
    if (this.rereads) await readTogether(this.others, this.clock());
    const changed = change(this.known);
    this.budget = changed.budget;
    return changed;
  }
}

/** The state of every exporter in one namespace, or in the whole cluster. */
export async function findStores(cluster: Cluster, namespace: string | undefined): Promise<ConfigMapStore[]> {
  const selection = { namespace, labelSelector: `${STATE_LABEL}=true` };
  const found: V1ConfigMap[] = await listObjects(cluster, "configmaps", selection);
  return found.map(({ metadata }) => new ConfigMapStore(cluster, metadata?.namespace ?? "", { name: metadata?.name }));
}
