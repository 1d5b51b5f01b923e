// A pod's node and group, read afresh, as the store supplies them from its watches.
import type { Cluster } from "../cluster/cluster.js";
import { hasStatus } from "../cluster/errors.js";
import { listPods } from "../cluster/list.js";
import { listObjects, readObject } from "../cluster/reads.js";
import type { Config } from "../config/config.js";
import { type Group, type GroupPart, groupFollowedBy, groupPartOf } from "../detect/group.js";
import { slimNode } from "../model/node.js";
import type { Node, Pod, Slim } from "../model/objects.js";
import { slimJob } from "../model/slim.js";

/** Undefined for a pod with no node, and for an account that may not read nodes. */
export async function readNode(cluster: Cluster, { nodeName }: Pod): Promise<Node | undefined> {
  if (nodeName === undefined) return undefined;
  const node = await readObject(cluster, "nodes", { name: nodeName }).catch((error) =>
    hasStatus(error, 403) ? undefined : Promise.reject(error),
  );
  return node && slimNode(node);
}

/** Undefined, at no cost, for a pod that follows no leader. */
export async function readGroup(cluster: Cluster, pod: Pod, config: Config): Promise<Group | undefined> {
  const group = groupFollowedBy(pod, config);
  if (group === undefined) return undefined;
  const { namespace } = pod;
  const parts: GroupPart[] = [];
  const add = (object: Slim): boolean => {
    const part = object.kind === "Pod" || object.kind === "Job" ? groupPartOf(object, config) : undefined;
    if (part?.group === group) parts.push(part);
    return false;
  };
  await listPods(cluster, { only: [namespace], except: [] }, { namespace }, add);
  await listObjects(cluster, "jobs", { namespace }, (job) => add(slimJob(job)));
  return { parts };
}
