import { type Container, type FailureRule, type Job, matchesExitCode } from "../model/objects.js";
import type { Proposal } from "./actions.js";

/** How a container that is told to stop may exit: by SIGKILL, SIGTERM or another signal, or with a general error. */
const CODES_ON_STOP = [137, 143, 1, 2, 255, 15, ...Array.from({ length: 31 }, (_, signal) => 129 + signal)];

interface Exit {
  name: string;
  exitCode: number;
}

function exitsOf(containers: readonly Container[]): Exit[] {
  return containers.flatMap(({ name, state }) => (state.is === "terminated" ? { name, exitCode: state.exitCode } : []));
}

/** As the Job controller has it: the first rule that any container's failure matches. With none, the failure counts. */
function ruleFor(exits: readonly Exit[], rules: readonly FailureRule[]): { action: string; index: number } {
  const matches = (rule: FailureRule, { name, exitCode }: Exit): boolean =>
    exitCode !== 0 && (rule.containerName ?? name) === name && matchesExitCode(rule, exitCode);
  const index = rules.findIndex((rule) => exits.some((exit) => matches(rule, exit)));
  return { action: rules[index]?.action ?? "Count", index: index < 0 ? rules.length : index };
}

/**
 * The guard `failure-policy`: it refuses if a sidecar's exit, or that of any container that we stop, could change the
 * policy's answer. The Job controller judges a Failed pod again on every sync, so being counted first does not help.
 */
export function whyPolicyCouldChange({ finding, context, action }: Proposal, job: Job): string | undefined {
  const rules = job.failureRules;
  const { containers } = finding.object;
  const isSidecar = ({ name }: Container): boolean => context.sidecarNames.includes(name);
  const ownExits = exitsOf(containers.filter((container) => !isSidecar(container)));
  const deserved = ruleFor(ownExits, rules);
  // When a pod ends by itself, the kubelet stops its native sidecars in just the same way.
  const stopped = containers.filter(
    ({ state, type }) => state.is !== "terminated" && (action.interruptsPod || type === "app"),
  );
  const sideEffects = [
    ...exitsOf(containers.filter(isSidecar)),
    ...stopped.flatMap(({ name }) => CODES_ON_STOP.map((exitCode) => ({ name, exitCode }))),
  ];
  for (const exit of sideEffects) {
    const { action: answer, index } = ruleFor([...ownExits, exit], rules);
    // This rule can also preempt a later rule on the pod's conditions, whose action differs.
    const hidden = rules.slice(index, deserved.index).some((rule) => rule.onConditions && rule.action !== answer);
    if (answer === deserved.action && !hidden) continue;
    const main = context.mains.length === 1 ? context.mains[0]?.name : undefined;
    const cure =
      main === undefined || main === exit.name
        ? `take ${exit.exitCode} out of rules[${index}], or end the pod by hand`
        : `set onExitCodes.containerName: ${main} in rules[${index}]`;
    return `once stopped, ${exit.name} may exit ${exit.exitCode}, which the podFailurePolicy of Job ${job.name} answers with ${answer}; to settle it, ${cure}`;
  }
  return undefined;
}
