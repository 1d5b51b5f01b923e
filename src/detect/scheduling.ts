// Pods that have no node.
import { repositoryOf } from "../model/objects.js";
import type { Detector, ReasonDefinitions } from "./detector.js";
import { possibleMains } from "./roles.js";
import { failIfSourceIsMissing } from "./way-out.js";

const DEFAULT_SCHEDULER = "default-scheduler";
const YUNIKORN_PLACEHOLDER = ["internal.yunikorn.apache.org/placeholder", "yunikorn.apache.org/placeholder"];
const PAUSE_IMAGE = /(^|\/)(pause(-\w+)?|mirrored-pause|\w+-pause)$/;

/** It only reserves room, and is meant to be displaced and to wait. */
export const placeholder: Detector = ({ pod, config }) => {
  if (pod.priority >= 0 && !YUNIKORN_PLACEHOLDER.some((key) => pod.annotations[key] === "true")) return undefined;
  // While it waits for a node, nothing can be wrong with the containers that a mesh has injected.
  const judged = pod.nodeName === undefined ? possibleMains(pod, config) : pod.containers;
  const idle = judged.every(({ image }) => PAUSE_IMAGE.test(repositoryOf(image)));
  return idle ? "it is a placeholder, which only reserves room" : undefined;
};

export const queued: Detector = ({ pod, config }) => {
  const { nodeName, scheduled, schedulerName = DEFAULT_SCHEDULER } = pod;
  const refusal = scheduled?.holds === false ? scheduled : undefined;
  const symptom = { condition: "pending-timeout", reason: "Queued", since: pod.createdAt, grace: "queued" } as const;
  if (pod.gated || refusal?.reason === "SchedulingGated")
    return { ...symptom, detail: "it waits behind a scheduling gate" };
  if (nodeName !== undefined || !refusal) return undefined;
  const answer = refusal.message ?? refusal.reason ?? "";
  if (![answer, refusal.reason].some((text) => text && config.isQueueAnswer(schedulerName, text))) return undefined;
  return { ...symptom, detail: `it waits its turn: scheduler ${schedulerName} says: ${answer}` };
};

export const unschedulable: Detector = ({ pod }) => {
  const { phase, nodeName, scheduled, schedulerName = DEFAULT_SCHEDULER } = pod;
  if (phase !== "Pending" || nodeName !== undefined) return undefined;
  const speaker = schedulerName === DEFAULT_SCHEDULER ? "" : `scheduler ${schedulerName} says: `;
  const answer = scheduled?.message ? `${speaker}${scheduled.message}` : `scheduler ${schedulerName} has not answered`;
  const detail = `it has no node: ${answer}`;
  return {
    condition: "pending-timeout",
    reason: "Unschedulable",
    since: pod.createdAt,
    grace: "unschedulable",
    detail,
  };
};

export const SCHEDULING_REASONS = {
  Queued: {
    advice:
      "Look at the queue or controller that should admit the pod: it may lack quota, or may have lost track of it.",
    mustBeNamed: true,
    neverPages: true,
  },
  Unschedulable: {
    advice: "Change what the scheduler names, in the pod or on the nodes.",
    // The scheduler gives each node's first obstacle. Those that it checks last kept the pod off the nodes that suit it best.
    causes: [
      [/has not answered/, "Check that the pod's scheduler is running."],
      [/persistentvolumeclaim "[^"]*" not found/, "Create that PersistentVolumeClaim, or correct its name in the pod."],
      [
        /persistentvolumeclaim "[^"]*" is being deleted/,
        "Its claim is being deleted. Let that finish, and create the claim again.",
      ],
      [
        /non-existent (pv|persistentvolume)/,
        "Its claim's PersistentVolume is gone. Restore that, or make the claim anew.",
      ],
      [
        /unbound (immediate|Persistent)|storageclass\S* "[^"]*" not found|binding volumes: |available persistent volumes|ephemeral volume controller/,
        "Read its claim's Events: the StorageClass or its provisioner may be missing, or no volume fits.",
      ],
      [
        /ReadWriteOncePod|no available disk/,
        "Another pod is using its volume. End that one, or give each pod its own.",
      ],
      [
        /resourceclaim|ResourceClaim|cannot allocate all claims|device class/,
        "Check its ResourceClaims: the claim, its DeviceClass or the driver may be missing, or every device is taken.",
      ],
      [
        /anti-affinity rules/,
        "Every suitable node has a pod that it must avoid. Relax the anti-affinity, run fewer replicas, or add a node.",
      ],
      [/pod affinity rules/, "Start the pod that it must run beside, or relax its pod affinity."],
      [
        /topology spread constraints/,
        "Relax its topologySpreadConstraints, or give each zone nodes that carry the topology label.",
      ],
      [
        /volume node affinity conflict|PersistentVolume's node affinity|no available volume zone/,
        "Its volume is tied to a zone or node where it cannot run. Bring up a node there, or move the data.",
      ],
      [
        /exceed max volume count/,
        "The nodes can attach no more volumes. Add a node, or use a kind that attaches more.",
      ],
      [/enough free storage/, "Free storage on the nodes, or ask for a smaller volume."],
      [
        /Insufficient [\w.-]+\/[\w.-]+/,
        "Check that the device plugin runs and the nodes advertise that resource. If all are in use, wait or add capacity.",
      ],
      [/Insufficient /, "Add capacity, or lower the pod's requests."],
      [/Too many pods/, "The nodes hold as many pods as they may. Add a node, or raise maxPods."],
      [/free ports/, "Its hostPort is taken on every suitable node. Drop the hostPort, or run fewer such pods."],
      [
        /node affinity\/selector|didn't match node selector|satisfy plugin\(s\) \[NodeAffinity/,
        "Correct its nodeSelector or node affinity, or label a node to match.",
      ],
      [
        /taint \{node\.kubernetes\.io\/(not-ready|unreachable|\w+-pressure|network-unavailable)/,
        "Repair the nodes that are not ready or under pressure.",
      ],
      [/were unschedulable/, "Uncordon a node."],
      [
        /untolerated taint|didn't tolerate/,
        "Give the pod a toleration if it belongs on those nodes, or take the taint off.",
      ],
      [/no nodes available/, "The cluster has no nodes. Add one."],
    ],
    wayOut: failIfSourceIsMissing,
  },
} satisfies ReasonDefinitions;
