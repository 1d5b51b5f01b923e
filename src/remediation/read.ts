import type { Cluster } from "../cluster/cluster.js";
import { hasStatus } from "../cluster/errors.js";
import {
  readPhaseLock,
  readReservationPolicies,
  TO_INSTALL_PHASE_LOCK,
  WITHOUT_PHASE_LOCK,
} from "../cluster/phase-lock.js";
import { listEvents, listObjects, readObject } from "../cluster/reads.js";
import type { ObjectName } from "../cluster/resources.js";
import type { Config } from "../config/config.js";
import { pullCauseNeedsEvents } from "../detect/pull.js";
import { workHasStarted } from "../detect/roles.js";
import { messageOf } from "../model/errors.js";
import { type Fields, fieldsAt, mapAt } from "../model/fields.js";
import { type JobLookup, jobIn } from "../model/finding.js";
import { cronJobRefOf, isFinished, type Job, jobRefOf, type Pod } from "../model/objects.js";
import { slimCronJob, slimJob, slimNamespace, slimPod } from "../model/slim.js";
import type { ActionDefinition } from "../policy/actions.js";
import type { CompletionFacts } from "../policy/node-room.js";
import type { Situation } from "../state/assess.js";
import { probePhaseLock, type Reservation, type Reservations } from "./reservations.js";
import { readGroup, readNode } from "./surroundings.js";

/** A pod and its surroundings. */
export interface Reading {
  /** For an action that sets the phase, only `withEvents` adds the Events. */
  situation: Situation;
  /** Undefined if all this comes from memory. */
  manifest: Fields | undefined;
  /** For an action on a Job: what its CronJob would run next, which may differ from what the stuck Job runs. */
  nextTemplate?: string;
  /** For an action on a Job: all its pods. */
  jobPods?: readonly Pod[];
  /** These two are for an action that sets the phase. */
  completion?: CompletionFacts | undefined;
  reservation?: Reservation | undefined;
  /** Why this reading is too incomplete to act on. */
  doubt?: string;
  /** What else could not be read. */
  gaps: string[];
}

type Obstacles = [noLock?: string | undefined, noReservation?: string | undefined];

export async function lookUpJob(cluster: Cluster, pod: Pod): Promise<{ lookup: JobLookup; manifest?: Fields }> {
  const reference = jobRefOf(pod);
  if (!reference) return { lookup: { is: "none" } };
  try {
    const manifest = await readObject(cluster, "jobs", { namespace: pod.namespace, name: reference.name });
    const job = manifest && slimJob(manifest);
    return job?.uid === reference.uid ? { lookup: { is: "found", job }, manifest } : { lookup: { is: "gone" } };
  } catch (error) {
    return { lookup: { is: "unknown", why: `Job ${reference.name} could not be read: ${messageOf(error)}` } };
  }
}

export async function podsOfJob(cluster: Cluster, job: Job, manifest: Fields): Promise<Pod[]> {
  const labels = Object.entries(mapAt(fieldsAt(fieldsAt(manifest, "spec"), "selector"), "matchLabels"));
  const labelSelector = labels.map(([key, value]) => `${key}=${value}`).join();
  const pods = await listObjects(cluster, "pods", { namespace: job.namespace, labelSelector });
  return pods.map(slimPod).filter((pod) => pod.controller?.uid === job.uid);
}

function noteIn(notes: string[], what: string): (error: unknown) => undefined {
  return (error) => void notes.push(`${what} could not be read: ${messageOf(error)}`);
}

/** Reads what the guards ask about, afresh. */
export class Reader {
  private looked: Promise<Obstacles> | undefined;

  /**
   * `policies` says how it learns of those that complete-pod needs: by probing them, by looking for them, or not at all.
   * The exporter's dry run assumes them, since the chart installs them only when the mode becomes `enforce`.
   */
  constructor(
    private readonly cluster: Cluster,
    private readonly config: Config,
    private readonly policies: Reservations | "look" | "assume",
  ) {}

