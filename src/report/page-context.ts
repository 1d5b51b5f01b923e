import type { Scope } from "../model/feed.js";
import type { Finding } from "../model/finding.js";
import { jobRefOf, keyOf, type Pod } from "../model/objects.js";
import type { RemediationStatus } from "../model/remediation.js";
import type { Timestamp } from "../model/time.js";
import type { Situation } from "../state/assess.js";
import type { OwnerTable } from "../state/owners.js";
import type { Store } from "../state/store.js";
import { type Explanation, explainJob, explainPod } from "./explanation.js";
import type { Query } from "./page-query.js";

/** Where the findings page gets its data. */
export interface PageSource {
  store: Store;
  owners: OwnerTable;
  status: () => RemediationStatus;
  /** The dumps being served, or undefined for a cluster. */
  dumps: readonly string[] | undefined;
  scope: Scope;
  /** The flags that give `explain` the same cluster and configuration as the exporter has. */
  explainFlags: readonly string[];
  version: string;
}

/** What is fixed while one request is answered. */
export interface PageContext extends Omit<PageSource, "status">, Query {
  status: RemediationStatus;
  now: Timestamp;
  stale: boolean;
  explain: (finding: Finding) => Explanation;
}

/** Looks up each Job's situation once, because that walks all of its pods. */
function explainerOf(store: Store, now: Timestamp): PageContext["explain"] {
  const byJob = new Map<string, Situation>();
  const situationOf = (pod: Pod): Situation => {
    const job = jobRefOf(pod);
    if (!job) return store.situationOf(pod);
    const key = `${pod.namespace}/${job.name}/${job.uid}`;
    const shared = byJob.get(key) ?? store.situationOf(pod);
    byJob.set(key, shared);
    return { ...shared, pod };
  };
  return (finding) => {
    const { object } = finding;
    if (object.kind === "Namespace")
      return explainJob(object, { is: "finding", finding, graceEndsAt: now, lookAgainAt: undefined });
    return object.kind === "Pod"
      ? explainPod(situationOf(object), { config: store.config, now })
      : explainJob(object, store.verdictOnJob(keyOf(object)) ?? { is: "none", why: "it is gone" });
  };
}

export function contextOf(source: PageSource, query: Query): PageContext {
  const { store } = source;
  const now = store.clock();
  const stale = store.freshness.whyStale() !== undefined;
  return { ...source, ...query, status: source.status(), now, stale, explain: explainerOf(store, now) };
}
