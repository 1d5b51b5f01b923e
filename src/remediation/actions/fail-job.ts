import { patchJob } from "../../cluster/writes.js";
import { slimJob } from "../../model/slim.js";
import { lookUpJob } from "../read.js";
import { type BeginAction, confirm, Outdated, rereadPod, stamp, timeToStop, watchUntil } from "./action.js";

const ANNOTATION = "kube-limbo/failed-at";

export const beginJobFailure: BeginAction = async (task) => {
  const { cluster, finding, context } = task;
  const pod = finding.object;
  // The preconditions of the write cover the Job, so nothing else would notice a pod that has just healed.
  if (context.job.is !== "found" || (await rereadPod(task))?.resourceVersion !== pod.resourceVersion)
    throw new Outdated();
  const { job } = context.job;
  // A deadline makes the Job's own controller fail it, in the open, where a delete would hide the missed run.
  const write = patchJob(cluster, job, { annotations: stamp(cluster, ANNOTATION), spec: { activeDeadlineSeconds: 1 } });
  await confirm(write, async () => {
    const { lookup } = await lookUpJob(cluster, pod);
    return lookup.is === "found" && ANNOTATION in lookup.job.annotations;
  });
  return () =>
    watchUntil(task, job, timeToStop(pod), (manifest) => {
      if (!manifest) return { outcome: "done", message: `Job ${job.name} has ended and is gone` };
      const { outcome } = slimJob(manifest);
      return outcome && { outcome: outcome === "Failed" ? "done" : "gone", message: `Job ${job.name} is ${outcome}` };
    });
};
