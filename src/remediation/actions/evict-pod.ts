import { evictPod } from "../../cluster/writes.js";
import type { BeginAction } from "./action.js";
import { beginRemoval } from "./removal.js";

export const beginEviction: BeginAction = (task) =>
  beginRemoval(task, evictPod(task.cluster, task.finding.object), "kube-limbo/evicted-at");
