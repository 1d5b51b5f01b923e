import {
  type Fields,
  fieldsAt,
  flagAt,
  listAt,
  MalformedObject,
  NO_ITEMS,
  numberAt,
  objectsAt,
  textAt,
  textsAt,
  timeAt,
} from "./fields.js";
import { redactCredentials, redactTerminationMessage, redactWaitingMessage } from "./messages.js";
import { JOB_FINALIZER, ONLY_THE_JOB_FINALIZER } from "./names.js";
import type { Container, ContainerState, ExitCodeRule, Pod, PodCondition, Terminated } from "./objects.js";
import { extendedResourcesOf, requestOf } from "./requests.js";
import { slimMetadata } from "./slim-metadata.js";
import { type Duration, latest, SECOND } from "./time.js";

const MAX_MESSAGE = 1000;
const KEPT_ENDING = 300;
const STARTING = [undefined, "ContainerCreating", "PodInitializing"];
const NOT_REPORTED: ContainerState = { is: "waiting", reason: undefined, message: undefined };

function messageAt(parent: Fields, redact = redactCredentials): string | undefined {
  const whole = textAt(parent, "message");
  const message = whole && redact(whole);
  if (message === undefined || message.length <= MAX_MESSAGE) return message;
  // An error from Go names its cause last.
  return `${message.slice(0, MAX_MESSAGE - KEPT_ENDING)}...${message.slice(-KEPT_ENDING)}`;
}

function terminatedIn(state: Fields): Terminated | undefined {
  if (!state.terminated) return undefined;
  const terminated = fieldsAt(state, "terminated");
  const exitCode = numberAt(terminated, "exitCode");
  // The API always sends it, and a guess would decide whether work counts as done.
  if (exitCode === undefined) throw new MalformedObject("a terminated container has no exitCode");
  const reason = textAt(terminated, "reason");
  return {
    is: "terminated",
    exitCode,
    reason,
    // After a success this is the work's output, which explains nothing.
    message: exitCode === 0 ? undefined : messageAt(terminated, (text) => redactTerminationMessage(reason, text)),
    hasStepResults: exitCode !== 0 && !!textAt(terminated, "message")?.startsWith('[{"key":'),
    startedAt: timeAt(terminated, "startedAt"),
    finishedAt: timeAt(terminated, "finishedAt"),
  };
}

function slimState(state: Fields): ContainerState {
  if (state.running) return { is: "running", startedAt: timeAt(fieldsAt(state, "running"), "startedAt") };
  if (!state.waiting) return terminatedIn(state) ?? NOT_REPORTED;
  const waiting = fieldsAt(state, "waiting");
  const reason = textAt(waiting, "reason");
  return { is: "waiting", reason, message: messageAt(waiting, (text) => redactWaitingMessage(reason, text)) };
}

export function slimExitCodeRule(rule: Fields): ExitCodeRule {
  return {
    operator: textAt(rule, "operator") ?? "In",
    exitCodes: listAt(rule, "values").map((value) => numberAt({ value }, "value") ?? 0),
  };
}

function restartRulesOf(spec: Fields): readonly ExitCodeRule[] {
  const rules = objectsAt(spec, "restartPolicyRules");
  return rules.length === 0 ? NO_ITEMS : rules.map((rule) => slimExitCodeRule(fieldsAt(rule, "exitCodes")));
}

/** The defaults are the API's. A probe that hangs takes its timeout, if that is longer than its period. */
function startupAllowanceOf(spec: Fields): Duration | undefined {
  if (!spec.startupProbe) return undefined;
  const probe = fieldsAt(spec, "startupProbe");
  const period = Math.max(numberAt(probe, "periodSeconds") || 10, numberAt(probe, "timeoutSeconds") || 1);
  return ((numberAt(probe, "initialDelaySeconds") ?? 0) + (numberAt(probe, "failureThreshold") || 3) * period) * SECOND;
}

/** An ephemeral container cannot be removed, so one that has failed to start must not count for ever. */
function debuggersOf(spec: Fields, status: Fields, canStart: boolean): readonly string[] {
  const statuses = objectsAt(status, "ephemeralContainerStatuses");
  const names = objectsAt(spec, "ephemeralContainers").flatMap((container) => {
    const name = textAt(container, "name");
    const state = slimState(fieldsAt(statuses.find((each) => textAt(each, "name") === name) ?? {}, "state"));
    const isStarting = canStart && state.is === "waiting" && STARTING.includes(state.reason);
    return name !== undefined && (state.is === "running" || isStarting) ? name : [];
  });
  return names.length === 0 ? NO_ITEMS : names;
}

