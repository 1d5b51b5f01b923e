import type { Trigger } from "../model/evidence.js";
import type { Pod } from "../model/objects.js";
import type { Refusal } from "../model/remediation.js";
import { type Duration, SECOND } from "../model/time.js";
import { ownerDigestOf, type Planned, podIdOf } from "../policy/actions.js";
import type { Reservations } from "./reservations.js";

export const MAX_WORKERS = 8;
/** A reconcile that takes longer gives up its worker, so a kubelet that does not answer holds up only its own node. */
const WORKER_LEASE: Duration = SECOND;
const MAX_STARTING_PER_NODE = 10;

/** A pod to reconcile. Without `planned`, only a completion that is under way is carried on. */
export interface WorkItem extends Pick<Pod, "namespace" | "name" | "uid"> {
  trigger: Trigger;
  planned?: Planned | undefined;
}

export function itemOf(planned: Planned, trigger: Trigger): WorkItem {
  const { namespace, name, uid } = planned.finding.object;
  return { namespace, name, uid, trigger, planned };
}

export interface QueueOptions {
  /** Takes one step, and says when to look again. It never rejects. */
  reconcile(item: WorkItem): Promise<Duration | undefined>;
  /** An action that is under way waits for no turn. */
  isUnderWay(item: WorkItem): boolean;
  /** Undefined for an action that will reserve nothing. */
  reservationsFor(planned: Planned): Reservations | undefined;
  signal: AbortSignal;
  /** What all owners share just now. */
  limits?(): Limits;
  /** Hears once of each pod that has to wait. */
  onWait?(planned: Planned, refusal: Refusal): void;
}

export interface Limits {
  workers: number;
  /** What each owner has taken from the budget. */
  spent: ReadonlyMap<string, number>;
  /** A refusal that holds for all of an owner's like pods. */
  whyWait(planned: Planned): Refusal | undefined;
}

interface Entry {
  item: WorkItem;
  timer?: NodeJS.Timeout | undefined;
  line?: Line | undefined;
  running?: boolean;
  /** It was asked for again while it ran. */
  dirty?: boolean;
}

/** One owner's pods with one action, in the order in which they came. */
interface Line {
  key: string;
  owner: string;
  example: Planned;
  entries: Map<Entry, Planned>;
  /** Its turns in a row that began no action. They count like actions, or refused pods would take every turn. */
  idleTurns: number;
  /** The guard that its pods are known to wait for. */
  told?: string | undefined;
}

/** A work queue: a pod is in it at most once, and is never reconciled twice at a time. Owners take turns. */
export class WorkQueue {
  private readonly entries = new Map<string, Entry>();
  private readonly lines = new Map<string, Line>();
  private readonly starting = new Map<Entry, Planned>();
  private busyWorkers = 0;

  constructor(private readonly options: QueueOptions) {}

  get(podId: string): WorkItem | undefined {
    return this.entries.get(podId)?.item;
  }

  /** True if no reconcile is running, and no pod that `matters` is waiting for one. */
  isIdle(matters: (item: WorkItem) => boolean = () => true): boolean {
    for (const { item, running } of this.entries.values()) if (running || matters(item)) return false;
    return true;
  }

  /** Call `dispatch` after adding, so that pods which come together take turns from the start. */
  add(item: WorkItem, delay: Duration = 0): void {
    const entry = this.entries.get(podIdOf(item)) ?? { item };
    this.entries.set(podIdOf(item), Object.assign(entry, { item }));
    if (entry.running) entry.dirty = true;
    else if (!entry.line || !item.planned || this.options.isUnderWay(item)) this.schedule(entry, delay);
  }

  /** Forgets the pods that wait for a turn and are no longer wanted. */
  prune(isWanted: (item: WorkItem) => boolean): void {
    for (const [podId, entry] of this.entries) {
      if (!entry.line || isWanted(entry.item)) continue;
      this.leaveLine(entry);
      this.entries.delete(podId);
    }
  }

