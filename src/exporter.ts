// The running exporter: its watches, its loops and its two ports.
import { once, setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import type { Cluster } from "./cluster/cluster.js";
import { followCluster } from "./cluster/follow.js";
import { listPods } from "./cluster/list.js";
import { listEvents } from "./cluster/reads.js";
import { createMetrics, type Metrics } from "./metrics/exposition.js";
import type { HistoryEntry } from "./model/evidence.js";
import type { Feed, Scope } from "./model/feed.js";
import type { Log } from "./model/log.js";
import { isFinished } from "./model/objects.js";
import { type Duration, SECOND, type Timestamp } from "./model/time.js";
import { Controller } from "./remediation/controller.js";
import { readHistory } from "./remediation/history.js";
import { appOf, exporterRouter } from "./server/app.js";
import { metricsHostGuard, pageHostGuard } from "./server/hosts.js";
import { type Listener, listen, type TlsFiles } from "./server/listen.js";
import { historyRouter, pageRouter } from "./server/page.js";
import { webhookRouter } from "./server/webhook.js";
import { EVENT_READ_INTERVAL, eventReader } from "./state/event-reader.js";
import { OwnerTable } from "./state/owners.js";
import { podRereader, REREAD_INTERVAL } from "./state/pod-rereader.js";
import type { Store } from "./state/store.js";

const SWEEP_INTERVAL: Duration = 200;
/** How long watch events gather where a main's exit is to be followed at once. */
const SHORT_GATHERING: Duration = 20;
/** Actions that have begun get this long. Another replica or the next start carries on with the rest. */
const TIME_TO_STOP: Duration = 12 * SECOND;

type Address = Parameters<typeof listen>[1];

export interface ExporterOptions {
  store: Store;
  scope: Scope;
  /** Undefined when serving `dumps`. */
  cluster: Cluster | undefined;
  dumps: readonly string[] | undefined;
  /** The flags that give `explain` the same cluster and configuration. */
  explainFlags: readonly string[];
  address: Address;
  pageAddress: Address;
  /** The names under which a proxy serves the page. */
  allowedHosts: readonly string[];
  tls: TlsFiles | undefined;
  /** Undefined keeps the webhook closed. */
  readTokens: (() => Promise<string[]>) | undefined;
  version: string;
  log: Log;
}

/** Left alone, V8 sizes its heap by the machine, and lets garbage grow to several times what is in use. */
export function keepHeapSmall(): void {
  setFlagsFromString("--semi-space-growth-factor=1");
  setFlagsFromString("--heap-growing-percent=10");
}

async function openPorts(
  options: ExporterOptions,
  owners: OwnerTable,
  controller: Controller,
  metrics: Metrics,
  sweep: () => void,
): Promise<Listener[]> {
  const { store, scope, dumps, explainFlags, tls, readTokens, version, log } = options;
  const webhook = webhookRouter({
    clusterName: store.config.clusterName,
    readTokens: readTokens ?? (async () => []),
    offer: (hints) => controller.offer(hints),
    countAnswer: metrics.countWebhook,
  });
  const page = pageRouter({ store, owners, status: () => controller.status(), version, dumps, scope, explainFlags });
  const folder = store.config.remediation.evidence?.directory;
  const history = async (since: Timestamp): Promise<HistoryEntry[]> =>
    folder === undefined ? [] : readHistory(folder, since, (message) => log.warn({}, message));
  const scrape = (): Promise<Buffer> => {
    // A scrape shows every change that has arrived, without waiting for the next sweep.
    if (store.ready) sweep();
    return metrics.render();
  };
  // The findings page comes first, so that it is there once the probes answer.
  const pageApp = appOf(
    [pageHostGuard(options.pageAddress.host, options.allowedHosts), page, historyRouter(history)],
    log,
  );
  const pageListener = await listen(pageApp, options.pageAddress, tls, log);
  try {
    const app = appOf(
      [metricsHostGuard(options.allowedHosts), exporterRouter(scrape, () => store.ready), webhook],
      log,
    );
    const main = await listen(app, options.address, tls, log);
    const fields = { version, mode: store.config.remediation.mode, webhook: readTokens ? "open" : "closed" };
    log.info(fields, `metrics on ${main.url}/metrics, findings on ${pageListener.url}/`);
    return [main, pageListener];
  } catch (error) {
    await pageListener.close();
    throw error;
  }
}

/** Runs until SIGTERM or SIGINT. */
export async function runExporter(options: ExporterOptions): Promise<void> {
  const { store, scope, cluster, version, log } = options;
  const stop = new AbortController();
  const { signal } = stop;
  setMaxListeners(0, signal);
  const stopped = once(signal, "abort");
  for (const name of ["SIGTERM", "SIGINT"]) process.once(name, () => stop.abort());
  const every = async (interval: () => Duration, work: () => unknown): Promise<void> => {
    while (!signal.aborted) {
      await work();
      await sleep(interval(), undefined, { signal }).catch(() => undefined);
    }
  };
  const sweep = (): void => {
    const wasReady = store.ready;
    metrics.timeSweep(() => store.sweep());
    if (store.ready && !wasReady) log.info({ pods: store.count("pods"), jobs: store.count("jobs") }, "ready");
    controller.dispatch();
  };

  const owners = new OwnerTable(store);
  const metrics: Metrics = createMetrics({ store, owners, status: () => controller.status(), version });
  const controller = new Controller({
    cluster,
    store,
    scope,
    owners,
    counters: metrics,
    webhookOpen: options.readTokens !== undefined,
    log,
    signal,
  });
  await controller.recallHistory();
  const listeners = await openPorts(options, owners, controller, metrics, sweep);
  const readEvents = cluster && eventReader(store, (object) => listEvents(cluster, object), log);
  const rereadPods =
    cluster && podRereader(store, (selection, onPod) => listPods(cluster, scope, selection, onPod, signal), log);
  const { mode, trigger } = store.config.remediation;
  const hurries = mode === "enforce" && trigger === "watch";
  let sweepIsPlanned = false;
  const feed: Feed = {
    beginList: (source) => store.feed.beginList(source),
    synced: (source) => store.feed.synced(source),
    failed: (source, why, unavailable) => store.feed.failed(source, why, unavailable),
    apply(change, object) {
      store.feed.apply(change, object);
      if (object.kind !== "Pod") return;
      controller.podChanged(object);
      const mayBeHeld =
        hurries &&
        !isFinished(object) &&
        object.containers.some(({ type, state }) => type === "app" && state.is === "terminated");
      if (!mayBeHeld || sweepIsPlanned) return;
      sweepIsPlanned = true;
      setImmediate(() => {
        sweepIsPlanned = false;
        sweep();
      });
    },
  };
  const loops = Promise.all([
    cluster && followCluster(cluster, store.sources, feed, log, signal, hurries ? SHORT_GATHERING : undefined),
    controller.run(),
    rereadPods && every(() => REREAD_INTERVAL, rereadPods),
    readEvents && every(() => EVENT_READ_INTERVAL, readEvents),
    every(() => (store.ready ? SWEEP_INTERVAL : SWEEP_INTERVAL / 10), sweep),
  ]);

  try {
    await Promise.race([stopped, loops]);
  } finally {
    stop.abort();
    await Promise.all(listeners.map((listener) => listener.close()));
  }
  await controller.stopped(AbortSignal.timeout(TIME_TO_STOP));
  log.info({}, "stopped");
}
