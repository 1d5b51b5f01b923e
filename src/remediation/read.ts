import type { V1Pod } from "@kubernetes/client-node";
import type { Cluster } from "../cluster/cluster.js";
import { hasStatus } from "../cluster/errors.js";
import { listEvents, listNodeEvents, listObjects, readObject } from "../cluster/reads.js";
import type { ObjectName } from "../cluster/resources.js";
import type { Config } from "../config/config.js";
import { workHasStarted } from "../detect/roles.js";
import { messageOf } from "../model/errors.js";
import { type Fields, fieldsAt, mapAt } from "../model/fields.js";
import { jobIn } from "../model/finding.js";
import { HOLD_TAINT } from "../model/names.js";
import { slimNode } from "../model/node.js";
import { type ClusterEvent, cronJobRefOf, type Job, type Pod } from "../model/objects.js";
import { slimCronJob, slimNamespace, slimPod } from "../model/slim.js";
import { type Duration, latest, SECOND } from "../model/time.js";
import type { Situation } from "../state/assess.js";
import type { ActionDefinition } from "./actions/action.js";
import { lookUpJob } from "./actions/effects.js";
import { mayHoldNodes } from "./node-holds.js";
import { ignoresHold, type NodeFacts } from "./node-room.js";

/** The pods of one wave share what was read about their node for this long. */
const NODE_FACTS_TTL: Duration = 2 * SECOND;

/** A pod and its surroundings. */
export interface Reading {
  situation: Situation;
  /** Undefined if all this comes from memory. */
  manifest: Fields | undefined;
  /** For an action that sets the phase, only `withEvents` reads them. */
  events: readonly ClusterEvent[];
  /** For an action on a Job: what its CronJob would run next, which may differ from what the stuck Job runs. */
  nextTemplate?: string;
  /** For an action on a Job: all its pods. */
  jobPods?: readonly Pod[];
  /** For an action that sets the phase. */
  node?: NodeFacts;
  /** Why this reading is too incomplete to act on. */
  doubt?: string;
  /** What else could not be read. */
  gaps: string[];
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

function unlessForbidden(error: unknown): undefined {
  if (!hasStatus(error, 403)) throw error;
  return undefined;
}

/** A DaemonSet simply makes a rejected pod again, and so does our own Deployment, whose pods name the taint. */
function isMadeAgain({ metadata, spec }: V1Pod): boolean {
  const kind = metadata?.ownerReferences?.find(({ controller }) => controller)?.kind;
  return (
    kind === "DaemonSet" || (kind === "ReplicaSet" && (spec?.tolerations ?? []).some(({ key }) => key === HOLD_TAINT))
  );
}

/** A gated pod counts, since the room that we free may be just what lets it through. */
async function listWaitingPods(cluster: Cluster): Promise<V1Pod[]> {
  let first: V1Pod | undefined;
  const selection = { fieldSelector: "spec.nodeName=,status.phase=Pending" };
  const tolerant: V1Pod[] = await listObjects(cluster, "pods", selection, (pod: V1Pod) => {
    if (isMadeAgain(pod) || pod.metadata?.deletionTimestamp) return false;
    first ??= pod;
    return ignoresHold(pod);
  });
  return first ? [first, ...tolerant] : tolerant;
}

/** Reads what the guards ask about, afresh. */
export class Reader {
  private readonly recent = new Map<string, Promise<unknown>>();

  /** A dry run and `explain` have no rights of their own to check, so they assume the right to hold a node. */
  constructor(
    private readonly cluster: Cluster,
    private readonly config: Config,
    private readonly rights: "check" | "assume",
  ) {}

  /** Gives undefined if the pod is gone, and throws only if the pod itself cannot be read. */
  async read(name: ObjectName, action?: ActionDefinition): Promise<Reading | undefined> {
    const { cluster, config } = this;
    const manifest = await readObject(cluster, "pods", name);
    if (!manifest) return undefined;
    const pod = slimPod(manifest);
    const doubts: string[] = [];
    const gaps: string[] = [];

    const [{ lookup, manifest: jobManifest }, namespace, events = [], node] = await Promise.all([
      lookUpJob(cluster, pod),
      readObject(cluster, "namespaces", { name: pod.namespace }).catch(noteIn(doubts, "its namespace")),
      action?.setsPhase ? [] : listEvents(cluster, pod).catch(noteIn(gaps, "its Events")),
      action?.setsPhase ? this.readNode(pod).catch(noteIn(doubts, "its node")) : undefined,
    ]);
    const situation: Situation = {
      pod,
      job: lookup,
      namespace: namespace && slimNamespace(namespace),
      siblingStarted: false,
    };
    const reading: Reading = { situation, manifest, events, node, gaps };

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
      situation.siblingStarted = siblings?.some((sibling) => workHasStarted(sibling, config, job)) ?? false;
    }
    return { ...reading, doubt: doubts[0] };
  }

  /** A pod may be read many times while it waits for a wave, and for its Events etcd goes through a whole namespace's. */
  async withEvents(reading: Reading): Promise<Reading> {
    const gaps = [...reading.gaps];
    const events = await listEvents(this.cluster, reading.situation.pod).catch(noteIn(gaps, "its Events"));
    return { ...reading, events: events ?? [], gaps };
  }

  async readNode({ nodeName: name = "" }: Pod): Promise<NodeFacts> {
    const { cluster } = this;
    const [manifest, mayHold, waiting, starts = []] = await Promise.all([
      this.shared(`node/${name}`, () => readObject(cluster, "nodes", { name }).catch(unlessForbidden)),
      this.rights === "assume" || this.shared("rights", () => mayHoldNodes(cluster)),
      this.shared("waiting", () => listWaitingPods(cluster).catch(unlessForbidden)),
      // A kubelet's restart shows nowhere in a pod, and not reliably in its Node.
      this.shared(`starts/${name}`, () => listNodeEvents(cluster, name, "Starting").catch(unlessForbidden)),
    ]);
    return {
      node: manifest && slimNode(manifest),
      mayHold: manifest !== undefined && mayHold,
      waiting,
      kubeletStartedAt: latest(...starts.map(({ lastSeenAt }) => lastSeenAt)),
    };
  }

  private shared<Value>(key: string, read: () => Promise<Value>): Promise<Value> {
    if (!this.recent.has(key)) {
      const forget = (): void => void setTimeout(() => this.recent.delete(key), NODE_FACTS_TTL).unref();
      this.recent.set(key, read().finally(forget));
    }
    return this.recent.get(key) as Promise<Value>;
  }
}
