import { REDACTED } from "../model/messages.js";
import { type Container, lastChangeOf, matchesExitCode, type Pod, type Terminated } from "../model/objects.js";
import { counted } from "../model/text.js";
import { type Duration, formatDuration, latest, type Timestamp } from "../model/time.js";

/** The ordinary containers, which leaves out init containers and native sidecars. */
export function appsOf({ containers }: Pod): Container[] {
  return containers.filter(({ type }) => type === "app");
}

export function isRunning({ state }: Container): boolean {
  return state.is === "running";
}

/** The kubelet ended this run to restart the whole pod, as a `restartPolicyRules` entry asked. */
export function isPlannedRestart(run: Terminated | undefined): boolean {
  return run?.reason === "RestartingAllContainers";
}

/** The status keeps two runs, so the first start is lost after a second restart. */
export function firstStartOf({ state, previousRun, restarts }: Container): Timestamp | undefined {
  if (restarts > 0) return restarts === 1 ? previousRun?.startedAt : undefined;
  return state.is === "waiting" ? undefined : state.startedAt;
}

/** The container's last run, if the kubelet will never start it again. */
export function finalRunOf({ state, type, restartPolicy, restartRules }: Container): Terminated | undefined {
  if (state.is !== "terminated" || isPlannedRestart(state)) return undefined;
  if (restartRules.some((rule) => matchesExitCode(rule, state.exitCode))) return undefined;
  const successIsFinal = restartPolicy === "OnFailure" || type === "init";
  return restartPolicy === "Never" || (successIsFinal && state.exitCode === 0) ? state : undefined;
}

export function endedForGood(container: Container): boolean {
  return finalRunOf(container) !== undefined;
}

export function endedAtOf(container: Container, pod: Pod): Timestamp | undefined {
  const run = finalRunOf(container);
  return run?.finishedAt ?? latest(run?.startedAt, lastChangeOf(pod));
}

export function failedForGood(container: Container): boolean {
  return (finalRunOf(container)?.exitCode ?? 0) !== 0;
}

/**
 * Whether the container was killed together with its platform's wrapper, which then cannot tell the others that it
 * ended.
 */
export function wasKilled(container: Container): boolean {
  const run = finalRunOf(container);
  if (!run || run.exitCode === 0 || run.hasStepResults) return false;
  return run.exitCode === 137 || run.reason === "OOMKilled";
}

export function failedToStart(container: Container): boolean {
  const reason = finalRunOf(container)?.reason;
  return reason === "StartError" || reason === "ContainerCannotRun";
}

export function lastRunOf({ state, previousRun }: Container): Terminated | undefined {
  return state.is === "terminated" ? state : previousRun;
}

export function describeExit({ exitCode, reason, message }: Terminated): string {
  if (reason === "OOMKilled") return `was OOMKilled (exit ${exitCode})`;
  if (reason === undefined || reason === "Error" || reason === "Completed") return `exited ${exitCode}`;
  return `exited ${exitCode} (${message && message !== REDACTED ? `${reason}: ${message}` : reason})`;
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

export function lengthOf({ startedAt, finishedAt }: Terminated): Duration {
  return startedAt === undefined || finishedAt === undefined ? 0 : Math.max(0, finishedAt - startedAt);
}

export function describeLoop(container: Container): string {
  const lastRun = lastRunOf(container);
  const ending = lastRun ? `; its last run ${describeExit(lastRun)} after ${formatDuration(lengthOf(lastRun))}` : "";
  return `${container.name} has restarted ${counted(container.restarts, "time")}${ending}`;
}

/** Advice for what `describeExit` can say. */
export const CAUSES_OF_EXITS = [
  [/was OOMKilled/, "Raise the container's memory limit, or find what uses the memory."],
  [/exec format error/, "The image is built for another architecture than the node's."],
  [/error mounting/, "Correct the container's volume mounts: a file may be mounted over a directory."],
  [/\((StartError|ContainerCannotRun)|exited 12[67]\b/, "Correct the container's command, which cannot be run."],
] as const;

/** How long after `since` the startup probes of its running containers still allow. A restart earns no new allowance. */
export function startupAllowanceFrom(since: Timestamp | undefined, { containers }: Pod): Duration {
  const allowances = containers.map(({ state, restarts, startupAllowance }) => {
    if (state.is !== "running" || startupAllowance === undefined || since === undefined) return 0;
    return startupAllowance + (restarts === 0 ? (state.startedAt ?? since) - since : 0);
  });
  return Math.max(...allowances);
}
