// The running exporter: its watches, its loops and its two ports.
import { once, setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import type { Cluster } from "./cluster/cluster.js";
import { followCluster } from "./cluster/follow.js";
import { listEvents } from "./cluster/reads.js";
import { createMetrics, type Metrics } from "./metrics/exposition.js";
import type { HistoryEntry } from "./model/evidence.js";
import type { Scope } from "./model/feed.js";
import type { Log } from "./model/log.js";
import { type Duration, MINUTE, SECOND, type Timestamp } from "./model/time.js";
import { readHistory } from "./remediation/history.js";
import { Worker } from "./remediation/worker.js";
import { appOf, exporterRouter } from "./server/app.js";
import { type Listener, listen, type TlsFiles } from "./server/listen.js";
import { historyRouter, pageRouter } from "./server/page.js";
import { webhookRouter } from "./server/webhook.js";
import { EVENT_READ_INTERVAL, eventReader } from "./state/event-reader.js";
import { OwnerTable } from "./state/owners.js";
import type { Store } from "./state/store.js";

const SWEEP_INTERVAL: Duration = 200;
const STATE_INTERVAL: Duration = 10 * SECOND;
/** A completion gets this long, in which the kubelet would revert it if at all. The next start resumes the rest. */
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
  worker: Worker,
  metrics: Metrics,
): Promise<Listener[]> {
  const { store, scope, dumps, explainFlags, tls, readTokens, version, log } = options;
  const webhook = webhookRouter({
    clusterName: store.config.clusterName,
    readTokens: readTokens ?? (async () => []),
    offer: (hints) => worker.offer(hints),
    countAnswer: metrics.countWebhook,
  });
  const page = pageRouter({ store, owners, status: () => worker.status(), version, dumps, scope, explainFlags });
  const folder = store.config.remediation.evidence?.directory;
  const history = async (since: Timestamp): Promise<HistoryEntry[]> =>
    folder === undefined ? [] : readHistory(folder, since, (message) => log.warn({}, message));
  // The findings page comes first, so that it is there once the probes answer.
  const pageListener = await listen(appOf([page, historyRouter(history)], log), options.pageAddress, tls, log);
  try {
    const app = appOf([exporterRouter(metrics.render, () => store.ready), webhook], log);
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
  const [stop, hardStop] = [new AbortController(), new AbortController()];
  const { signal } = stop;
  setMaxListeners(0, signal, hardStop.signal);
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
    worker.resume();
  };

  const owners = new OwnerTable(store);
  const metrics: Metrics = createMetrics({ store, owners, status: () => worker.status(), version });
  const worker = new Worker({
    cluster,
    store,
    owners,
    counters: metrics,
    webhookOpen: options.readTokens !== undefined,
    log,
    signal,
    hardStopSignal: hardStop.signal,
  });
  await worker.recallHistory();
  const listeners = await openPorts(options, owners, worker, metrics);
  const readEvents = cluster && eventReader(store, (object) => listEvents(cluster, object), log);
  const loops = Promise.all([
    cluster && followCluster(cluster, scope, store.feed, log, signal),
    worker.holds?.follow(signal),
    readEvents && every(() => EVENT_READ_INTERVAL, readEvents),
    every(() => (store.ready ? SWEEP_INTERVAL : SWEEP_INTERVAL / 10), sweep),
    // A corrupt state is read more often, so that a pause is seen before someone deletes that state.
    every(
      () => (worker.status().budgetRemaining === undefined ? SECOND : STATE_INTERVAL),
      () => worker.refresh(),
    ),
    every(
      () => SECOND,
      () => worker.releaseNodes(),
    ),
    every(
      () => MINUTE,
      () => worker.checkPhaseLock(),
    ),
  ]);

  try {
    await Promise.race([stopped, loops]);
  } finally {
    stop.abort();
    await Promise.all(listeners.map((listener) => listener.close()));
  }
  await Promise.race([worker.stopped(), sleep(TIME_TO_STOP, undefined, { ref: false })]);
  hardStop.abort();
  log.info({}, "stopped");
}
