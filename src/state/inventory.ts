import { type CronJob, keyOf, type Namespace } from "../model/objects.js";
import { type Clock, latest } from "../model/time.js";
import type { Entry, JobEntry, PodEntry } from "./entries.js";

const NO_PODS: readonly PodEntry[] = [];

/** The objects that are kept, the index of pods by Job, and what changed since the last sweep. */
export class Inventory {
  readonly pods = new Map<string, PodEntry>();
  readonly jobs = new Map<string, JobEntry>();
  /** CronJobs are not watched, so only a dump fills this. */
  readonly cronJobs = new Map<string, CronJob>();
  readonly namespaces = new Map<string, Namespace>();
  /** A Job is assessed together with its pods, so a change to either marks the Job's key. */
  readonly changedJobs = new Set<string>();
  readonly changedPods = new Set<PodEntry>();
  readonly changedNamespaces = new Set<string>();
  readonly dropped = new Set<Entry>();
  private readonly podsByJob = new Map<string, PodEntry[]>();

  constructor(private readonly clock: Clock) {}

  podsOfJob(jobKey: string): readonly PodEntry[] {
    return this.podsByJob.get(jobKey) ?? NO_PODS;
  }

  markChanged(entry: Entry): void {
    if (entry.is === "job") this.changedJobs.add(keyOf(entry.job));
    else if (entry.member) this.changedJobs.add(entry.member.jobKey);
    else this.changedPods.add(entry);
  }

  /** Undefined removes the pod. */
  setPod(key: string, entry: PodEntry | undefined): void {
    const previous = this.pods.get(key);
    if (previous === entry) return;
    if (previous) this.dropPod(previous, entry);
    if (!entry) return void this.pods.delete(key);
    this.pods.set(key, entry);
    this.markChanged(entry);
    if (!entry.member) return;
    const siblings = this.podsByJob.get(entry.member.jobKey);
    if (siblings) siblings.push(entry);
    else this.podsByJob.set(entry.member.jobKey, [entry]);
  }

  setJob(key: string, entry: JobEntry | undefined): void {
    const previous = this.jobs.get(key);
    if (previous === entry) return;
    if (previous) this.dropped.add(previous);
    this.changedJobs.add(key);
    if (!entry) return void this.jobs.delete(key);
    if (previous?.uid === entry.uid) {
      entry.lastPodSeenAt = previous.job.livePods > 0 ? this.clock() : previous.lastPodSeenAt;
    }
    this.jobs.set(key, entry);
  }

  private dropPod(entry: PodEntry, successor: PodEntry | undefined): void {
    this.dropped.add(entry);
    this.changedPods.delete(entry);
    const { member } = entry;
    if (!member) return;
    this.changedJobs.add(member.jobKey);
    const siblings = this.podsByJob.get(member.jobKey) ?? [];
    siblings.splice(siblings.indexOf(entry), 1);
    if (siblings.length === 0) this.podsByJob.delete(member.jobKey);
    const job = this.jobs.get(member.jobKey);
    // The Job needs to remember only a pod that is gone.
    if (job?.uid === member.jobUid && successor?.uid !== entry.uid) {
      job.lastPodSeenAt = latest(job.lastPodSeenAt, member.awaited ? this.clock() : member.endedAt);
    }
  }
}
