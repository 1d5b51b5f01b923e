// The record of what remediation did and refused: in the log, the metrics, the findings page and Kubernetes Events.
import { randomBytes } from "node:crypto";
import { hostname } from "node:os";
import type { Cluster } from "../cluster/cluster.js";
import { isGone, isNamespaceTerminating } from "../cluster/errors.js";
import { createEvent } from "../cluster/writes.js";
import type { Log } from "../model/log.js";
import type { Pod } from "../model/objects.js";
import type { ActionReport, Ending, GuardName, LastTry, Refusal, Result } from "../model/remediation.js";
import { type Clock, formatTimestamp } from "../model/time.js";
import { type Planned, type Proposal, podIdOf, targetOf } from "../policy/actions.js";
import { plannedOf } from "../policy/plan.js";
import type { Store } from "../state/store.js";

export const MAX_RECENT = 50;
const COMPONENT = "kube-limbo";
/** The API allows 1,024 bytes, and a character can take three. */
const MAX_NOTE_LENGTH = 340;

export interface Counters {
  countOutcome(report: ActionReport): void;
  countRefusal(guard: GuardName): void;
}

/** Tells of each outcome and refusal without repeating itself on every try. */
export class AuditLog {
  readonly recent: ActionReport[] = [];
  /** By pod, for as long as it is a finding. */
  private readonly refusals = new Map<string, Set<GuardName>>();
  private readonly lastTries = new Map<string, LastTry>();
  /** A dry run changes nothing, so every try would report the same targets again. */
  private dryRuns = new Set<string>();

  constructor(
    private readonly log: Log,
    private readonly clock: Clock,
    private readonly counters?: Counters,
  ) {}

  hadDryRun(planned: Planned): boolean {
    return this.dryRuns.has(targetOf(planned));
  }

  lastTry(pod: Pod): LastTry | undefined {
    return this.lastTries.get(podIdOf(pod));
  }

  /** Tells of the standing refusals, which are never due and so never tried, and forgets the pods that have healed. */
  review(store: Store, isQueued: (podId: string) => boolean): void {
    const pods = new Set<string>();
    const dryRuns = new Set<string>();
    for (const found of store.findings()) {
      const planned = plannedOf(found);
      if (!planned) continue;
      if (found.plan.is === "forbidden") this.tellOnce(planned, found.plan.refusal);
      const podId = podIdOf(planned.finding.object);
      if (this.refusals.has(podId) || this.lastTries.has(podId)) pods.add(podId);
      if (this.dryRuns.size > 0 && this.hadDryRun(planned)) dryRuns.add(targetOf(planned));
    }
    for (const byPod of [this.refusals, this.lastTries]) {
      for (const podId of byPod.keys()) if (!pods.has(podId) && !isQueued(podId)) byPod.delete(podId);
    }
    this.dryRuns = dryRuns;
  }

  note(planned: Planned, result: Result): void {
    if (result.is === "ended") return void this.ended(planned, result);
    this.lastTries.set(podIdOf(planned.finding.object), { at: this.clock(), outcome: "refused", message: result.why });
    this.tellOnce(planned, result);
  }

  private tellOnce({ finding, action: { name: action } }: Planned, { guard, why }: Refusal): void {
    const { namespace, name } = finding.object;
    const podId = podIdOf(finding.object);
    const guards = this.refusals.get(podId) ?? new Set<GuardName>();
    if (guards.has(guard)) return;
    this.refusals.set(podId, guards.add(guard));
    this.counters?.countRefusal(guard);
    this.log.info({ audit: true, namespace, pod: name, owner: finding.owner, action, guard, why }, `${action} refused`);
  }

  private ended(planned: Planned, { outcome, message, freed }: Ending): void {
    const { object, owner, condition } = planned.finding;
    const { namespace, name } = object;
    const about = { namespace, owner, condition, action: planned.action.name, outcome, message, freed };
    const report = { at: this.clock(), name, ...about };
    this.lastTries.set(podIdOf(object), { at: report.at, outcome, message });
    if (outcome === "dry-run") this.dryRuns.add(targetOf(planned));
    this.counters?.countOutcome(report);
    this.recent.unshift(report);
    this.recent.splice(MAX_RECENT);
    const level = outcome === "failed" || outcome === "blocked" ? "warn" : "info";
    this.log[level]({ audit: true, pod: name, ...about }, `${about.action}: ${outcome}`);
  }
}

/** Tells `kubectl get events` of an action. */
export async function recordEvent(cluster: Cluster, { finding, remedy }: Proposal): Promise<void> {
  const { namespace, name, uid } = finding.object;
  const about = { apiVersion: "v1", kind: "Pod", namespace, name, uid };
  const metadata = { name: `${COMPONENT}.${randomBytes(8).toString("hex")}` };
  const what = `${remedy.action} for ${finding.condition}/${finding.reason}`;
  const common = { kind: "Event", metadata, type: "Normal", reason: "LimboRemediated", action: remedy.action };
  const now = cluster.now();
  try {
    await createEvent(cluster, "core", namespace, {
      ...common,
      apiVersion: "v1",
      involvedObject: about,
      message: `${what}: ${finding.detail}`.slice(0, MAX_NOTE_LENGTH),
      source: { component: COMPONENT },
      firstTimestamp: formatTimestamp(now),
      lastTimestamp: formatTimestamp(now),
      count: 1,
    });
  } catch (error) {
    if (!isNamespaceTerminating(error) && !isGone(error, namespace)) throw error;
    // A Terminating namespace takes no new object, but the newer API lets another namespace hold the Event. Others
    // can read it there, so it leaves out the detail.
    await createEvent(cluster, "events.k8s.io", "default", {
      ...common,
      apiVersion: "events.k8s.io/v1",
      regarding: about,
      note: what,
      eventTime: new Date(now).toISOString().replace("Z", "000Z"),
      reportingController: "kube-limbo/remediation",
      reportingInstance: hostname().slice(0, 128),
    });
  }
}
