import {
  type Fields,
  fieldsAt,
  flagAt,
  listAt,
  NO_ITEMS,
  numberAt,
  objectsAt,
  textAt,
  textsAt,
  timeAt,
} from "./fields.js";
import { redactEventMessage } from "./messages.js";
import type { ClusterEvent, CronJob, FailureRule, Job, Namespace, ObjectType, OtherObject } from "./objects.js";
import { slimMetadata } from "./slim-metadata.js";
import { finalizersOf, slimCondition, slimExitCodeRule, slimPod } from "./slim-pod.js";
import { latest } from "./time.js";

export { slimPod };

const BUILT_IN_JOB_CONTROLLER = "kubernetes.io/job-controller";

function failureRulesOf(spec: Fields): readonly FailureRule[] {
  const rules = objectsAt(fieldsAt(spec, "podFailurePolicy"), "rules");
  if (rules.length === 0) return NO_ITEMS;
  return rules.map((rule) => {
    const onExitCodes = fieldsAt(rule, "onExitCodes");
    const containerName = textAt(onExitCodes, "containerName");
    const onConditions = !rule.onExitCodes;
    return { action: textAt(rule, "action") ?? "", containerName, onConditions, ...slimExitCodeRule(onExitCodes) };
  });
}

function templateOf(jobSpec: Fields): Job["template"] {
  const spec = fieldsAt(fieldsAt(jobSpec, "template"), "spec");
  const containers = objectsAt(spec, "containers").map((container) => ({
    name: textAt(container, "name") ?? "",
    image: textAt(container, "image") ?? "",
  }));
  const hasInitContainers = objectsAt(spec, "initContainers").length > 0;
  return containers.length > 0 ? { containers, hasInitContainers } : undefined;
}

/** The status writes indexes as in `1,3-5,7`. */
function countIndexes(text: string | undefined): number {
  const ranges = text?.split(",").map((range) => range.split("-").map(Number)) ?? [];
  return ranges.reduce((count, [first = 0, last = first]) => count + (last - first + 1 || 0), 0);
}

export function slimJob(object: Fields): Job {
  const spec = fieldsAt(object, "spec");
  const status = fieldsAt(object, "status");
  const conditions = objectsAt(status, "conditions").filter((condition) => flagAt(condition, "status"));
  const final = conditions.find(({ type }) => type === "Complete" || type === "Failed");
  const managedBy = textAt(spec, "managedBy");
  const uncounted = fieldsAt(status, "uncountedTerminatedPods");
  const uncountedSuccesses = listAt(uncounted, "succeeded").length;
  const uncountedFailures = listAt(uncounted, "failed").length;
  const metadata = slimMetadata(object);
  // As for a pod, leaving out the spread saves memory.
  return {
    kind: "Job",
    namespace: metadata.namespace,
    name: metadata.name,
    uid: metadata.uid,
    resourceVersion: metadata.resourceVersion,
    createdAt: metadata.createdAt,
    deletedAt: metadata.deletedAt,
    labels: metadata.labels,
    annotations: metadata.annotations,
    controller: metadata.controller,
    finalizers: finalizersOf(object),
    suspended: flagAt(spec, "suspend"),
    managedBy: managedBy === BUILT_IN_JOB_CONTROLLER ? undefined : managedBy,
    parallelism: numberAt(spec, "parallelism") ?? 1,
    completions: numberAt(spec, "completions"),
    backoffLimit: numberAt(spec, "backoffLimit") ?? 6,
    failureRules: failureRulesOf(spec),
    startedAt: timeAt(status, "startTime"),
    livePods:
      (numberAt(status, "active") ?? 0) +
      (numberAt(status, "terminating") ?? 0) +
      uncountedSuccesses +
      uncountedFailures,
    succeeded: (numberAt(status, "succeeded") ?? 0) + uncountedSuccesses,
    failed: (numberAt(status, "failed") ?? 0) + uncountedFailures,
    failedIndexes: countIndexes(textAt(status, "failedIndexes")),
    decided: !!final || conditions.some(({ type }) => type === "FailureTarget" || type === "SuccessCriteriaMet"),
    outcome: final && (final.type === "Complete" ? "Complete" : "Failed"),
    template: final ? undefined : templateOf(spec),
    finishedAt: final && (timeAt(final, "lastTransitionTime") ?? timeAt(status, "completionTime")),
  };
}

export function slimCronJob(object: Fields): CronJob {
  const spec = fieldsAt(object, "spec");
  const status = fieldsAt(object, "status");
  return {
    kind: "CronJob",
    ...slimMetadata(object),
    finalizers: finalizersOf(object),
    schedule: textAt(spec, "schedule") ?? "",
    timeZone: textAt(spec, "timeZone"),
    concurrencyPolicy: textAt(spec, "concurrencyPolicy") ?? "Allow",
    suspended: flagAt(spec, "suspend"),
    startingDeadlineSeconds: numberAt(spec, "startingDeadlineSeconds"),
    lastScheduledAt: timeAt(status, "lastScheduleTime"),
    lastSucceededAt: timeAt(status, "lastSuccessfulTime"),
    changedAt: latest(...objectsAt(fieldsAt(object, "metadata"), "managedFields").map((each) => timeAt(each, "time"))),
    activeJobUids: objectsAt(status, "active").map((job) => textAt(job, "uid") ?? ""),
  };
}

export function slimNamespace(object: Fields): Namespace {
  const metadata = slimMetadata(object);
  const status = fieldsAt(object, "status");
  return {
    kind: "Namespace",
    ...metadata,
    namespace: metadata.name,
    terminating: metadata.deletedAt !== undefined || textAt(status, "phase") === "Terminating",
    finalizers: finalizersOf(object),
    specFinalizers: textsAt(fieldsAt(object, "spec"), "finalizers"),
    obstacles: objectsAt(status, "conditions")
      .map(slimCondition)
      .filter(({ holds }) => holds),
  };
}

/** Takes both `v1` and `events.k8s.io/v1` Events. */
export function slimEvent(object: Fields): ClusterEvent {
  const about = fieldsAt(object, object.regarding ? "regarding" : "involvedObject");
  const series = fieldsAt(object, "series");
  const part = (key: string): string => textAt(about, key) ?? "";
  return {
    about: { kind: part("kind"), namespace: part("namespace"), name: part("name"), uid: part("uid") },
    type: textAt(object, "type") ?? "Normal",
    reason: textAt(object, "reason") ?? "",
    message: redactEventMessage(
      textAt(object, "reason") ?? "",
      textAt(object, "message") ?? textAt(object, "note") ?? "",
    ),
    count: numberAt(series, "count") ?? numberAt(object, "count") ?? numberAt(object, "deprecatedCount") ?? 1,
    lastSeenAt:
      timeAt(series, "lastObservedTime") ??
      timeAt(object, "lastTimestamp") ??
      timeAt(object, "deprecatedLastTimestamp") ??
      timeAt(object, "eventTime"),
  };
}

/** `fallback` is the namespace of an object that names none. */
export function slimOther(object: Fields, type: ObjectType, fallback = ""): OtherObject {
  const namespace = textAt(fieldsAt(object, "metadata"), "namespace") ?? fallback;
  return { kind: "Other", type, ...slimMetadata(object), namespace, finalizers: finalizersOf(object) };
}
