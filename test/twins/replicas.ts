// Two replicas of the exporter, which are killed at random and started again.
import { setTimeout as sleep } from "node:timers/promises";
import { type ApiObject, type Cluster, createNamespace, type Exporter, startExporter } from "../harness/index.js";
import { seeded } from "../scenes/completions.js";
import { completing, type recordReservations, type Trigger } from "../scenes/full-node.js";
import { keepAlerting } from "../scenes/remediation.js";
import type { Refusal } from "./generate.js";

export interface ReplicaOptions {
  trigger: Trigger;
  seed: number;
  /** The most completions between two kills of one replica. */
  killEvery: number;
  reservations: ReturnType<typeof recordReservations>;
}

export type Replicas = Awaited<ReturnType<typeof startReplicas>>;

/** A finding with no action sets off no alert, and its refusal is logged only once one comes. */
async function alertOnRefused(exporter: Exporter): Promise<void> {
  const left = (await exporter.findings()).filter(
    ({ condition, action }) => condition === "main-terminated" && !action,
  );
  await exporter.sendAlert(
    ...left.map(({ condition, namespace, owner }) => ({
      condition,
      namespace,
      owner_kind: owner.kind,
      owner_name: owner.name,
    })),
  );
}

export async function startReplicas(cluster: Cluster, { trigger, seed, killEvery, reservations }: ReplicaOptions) {
  const config = completing(await createNamespace(cluster, "state"), trigger);
  const token = trigger === "alert" && undefined;
  const exporters = await Promise.all(
    [0, 1].map(() => startExporter({ kubeconfig: cluster.kubeconfig, config, token })),
  );
  const alerted = trigger === "alert" ? exporters : [];
  const stopAlerting = keepAlerting(...alerted);
  const kills = { all: 0, busy: 0 };
  const stopping = new AbortController();
  const pause = (ms: number): Promise<unknown> => sleep(ms, undefined, stopping).catch(() => {});

  const killers = exporters.map(async (exporter, index) => {
    const random = seeded(1_234_567 * (seed + index));
    for (;;) {
      // Paced by the work and not by the clock, or on a slow machine the replicas would do nothing but start.
      const awaited = reservations.all().length + killEvery * random();
      while (!stopping.signal.aborted && reservations.all().length < awaited) await pause(20);
      // Most kills come within moments of a new reservation, when they can do the most harm.
      await pause(random() ** 3 * 3000);
      if (stopping.signal.aborted) return;
      kills.all++;
      if (reservations.now().length > 0) kills.busy++;
      await exporter.restart("SIGKILL");
    }
  });

  const refusals = new Map<string, Refusal[]>();
  const read = exporters.map(() => 0);
  function readRefusals(exporter: Exporter, index: number): void {
    const text = exporter.output();
    const end = text.lastIndexOf("\n") + 1;
    for (const line of text.slice(read[index], end).match(/^\{.*"guard":.*\}$/gm) ?? []) {
      const { pod, guard, why } = JSON.parse(line);
      refusals.set(pod, [...(refusals.get(pod) ?? []), { guard, why }]);
    }
    read[index] = end;
  }

  return {
    kills,
    /** As of the last `refresh`, the oldest first. */
    refusalsOf: ({ metadata }: ApiObject): Refusal[] => refusals.get(metadata.name) ?? [],
    refresh: async (): Promise<void> => {
      // An exporter may be down.
      await Promise.allSettled(alerted.map(alertOnRefused));
      exporters.forEach(readRefusals);
    },
    linesAbout: (pods: ApiObject[]): ApiObject[] =>
      exporters
        .flatMap((exporter) => exporter.logs())
        .filter(({ pod }) => pods.some(({ metadata }) => metadata.name === pod))
        .map(({ evidence, ...line }) => line),
    warnings: (): ApiObject[] => exporters.flatMap((exporter) => exporter.logs()).filter(({ level }) => level >= 40),
    stop: async (): Promise<void> => {
      stopping.abort();
      await Promise.all([stopAlerting(), ...killers]);
      await Promise.all(exporters.map((exporter) => exporter.stop()));
    },
  };
}
