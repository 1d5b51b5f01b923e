// The scheduler frees a pod's room when its phase turns terminal, but the kubelet only once its containers have
// stopped. A pod that is scheduled in between is rejected for good. This file decides whether that can be prevented.
import type { V1NodeSelectorRequirement, V1NodeSelectorTerm, V1Pod, V1Toleration } from "@kubernetes/client-node";
import { HOLD_TAINT, isObjectName } from "../model/names.js";
import type { Node, Taint } from "../model/node.js";
import { holdsJobFinalizer, isFinished, keyOf, type Pod, type StringMap } from "../model/objects.js";
import { unfinishedJobOf } from "../model/remediation.js";
import { shellWord } from "../model/text.js";
import { type Duration, formatDuration, SECOND, type Timestamp } from "../model/time.js";
import type { Kubectl, Proposal } from "./actions/action.js";

/** The scheduler gets this long to see the taint. */
export const SCHEDULER_DELAY: Duration = 2 * SECOND;
/** The kubelet gets this long to free the room after the containers have stopped. */
export const KUBELET_DELAY: Duration = SECOND;
/** A hold expires this long after the termination grace would have ended. */
const EXPIRY_MARGIN: Duration = 30 * SECOND;

/** What is known of a pod's node just before its phase is set. */
export interface NodeFacts {
  /** Undefined if it may not be read. */
  node: Node | undefined;
  mayHold: boolean;
  /** The pods without a node that would ignore a hold, and one that would not. Undefined if some cannot be seen. */
  waiting: readonly V1Pod[] | undefined;
  kubeletStartedAt: Timestamp | undefined;
}

export function holdLengthFor(pod: Pod): Duration {
  return SCHEDULER_DELAY + pod.terminationGraceSeconds * SECOND + EXPIRY_MARGIN;
}

function tolerates({ key, operator, value = "", effect }: V1Toleration, taint: Taint): boolean {
  if ((effect && effect !== taint.effect) || (key && key !== taint.key)) return false;
  // The value of a hold is not known ahead, and newer operators compare numbers, so these count as a match.
  return (operator ?? "Equal") !== "Equal" || taint.key === HOLD_TAINT || value === taint.value;
}

function toleratesAll({ spec }: V1Pod, taints: readonly Taint[]): boolean {
  return taints.every((taint) => spec?.tolerations?.some((toleration) => tolerates(toleration, taint)));
}

export function ignoresHold(pod: V1Pod): boolean {
  return toleratesAll(pod, [{ key: HOLD_TAINT, value: "", effect: "NoSchedule" }]);
}

function meets(values: StringMap, { key, operator, values: wanted = [] }: V1NodeSelectorRequirement): boolean {
  const value = Object.hasOwn(values, key) ? values[key] : undefined;
  if (operator === "In" || operator === "NotIn") return wanted.some((each) => each === value) === (operator === "In");
  if (operator === "Gt") return Number(value) > Number(wanted[0]);
  if (operator === "Lt") return Number(value) < Number(wanted[0]);
  return (value === undefined) === (operator === "DoesNotExist");
}

/** Only what cannot change during a hold rules a node out: not its free room, and not the other pods on it. */
function couldLandOn(pod: V1Pod, { name, labels, taints }: Node): boolean {
  const fits = ({ matchExpressions = [], matchFields = [] }: V1NodeSelectorTerm): boolean =>
    matchExpressions.every((each) => meets(labels, each)) &&
    matchFields.every((each) => meets({ "metadata.name": name }, each));
  const terms = pod.spec?.affinity?.nodeAffinity?.requiredDuringSchedulingIgnoredDuringExecution?.nodeSelectorTerms;
  return (
    Object.entries(pod.spec?.nodeSelector ?? {}).every(([key, value]) => labels[key] === value) &&
    (terms?.some(fits) ?? true) &&
    toleratesAll(
      pod,
      taints.filter(({ effect }) => effect !== "PreferNoSchedule"),
    )
  );
}

