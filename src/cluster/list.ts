import { type Feed, type Resource, type Scope, type Source, sourcesOf } from "../model/feed.js";
import { withRetries } from "./backoff.js";
import type { Cluster } from "./cluster.js";
import { hasStatus } from "./errors.js";
import { CONSISTENT, collectionOf, FROM_CACHE, getNamespaceInto, isOneNamespace, listInto, sinkOf } from "./source.js";

const PROGRESS_STEP = 500;

export type Progress = (resource: Resource, count: number) => void;

/** Lists everything once. Jobs come after pods, and by a consistent read, so that none is missing through order. */
export async function listCluster(cluster: Cluster, scope: Scope, feed: Feed, onProgress?: Progress): Promise<void> {
  const listed: Record<Resource, number> = { pods: 0, jobs: 0, namespaces: 0 };

  async function list(source: Source): Promise<void> {
    if (isOneNamespace(source)) return getNamespaceInto(sinkOf(feed, source), source, cluster);
    const { resource } = source;
    let count = listed[resource];
    await listInto(
      sinkOf(feed, source),
      source,
      collectionOf(cluster, source),
      resource === "pods" ? FROM_CACHE : CONSISTENT,
      () => {
        if (++count % PROGRESS_STEP === 0) onProgress?.(resource, count);
      },
    );
    listed[resource] = count;
    onProgress?.(resource, count);
  }

  for (const source of sourcesOf(scope)) {
    try {
      await withRetries(() => list(source));
      feed.synced(source);
    } catch (error) {
      if (source.resource !== "namespaces" || !hasStatus(error, 403)) throw error;
      feed.failed(source, error.message);
    }
  }
}
