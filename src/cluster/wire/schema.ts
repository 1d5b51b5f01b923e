import {
  flag,
  inline,
  inlined,
  int32,
  int64,
  listOf,
  type Message,
  mapOf,
  message,
  quantity,
  type Shape,
  struct,
  text,
  time,
  word,
} from "./message.js";

// Only the fields that src/model/slim*.ts read. The numbers are those of the API's generated.proto files, which
// Kubernetes never changes.

const ownerReference = struct({
  kind: [1, word],
  name: [3, word],
  uid: [4, word],
  apiVersion: [5, word],
  controller: [6, flag],
});

const METADATA: Shape = {
  name: [1, text],
  namespace: [3, word],
  uid: [5, text],
  resourceVersion: [6, text],
  creationTimestamp: [8, time],
  deletionTimestamp: [9, time],
  labels: [11, mapOf(word)],
  annotations: [12, mapOf(word)],
  ownerReferences: [13, listOf(ownerReference)],
  finalizers: [14, listOf(word)],
};

const metadata = struct(METADATA);
/** A Job's labels repeat its name and UID. */
const jobMetadata = struct({ ...METADATA, name: [1, word], uid: [5, word] });

const resources = struct({ limits: [1, mapOf(quantity)], requests: [2, mapOf(quantity)] });

const restartRule = struct({ exitCodes: [2, struct({ operator: [1, word], values: [2, listOf(int32)] })] });

const probe = struct({
  initialDelaySeconds: [2, int32],
  timeoutSeconds: [3, int32],
  periodSeconds: [4, int32],
  failureThreshold: [6, int32],
});

const container = struct({
  name: [1, word],
  image: [2, word],
  resources: [8, resources],
  startupProbe: [22, probe],
  restartPolicy: [24, word],
  restartPolicyRules: [25, listOf(restartRule)],
});

const volume = struct({
  name: [1, word],
  volumeSource: [
    2,
    struct({ persistentVolumeClaim: [10, struct({ claimName: [1, text] })], ephemeral: [29, struct({})] }),
  ],
});

const podSpec = struct({
  volumes: [1, listOf(inlined(volume, "volumeSource"))],
  containers: [2, listOf(container)],
  restartPolicy: [3, word],
  terminationGracePeriodSeconds: [4, int64],
  nodeName: [10, word],
  hostNetwork: [11, flag],
  schedulerName: [19, word],
  initContainers: [20, listOf(container)],
  priorityClassName: [24, word],
  priority: [25, int32],
  overhead: [32, mapOf(quantity)],
  ephemeralContainers: [34, listOf(inline({ name: [1, word] }))],
  schedulingGates: [38, listOf(struct({}))],
  resources: [40, resources],
});

const terminated = struct({
  exitCode: [1, int32],
  reason: [3, word],
  message: [4, word],
  startedAt: [5, time],
  finishedAt: [6, time],
});

const containerState = struct({
  waiting: [1, struct({ reason: [1, word], message: [2, word] })],
  running: [2, struct({ startedAt: [1, time] })],
  terminated: [3, terminated],
});

const containerStatus = struct({
  name: [1, word],
  state: [2, containerState],
  lastState: [3, containerState],
  ready: [4, flag],
  restartCount: [5, int32],
  started: [9, flag],
  allocatedResources: [10, mapOf(quantity)],
  resources: [11, struct({ requests: [2, mapOf(quantity)] })],
});

/** Pods, Jobs, nodes and namespaces number theirs alike. */
const condition = struct({
  type: [1, word],
  status: [2, word],
  lastTransitionTime: [4, time],
  reason: [5, word],
  message: [6, word],
});

const podStatus = struct({
  phase: [1, word],
  conditions: [2, listOf(condition)],
  message: [3, word],
  reason: [4, word],
  startTime: [7, time],
  containerStatuses: [8, listOf(containerStatus)],
  initContainerStatuses: [10, listOf(containerStatus)],
  ephemeralContainerStatuses: [13, listOf(struct({ name: [1, word], state: [2, containerState] }))],
});

const failureRule = struct({
  action: [1, word],
  onExitCodes: [2, struct({ containerName: [1, word], operator: [2, word], values: [3, listOf(int32)] })],
});

const templateSpec = struct({
  containers: [2, listOf(struct({ name: [1, word], image: [2, word] }))],
  initContainers: [20, listOf(struct({}))],
});

const jobSpec = struct({
  parallelism: [1, int32],
  completions: [2, int32],
  template: [6, struct({ spec: [2, templateSpec] })],
  backoffLimit: [7, int32],
  suspend: [10, flag],
  podFailurePolicy: [11, struct({ rules: [1, listOf(failureRule)] })],
  managedBy: [15, word],
});

const jobStatus = struct({
  conditions: [1, listOf(condition)],
  startTime: [2, time],
  completionTime: [3, time],
  active: [4, int32],
  succeeded: [5, int32],
  failed: [6, int32],
  uncountedTerminatedPods: [8, struct({ succeeded: [1, listOf(text)], failed: [2, listOf(text)] })],
  failedIndexes: [10, text],
  terminating: [11, int32],
});

const cronJobSpec = struct({
  schedule: [1, word],
  startingDeadlineSeconds: [2, int64],
  concurrencyPolicy: [3, word],
  suspend: [4, flag],
  timeZone: [8, word],
});

const cronJobStatus = struct({
  active: [1, listOf(struct({ uid: [4, text] }))],
  lastScheduleTime: [4, time],
  lastSuccessfulTime: [5, time],
});

const cronJobMetadata = struct({ ...METADATA, managedFields: [17, listOf(struct({ time: [4, time] }))] });

export const METADATA_ONLY = message({ metadata: [1, metadata] });

/** By resource. One that has no schema is read as JSON, which suits all but the largest. */
export const SCHEMAS: Readonly<Record<string, Message>> = {
  pods: message({ metadata: [1, metadata], spec: [2, podSpec], status: [3, podStatus] }),
  jobs: message({ metadata: [1, jobMetadata], spec: [2, jobSpec], status: [3, jobStatus] }),
  nodes: message({
    metadata: [1, metadata],
    spec: [2, struct({ taints: [5, listOf(struct({ key: [1, word] }))] })],
    status: [3, struct({ conditions: [4, listOf(condition)] })],
  }),
  cronjobs: message({ metadata: [1, cronJobMetadata], spec: [2, cronJobSpec], status: [3, cronJobStatus] }),
  namespaces: message({
    metadata: [1, metadata],
    spec: [2, struct({ finalizers: [1, listOf(word)] })],
    status: [3, struct({ phase: [1, word], conditions: [2, listOf(condition)] })],
  }),
};
