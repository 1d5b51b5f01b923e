import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../model/errors.js";
import type { Pod } from "../model/objects.js";
import type { Result } from "../model/remediation.js";
import { type Clock, type Duration, SECOND } from "../model/time.js";
import { type NodeHolds, WRITE_WINDOW } from "./node-holds.js";
import { holdLengthFor, SCHEDULER_DELAY } from "./node-room.js";

/** A wave begins once no pod has joined any wave for a moment, so that alerts that came together share one hold. */
const QUIET_TIME: Duration = SECOND;
const MAX_GATHERING: Duration = 10 * SECOND;
/** A wave that took longer to get ready would act on old readings, and a restart would lose more of its work. */
const MAX_PREPARATION: Duration = 10 * SECOND;
const PREPARING_AT_ONCE = 10;
/** The scheduler backs off from a pod for up to 10 s, so the node stays open for longer than that between two waves. */
const GAP: Duration = 12 * SECOND;
const POLL_INTERVAL: Duration = 100;

/**
 * A member calls this when it is ready to write. It resolves with undefined once the node is closed, or else with the
 * member's result. `lastCheck` is asked just before the taint goes on.
 */
export type Hold = (pod: Pod, lastCheck: () => Promise<Result | undefined>) => Promise<Result | undefined>;
type Member = (hold: Hold) => Promise<Result>;

interface Waiting {
  member: Member;
  resolve: (result: Result) => void;
}

interface Ready {
  pod: Pod;
  lastCheck: () => Promise<Result | undefined>;
  go: (result: Result | undefined) => void;
}

interface Wave {
  ready: readonly Ready[];
  results: readonly Promise<void>[];
  /** Set once the wave takes no more members. */
  mayWrite?: () => boolean;
}

const SKIPPED: Result = { is: "skipped" };

/** Completes the due pods of a node together, so that the node is closed once for all of them. */
export class Waves {
  private readonly gathering = new Map<string, Waiting[]>();
  private readonly running = new Set<string>();
  private readonly all = new Set<Promise<void>>();
  private lastJoinAt = 0;

  constructor(
    readonly holds: NodeHolds,
    private readonly maxPercent: number,
    private readonly clock: Clock,
    private readonly signal: AbortSignal,
    /** True while more pods may be about to join. */
    private readonly isGathering: () => boolean = () => false,
  ) {}

  /** Runs `member` in the node's next wave. It must not reject. */
  join(node: string, member: Member): Promise<Result> {
    this.lastJoinAt = Date.now();
    return new Promise((resolve) => {
      const members = this.gathering.get(node);
      if (members) return void members.push({ member, resolve });
      this.gathering.set(node, [{ member, resolve }]);
      const wave: Promise<void> = this.run(node).finally(() => this.all.delete(wave));
      this.all.add(wave);
    });
  }

  async allEnded(): Promise<void> {
    while (this.all.size > 0) await Promise.all(this.all);
  }

  private closedNodes(): Set<string> {
    return new Set([...this.running, ...this.holds.heldNames]);
  }

  private mayBegin(node: string, createdAt: number): boolean {
    const isQuiet = Date.now() - this.lastJoinAt >= QUIET_TIME && !this.isGathering();
    const gathered = isQuiet || Date.now() - createdAt >= MAX_GATHERING;
    if (!gathered || this.running.has(node) || this.holds.openFor(node) < GAP) return false;
    return this.closedNodes().size < this.holds.limitAt(this.maxPercent);
  }

  private async run(node: string): Promise<void> {
    const createdAt = Date.now();
    // The jitter keeps two replicas from beginning in the same instant.
    while (!this.signal.aborted && !this.mayBegin(node, createdAt))
      await sleep(POLL_INTERVAL * (1 + 2 * Math.random()));
    const members = this.gathering.get(node) ?? [];
    this.gathering.delete(node);
    this.running.add(node);

    const ready: Ready[] = [];
    const results: Promise<void>[] = [];
    const wave: Wave = { ready, results };
    let yielded = false;
    const preparing = new Set<Promise<unknown>>();
    const deadline = Date.now() + MAX_PREPARATION;
    const postponed: Waiting[] = [];
    for (const { member, resolve } of members) {
      // They go singly until one is ready, which shows that no other replica has begun this node's wave.
      while (preparing.size >= (ready.length > 0 ? PREPARING_AT_ONCE : 1)) await Promise.race(preparing);
      if (yielded || this.signal.aborted) {
        resolve(SKIPPED);
        continue;
      }
      if (ready.length > 0 && Date.now() > deadline) {
        postponed.push({ member, resolve });
        continue;
      }
      const prepared: Promise<unknown> = new Promise<void>((next) => {
        const hold: Hold = (pod, lastCheck) => {
          next();
          // A member whose pod changed under it comes back, and may write only while the hold is still new.
          if (wave.mayWrite) return Promise.resolve(wave.mayWrite() ? undefined : SKIPPED);
          return new Promise((go) => ready.push({ pod, lastCheck, go }));
        };
        const result = member(hold).then((ended) => {
          // Another replica has begun this node's wave, so the other members need not be read at all.
          yielded ||= ended.is === "skipped" && ready.length === 0;
          resolve(ended);
          next();
        });
        results.push(result);
      }).then(() => preparing.delete(prepared));
      preparing.add(prepared);
    }
    await Promise.all(preparing);

    // They go ahead of those that have joined since, so that no pod waits for ever.
    const newcomers = this.gathering.get(node)?.splice(0) ?? [];
    for (const { member, resolve } of [...postponed, ...newcomers]) void this.join(node, member).then(resolve);
    await this.close(node, wave);
    await Promise.all(results);
    this.running.delete(node);
  }

  private async close(node: string, wave: Wave): Promise<void> {
    const { ready, results } = wave;
    wave.mayWrite = () => false;
    const refusals = await Promise.all(ready.map(({ lastCheck }) => lastCheck()));
    for (const [index, refusal] of refusals.entries()) if (refusal) ready[index]?.go(refusal);
    const going = ready.filter((_, index) => !refusals[index]);
    const tell = (result: Result | undefined): void => {
      for (const { go } of going) go(result);
    };
    if (going.length === 0 || this.signal.aborted) return tell(SKIPPED);

    const beganAt = Date.now();
    let value: string | undefined;
    try {
      value = await this.holds.take(node, this.clock() + Math.max(...going.map(({ pod }) => holdLengthFor(pod))));
    } catch (error) {
      const why = `node ${node} could not be held: ${messageOf(error)}`;
      return tell({ is: "refused", refusal: { guard: "node-room", why } });
    }
    if (value === undefined) return tell(SKIPPED);
    await this.holds.use(node, value, async () => {
      await sleep(SCHEDULER_DELAY);
      // Another replica may have taken a hold in the same moment, or this process may have stalled.
      wave.mayWrite = () => {
        const { heldNames } = this.holds;
        const withinShare = heldNames.length <= this.holds.limitAt(this.maxPercent);
        return withinShare && heldNames.includes(node) && Date.now() - beganAt < WRITE_WINDOW;
      };
      tell(wave.mayWrite() ? undefined : SKIPPED);
      await Promise.all(results);
    });
  }
}
