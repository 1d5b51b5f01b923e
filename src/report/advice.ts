import { REASONS } from "../detect/reasons.js";
import type { Finding } from "../model/finding.js";
import type { Pod } from "../model/objects.js";

export const NATIVE_SIDECARS =
  "Make each sidecar an init container with restartPolicy: Always, and the pod ends by itself.";

const hasEndedMain = ({ reason }: Finding): boolean => REASONS[reason]?.remedy === "complete";

function stepForCause({ reason, detail }: Finding): string | undefined {
  return REASONS[reason]?.causes?.find(([cause]) => cause.test(detail))?.[1];
}

/** The reasons' definitions speak of pods. The detector of any other kind gives its own advice. */
function stepForPod(finding: Finding<Pod>): string | undefined {
  const { object, reason, event, platform } = finding;
  if (hasEndedMain(finding) && platform?.deleteFinished) return "Delete the pod, as its platform meant to.";
  const [ofCause, advice] = [stepForCause(finding), REASONS[reason]?.advice];
  if (ofCause || reason !== "Creating") return ofCause ?? advice;
  if (event !== undefined) return "Fix what that Event names.";
  return object.statusReason ? "Fix what the pod's status names, on its node or provider." : advice;
}

/** What a person should do about this one finding. */
export function nextStepFor(finding: Finding): string {
  const { object, event, advice, reason } = finding;
  if (object.kind === "Pod") return stepForPod(finding as Finding<Pod>) ?? "";
  if (event === "FailedCreate")
    return `Remove what refuses the ${object.kind}'s ${object.kind === "Job" ? "pods" : "Jobs"}; its controller tries again by itself.`;
  return advice ?? stepForCause(finding) ?? REASONS[reason]?.advice ?? "";
}

/** The platform's own setting against such pods. One about sidecars is no help to a pod that never started. */
export function platformAdviceFor({ reason, condition, platform }: Finding): string | undefined {
  const advice = platform?.advice;
  if (!advice || condition === "main-terminated") return advice;
  const abandoned = ["ImagePull", "ConfigError", "Overdue"].includes(reason);
  return abandoned && !/sidecar|restartPolicy/.test(advice) ? advice : undefined;
}

/** The next step, and how to prevent more such findings as far as the finding alone shows. */
export function adviceFor(finding: Finding): string {
  const general = hasEndedMain(finding) && !finding.platform ? NATIVE_SIDECARS : undefined;
  const ofPlatform = platformAdviceFor(finding);
  const ofSidecars = finding.injectorFixes?.map((fix) => fix ?? general) ?? [general];
  return [...new Set([nextStepFor(finding), ...ofSidecars, ofPlatform])].filter(Boolean).join(" ");
}
