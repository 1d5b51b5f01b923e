import { messageOf } from "../model/errors.js";
import type { Finding } from "../model/finding.js";
import type { Log } from "../model/log.js";
import type { ClusterEvent } from "../model/objects.js";
import { counted } from "../model/text.js";
import { type Duration, MINUTE, SECOND, type Timestamp } from "../model/time.js";
import { needingEvents } from "./causes.js";
import type { Store } from "./store.js";

// The API server has no cache of Events, so each read makes etcd go through those of a whole namespace.

export const EVENT_READ_INTERVAL: Duration = SECOND;
const READS_PER_INTERVAL = 2;
/** Choosing what to read goes through every finding that needs an Event, so a backlog gets several intervals' worth. */
const READS_PER_PLAN = 5 * READS_PER_INTERVAL;
const FIRST_REREAD: Duration = 5 * SECOND;
const LONGEST_REREAD: Duration = 10 * MINUTE;
const MAX_READS_PER_SCAN = 50;
const SCAN_CONCURRENCY = 5;

type ListEvents = (object: Finding["object"]) => Promise<ClusterEvent[]>;

async function readEvents(store: Store, list: ListEvents, findings: readonly Finding[]): Promise<void> {
  const lists = await Promise.all(findings.map(({ object }) => list(object)));
  for (const event of lists.flat()) store.addEvent(event);
}

/** Reads the Events behind the findings of one scan. Returns a warning if some were not read. */
export async function readCauses(
  store: Store,
  list: ListEvents,
  shown: Iterable<{ finding: Finding }> = store.findings(),
): Promise<string | undefined> {
  const findings = needingEvents(shown);
  const unread = findings.splice(MAX_READS_PER_SCAN).length;
  try {
    while (findings.length > 0) await readEvents(store, list, findings.splice(0, SCAN_CONCURRENCY));
  } catch (error) {
    return `Events could not be read, so a finding may lack its cause: ${messageOf(error)}`;
  }
  if (unread === 0) return undefined;
  return `the Events of ${counted(unread, "more finding")} were not read; explain reads them for any one`;
}

/** Returns one step of the exporter's loop. It reads for new findings first, and for each one ever less often. */
export function eventReader(store: Store, list: ListEvents, log: Log): () => Promise<void> {
  const reads = new Map<string, { object: Finding["object"]; wait: Duration; dueAt: Timestamp }>();
  let lastWarnedAt = Number.NEGATIVE_INFINITY;
  let planned: Finding[] = [];

  function plan(now: Timestamp): Finding[] {
    const findings = needingEvents(store.findingsNeedingEvents());
    const current = new Set(findings.map(({ object }) => object.uid));
    for (const [uid, { object }] of reads) {
      if (current.has(uid)) continue;
      reads.delete(uid);
      store.causes.forget(object);
    }
    const dueAt = ({ object }: Finding): Timestamp => reads.get(object.uid)?.dueAt ?? 0;
    const due = findings.filter((finding) => dueAt(finding) <= now).sort((a, b) => dueAt(a) - dueAt(b));
    return due.slice(0, READS_PER_PLAN);
  }

  return async () => {
    if (store.freshness.whyStale() !== undefined) return;
    const now = store.clock();
    if (planned.length === 0) planned = plan(now);
    for (const finding of planned.splice(0, READS_PER_INTERVAL)) {
      const { object } = finding;
      const wait = Math.min(2 * (reads.get(object.uid)?.wait ?? 0) || FIRST_REREAD, LONGEST_REREAD);
      reads.set(object.uid, { object, wait, dueAt: now + wait });
      await readEvents(store, list, [finding]).catch((error) => {
        if (now - lastWarnedAt < LONGEST_REREAD) return;
        lastWarnedAt = now;
        log.warn({ error: messageOf(error) }, "Events could not be read, so a finding may lack its cause");
      });
    }
  };
}