  /** Gives undefined if the pod is gone, and throws only if the pod itself cannot be read. */
  async read(name: ObjectName, action?: ActionDefinition): Promise<Reading | undefined> {
    const { cluster, config } = this;
    const manifest = await readObject(cluster, "pods", name);
    if (!manifest) return undefined;
    const pod = slimPod(manifest);
    const doubts: string[] = [];
    const gaps: string[] = [];

    const [{ lookup, manifest: jobManifest }, namespace, events, completion, reservation, node, group] =
      await Promise.all([
        lookUpJob(cluster, pod),
        readObject(cluster, "namespaces", { name: pod.namespace }).catch(noteIn(doubts, "its namespace")),
        action?.setsPhase ? [] : listEvents(cluster, pod).catch(noteIn(gaps, "its Events")),
        action?.setsPhase
          ? this.readCompletionFacts(pod, manifest).catch(noteIn(doubts, "its node or the admission policies"))
          : undefined,
        action?.setsPhase && typeof this.policies === "object" ? this.policies.read(pod) : undefined,
        readNode(cluster, pod).catch(noteIn(doubts, "its node")),
        readGroup(cluster, pod, config).catch(noteIn(doubts, "its group's other pods")),
      ]);
    const situation: Situation = {
      pod,
      job: lookup,
      namespace: namespace && slimNamespace(namespace),
      siblingStarted: false,
      ...{ events, node, group },
    };
    const reading: Reading = { situation, manifest, completion, reservation, gaps };

    if (!events && pullCauseNeedsEvents(pod))
      doubts.push("only its Events could show whether its pull is rate-limited");

    const job = jobIn(lookup);
    const owner = job && cronJobRefOf(job);
    if (owner) {
      const key = { namespace: pod.namespace, name: owner.name };
      const found = await readObject(cluster, "cronjobs", key).catch(noteIn(doubts, "its CronJob"));
      const cronJob = found && slimCronJob(found);
      if (found && cronJob?.uid === owner.uid) {
        situation.cronJob = cronJob;
        if (action?.target === "job") reading.nextTemplate = JSON.stringify(fieldsAt(found, "spec").jobTemplate);
      } else if (action?.target === "job") doubts.push(`CronJob ${owner.name} is gone, so its Job is about to go too`);
    }
    // A Job can have thousands of pods, so they are read only for an action that ends them all.
    if (job && jobManifest && action?.target === "job") {
      const siblings = await podsOfJob(cluster, job, jobManifest).catch(noteIn(doubts, "its Job's other pods"));
      reading.jobPods = siblings;
      situation.jobPods = siblings;
      situation.siblingStarted = siblings?.some((sibling) => workHasStarted(sibling, config, job)) ?? false;
    }
    return { ...reading, doubt: doubts[0] };
  }

  /** For one pod's Events etcd goes through its whole namespace's, so a completion reads them only for its evidence. */
  async withEvents(reading: Reading): Promise<Reading> {
    const gaps = [...reading.gaps];
    const events = await listEvents(this.cluster, reading.situation.pod).catch(noteIn(gaps, "its Events"));
    return { ...reading, situation: { ...reading.situation, events }, gaps };
  }

  private async readCompletionFacts(pod: Pod, manifest: Fields): Promise<CompletionFacts> {
    const [node, [noLock, noReservation]] = await Promise.all([
      readObject(this.cluster, "nodes", { name: pod.nodeName ?? "" }).catch((error) =>
        hasStatus(error, 403) ? undefined : Promise.reject(error),
      ),
      this.findObstacles(pod, manifest),
    ]);
    const cure = (why: string): string =>
      why.startsWith("missing permission") ? "" : `; to install what it needs, run: ${TO_INSTALL_PHASE_LOCK}`;
    return {
      ...{ manifest, node },
      noLock: noLock && `with no phase lock ${WITHOUT_PHASE_LOCK} (${noLock})${cure(noLock)}`,
      noReservation: noReservation && `no reservation can be made (${noReservation})${cure(noReservation)}`,
    };
  }

  private async findObstacles(pod: Pod, manifest: Fields): Promise<Obstacles> {
    const { cluster, policies } = this;
    if (policies === "assume" || isFinished(pod)) return [];
    if (policies !== "look") return Promise.all([probePhaseLock(cluster, pod), policies.probe(pod, manifest)]);
    this.looked ??= Promise.all([readPhaseLock(cluster), readReservationPolicies(cluster)]).then(([lock, keeping]) =>
      lock.is === "absent"
        ? ["none is installed"]
        : keeping.is === "absent"
          ? [undefined, "its policies are not installed"]
          : [],
    );
    return this.looked;
  }
}
