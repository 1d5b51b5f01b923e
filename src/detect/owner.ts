import type { Config } from "../config/config.js";
import type { Owner } from "../model/finding.js";
import { type Controller, cronJobRefOf, type Job, type Metadata, type Pod } from "../model/objects.js";
import type { Platform } from "../model/platform.js";
import { valueFrom } from "./platform.js";
import { releasedStemOf, stemOf } from "./stem.js";

/** People name these, so an ending such as `-2` is part of the name. */
const NAMED_BY_PEOPLE = new Set(["DaemonSet", "StatefulSet", "ReplicationController", "Node"]);

function platformOwner(object: Metadata, platform: Platform | undefined, stem = stemOf): Owner | undefined {
  if (!platform?.owner) return undefined;
  const name = valueFrom(object, platform.owner.from, stem);
  return name === undefined ? undefined : { kind: platform.owner.kind, name };
}

function cronJobOwner(job: Job | undefined): Owner | undefined {
  const cronJob = job && cronJobRefOf(job);
  return cronJob && { kind: "CronJob", name: cronJob.name };
}

function controllerOwner({ kind, name }: Controller, pod: Pod, stem: typeof stemOf): Owner {
  const hashEnding = `-${pod.labels["pod-template-hash"]}`;
  if (kind === "ReplicaSet" && name.endsWith(hashEnding)) {
    return { kind: "Deployment", name: name.slice(0, -hashEnding.length) };
  }
  return { kind, name: NAMED_BY_PEOPLE.has(kind) ? name : stem(name) };
}

export function ownerOfPod(pod: Pod, job: Job | undefined, platform: Platform | undefined, stem = stemOf): Owner {
  return (
    platformOwner(pod, platform, stem) ??
    cronJobOwner(job) ??
    (pod.controller ? controllerOwner(pod.controller, pod, stem) : { kind: "None", name: stem(pod.name) })
  );
}

/** The owner as 0.1.0 named it, with the platforms and the stems of that release. */
export function releasedOwnerOf(pod: Pod, job: Job | undefined, config: Config): Owner {
  const platform = config.releasedPlatforms.find(({ matches }) => matches(pod));
  return ownerOfPod(pod, job, platform, releasedStemOf);
}

export function ownerOfJob(job: Job, platform: Platform | undefined): Owner {
  return platformOwner(job, platform) ?? cronJobOwner(job) ?? { kind: "Job", name: stemOf(job.name) };
}
