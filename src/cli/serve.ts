import { once, setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import type { Cluster } from "../cluster/cluster.js";
import { followCluster } from "../cluster/follow.js";
import type { Config } from "../config/config.js";
import { loadConfig } from "../config/load.js";
import { createMetrics, type Metrics } from "../metrics/exposition.js";
import { UserError } from "../model/errors.js";
import type { Log } from "../model/log.js";
import { type Duration, SECOND } from "../model/time.js";
import { Worker } from "../remediation/worker.js";
import { appOf, exporterRouter } from "../server/app.js";
import { type Listener, listen, type TlsFiles } from "../server/listen.js";
import { pageRouter } from "../server/page.js";
import { webhookRouter } from "../server/webhook.js";
import { OwnerTable } from "../state/owners.js";
import { Store } from "../state/store.js";
import { type CommonFlags, nowOf, scopeOf, withCluster } from "./flags.js";
import { keepHeapSmall } from "./heap.js";
import { createLog } from "./log.js";
import { storeFromDumps } from "./snapshot.js";
import { tokenReader } from "./tokens.js";
import { VERSION } from "./version.js";

const SWEEP_INTERVAL: Duration = 200;
const FIRST_SWEEP_INTERVAL: Duration = 20;
const STATE_INTERVAL: Duration = 10 * SECOND;
/** A completion gets this long, in which the kubelet would revert it if at all. The next start resumes the rest. */
const TIME_TO_STOP: Duration = 12 * SECOND;
const LOOPBACK = "127.0.0.1";

export interface ServeFlags extends CommonFlags {
  port: number;
  host?: string;
  pagePort: number;
  pageHost?: string;
  webhookTokenFile?: string;
  tlsCertFile?: string;
  tlsKeyFile?: string;
  fromFile?: string[];
  now?: string;
}

function tlsFilesOf({ tlsCertFile: certFile, tlsKeyFile: keyFile }: ServeFlags): TlsFiles | undefined {
  if (certFile && keyFile) return { certFile, keyFile };
  if (certFile || keyFile) throw new UserError("--tls-cert-file and --tls-key-file go together");
  return undefined;
}

async function repeat(interval: () => Duration, signal: AbortSignal, work: () => unknown): Promise<void> {
  while (!signal.aborted) {
    await work();
    await sleep(interval(), undefined, { signal }).catch(() => undefined);
  }
}

async function openPorts(
  store: Store,
  owners: OwnerTable,
  worker: Worker,
  metrics: Metrics,
  flags: ServeFlags,
  log: Log,
): Promise<Listener[]> {
  const shown = { store, owners, status: () => worker.status(), version: VERSION };
  const webhook = webhookRouter({
    clusterName: store.config.clusterName,
    readTokens: await tokenReader(flags.webhookTokenFile, log),
    offer: (hints) => worker.offer(hints),
    countAnswer: metrics.countWebhook,
  });
  const exporter = exporterRouter(metrics.render, () => store.ready);
  const page = pageRouter({ ...shown, dumps: flags.fromFile });
  const tls = tlsFilesOf(flags);
  const host = flags.host ?? (process.env.KUBERNETES_SERVICE_HOST ? undefined : LOOPBACK);
  // The page first, so that it is there once the probes answer.
  const pageAddress = { host: flags.pageHost ?? LOOPBACK, port: flags.pagePort, flag: "--page-port" };
  const pageListener = await listen(appOf([page], log), pageAddress, tls, log);
  try {
    const main = await listen(appOf([exporter, webhook], log), { host, port: flags.port, flag: "--port" }, tls, log);
    const { mode } = store.config.remediation;
    const fields = { version: VERSION, mode, webhook: flags.webhookTokenFile ? "open" : "closed" };
    log.info(fields, `metrics on ${main.url}/metrics, findings on ${pageListener.url}/`);
    return [main, pageListener];
  } catch (error) {
    await pageListener.close();
    throw error;
  }
}

async function run(store: Store, cluster: Cluster | undefined, flags: ServeFlags, log: Log): Promise<number> {
  const stopping = new AbortController();
  const { signal } = stopping;
  const lastCall = new AbortController();
  setMaxListeners(0, signal, lastCall.signal);
  const stopped = once(signal, "abort");
  for (const name of ["SIGTERM", "SIGINT"]) process.once(name, () => stopping.abort());

  const owners = new OwnerTable(store);
  const metrics: Metrics = createMetrics({ store, owners, status: () => worker.status(), version: VERSION });
  const worker = new Worker({ cluster, store, owners, observer: metrics, log, signal, lastCall: lastCall.signal });
  const listeners = await openPorts(store, owners, worker, metrics, flags, log);
  const sweepInterval = (): Duration => (store.ready ? SWEEP_INTERVAL : FIRST_SWEEP_INTERVAL);
  const loops = Promise.all([
    cluster && followCluster(cluster, scopeOf(flags), store.feed, log, signal),
    repeat(
      () => STATE_INTERVAL,
      signal,
      () => worker.keepHouse(),
    ),
    repeat(sweepInterval, signal, () => {
      const wasReady = store.ready;
      metrics.timeSweep(() => store.sweep());
      if (store.ready && !wasReady) log.info({ pods: store.count("pods"), jobs: store.count("jobs") }, "ready");
      worker.afterSweep();
    }),
  ]);

  try {
    await Promise.race([stopped, loops]);
  } finally {
    stopping.abort();
    await Promise.all(listeners.map((listener) => listener.close()));
  }
  await Promise.race([Promise.all([loops, worker.stopped()]), sleep(TIME_TO_STOP, undefined, { ref: false })]);
  lastCall.abort();
  log.info({}, "stopped");
  return 0;
}

function withoutEnforcing(config: Config, log: Log): Config {
  if (config.remediation.mode !== "enforce") return config;
  log.warn({}, "a dump cannot be changed, so the mode is dry-run");
  return { ...config, remediation: { ...config.remediation, mode: "dry-run" } };
}

export async function serve(flags: ServeFlags): Promise<number> {
  const scope = scopeOf(flags);
  const now = nowOf(flags.now);
  const config = await loadConfig(flags.config);
  const log = createLog();
  keepHeapSmall();
  if (flags.fromFile) {
    const setting = { config: withoutEnforcing(config, log), scope, clock: () => now ?? Date.now() };
    const store = await storeFromDumps(flags.fromFile, setting, { warn: (message) => log.warn({}, message) });
    return run(store, undefined, flags, log);
  }
  if (now !== undefined) throw new UserError("--now goes only with --from-file");
  return withCluster(flags, (cluster) => {
    const store = new Store({ config, scope, origin: "watch", clock: () => cluster.now() });
    return run(store, cluster, flags, log);
  });
}
