import { patchJob } from "../../cluster/writes.js";
import { jobIn } from "../../model/finding.js";
import { isObjectName } from "../../model/names.js";
import type { Job } from "../../model/objects.js";
import { need } from "../../model/remediation.js";
import { slimJob } from "../../model/slim.js";
import type { ActionDefinition } from "./action.js";
import { confirm, lookUpJob, Outdated, rereadPod, stamp, timeToStop, watchUntil } from "./effects.js";

const ANNOTATION = "kube-limbo/failed-at";
/** A deadline makes the Job's own controller fail it, in the open. A delete would hide the missed run. */
const spec = { activeDeadlineSeconds: 1 };

export const failJob: ActionDefinition<Job> = {
  name: "fail-job",
  permissions: [need("jobs", ["patch"])],
  condition: "any",
  takesFinalizers: false,
  minimumAge: 0,
  whyUnfit({ context }) {
    const job = jobIn(context.job);
    if (!job) return "the pod has no Job";
    if (job.managedBy !== undefined) return `its Job is managed by ${job.managedBy}`;
    if (job.suspended) return "its Job is suspended";
    return job.decided || job.deletedAt !== undefined ? "its Job is ending already" : undefined;
  },
  target: "job",
  interruptsPod: true,
  // The Job controller deletes the active pods of a Job that has failed.
  removesPod: true,
  setsPhase: false,
  // The Job's outcome is decided before any container stops.
  failsPod: () => false,
  whyRepeatsWork: () => undefined,
  async write(task) {
    const { cluster, finding, context } = task;
    const job = jobIn(context.job);
    // The write's preconditions cover only the Job, so this read is what notices a pod that has just healed.
    if (!job || (await rereadPod(task))?.resourceVersion !== finding.object.resourceVersion) throw new Outdated();
    await confirm(patchJob(cluster, job, { annotations: stamp(cluster, ANNOTATION), spec }), async () => {
      const { lookup } = await lookUpJob(cluster, finding.object);
      return lookup.is === "found" && ANNOTATION in lookup.job.annotations;
    });
    return job;
  },
  wait: (task, job) =>
    watchUntil(task, job, timeToStop(task.finding.object), (manifest) => {
      if (!manifest) return { outcome: "done", message: `Job ${job.name} has ended and is gone` };
      const { outcome } = slimJob(manifest);
      return outcome && { outcome: outcome === "Failed" ? "done" : "gone", message: `Job ${job.name} is ${outcome}` };
    }),
  byHand({ context }, kubectl) {
    const job = jobIn(context.job);
    if (!job || !isObjectName(job.name)) return [];
    const patch = JSON.stringify({ metadata: { uid: job.uid }, spec });
    return [kubectl("-n", job.namespace, "patch", "job", job.name, "--type=merge", "-p", patch)];
  },
};
