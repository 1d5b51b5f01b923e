import { setTimeout as sleep } from "node:timers/promises";
import type { V1Node, V1Taint } from "@kubernetes/client-node";
import type { Cluster } from "../cluster/cluster.js";
import { hasStatus } from "../cluster/errors.js";
import { followNodes } from "../cluster/follow.js";
import { listObjects, mayI, readObject } from "../cluster/reads.js";
import { setNodeTaints } from "../cluster/writes.js";
import { messageOf } from "../model/errors.js";
import type { Log } from "../model/log.js";
import { COMPLETED_ANNOTATION, HOLD_TAINT } from "../model/names.js";
import { type Node, slimNode } from "../model/node.js";
import type { Pod } from "../model/objects.js";
import type { HeldNode } from "../model/remediation.js";
import { slimPod } from "../model/slim.js";
import { type Duration, parseTimestamp, SECOND, type Timestamp } from "../model/time.js";
import { hasStopped } from "./actions/complete-pod.js";
import { holdLengthFor, KUBELET_DELAY } from "./node-room.js";

/** Whoever takes a hold sets the phases within `WRITE_WINDOW`, so nobody else touches the hold until well after that. */
export const WRITE_WINDOW: Duration = 7 * SECOND;
const ABANDONED_AFTER: Duration = 12 * SECOND;
const CLOCK_SKEW: Duration = 30 * SECOND;
const MAX_CONFLICTS = 5;

interface Hold {
  /** The taint's value, which tells one hold from the next. */
  value: string;
  seenAt: Timestamp;
  /** This process is at work under it. */
  inUse: boolean;
  complaint?: string;
}

/** A value that is no number counts as long expired. */
function expiryOf(value: string | undefined): Timestamp {
  return Number(value) * SECOND || 0;
}

/** Without a list and a watch, a hold that is left behind would never be found. */
export async function mayHoldNodes(cluster: Cluster): Promise<boolean> {
  const answers = ["list", "watch", "patch"].map((verb) => mayI(cluster, { verb, group: "", resource: "nodes" }));
  return (await Promise.all(answers)).every(Boolean);
}

/** The holds on the cluster's nodes. The taint is the only record, so a hold is found whoever took it. */
export class NodeHolds {
  private readonly holds = new Map<string, Hold>();
  private readonly reopenedAt = new Map<string, Timestamp>();
  private nodeCount = 0;
  private visible = false;

  constructor(
    private readonly cluster: Cluster,
    private readonly log: Log,
  ) {}

  /** Watches the nodes until the signal aborts. `onAnswer` is called once they have been listed, or have failed to. */
  follow(signal: AbortSignal, onAnswer?: () => void): Promise<void> {
    const note = ({ name, taints }: Node): void => this.note(name, taints.find(({ key }) => key === HOLD_TAINT)?.value);
    return followNodes(
      this.cluster,
      {
        replace: (nodes) => {
          const names = new Set(nodes.map(({ name }) => name));
          for (const name of this.holds.keys()) if (!names.has(name)) this.holds.delete(name);
          nodes.forEach(note);
          this.nodeCount = nodes.length;
          this.visible = true;
          onAnswer?.();
        },
        apply: (change, node) => {
          this.nodeCount += { ADDED: 1, MODIFIED: 0, DELETED: -1 }[change];
          if (change === "DELETED") this.holds.delete(node.name);
          else note(node);
        },
        failed: () => {
          this.visible = false;
          onAnswer?.();
        },
      },
      this.log,
      signal,
    );
  }

  /** Undefined while the nodes cannot be watched. */
  list(): HeldNode[] | undefined {
    return this.visible
      ? [...this.holds].map(([name, { value }]) => ({ name, expiresAt: expiryOf(value) }))
      : undefined;
  }

  get heldNames(): string[] {
    return [...this.holds.keys()];
  }

  limitAt(percent: number): number {
    return Math.max(1, Math.floor((this.nodeCount * percent) / 100));
  }

  /** How long the node has been open since its last hold. */
  openFor(name: string): Duration {
    return this.holds.has(name) ? 0 : Date.now() - (this.reopenedAt.get(name) ?? 0);
  }

  /** Taints the node, and gives the taint's value. Gives undefined if the node has a hold already. */
  async take(name: string, until: Timestamp): Promise<string | undefined> {
    const value = String(Math.ceil(until / SECOND));
    const taken = await this.changeTaints(name, (taints, current) =>
      current ? undefined : [...taints, { key: HOLD_TAINT, value, effect: "NoSchedule" }],
    );
    if (!taken) return undefined;
    this.holds.set(name, { value, seenAt: Date.now(), inUse: false });
    this.log.info({ audit: true, node: name, until: new Date(until) }, "holding the node");
    return value;
  }

