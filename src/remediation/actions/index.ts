import type { Action } from "../../model/remediation.js";
import type { BeginAction } from "./action.js";
import { beginCompletion } from "./complete-pod.js";
import { beginDelete } from "./delete-pod.js";
import { beginEviction } from "./evict-pod.js";
import { beginJobFailure } from "./fail-job.js";
import { beginFinalizerRemoval } from "./remove-finalizer.js";
import { beginSidecarStop } from "./stop-sidecars.js";

export const BEGIN: Readonly<Record<Action, BeginAction>> = {
  "complete-pod": beginCompletion,
  "delete-pod": beginDelete,
  "evict-pod": beginEviction,
  "remove-finalizer": beginFinalizerRemoval,
  "fail-job": beginJobFailure,
  "stop-sidecars": beginSidecarStop,
};
