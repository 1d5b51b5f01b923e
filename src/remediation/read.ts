import type { Cluster } from "../cluster/cluster.js";
import {
  listEvents,
  listNodeEvents,
  listPods,
  readCronJob,
  readJob,
  readNamespace,
  readPod,
} from "../cluster/reads.js";
import type { Config } from "../config/config.js";
import { workHasStarted } from "../detect/roles.js";
import { messageOf } from "../model/errors.js";
import { type Fields, fieldsAt, mapAt } from "../model/fields.js";
import type { JobLookup } from "../model/finding.js";
import { type ClusterEvent, cronJobRefOf, type Job, jobRefOf, type Pod } from "../model/objects.js";
import { slimJob, slimNamespace, slimPod } from "../model/slim.js";
import { latest, type Timestamp } from "../model/time.js";
import { assess, type Situation } from "../state/assess.js";

/** A pod and its surroundings, read afresh. */
export interface Reading {
  situation: Situation;
  manifest: Fields | undefined;
  events: readonly ClusterEvent[];
  /** For `fail-job`: what the CronJob would run next, which may differ from what its stuck Job runs. */
  nextTemplate: string | undefined;
  /** For `complete-pod`. */
  kubeletStartedAt?: Timestamp;
  /** Why this reading is too incomplete to act on. */
  doubt: string | undefined;
  /** What else could not be read. */
  gaps: string[];
}

export type PodName = { namespace: string; name: string };

export async function lookUpJob(cluster: Cluster, pod: Pod): Promise<{ lookup: JobLookup; manifest?: Fields }> {
  const reference = jobRefOf(pod);
  if (!reference) return { lookup: { is: "none" } };
  try {
    const manifest = await readJob(cluster, pod.namespace, reference.name);
    const job = manifest && slimJob(manifest);
    return job?.uid === reference.uid ? { lookup: { is: "found", job }, manifest } : { lookup: { is: "gone" } };
  } catch (error) {
    return { lookup: { is: "unknown", why: `Job ${reference.name} could not be read: ${messageOf(error)}` } };
  }
}

export async function podsOfJob(cluster: Cluster, job: Job, manifest: Fields): Promise<Pod[]> {
  const labels = mapAt(fieldsAt(fieldsAt(manifest, "spec"), "selector"), "matchLabels");
  const selector = Object.entries(labels).map(([key, value]) => `${key}=${value}`);
  const pods = (await listPods(cluster, job.namespace, selector.join(","))).map(slimPod);
  return pods.filter((pod) => pod.controller?.uid === job.uid);
}

async function nextTemplateOf(cluster: Cluster, job: Job): Promise<string | undefined> {
  const reference = cronJobRefOf(job);
  const cronJob = reference && (await readCronJob(cluster, job.namespace, reference.name));
  return cronJob && JSON.stringify(fieldsAt(cronJob, "spec").jobTemplate);
}

/** A restart shows nowhere in a pod, and not reliably in its Node. */
async function kubeletStartOf(cluster: Cluster, { nodeName }: Pod): Promise<Timestamp | undefined> {
  const starts = nodeName === undefined ? [] : await listNodeEvents(cluster, nodeName, "Starting");
  return latest(...starts.map(({ lastSeenAt }) => lastSeenAt));
}

/** Undefined if the pod is gone. Throws only if the pod itself cannot be read. */
export async function readAfresh(cluster: Cluster, config: Config, name: PodName): Promise<Reading | undefined> {
  const manifest = await readPod(cluster, name.namespace, name.name);
  if (!manifest) return undefined;
  const pod = slimPod(manifest);
  const doubts: string[] = [];
  const gaps: string[] = [];
  const noteIn = (notes: string[], what: string) => (error: unknown) =>
    void notes.push(`${what} could not be read: ${messageOf(error)}`);

  const [job, namespace, events] = await Promise.all([
    lookUpJob(cluster, pod),
    readNamespace(cluster, pod.namespace).catch(noteIn(doubts, "its namespace")),
    listEvents(cluster, pod).catch(noteIn(gaps, "its Events")),
  ]);
  const situation = { pod, job: job.lookup, namespace: namespace && slimNamespace(namespace), siblingStarted: false };

  let nextTemplate: string | undefined;
  const { plan } = assess(situation, config, cluster.now());
  // Only `fail-job` turns on the other pods, and a Job can have thousands.
  if (plan?.is === "remedy" && plan.remedy.action === "fail-job" && job.lookup.is === "found" && job.manifest) {
    const [siblings, template] = await Promise.all([
      podsOfJob(cluster, job.lookup.job, job.manifest).catch(noteIn(doubts, "its Job's other pods")),
      nextTemplateOf(cluster, job.lookup.job).catch(noteIn(gaps, "its CronJob")),
    ]);
    situation.siblingStarted = siblings?.some((sibling) => workHasStarted(sibling, config)) ?? false;
    nextTemplate = template;
  }
  const completes = plan?.is === "remedy" && plan.remedy.action === "complete-pod";
  const kubeletStartedAt = completes
    ? await kubeletStartOf(cluster, pod).catch(noteIn(gaps, "its node's Events"))
    : undefined;
  return { situation, manifest, events: events ?? [], nextTemplate, kubeletStartedAt, doubt: doubts[0], gaps };
}
