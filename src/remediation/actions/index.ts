import type { ActionDefinition } from "./action.js";
import { completePod } from "./complete-pod.js";
import { failJob } from "./fail-job.js";
import { failPod } from "./fail-pod.js";
import { removeFinalizer } from "./remove-finalizer.js";
import { deletePod, evictPod } from "./remove-pod.js";
import { stopSidecars } from "./stop-sidecars.js";

/** To add an action, define it in this folder and list it here. */
export const ACTIONS: readonly ActionDefinition[] = [
  completePod,
  deletePod,
  evictPod,
  removeFinalizer,
  failJob,
  stopSidecars,
  failPod,
];

export const ACTION_NAMES: readonly string[] = ACTIONS.map(({ name }) => name);

export function actionNamed(name: string): ActionDefinition {
  const action = ACTIONS.find((each) => each.name === name);
  if (!action) throw new Error(`there is no action ${name}`);
  return action;
}