  dispatch(): void {
    while (this.lines.size > 0 && this.busyWorkers < MAX_WORKERS && !this.options.signal.aborted) {
      const limits = this.options.limits?.();
      const next = this.busyWorkers < (limits?.workers ?? MAX_WORKERS) && this.pick(limits);
      if (!next) return;
      const [entry, planned, line] = next;
      let leased = true;
      const giveUpWorker = (): void => {
        if (leased) this.busyWorkers--;
        leased = false;
        this.dispatch();
      };
      this.busyWorkers++;
      this.starting.set(entry, planned);
      const lease = setTimeout(giveUpWorker, WORKER_LEASE);
      void this.run(entry).then(() => {
        clearTimeout(lease);
        this.starting.delete(entry);
        line.idleTurns = this.options.isUnderWay(entry.item) ? 0 : line.idleTurns + 1;
        // A dump is reconciled with no I/O, which would otherwise keep scrapes out until the queue is empty.
        setImmediate(giveUpWorker);
      });
    }
  }

  /** The turn goes to the owner that has had least of the budget, and among equals to the one that has waited longest. */
  private pick(limits: Limits | undefined): [Entry, Planned, Line] | undefined {
    const starting = [...this.starting.values()];
    const owners = starting.map(({ finding }) => ownerDigestOf(finding));
    const shareOf = ({ owner, idleTurns }: Line): number =>
      (limits?.spent.get(owner) ?? 0) + idleTurns + owners.filter((each) => each === owner).length;
    const open = [...this.lines.values()].filter((line) => !this.waits(line, limits));
    const nodeOf = ({ finding }: Planned): string => finding.object.nodeName ?? "";
    const nodes = starting.map(nodeOf).filter(Boolean);
    for (const line of open.sort((a, b) => shareOf(a) - shareOf(b))) {
      const hasRoom = this.options
        .reservationsFor(line.example)
        ?.roomGiven(starting.flatMap(({ action, finding }) => (action.setsPhase ? finding.object : [])));
      for (const [entry, planned] of line.entries) {
        const node = nodeOf(planned);
        if (hasRoom?.(node) === false || nodes.filter((each) => each === node).length >= MAX_STARTING_PER_NODE)
          continue;
        this.lines.delete(line.key);
        this.lines.set(line.key, line);
        this.leaveLine(entry);
        return [entry, planned, line];
      }
    }
    return undefined;
  }

  private waits(line: Line, limits: Limits | undefined): boolean {
    const refusal = limits?.whyWait(line.example);
    if (refusal && line.told !== refusal.guard)
      for (const planned of line.entries.values()) this.options.onWait?.(planned, refusal);
    line.told = refusal?.guard;
    return refusal !== undefined;
  }

  private schedule(entry: Entry, delay: Duration): void {
    const { planned } = entry.item;
    clearTimeout(entry.timer);
    this.leaveLine(entry);
    if (delay > 0) {
      entry.timer = setTimeout(() => {
        this.schedule(entry, 0);
        if (entry.line) this.dispatch();
      }, delay).unref();
    } else if (!planned || this.options.isUnderWay(entry.item)) void this.run(entry).then(() => this.dispatch());
    else {
      const owner = ownerDigestOf(planned.finding);
      const key = [owner, planned.finding.condition, planned.action.name, planned.remedy.dryRun].join();
      const line = this.lines.get(key) ?? { key, owner, example: planned, entries: new Map(), idleTurns: 0 };
      line.entries.set(entry, planned);
      this.lines.set(key, Object.assign(line, { told: undefined }));
      entry.line = line;
    }
  }

  private leaveLine(entry: Entry): void {
    entry.line?.entries.delete(entry);
    if (entry.line?.entries.size === 0) this.lines.delete(entry.line.key);
    entry.line = undefined;
  }

  private async run(entry: Entry): Promise<void> {
    Object.assign(entry, { running: true, dirty: false });
    const again = await this.options.reconcile(entry.item);
    entry.running = false;
    if (again === undefined && !entry.dirty) this.entries.delete(podIdOf(entry.item));
    else this.schedule(entry, entry.dirty ? 1 : Math.max(1, again ?? 0));
  }
}
