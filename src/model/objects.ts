import { HELM_HOOK_ANNOTATION, JOB_FINALIZER } from "./names.js";
import { type Duration, latest, type Timestamp } from "./time.js";

export type StringMap = Readonly<Record<string, string>>;

export interface Controller {
  apiVersion: string;
  kind: string;
  name: string;
  uid: string;
}

export interface Metadata {
  namespace: string;
  name: string;
  uid: string;
  resourceVersion: string;
  createdAt: Timestamp | undefined;
  /** The deadline: it already includes the termination grace period. */
  deletedAt: Timestamp | undefined;
  labels: StringMap;
  /** Only kube-limbo's own annotations and short ones are kept. */
  annotations: StringMap;
  controller: Controller | undefined;
}

export interface Terminated {
  is: "terminated";
  exitCode: number;
  reason: string | undefined;
  message: string | undefined;
  /** Its termination message holds Tekton's step results, which shows that Tekton's wrapper survived the failure. */
  hasStepResults: boolean;
  startedAt: Timestamp | undefined;
  finishedAt: Timestamp | undefined;
}

export type ContainerState =
  | { is: "waiting"; reason: string | undefined; message: string | undefined }
  | { is: "running"; startedAt: Timestamp | undefined }
  | Terminated;

export interface ExitCodeRule {
  operator: string;
  exitCodes: readonly number[];
}

/** One of a Job's `podFailurePolicy` rules. */
export interface FailureRule extends ExitCodeRule {
  action: string;
  /** Undefined stands for any container. */
  containerName: string | undefined;
  /** The rule is about the pod's conditions, so it matches no exit code. */
  onConditions: boolean;
}

export interface Container {
  name: string;
  image: string;
  type: "app" | "init" | "native-sidecar";
  /** The container's own, else the pod's. */
  restartPolicy: string;
  restartRules: readonly ExitCodeRule[];
  state: ContainerState;
  previousRun: Terminated | undefined;
  restarts: number;
  ready: boolean;
  started: boolean;
  /** How long its startup probe lets it take, kept only until it has started. */
  startupAllowance: Duration | undefined;
}

export interface PodCondition {
  holds: boolean;
  reason: string | undefined;
  message: string | undefined;
  since: Timestamp | undefined;
}

export interface Pod extends Metadata {
  kind: "Pod";
  finalizers: readonly string[];
  /** The names of the PersistentVolumeClaims among its volumes. */
  claims: readonly string[];
  nodeName: string | undefined;
  hostNetwork: boolean;
  restartPolicy: string;
  priorityClassName: string | undefined;
  priority: number;
  schedulerName: string | undefined;
  gated: boolean;
  terminationGraceSeconds: number;
  /** What it holds of a node. After a resize, that is what its status says. */
  cpuCores: number;
  memoryBytes: number;
  /** Amounts by name, such as `nvidia.com/gpu`. */
  extendedResources: Readonly<Record<string, number>>;
  phase: string;
  statusReason: string | undefined;
  statusMessage: string | undefined;
  startedAt: Timestamp | undefined;
  /** The latest transition of any condition, kept only once the pod has finished. */
  lastTransitionAt: Timestamp | undefined;
  /** DisruptionTarget, if it holds. */
  disruption: PodCondition | undefined;
  /** AllContainersRestarting. */
  restarting: PodCondition | undefined;
  /** Left out once the pod has a node and is past Pending. */
  scheduled: PodCondition | undefined;
  /** PodReadyToStartContainers and Initialized, kept only while the pod is Pending. */
  sandbox: PodCondition | undefined;
  initialized: PodCondition | undefined;
  ready: PodCondition | undefined;
  containersReady: boolean;
  /** In the spec's order, init containers first. Ephemeral containers are left out. */
  containers: readonly Container[];
  /** The names of its ephemeral containers that run, or are about to. */
  debuggers: readonly string[];
}

/** What a pod holds of its node. */
export type Holding = Pick<Pod, "namespace" | "name" | "uid" | "cpuCores" | "memoryBytes" | "extendedResources">;

export interface Job extends Metadata {
  kind: "Job";
  finalizers: readonly string[];
  suspended: boolean;
  /** Set only when that is not Kubernetes' own Job controller. */
  managedBy: string | undefined;
  parallelism: number;
  completions: number | undefined;
  backoffLimit: number;
  failureRules: readonly FailureRule[];
  startedAt: Timestamp | undefined;
  /** Pods that the Job's status counts as active, terminating or not yet counted. */
  livePods: number;
  /** Includes successes that the Job has noted and not yet counted. */
  succeeded: number;
  /** Includes failures that the Job has noted and not yet counted. */
  failed: number;
  /** How many indexes have failed for good, and get no more pods. */
  failedIndexes: number;
  /** Its outcome is decided, though it may not be final yet. */
  decided: boolean;
  outcome: "Complete" | "Failed" | undefined;
  /** What its pods have before any injection. Left out once the Job has finished. */
  template: { containers: readonly { name: string; image: string }[]; hasInitContainers: boolean } | undefined;
  finishedAt: Timestamp | undefined;
}

export interface CronJob extends Metadata {
  kind: "CronJob";
  finalizers: readonly string[];
  schedule: string;
  timeZone: string | undefined;
  concurrencyPolicy: string;
  suspended: boolean;
  startingDeadlineSeconds: number | undefined;
  lastScheduledAt: Timestamp | undefined;
  lastSucceededAt: Timestamp | undefined;
  /** When anyone last wrote to it. A dump seldom shows that. */
  changedAt: Timestamp | undefined;
  activeJobUids: readonly string[];
}

