import type { Finding, PodContext } from "../model/finding.js";
import type { Pod } from "../model/objects.js";
import type { Action, Remedy } from "../model/remediation.js";

type Misfit = (finding: Finding<Pod>, context: PodContext, remedy: Remedy) => string | undefined;

const needsEndedMain: Misfit = ({ condition }) =>
  condition === "main-terminated" ? undefined : "it is only for a pod whose main has ended";

const needsUndeleted: Misfit = ({ object }) =>
  object.deletedAt === undefined ? undefined : "the pod is deleted already, and a delete is never forced";

const needsOpenJob: Misfit = (_, { job }) => {
  if (job.is !== "found") return "the pod has no Job";
  if (job.job.managedBy !== undefined) return `its Job is managed by ${job.job.managedBy}`;
  if (job.job.suspended) return "its Job is suspended";
  return job.job.decided || job.job.deletedAt !== undefined ? "its Job is ending already" : undefined;
};

const needsHeldFinalizer: Misfit = ({ object, condition, reason }, _, { finalizers }) => {
  if (condition !== "finalizer-orphan" && reason !== "FinalizerHeld") return "no finalizer is what holds the pod";
  const held = finalizers.some((finalizer) => object.finalizers.includes(finalizer));
  return held ? undefined : "the pod holds none of the finalizers that the rule names";
};

const needsQuitEndpoints: Misfit = (finding, context, remedy) => {
  if (finding.object.hostNetwork) return "the pod shares its node's loopback, where another process may answer";
  const deaf = context.lingeringSidecars.find(({ quit }) => !quit);
  return deaf ? `${deaf.name} has no quit endpoint` : needsEndedMain(finding, context, remedy);
};

/** For each action, why it makes no sense for a finding. */
export const MISFITS: Readonly<Record<Action, Misfit>> = {
  "complete-pod": needsEndedMain,
  "delete-pod": needsUndeleted,
  "evict-pod": needsUndeleted,
  "remove-finalizer": needsHeldFinalizer,
  "fail-job": needsOpenJob,
  "stop-sidecars": needsQuitEndpoints,
};
