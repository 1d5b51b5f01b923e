// The state ConfigMap: its format, and how it is read and written. Later releases must go on reading version 1.
import { setTimeout as sleep } from "node:timers/promises";
import type { V1ConfigMap } from "@kubernetes/client-node";
import type { Cluster } from "../cluster/cluster.js";
import { hasStatus } from "../cluster/errors.js";
import { listObjects, readObject } from "../cluster/reads.js";
import { createConfigMap, patchConfigMap, replaceConfigMap } from "../cluster/writes.js";
import { messageOf, UserError } from "../model/errors.js";
import { type Fields, isFields, numberAt, objectsAt, textAt } from "../model/fields.js";
import { STATE_LABEL, STATE_NAME } from "../model/names.js";
import type { Pause } from "../model/remediation.js";
import { formatTimestamp, parseTimestamp, type Timestamp } from "../model/time.js";

const VERSION = "1";
const MAX_CONFLICTS = 20;
/** An exporter that does not write this annotation is too old to honour the pause of one namespace. */
const PAUSES_NAMESPACES = "kube-limbo/pauses-namespaces";
/** Stands for every namespace among the keys of `pauses`. */
export const EVERYWHERE = "";

/** One action's share of the budget. Its target and owner are digests. */
export interface BudgetEntry {
  at: Timestamp;
  target: string;
  owner: string;
  /** For an action in a wave: the node's digest, a slash, and the id of the process whose wave it is. */
  wave?: string | undefined;
}

/** How many generations of one owner's pods, made from one template, have been removed in a row. */
export interface RepeatCount {
  key: string;
  rounds: number;
  roundBeganAt: Timestamp;
}

/** What restarts and replicas share. */
export interface SharedState {
  budget: readonly BudgetEntry[];
  repeats: readonly RepeatCount[];
  pauses: ReadonlyMap<string, Pause>;
}

export const EMPTY_STATE: SharedState = { budget: [], repeats: [], pauses: new Map() };

type Change = (state: SharedState) => SharedState;

export interface StateStore {
  read(): Promise<SharedState>;
  /** Applies `change` atomically, so it may be called more than once. Returning its argument writes nothing. */
  update(change: Change): Promise<SharedState>;
}

export function pausesInForce({ pauses }: SharedState, now: Timestamp): [namespace: string, pause: Pause][] {
  return [...pauses].filter(([, { until }]) => until === undefined || now < until);
}

export function pauseIn(state: SharedState, namespace: string, now: Timestamp): Pause | undefined {
  const pauses = new Map(pausesInForce(state, now));
  return pauses.get(EVERYWHERE) ?? pauses.get(namespace);
}

/** Each pause has a key of its own, so that setting one needs no earlier read. */
function keyOfPause(namespace: string): string {
  return namespace === EVERYWHERE ? "pause" : `pause.${namespace}`;
}

function encodePause({ since, until, by, reason }: Pause): string {
  return JSON.stringify({ since: formatTimestamp(since), until: until && formatTimestamp(until), by, reason });
}

/** Whatever stands under a pause's key is a pause: one that was written by hand must hold however it is spelled. */
function decodePause(text: string): Pause {
  let fields: unknown;
  try {
    fields = JSON.parse(text);
  } catch {
    fields = undefined;
  }
  const { since, until, by, reason }: Fields = isFields(fields) ? fields : {};
  return {
    since: parseTimestamp(String(since)) ?? 0,
    until: parseTimestamp(String(until)),
    by: typeof by === "string" ? by : "someone",
    reason: typeof reason === "string" ? reason : undefined,
  };
}

function decodePauses(data: Fields): SharedState["pauses"] {
  const keys = Object.keys(data).filter((key) => /^pause($|\.)/.test(key));
  return new Map(keys.map((key) => [key.slice("pause.".length), decodePause(String(data[key]))]));
}

export function encodeState({ budget, repeats, pauses }: SharedState): Record<string, string> {
  const paused = [...pauses].map(([namespace, pause]) => [keyOfPause(namespace), encodePause(pause)]);
  return {
    version: VERSION,
    spends: JSON.stringify(budget),
    streaks: JSON.stringify(repeats),
    ...Object.fromEntries(paused),
  };
}

function required<Value>(value: Value | undefined, name: string): Value {
  if (value === undefined) throw new Error(`${name} is missing`);
  return value;
}

export function decodeState(data: Fields): SharedState {
  const version = textAt(data, "version") ?? VERSION;
  if (version !== VERSION) throw new UserError(`it has format version ${version}, from a newer kube-limbo`);
  const listIn = (key: string): readonly Fields[] => objectsAt({ [key]: JSON.parse(textAt(data, key) ?? "[]") }, key);
  return {
    budget: listIn("spends").map((entry) => ({
      at: required(numberAt(entry, "at"), "at"),
      target: textAt(entry, "target") ?? "",
      owner: textAt(entry, "owner") ?? "",
      wave: textAt(entry, "wave"),
    })),
    repeats: listIn("streaks").map((count) => ({
      key: required(textAt(count, "key"), "key"),
      rounds: required(numberAt(count, "rounds"), "rounds"),
      roundBeganAt: required(numberAt(count, "roundBeganAt"), "roundBeganAt"),
    })),
    pauses: decodePauses(data),
  };
}