/** Its `namespace` is its own name. */
export interface Namespace extends Metadata {
  kind: "Namespace";
  terminating: boolean;
  finalizers: readonly string[];
  specFinalizers: readonly string[];
  /** The conditions that hold, each of which is an obstacle to its deletion. */
  obstacles: readonly PodCondition[];
}

/** Its `namespace` is empty, as for any object that is in none. */
export interface Node extends Metadata {
  kind: "Node";
  finalizers: readonly string[];
  /** Unknown means that it has stopped reporting. */
  ready: "True" | "False" | "Unknown" | undefined;
  readySince: Timestamp | undefined;
  /** Kept only while it is not Ready. */
  readyMessage: string | undefined;
  outOfService: boolean;
}

/** What the API calls a type of object. A dump does not show the plural. */
export interface ObjectType {
  group: string;
  version: string;
  kind: string;
  plural: string | undefined;
}

/** An object of any other kind. Its real kind is in `type`, since other API groups have a Job and a Node too. */
export interface OtherObject extends Metadata {
  kind: "Other";
  type: ObjectType;
  finalizers: readonly string[];
}

export type Slim = Pod | Job | CronJob | Namespace | Node | OtherObject;

export function kindNameOf(object: Slim): string {
  return object.kind === "Other" ? object.type.kind : object.kind;
}

/** As kubectl takes it: `kafkatopics.kafka.strimzi.io`, or from a dump `kafkatopic.kafka.strimzi.io`. */
export function qualifiedResourceOf({ plural, kind, group }: ObjectType): string {
  return [plural ?? kind.toLowerCase(), group].filter(Boolean).join(".");
}

export interface ClusterEvent {
  about: { kind: string; namespace: string; name: string; uid: string };
  type: string;
  reason: string;
  message: string;
  count: number;
  lastSeenAt: Timestamp | undefined;
}

export function keyOf({ namespace, name }: { namespace: string; name: string }): string {
  // `join` makes a flat string. V8 would keep a template string's pieces too, which takes twice the memory.
  return [namespace, name].join("/");
}

export function matchesExitCode({ operator, exitCodes }: ExitCodeRule, exitCode: number): boolean {
  return exitCodes.includes(exitCode) === (operator === "In");
}

export function isFinished(pod: Pod): boolean {
  return pod.phase === "Succeeded" || pod.phase === "Failed";
}

export function holdsJobFinalizer(pod: Pod): boolean {
  return pod.finalizers.includes(JOB_FINALIZER);
}

/** Helm waits for such a pod itself, and takes its deletion for its success. */
export function isHelmHook(pod: Pod): boolean {
  return !pod.controller && HELM_HOOK_ANNOTATION in pod.annotations;
}

/** Other API groups have a kind named Job too. */
export function jobRefOf({ controller }: Metadata): Controller | undefined {
  return controller?.kind === "Job" && controller.apiVersion === "batch/v1" ? controller : undefined;
}

export function cronJobRefOf({ controller }: Job): Controller | undefined {
  return controller?.kind === "CronJob" && controller.apiVersion.startsWith("batch/") ? controller : undefined;
}

/** A container with the image `auto` is not the sidecar itself: it only holds settings for Istio's injector. */
export function isInTemplate(job: Job | undefined, container: string): boolean {
  return job?.template?.containers.some(({ name, image }) => name === container && image !== "auto") ?? false;
}

export function anythingRuns(pod: Pod): boolean {
  return pod.containers.some(({ state }) => state.is === "running");
}

export function hasStarted({ state, restarts, previousRun }: Container): boolean {
  return state.is !== "waiting" || restarts > 0 || previousRun !== undefined;
}

/** The fallback for a missing timestamp. */
export function lastChangeOf(pod: Pod): Timestamp | undefined {
  return latest(pod.createdAt, pod.startedAt, pod.ready?.since);
}

export function endOf(pod: Pod): Timestamp | undefined {
  const ends = pod.containers.map(({ state }) => (state.is === "terminated" ? state.finishedAt : undefined));
  // An evicted pod's containers may have no timestamps, and its init containers ended long before it did.
  const dated = pod.containers.every(({ type }, index) => type !== "app" || ends[index] !== undefined);
  return dated ? latest(...ends) : latest(...ends, pod.lastTransitionAt, lastChangeOf(pod));
}

/** People write `"False"` and `" false"` too, and an opt-out must not fail on spelling. */
export function annotationSays({ annotations }: { annotations: StringMap }, key: string, value: string): boolean {
  return annotations[key]?.trim().toLowerCase() === value;
}

/** The scheduler reserves a pod's requests from when it has a node until it has finished. */
export function occupiesNode(pod: Pod): boolean {
  return pod.nodeName !== undefined && !isFinished(pod);
}

/** An image without its tag and digest. */
export function repositoryOf(image: string): string {
  const digestAt = image.indexOf("@");
  const tagged = digestAt < 0 ? image : image.slice(0, digestAt);
  // A colon before the last slash belongs to the registry's port.
  const tagAt = tagged.indexOf(":", tagged.lastIndexOf("/"));
  return tagAt < 0 ? tagged : tagged.slice(0, tagAt);
}
