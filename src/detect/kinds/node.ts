import { slimNode } from "../../model/node.js";
import type { Node } from "../../model/objects.js";
import { type Duration, SECOND } from "../../model/time.js";
import { graceFor } from "../platform.js";
import type { Kind } from "./kind.js";
import { judgeDeleted } from "./other.js";

/** Every node starts out not Ready, and its pods need not be read again for that. */
const TIME_TO_JOIN: Duration = 30 * SECOND;

export function isDown(node: Node | undefined): boolean {
  return node?.ready === "False" || node?.ready === "Unknown";
}

/** A node that is not Ready is no finding itself: its pods are. */
export const nodes: Kind<Node> = {
  resource: "nodes",
  group: "",
  version: "v1",
  kind: "Node",
  noun: "node",
  shortNames: ["no"],
  namespaced: false,
  withoutIt: "a pod on a node that is not Ready is found only if its own status says so",
  slim: slimNode,
  judge: (node, view) =>
    isDown(node) && node.deletedAt === undefined
      ? { is: "none", why: "it is not Ready, and its pods are judged on their own" }
      : judgeDeleted(node, view),
  needsPods: (node, config) =>
    isDown(node)
      ? {
          nodeName: node.name,
          at: (node.readySince ?? 0) + Math.min(graceFor("stuck", "", undefined, config), TIME_TO_JOIN),
        }
      : undefined,
};
