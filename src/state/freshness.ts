import { RESOURCES, type Resource, type Source } from "../model/feed.js";
import { type Clock, type Duration, formatDuration, SECOND, type Timestamp } from "../model/time.js";

/** A healthy watch is confirmed every 30 s, however quiet the cluster. */
const MAX_SILENCE: Duration = 90 * SECOND;

interface SourceState extends Source {
  syncedAt?: Timestamp;
  failure?: string | undefined;
  errors: number;
}

export interface ResourceFreshness {
  resource: Resource;
  /** Of its oldest source; undefined before the first sync. */
  syncedAt: Timestamp | undefined;
  /** Why it may be missing changes. */
  stale: string | undefined;
  errors: number;
}

export class Freshness {
  private readonly sources: SourceState[];

  /** With no sources, as for a dump, the data is never stale. */
  constructor(
    sources: readonly Source[],
    private readonly clock: Clock,
  ) {
    this.sources = sources.map((source) => ({ ...source, errors: 0 }));
  }

  /** Records a failure, or without one a sync. */
  report({ resource, namespace }: Source, failure?: string): void {
    const state = this.sources.find((each) => each.resource === resource && each.namespace === namespace);
    if (!state) return;
    state.failure = failure;
    if (failure === undefined) state.syncedAt = this.clock();
    else state.errors++;
  }

  /** Every source has been read once. */
  get ready(): boolean {
    return this.sources.every(({ syncedAt }) => syncedAt !== undefined);
  }

  of(resource: Resource): ResourceFreshness {
    const now = this.clock();
    const states = this.sources.filter((state) => state.resource === resource);
    const oldest = states.reduce((time, { syncedAt }) => Math.min(time, syncedAt ?? 0), now);
    const failure = states.find((state) => state.failure !== undefined)?.failure;
    const silence = oldest === 0 ? "not read yet" : `no news for ${formatDuration(now - oldest)}`;
    return {
      resource,
      syncedAt: oldest || undefined,
      stale: failure ?? (now - oldest > MAX_SILENCE ? silence : undefined),
      errors: states.reduce((sum, { errors }) => sum + errors, 0),
    };
  }

  all(): ResourceFreshness[] {
    return RESOURCES.map((resource) => this.of(resource));
  }

  whyStale(resources: readonly Resource[] = RESOURCES): string | undefined {
    const stale = resources.map((resource) => this.of(resource)).find((each) => each.stale !== undefined);
    return stale && `the view of ${stale.resource} is stale: ${stale.stale}`;
  }
}
