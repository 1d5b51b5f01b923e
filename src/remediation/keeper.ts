import { setTimeout as sleep } from "node:timers/promises";
import type { Cluster } from "../cluster/cluster.js";
import { hasStatus } from "../cluster/errors.js";
import { listConfigMaps, readConfigMap } from "../cluster/reads.js";
import { createConfigMap, patchConfigMap, replaceConfigMap } from "../cluster/writes.js";
import { messageOf, UserError } from "../model/errors.js";
import { type Fields, fieldsAt } from "../model/fields.js";
import { STATE_LABEL, STATE_NAME } from "../model/names.js";
import type { Pause } from "../model/remediation.js";
import { slimMetadata } from "../model/slim-metadata.js";
import { decodeLedger, EMPTY_LEDGER, encodeLedger, encodePause, type Ledger } from "./ledger.js";

const MOST_TRIES = 20;

/** Holds a ledger. */
export interface Keeper {
  read(): Promise<Ledger>;
  /** Applies `change` atomically, so it may be called more than once. Returning its argument writes nothing. */
  update(change: (ledger: Ledger) => Ledger): Promise<Ledger>;
}

export interface ClusterKeeper extends Keeper {
  where: string;
  /** Creates the state if it is missing, so that `pause` can find it. */
  establish(): Promise<Ledger>;
  setPause(pause: Pause | undefined): Promise<void>;
}

/** For a dry run and for `fix`: it sees a pause and the brake, and keeps its own spending to itself. */
export function privateKeeper(readShared: () => Promise<Ledger>): Keeper {
  let spends = EMPTY_LEDGER.spends;
  const read = async (): Promise<Ledger> => ({ ...(await readShared()), spends });
  return {
    read,
    update: async (change) => {
      const changed = change(await read());
      spends = changed.spends;
      return changed;
    },
  };
}

/** Keeps the ledger in a ConfigMap, by compare-and-swap on its resourceVersion. */
export function clusterKeeper(cluster: Cluster, namespace: string, name = STATE_NAME): ClusterKeeper {
  const where = `ConfigMap ${namespace}/${name}`;
  // If someone deletes the ConfigMap, it is made again from this: that must not refill the budget or end a pause.
  let lastSeen = EMPTY_LEDGER;

  async function load(): Promise<{ object: Fields | undefined; ledger: Ledger }> {
    const object = await readConfigMap(cluster, namespace, name);
    try {
      if (object) lastSeen = decodeLedger(fieldsAt(object, "data"));
    } catch (error) {
      throw new UserError(`${where} cannot be read (${messageOf(error)}); to start afresh, delete it`);
    }
    return { object, ledger: lastSeen };
  }

  async function save(object: Fields | undefined, ledger: Ledger): Promise<void> {
    const data = encodeLedger(ledger);
    const metadata = { name, namespace, labels: { [STATE_LABEL]: "true", "app.kubernetes.io/name": "kube-limbo" } };
    if (object) await replaceConfigMap(cluster, { ...object, data });
    else await createConfigMap(cluster, namespace, { apiVersion: "v1", kind: "ConfigMap", metadata, data });
    lastSeen = ledger;
  }

  async function update(change: (ledger: Ledger) => Ledger): Promise<Ledger> {
    for (let tries = 1; ; tries++) {
      const { object, ledger } = await load();
      const changed = change(ledger);
      if (object && changed === ledger) return ledger;
      try {
        await save(object, changed);
        return changed;
      } catch (error) {
        if (!hasStatus(error, 409) || tries === MOST_TRIES) throw error;
        await sleep(Math.random() * 10 * tries);
      }
    }
  }

  // A busy exporter writes for each action, and would win every compare-and-swap against a distant terminal.
  async function setPause(pause: Pause | undefined): Promise<void> {
    try {
      await patchConfigMap(cluster, { namespace, name }, { pause: pause ? encodePause(pause) : null });
    } catch (error) {
      // The exporter's own account may update its state, and not patch it.
      if (!hasStatus(error, 403)) throw error;
      await update((ledger) => ({ ...ledger, pause }));
    }
  }

  const establish = (): Promise<Ledger> => update((ledger) => ledger);
  return { where, read: async () => (await load()).ledger, update, establish, setPause };
}

/** The state of every exporter in one namespace, or in the whole cluster. */
export async function findKeepers(cluster: Cluster, namespace: string | undefined): Promise<ClusterKeeper[]> {
  const found = (await listConfigMaps(cluster, namespace, `${STATE_LABEL}=true`)).map(slimMetadata);
  return found.map((state) => clusterKeeper(cluster, state.namespace, state.name));
}