/** Keeps the state in a ConfigMap, by compare-and-swap on its resourceVersion. */
export class ConfigMapStore implements StateStore {
  readonly where: string;
  /** False if the exporter that keeps this state would ignore the pause of one namespace. */
  pausesNamespaces = false;
  /** If the ConfigMap is deleted, it is made again from this, so that a deletion neither refills nor resumes. */
  private lastSeen = EMPTY_STATE;
  private lastUpdate: Promise<unknown> = Promise.resolve();
  private batch: { changes: Change[]; done: Promise<SharedState> } | undefined;

  constructor(
    private readonly cluster: Cluster,
    readonly namespace: string,
    private readonly name: string = STATE_NAME,
  ) {
    this.where = `ConfigMap ${namespace}/${name}`;
  }

  async read(): Promise<SharedState> {
    return this.decode(await this.load());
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

  /** Also creates the ConfigMap if it is missing, so that `pause` can find it. */
  private async write(change: Change): Promise<SharedState> {
    return this.retryingConflicts(async (object) => {
      const state = this.decode(object);
      const changed = change(state);
      if (object && this.pausesNamespaces && changed === state) return state;
      const { namespace, name } = this;
      const labels = { [STATE_LABEL]: "true", "app.kubernetes.io/name": "kube-limbo" };
      const annotations = { ...object?.metadata?.annotations, [PAUSES_NAMESPACES]: "true" };
      const metadata = { name, namespace, labels, ...object?.metadata, annotations };
      const body = { apiVersion: "v1", kind: "ConfigMap", ...object, metadata, data: encodeState(changed) };
      await (object ? replaceConfigMap(this.cluster, body) : createConfigMap(this.cluster, namespace, body));
      this.lastSeen = changed;
      return changed;
    });
  }

  /** Works on a corrupt state too. */
  async readPauses(): Promise<SharedState> {
    return { ...EMPTY_STATE, pauses: decodePauses((await this.load())?.data ?? {}) };
  }

  /** Sets or ends the pauses of these namespaces. It works on a corrupt state too. */
  async setPause(namespaces: readonly string[], pause: Pause | undefined): Promise<void> {
    const patch = Object.fromEntries(namespaces.map((each) => [keyOfPause(each), pause ? encodePause(pause) : null]));
    try {
      // A busy exporter writes for each action, and would win every compare-and-swap against a distant terminal.
      await patchConfigMap(this.cluster, { namespace: this.namespace, name: this.name }, patch);
    } catch (error) {
      // The exporter's own account may update its state, but not patch it.
      if (!hasStatus(error, 403)) throw error;
      await this.retryingConflicts((object) => {
        const entries = Object.entries({ ...object?.data, ...patch }).filter(([, value]) => value !== null);
        return replaceConfigMap(this.cluster, { ...object, data: Object.fromEntries(entries) as V1ConfigMap["data"] });
      });
    }
  }

  private async load(): Promise<V1ConfigMap | undefined> {
    const key = { namespace: this.namespace, name: this.name };
    const object: V1ConfigMap | undefined = await readObject(this.cluster, "configmaps", key);
    this.pausesNamespaces = object?.metadata?.annotations?.[PAUSES_NAMESPACES] === "true";
    return object;
  }

  private decode(object: V1ConfigMap | undefined): SharedState {
    if (!object) return this.lastSeen;
    const data = object.data ?? {};
    // The pauses come first, so that one set on a corrupt state outlasts that state's deletion.
    this.lastSeen = { ...this.lastSeen, pauses: decodePauses(data) };
    try {
      this.lastSeen = decodeState(data);
      return this.lastSeen;
    } catch (error) {
      const reset = `kubectl -n ${this.namespace} patch configmap ${this.name} -p '{"data":{"version":null,"spends":null,"streaks":null}}'`;
      throw new UserError(
        `${this.where} cannot be read (${messageOf(error)}); to start afresh and keep any pause, run ${reset}`,
      );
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

/** For a dry run and for `fix`: it sees the pauses and the brake, and keeps its own budget to itself. */
export function privateStore(readShared: () => Promise<SharedState>): StateStore {
  let { budget } = EMPTY_STATE;
  return {
    read: async () => ({ ...(await readShared()), budget }),
    update: async (change) => {
      const changed = change({ ...(await readShared()), budget });
      budget = changed.budget;
      return changed;
    },
  };
}

/** The state of every exporter in one namespace, or in the whole cluster. */
export async function findStores(cluster: Cluster, namespace: string | undefined): Promise<ConfigMapStore[]> {
  const found: V1ConfigMap[] = await listObjects(cluster, "configmaps", {
    namespace,
    labelSelector: `${STATE_LABEL}=true`,
  });
  return found.map(({ metadata }) => new ConfigMapStore(cluster, metadata?.namespace ?? "", metadata?.name));
}

/** A pause or a brake in any one of them holds. */
export async function readTogether(stores: readonly StateStore[], now: Timestamp): Promise<SharedState> {
  const states = await Promise.all(stores.map((store) => store.read())).catch((error) => {
    throw new UserError(
      `${messageOf(error)}; if that is not the exporter's, name its namespace with --state-namespace`,
    );
  });
  return {
    budget: states.flatMap(({ budget }) => budget),
    repeats: states.flatMap(({ repeats }) => repeats),
    pauses: new Map(states.flatMap((state) => pausesInForce(state, now))),
  };
}
