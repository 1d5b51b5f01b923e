import { type Container, matchesExitCode, type Terminated } from "../model/objects.js";

/** The container's last run, if the kubelet will never start it again. */
export function finalRunOf({ state, type, restartPolicy, restartRules }: Container): Terminated | undefined {
  if (state.is !== "terminated") return undefined;
  if (restartRules.some((rule) => matchesExitCode(rule, state.exitCode))) return undefined;
  const successIsFinal = restartPolicy === "OnFailure" || type === "init";
  return restartPolicy === "Never" || (successIsFinal && state.exitCode === 0) ? state : undefined;
}

export function endedForGood(container: Container): boolean {
  return finalRunOf(container) !== undefined;
}

export function failedForGood(container: Container): boolean {
  return (finalRunOf(container)?.exitCode ?? 0) !== 0;
}

export function lastRunOf({ state, previousRun }: Container): Terminated | undefined {
  return state.is === "terminated" ? state : previousRun;
}

export function describeExit({ exitCode, reason, message }: Terminated): string {
  if (reason === "OOMKilled") return `was OOMKilled (exit ${exitCode})`;
  if (reason === undefined || reason === "Error" || reason === "Completed") return `exited ${exitCode}`;
  return `exited ${exitCode} (${message ? `${reason}: ${message}` : reason})`;
}

export function describeEnds(containers: readonly Container[]): string {
  return containers
    .flatMap(({ name, state }) => (state.is === "terminated" ? `${name} ${describeExit(state)}` : []))
    .join(", ");
}

export function namesOf(containers: readonly Container[]): string {
  return containers.map(({ name }) => name).join(", ");
}

/** `a is` or `a, b are`. */
export function namesAre(containers: readonly Container[]): string {
  return `${namesOf(containers)} ${containers.length === 1 ? "is" : "are"}`;
}
