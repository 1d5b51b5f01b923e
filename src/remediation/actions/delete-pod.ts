import { deletePod } from "../../cluster/writes.js";
import type { BeginAction } from "./action.js";
import { beginRemoval } from "./removal.js";

export const beginDelete: BeginAction = (task) =>
  beginRemoval(task, deletePod(task.cluster, task.finding.object), "kube-limbo/deleted-at");
