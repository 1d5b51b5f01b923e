import type { Scope } from "../model/feed.js";
import type { Finding } from "../model/finding.js";
import type { RemediationStatus } from "../model/remediation.js";
import type { Timestamp } from "../model/time.js";
import type { OwnerTable } from "../state/owners.js";
import type { Store } from "../state/store.js";
import { type Explanation, explainObject } from "./explanation.js";
import type { Query } from "./page-query.js";
import { viewpointOf } from "./way-out.js";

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

export function contextOf(source: PageSource, query: Query): PageContext {
  const { store } = source;
  const viewpoint = viewpointOf(store, source.explainFlags);
  const stale = store.freshness.whyStale() !== undefined;
  return {
    ...source,
    ...query,
    status: source.status(),
    now: viewpoint.now,
    stale,
    explain: ({ object }) => explainObject(object, store, viewpoint),
  };
}