function slimContainer(
  spec: Fields,
  statuses: readonly Fields[],
  list: "app" | "init",
  podRestartPolicy: string,
): Container {
  const name = textAt(spec, "name");
  if (name === undefined) throw new MalformedObject("a container has no name");
  // Statuses are sorted by name, not in the spec's order.
  const status = statuses.find((candidate) => textAt(candidate, "name") === name) ?? {};
  const ownRestartPolicy = textAt(spec, "restartPolicy");
  return {
    name,
    image: textAt(spec, "image") ?? "",
    type: list === "init" && ownRestartPolicy === "Always" ? "native-sidecar" : list,
    restartPolicy: ownRestartPolicy ?? podRestartPolicy,
    restartRules: restartRulesOf(spec),
    state: slimState(fieldsAt(status, "state")),
    previousRun: terminatedIn(fieldsAt(status, "lastState")),
    restarts: numberAt(status, "restartCount") ?? 0,
    ready: flagAt(status, "ready"),
    started: flagAt(status, "started"),
    startupAllowance: flagAt(status, "started") ? undefined : startupAllowanceOf(spec),
  };
}

function conditionOf(conditions: readonly Fields[], type: string): PodCondition | undefined {
  const condition = conditions.find((candidate) => candidate.type === type);
  return condition && slimCondition(condition);
}

export function slimCondition(condition: Fields): PodCondition {
  const reason = textAt(condition, "reason");
  return {
    holds: flagAt(condition, "status"),
    reason,
    // These messages only repeat the containers' statuses.
    message: reason?.startsWith("ContainersNot") ? undefined : messageAt(condition),
    since: timeAt(condition, "lastTransitionTime"),
  };
}

/** Nearly all pods share one of two lists. */
export function finalizersOf(object: Fields): readonly string[] {
  const finalizers = textsAt(fieldsAt(object, "metadata"), "finalizers");
  if (finalizers.length === 0) return NO_ITEMS;
  return finalizers.length === 1 && finalizers[0] === JOB_FINALIZER ? ONLY_THE_JOB_FINALIZER : finalizers;
}

function claimsOf(spec: Fields, podName: string): readonly string[] {
  let claims: readonly string[] = NO_ITEMS;
  for (const volume of objectsAt(spec, "volumes")) {
    const name = volume.ephemeral
      ? `${podName}-${textAt(volume, "name")}`
      : textAt(fieldsAt(volume, "persistentVolumeClaim"), "claimName");
    if (name !== undefined) claims = [...claims, name];
  }
  return claims;
}

export function slimPod(object: Fields): Pod {
  const metadata = slimMetadata(object);
  const spec = fieldsAt(object, "spec");
  const status = fieldsAt(object, "status");
  const apps = objectsAt(spec, "containers");
  if (apps.length === 0) throw new MalformedObject("spec.containers is missing");
  const restartPolicy = textAt(spec, "restartPolicy") ?? "Always";
  const initStatuses = objectsAt(status, "initContainerStatuses");
  const appStatuses = objectsAt(status, "containerStatuses");
  const conditions = objectsAt(status, "conditions");
  const phase = textAt(status, "phase") ?? "Pending";
  const scheduled = conditionOf(conditions, "PodScheduled");
  const disruption = conditionOf(conditions, "DisruptionTarget");
  const finished = phase === "Succeeded" || phase === "Failed";
  // Without a spread, V8 stores every field inside the object, which saves memory at 150,000 pods.
  return {
    kind: "Pod",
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
    claims: claimsOf(spec, metadata.name),
    nodeName: textAt(spec, "nodeName"),
    hostNetwork: flagAt(spec, "hostNetwork"),
    restartPolicy,
    priorityClassName: textAt(spec, "priorityClassName"),
    priority: numberAt(spec, "priority") ?? 0,
    schedulerName: textAt(spec, "schedulerName"),
    gated: listAt(spec, "schedulingGates").length > 0,
    terminationGraceSeconds: numberAt(spec, "terminationGracePeriodSeconds") ?? 30,
    cpuCores: requestOf(spec, status, "cpu"),
    memoryBytes: requestOf(spec, status, "memory"),
    extendedResources: extendedResourcesOf(spec, status),
    phase,
    statusReason: textAt(status, "reason"),
    statusMessage: messageAt(status),
    startedAt: timeAt(status, "startTime"),
    lastTransitionAt: finished ? latest(...conditions.map((each) => timeAt(each, "lastTransitionTime"))) : undefined,
    disruption: disruption?.holds ? disruption : undefined,
    restarting: conditionOf(conditions, "AllContainersRestarting"),
    scheduled: phase !== "Pending" && scheduled?.holds ? undefined : scheduled,
    sandbox: phase === "Pending" ? conditionOf(conditions, "PodReadyToStartContainers") : undefined,
    initialized: phase === "Pending" ? conditionOf(conditions, "Initialized") : undefined,
    ready: conditionOf(conditions, "Ready"),
    containersReady: conditions.some((each) => each.type === "ContainersReady" && flagAt(each, "status")),
    containers: objectsAt(spec, "initContainers")
      .map((container) => slimContainer(container, initStatuses, "init", restartPolicy))
      .concat(apps.map((container) => slimContainer(container, appStatuses, "app", restartPolicy))),
    debuggers: debuggersOf(spec, status, !finished && metadata.deletedAt === undefined),
  };
}
