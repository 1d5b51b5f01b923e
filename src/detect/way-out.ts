// Manual commands that no action of kube-limbo runs. A reason's or a kind's definition says which apply.

import { JOB_FINALIZER } from "../model/names.js";
import { OUT_OF_SERVICE_TAINT } from "../model/node.js";
import { anythingRuns, cronJobRefOf, type Job, type Node, type Pod, type Slim } from "../model/objects.js";
import type { Action } from "../model/remediation.js";
import { removalAt, type Shell, type WayOut } from "../model/way-out.js";

/** What a definition needs to build its commands. */
export interface Means {
  shell: Shell;
  /** An action by hand, or nothing where its guards refuse. */
  act(action: Action, pod: Pod, finalizer?: string): WayOut[];
  /** The unfinished pods of a node, as `namespace/name`. `all` is false where other namespaces were not read. */
  podsOn(node: Node): { names: readonly string[]; all: boolean };
  /** A sentence on whether a finalizer's controller seems to be gone. */
  controllerOf(finalizer: string, object: Slim): string;
}

export type PodWayOut = (
  about: { pod: Pod; node: Node | undefined; job: Job | undefined; detail: string },
  means: Means,
) => WayOut[];

const MAX_PODS_NAMED = 20;
/** Kubernetes holds these only while something depends on the object, and removing one harms that. */
const KUBERNETES_OWN =
  /^(kubernetes(\.io\/pv-controller)?|orphan|foregroundDeletion|customresourcecleanup\.apiextensions\.k8s\.io|networking\.k8s\.io\/service-cidr-finalizer|([a-z.]+\.)?kubernetes\.io\/.*protection)$/;
/** The snapshot controller is an add-on, which can be uninstalled like any other. */
const OF_SNAPSHOTS = /^snapshot\.storage\.kubernetes\.io\/volumesnapshot/;

export function isRemovable(finalizer: string): boolean {
  return !KUBERNETES_OWN.test(finalizer) || OF_SNAPSHOTS.test(finalizer);
}

export function isForeign(finalizer: string): boolean {
  return finalizer !== JOB_FINALIZER && isRemovable(finalizer);
}

/** In reverse order, so that one removal does not shift the index of the next. */
export function removable(finalizers: readonly string[]): [index: number, finalizer: string][] {
  return [...finalizers.entries()].filter(([, finalizer]) => isRemovable(finalizer)).reverse();
}

export function riskOfRemoving(finalizer: string, object: Slim, means: Means): string {
  const cost = `Skips the clean-up that ${finalizer} stands for, so what its controller made, in the cluster or outside it, stays behind.`;
  const restore = OF_SNAPSHOTS.test(finalizer) ? " A restore that is still reading the snapshot can fail." : "";
  return `${cost}${restore} Run it only if that controller is gone for good. ${means.controllerOf(finalizer, object)}`;
}

export function removeFinalizers(object: Slim, means: Means): WayOut[] {
  // A bound volume is still in use, so its provisioner's finalizer must stay.
  if (object.finalizers.includes("kubernetes.io/pv-protection")) return [];
  return removable(object.finalizers).flatMap(([index, finalizer]): WayOut[] | WayOut => {
    const risk = riskOfRemoving(finalizer, object, means);
    if (object.kind !== "Pod")
      return {
        command: means.shell.patch(object, removalAt("/metadata/finalizers", index, finalizer)),
        risk,
        harm: "overrides",
      };
    return means
      .act("remove-finalizer", object, finalizer)
      .map((way) => ({ ...way, ...(isForeign(finalizer) && { risk }), harm: "overrides" }));
  });
}

export const killContainers: PodWayOut = ({ pod }) => {
  if (pod.nodeName === undefined || !/^[\w-]+$/.test(pod.uid)) return [];
  const debugging =
    pod.debuggers.length > 0 ? ` Someone may be working in its debug container ${pod.debuggers.join(", ")}.` : "";
  return [
    {
      command: `crictl ps -q --label io.kubernetes.pod.uid=${pod.uid} | xargs -r crictl stop --timeout 0`,
      harm: "overrides",
      risk: `Run it as root on node ${pod.nodeName}. It kills this pod's containers at once, so what they have not written is lost.${debugging} A process that is stuck in I/O survives it, until that I/O ends or the node restarts.`,
    },
  ];
};

/** A forced delete stops nothing, so it is offered only where a live kubelet reports that nothing runs. */
export const endTermination: PodWayOut = (about, means) => {
  const { pod, node } = about;
  if (anythingRuns(pod) || pod.debuggers.length > 0) return killContainers(about, means);
  if (node?.ready !== "True" || pod.finalizers.length > 0) return [];
  const { shell } = means;
  return [
    {
      command: shell.ifSame(pod, shell.kubectl(pod, "delete", "pod", pod.name, "--force", "--grace-period=0")),
      harm: "overrides",
      risk: `Removes the pod before the kubelet has cleaned up. No container runs, but its mounts and network may stay on node ${node.name}, and a volume that is still attached there can hold up its replacement.`,
    },
  ];
};

function describePods(node: Node, means: Means): string {
  const { names, all } = means.podsOn(node);
  const more = names.length > MAX_PODS_NAMED ? ` and ${names.length - MAX_PODS_NAMED} more` : "";
  return `Its pods ${all ? "are" : "that were read are"}: ${names.slice(0, MAX_PODS_NAMED).join(", ")}${more}.`;
}

/** A node that says it is not Ready is alive, and its pods may be running. */
export const takeNodeOutOfService: PodWayOut = ({ node }, means) => {
  const { shell } = means;
  if (node?.ready !== "Unknown" || node.outOfService || !shell.canName(node)) return [];
  const taint = (word: string): string => shell.kubectl(node, "taint", "node", node.name, word);
  return [
    {
      command: shell.ifSame(node, taint(`${OUT_OF_SERVICE_TAINT}=nodeshutdown:NoExecute`), {
        type: "Ready",
        status: "Unknown",
      }),
      harm: "spreads",
      risk: [
        `Run it only once the machine of node ${node.name} is surely off: if it still runs, its pods run twice and can corrupt their volumes.`,
        "Every pod on it that does not tolerate the taint is removed at once, and its volumes are detached.",
        describePods(node, means),
        `When the node is back, take the taint off with: ${taint(`${OUT_OF_SERVICE_TAINT}-`)}`,
      ].join(" "),
    },
  ];
};

/** A pod that never starts is never counted as a failure, so only a deadline ends its Job. */
export const failOneOffJob: PodWayOut = ({ pod, job }, { act }) =>
  job && !cronJobRefOf(job) ? act("fail-job", pod) : [];

/** A wait for room or for a volume passes by itself, but one for an object that does not exist never does. */
export const failIfSourceIsMissing: PodWayOut = (about, means) =>
  /(persistentvolumeclaim|secret|configmap) "[^"]*" not found|references non-existent \w+ key/.test(about.detail)
    ? failOneOffJob(about, means)
    : [];

export const deleteLeftover: PodWayOut = ({ pod }, { act }) => act("delete-pod", pod);
