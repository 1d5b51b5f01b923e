import { Counter, Histogram, Registry } from "prom-client";
import { type ActionReport, GUARD_NAMES, type GuardName, type RemediationStatus } from "../model/remediation.js";
import type { OwnerTable } from "../state/owners.js";
import type { Store } from "../state/store.js";
import { ActionCounters } from "./counters.js";
import { FamilyTexts } from "./family-texts.js";
import { registerFindings } from "./findings.js";
import { registerHeldTime } from "./held-time.js";
import { registerProcess, registerRemediation, registerWatches } from "./status.js";
import { type Census, takeCensus } from "./tally.js";

export const CONTENT_TYPE = Registry.PROMETHEUS_CONTENT_TYPE;
const WEBHOOK_CODES = [202, 400, 401, 403, 413, 503];

export interface MetricsSources {
  store: Store;
  owners: OwnerTable;
  status: () => RemediationStatus;
  version: string;
}

export interface Metrics {
  countOutcome(report: ActionReport): void;
  countRefusal(guard: GuardName): void;
  countWebhook(code: number): void;
  timeSweep(work: () => void): void;
  /** The body of `/metrics`. */
  render(): Promise<Buffer>;
  registries: readonly Registry[];
}

export function createMetrics({ store, owners, status, version }: MetricsSources): Metrics {
  // What grows with the cluster is rendered again only after a change. The rest is rendered for each scrape.
  const cached = new FamilyTexts(new Registry());
  const live = new Registry();
  let cache: { revision: string; texts: Promise<string[]> } | undefined;
  let last: { revision: number; census: Census } | undefined;

  function census(): Census {
    if (last?.revision !== store.revision) last = { revision: store.revision, census: takeCensus(store, owners) };
    return last.census;
  }

  registerFindings(cached.gauge, store, census);
  const actions = new ActionCounters(cached, store);
  registerHeldTime(live, store, census);
  registerWatches(live, store);
  registerRemediation(live, status);
  const refusals = new Counter({
    name: "limbo_remediation_refusals_total",
    help: "Pods that a guard refused, each counted once.",
    labelNames: ["guard"],
    registers: [live],
  });
  for (const guard of GUARD_NAMES) refusals.inc({ guard }, 0);
  const webhooks = new Counter({
    name: "limbo_webhook_requests_total",
    help: "Webhook requests, by HTTP status.",
    labelNames: ["code"],
    registers: [live],
  });
  for (const code of WEBHOOK_CODES) webhooks.inc({ code }, 0);
  const sweeps = new Histogram({
    name: "limbo_sweep_duration_seconds",
    help: "How long it took to assess what had changed or fallen due.",
    buckets: [0.001, 0.005, 0.025, 0.1, 0.5, 2.5],
    registers: [live],
  });
  registerProcess(live, version);

  function renderCached(): Promise<string[]> {
    actions.forgetUnused();
    const revision = `${store.revision}/${actions.revision}`;
    if (cache?.revision !== revision)
      cache = { revision, texts: actions.update(census().tallies).then(() => cached.render()) };
    return cache.texts;
  }

  return {
    countOutcome: (report) => actions.count(report),
    countRefusal: (guard) => refusals.inc({ guard }),
    countWebhook: (code) => webhooks.inc({ code }),
    timeSweep(work) {
      const stop = sweeps.startTimer();
      work();
      stop();
    },
    async render() {
      // Before the first sync the counts are absent: a zero would say that all is well.
      const findings = store.ready ? await renderCached() : [];
      return Buffer.from([...findings, await live.metrics()].join("\n\n"));
    },
    registries: [cached.registry, live],
  };
}
