import type { Owner } from "../model/finding.js";
import { type Controller, cronJobRefOf, type Job, type Metadata, type Pod } from "../model/objects.js";
import type { Platform } from "../model/platform.js";
import { NAMED_BY_PEOPLE, spellingsOf, stemOf } from "../model/stem.js";
import { printable } from "../model/text.js";
import { valueFrom } from "./platform.js";

/** The API checks neither an annotation nor an owner reference, and an owner ends up in labels and alerts. */
function named(kind: string, name: string): Owner {
  return { kind: printable(kind), name: printable(name) };
}

function platformOwner(object: Metadata, platform: Platform | undefined): Owner | undefined {
  if (!platform?.owner) return undefined;
  const name = valueFrom(object, platform.owner.from);
  return name === undefined ? undefined : named(platform.owner.kind, name);
}

function cronJobOwner(job: Job | undefined): Owner | undefined {
  const cronJob = job && cronJobRefOf(job);
  return cronJob && named("CronJob", cronJob.name);
}

function controllerOwner({ kind, name }: Controller, pod: Pod): Owner {
  const hashEnding = `-${pod.labels["pod-template-hash"]}`;
  if (kind === "ReplicaSet" && name.endsWith(hashEnding)) return named("Deployment", name.slice(0, -hashEnding.length));
  return named(kind, NAMED_BY_PEOPLE.includes(kind) ? name : stemOf(name));
}

export function ownerOfPod(pod: Pod, job: Job | undefined, platform: Platform | undefined): Owner {
  return (
    platformOwner(pod, platform) ??
    cronJobOwner(job) ??
    (pod.controller ? controllerOwner(pod.controller, pod) : named("None", stemOf(pod.name)))
  );
}

/** What else a person may call a pod's owner: its direct controller, and each name before its IDs were dropped. */
export function aliasesOf(pod: Pod, job: Job | undefined, platform: Platform | undefined): Owner[] {
  const spelt = ({ kind, name }: Owner): Owner[] =>
    (NAMED_BY_PEOPLE.includes(kind) ? [name] : spellingsOf(name)).map((each) => named(kind, each));
  const { kind = "", from = [] } = platform?.owner ?? {};
  const stemmed = from.flatMap((source) => (source.stem && valueFrom(pod, [{ ...source, stem: false }])) || []);
  return [
    ownerOfPod(pod, job, undefined),
    ...spelt(pod.controller ?? { kind: "None", name: pod.name }),
    ...stemmed.flatMap((name) => spelt({ kind, name })),
  ];
}

export function ownerOfJob(job: Job, platform: Platform | undefined): Owner {
  return platformOwner(job, platform) ?? cronJobOwner(job) ?? named("Job", stemOf(job.name));
}