  /** Keeps the sweep off a hold while `work` runs, and then removes the hold unless containers are still stopping. */
  async use(name: string, value: string, work: () => Promise<unknown>): Promise<void> {
    const hold = { value, seenAt: Date.now(), inUse: true };
    this.holds.set(name, hold);
    await work();
    // An account that cannot list the node's pods has to trust that its own work is all that there was.
    await this.release(name, hold, (error) => hasStatus(error, 403));
    hold.inUse = false;
  }

  /** Covers a pod whose phase was set under a hold that is gone, for the rest of its termination grace. */
  async cover(pod: Pod, maxGrace: Duration): Promise<void> {
    const until = pod.terminationGraceSeconds * SECOND > maxGrace ? undefined : this.stopsBy(pod);
    if (pod.nodeName !== undefined && until !== undefined) await this.take(pod.nodeName, until);
  }

  /** Removes the holds that have expired, and those that a process left behind and that cover no pod any more. */
  async sweep(): Promise<void> {
    for (const [name, at] of this.reopenedAt) if (Date.now() - at > 60 * SECOND) this.reopenedAt.delete(name);
    const over = [...this.holds].filter(
      ([, hold]) => this.hasExpired(hold) || (!hold.inUse && Date.now() - hold.seenAt > ABANDONED_AFTER),
    );
    await Promise.all(over.map(([name, hold]) => this.release(name, hold, () => false)));
  }

  private note(name: string, value: string | undefined): void {
    if (value === undefined) {
      if (this.holds.delete(name)) this.reopenedAt.set(name, Date.now());
    } else if (this.holds.get(name)?.value !== value) {
      this.holds.set(name, { value, seenAt: Date.now(), inUse: false });
    }
  }

  private hasExpired({ value }: Hold): boolean {
    return this.cluster.now() >= expiryOf(value);
  }

  /** Until when a completed pod's containers may be stopping. Undefined if they have stopped, or are long overdue. */
  private stopsBy(pod: Pod): Timestamp | undefined {
    const now = this.cluster.now();
    const completedAt = parseTimestamp(pod.annotations[COMPLETED_ANNOTATION] ?? "") ?? 0;
    const until = completedAt + holdLengthFor(pod);
    // Anyone can set the annotation, and one that is dated ahead would keep the node closed.
    return completedAt < now + CLOCK_SKEW && until > now && !hasStopped(pod) ? until : undefined;
  }

  private async release(name: string, hold: Hold, isIdleAfter: (error: unknown) => boolean): Promise<void> {
    try {
      if (!this.hasExpired(hold)) {
        const selection = { fieldSelector: `spec.nodeName=${name}` };
        const idle = await listObjects(this.cluster, "pods", selection, (pod) => !!this.stopsBy(slimPod(pod))).then(
          (stopping) => stopping.length === 0,
          isIdleAfter,
        );
        if (!idle) return;
        await sleep(KUBELET_DELAY);
      }
      const released = await this.changeTaints(name, (taints, current) =>
        current && (current.value ?? "") === hold.value ? taints.filter((taint) => taint !== current) : undefined,
      );
      if (this.holds.get(name)?.value === hold.value) this.note(name, undefined);
      if (released) this.log.info({ audit: true, node: name }, "released the node");
    } catch (error) {
      if (hold.complaint !== messageOf(error))
        this.log.warn({ node: name }, `cannot release the node: ${messageOf(error)}`);
      hold.complaint = messageOf(error);
    }
  }

  /** The taints are one atomic list, so they are written under the node's resourceVersion. */
  private async changeTaints(
    name: string,
    change: (taints: V1Taint[], hold: V1Taint | undefined) => V1Taint[] | undefined,
  ): Promise<boolean> {
    for (let conflicts = 0; ; conflicts++) {
      const manifest = await readObject(this.cluster, "nodes", { name });
      const taints = (manifest as V1Node | undefined)?.spec?.taints ?? [];
      const changed = change(
        taints,
        taints.find(({ key }) => key === HOLD_TAINT),
      );
      if (!manifest || !changed) return false;
      try {
        await setNodeTaints(this.cluster, slimNode(manifest), changed);
        return true;
      } catch (error) {
        if (!hasStatus(error, 409) || conflicts === MAX_CONFLICTS) throw error;
      }
    }
  }
}
