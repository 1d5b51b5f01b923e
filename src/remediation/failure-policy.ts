import { type FailureRule, type Job, matchesExitCode, type Pod } from "../model/objects.js";

/** How a container that is told to stop tends to exit: killed, by SIGTERM, or with an error of its own. */
const CODES_ON_STOP = [137, 143, 1, 2];

interface Exit {
  name: string;
  exitCode: number;
}

/** As the Job controller has it: the first rule that any container's failure matches. */
function actionOn(exits: readonly Exit[], rules: readonly FailureRule[]): string | undefined {
  const matches = (rule: FailureRule, { name, exitCode }: Exit): boolean =>
    exitCode !== 0 && (rule.containerName ?? name) === name && matchesExitCode(rule, exitCode);
  return rules.find((rule) => exits.some((exit) => matches(rule, exit)))?.action;
}

/**
 * Says so if stopping this pod's containers could fail its Job or its index, where the exits so far would not.
 * The Job controller judges a Failed pod again on every sync, so being counted first does not help.
 */
export function failureByStopping(pod: Pod, job: Job): string | undefined {
  const exits = pod.containers.flatMap(({ name, state }) =>
    state.is === "terminated" ? { name, exitCode: state.exitCode } : [],
  );
  const deserved = actionOn(exits, job.failureRules);
  if (deserved === "FailJob") return undefined;
  for (const { name, state } of pod.containers) {
    if (state.is === "terminated") continue;
    for (const exitCode of CODES_ON_STOP) {
      const action = actionOn([...exits, { name, exitCode }], job.failureRules);
      if (action === deserved || (action !== "FailJob" && action !== "FailIndex")) continue;
      return `once stopped, ${name} may exit ${exitCode}, which the podFailurePolicy of Job ${job.name} answers with ${action}`;
    }
  }
  return undefined;
}
