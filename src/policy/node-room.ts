// The scheduler frees a pod's room when its phase turns terminal, but the kubelet only once its containers have
// stopped. A pod that is scheduled in between is rejected for good. This file decides whether a reservation prevents that.
import type { V1Node, V1Pod } from "@kubernetes/client-node";
import { holdsJobFinalizer, isFinished, type Pod } from "../model/objects.js";
import { unfinishedJobOf } from "../model/remediation.js";
import { formatDuration, SECOND } from "../model/time.js";
import type { Proposal } from "./actions.js";

const POD_ENI = "vpc.amazonaws.com/pod-eni";

/** What is known just before a pod's phase is set. */
export interface CompletionFacts {
  manifest: V1Pod;
  /** Undefined if it may not be read. */
  node: V1Node | undefined;
  /** Why the phase lock cannot be relied on. */
  noLock: string | undefined;
  /** Why no reservation can be made. */
  noReservation: string | undefined;
}

function isVirtualKubelet(pod: Pod, node: V1Node | undefined): boolean {
  if (!node) return /^virtual-(kubelet|node)/.test(pod.nodeName ?? "");
  const labels = node.metadata?.labels ?? {};
  const keys = [...Object.keys(labels), ...(node.spec?.taints ?? []).map(({ key }) => key)];
  return labels.type === "virtual-kubelet" || keys.some((key) => /^virtual-(kubelet\.io|node\.liqo\.io)\//.test(key));
}

/** False for a pod whose phase is terminal already, and for one that is deleted because its Job has released it. */
export function endsRunningPod({ finding: { object: pod }, context, action }: Proposal): boolean {
  const released = unfinishedJobOf(context) !== undefined && !holdsJobFinalizer(pod);
  return action.setsPhase && !isFinished(pod) && !released;
}

/** A Fargate node runs one pod only. Unlike the pod's own fields, the Node's label is out of a tenant's reach. */
function freesSharedRoom(proposal: Proposal, { node }: CompletionFacts): boolean {
  return endsRunningPod(proposal) && node?.metadata?.labels?.["eks.amazonaws.com/compute-type"] !== "fargate";
}

export function takesReservation(proposal: Proposal, facts: CompletionFacts): boolean {
  return freesSharedRoom(proposal, facts) && facts.noReservation === undefined;
}

function whyUncovered(pod: Pod, { spec }: V1Pod): string | undefined {
  const containers = [...(spec?.initContainers ?? []), ...(spec?.containers ?? [])];
  const port = containers.flatMap(({ ports }) => ports ?? []).find(({ hostPort }) => hostPort)?.hostPort;
  const claim = spec?.resourceClaims?.[0]?.name;
  const held = [
    port && `host port ${port}`,
    claim && `resource claim ${claim}`,
    POD_ENI in pod.extendedResources && "pod ENI",
  ];
  const first = held.find(Boolean);
  return first ? `no reservation can cover its ${first}` : undefined;
}

/** The guard `node-room`. */
export function whyNoRoom(proposal: Proposal, facts: CompletionFacts): string | undefined {
  const { finding, config } = proposal;
  const { object: pod } = finding;
  if (isVirtualKubelet(pod, facts.node))
    return `node ${pod.nodeName} is a virtual kubelet, which would not stop the containers`;
  if (!freesSharedRoom(proposal, facts)) return undefined;
  const grace = pod.terminationGraceSeconds * SECOND;
  if (takesReservation(proposal, facts) && grace > config.nodeHold.maxGrace) {
    return `its room would be reserved for its termination grace of ${formatDuration(grace)}, which is more than remediation.nodeHold.maxGrace`;
  }
  const why = config.acceptUnheldNode ? undefined : (facts.noReservation ?? whyUncovered(pod, facts.manifest));
  return (
    why &&
    `another pod could be given its room on node ${pod.nodeName} too early, which only remediation.acceptUnheldNode: true accepts; ${why}`
  );
}