function isVirtualKubelet(pod: Pod, node: Node | undefined): boolean {
  if (!node) return /^virtual-(kubelet|node)/.test(pod.nodeName ?? "");
  const keys = [...Object.keys(node.labels), ...node.taints.map(({ key }) => key)];
  return (
    node.labels.type === "virtual-kubelet" || keys.some((key) => /^virtual-(kubelet\.io|node\.liqo\.io)\//.test(key))
  );
}

/** A Fargate node runs one pod only. Unlike the pod's own fields, the Node's label is out of a tenant's reach. */
export function isShared({ node }: NodeFacts): boolean {
  return node?.labels["eks.amazonaws.com/compute-type"] !== "fargate";
}

/** False for a pod whose room is free already, and for one that is deleted instead because its Job has released it. */
export function freesRoom({ finding: { object: pod }, context, action }: Proposal): boolean {
  const released = unfinishedJobOf(context) !== undefined && !holdsJobFinalizer(pod);
  return action.setsPhase && !isFinished(pod) && !released;
}

/** A Job makes its next pod the moment that this one's phase is set, so that pod is as good as waiting. */
function jobWithMorePods({ finding, context }: Proposal): string | undefined {
  const job = unfinishedJobOf(context);
  if (!job || job.decided) return undefined;
  const retries = finding.reason === "Failed" && (job.failed < job.backoffLimit || job.failureRules.length > 0);
  const hasMore = job.succeeded + job.livePods < (job.completions ?? 0);
  return retries || hasMore ? `the next pod of Job ${job.name}` : undefined;
}

function nameOf({ metadata }: V1Pod): string {
  return `pod ${keyOf({ namespace: metadata?.namespace ?? "", name: metadata?.name ?? "" })}`;
}

/** The guard `node-room`. `manifest` is the pod's own, whose tolerations its Job's next pod will share. */
export function whyNoRoom(proposal: Proposal, facts: NodeFacts, manifest: V1Pod): string | undefined {
  const { finding, config } = proposal;
  const { object: pod } = finding;
  const { node, mayHold, waiting } = facts;
  if (isVirtualKubelet(pod, node))
    return `node ${pod.nodeName} is a virtual kubelet, which would not stop the containers`;
  if (!freesRoom(proposal) || !isShared(facts)) return undefined;
  const successor = jobWithMorePods(proposal);
  const lands = `could land on node ${pod.nodeName} before the room is free, and be rejected`;

  if (node && mayHold) {
    const grace = pod.terminationGraceSeconds * SECOND;
    if (grace > config.nodeHold.maxGrace) {
      return `its node would be closed for its termination grace of ${formatDuration(grace)}, which is more than remediation.nodeHold.maxGrace`;
    }
    const intruder = waiting?.find((each) => ignoresHold(each) && couldLandOn(each, node));
    const who = intruder ? nameOf(intruder) : ignoresHold(manifest) && successor;
    if (who) return `${who} tolerates the taint that holds a node, so it ${lands}`;
    if (waiting) return undefined;
  }
  if (config.acceptUnheldNode) return undefined;
  const who = waiting ? (waiting[0] ? nameOf(waiting[0]) : successor) : "a pod that this account cannot see";
  const rights = "let the account watch and patch nodes and list all pods, or set remediation.acceptUnheldNode: true";
  return who && `${who} ${lands}; ${rights}`;
}

const NAMES_OF_TOLERANT_PODS =
  "{{range .items}}{{$m := .metadata}}{{range .spec.tolerations}}{{if not .key}}{{$m.namespace}}/{{$m.name}} {{end}}{{end}}{{end}}";

/** Wraps a command that sets the pod's phase in the same steps as the exporter takes, as one line of shell. */
export function underHoldByHand(pod: Pod, command: string, kubectl: Kubectl): string[] {
  const { namespace, name, nodeName = "" } = pod;
  if (!isObjectName(nodeName) || !/^[\w-]*$/.test(pod.uid)) return [];
  const seconds = holdLengthFor(pod) / SECOND;
  const waiting = ["get", "pods", "-A", "--field-selector=spec.nodeName=,status.phase=Pending"];
  const stops = pod.containers
    .filter(({ state }) => state.is !== "terminated")
    .map((container) => {
      const list = container.type === "app" ? "containerStatuses" : "initContainerStatuses";
      const exit = `--for=jsonpath={.status.${list}[?(@.name==${JSON.stringify(container.name)})].state.terminated.exitCode}`;
      return kubectl("-n", namespace, "wait", `pod/${name}`, exit, `--timeout=${seconds}s`);
    });
  // If the wait cannot be made, the node stays closed for the whole grace instead.
  const stopped = `{ ${[...stops, `sleep ${KUBELET_DELAY / SECOND}`].join(" && ")} || sleep ${seconds}; }`;
  const release = `release() { ${kubectl("taint", "node", nodeName, `${HOLD_TAINT}-`)}; }; trap release EXIT; trap exit INT TERM`;
  return [
    [
      `tolerant=$(${kubectl(...waiting, "-o", `go-template=${NAMES_OF_TOLERANT_PODS}`)})`,
      `{ [ -z "$tolerant" ] || ! echo "Not safe while these pods wait, as they tolerate every taint: $tolerant"; }`,
      `${kubectl("taint", "node", nodeName)} ${shellWord(HOLD_TAINT)}=$(($(date +%s) + ${seconds})):NoSchedule`,
      `(${release}; sleep ${SCHEDULER_DELAY / SECOND} && ${command} && ${stopped})`,
    ].join(" && "),
  ];
}
