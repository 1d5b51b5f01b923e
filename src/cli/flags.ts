import type { Command } from "commander";
import type { Cluster } from "../cluster/cluster.js";
import { connect } from "../cluster/connect.js";
import type { Config } from "../config/config.js";
import type { Decision } from "../config/remediation.js";
import { UserError } from "../model/errors.js";
import { inScope, type Scope } from "../model/feed.js";
import { isNamespaceName } from "../model/names.js";
import { parseDuration, parseTimestamp, type Timestamp } from "../model/time.js";
import { type ChosenConfig, type ConfigChoice, chooseConfig } from "../remediation/installed.js";
import { warn } from "./terminal.js";

/** The flags that every command takes. */
export interface CommonFlags extends ConfigChoice {
  kubeconfig?: string;
  context?: string;
  namespaces?: string[];
  namespacesDenylist?: string[];
  allNamespaces?: boolean;
  grace?: string;
}

function namespacesIn(values: readonly string[], flag: string): string[] {
  const names = values.flatMap((value) => value.split(",")).map((name) => name.trim());
  const wrong = names.find((name) => name !== "" && !isNamespaceName(name));
  if (wrong !== undefined) throw new UserError(`${flag}: "${wrong}" is not a namespace's name`);
  return [...new Set(names.filter(Boolean))];
}

/** These flags either accept an empty value or report it with an error of their own. */
const MAY_BE_EMPTY = ["--reason", "--namespaces", "--namespaces-denylist"];

/** Refuses flag values that a command would otherwise ignore in silence. */
export function checkFlags(command: Command): void {
  for (const option of command.options) {
    // An unset shell variable must not mean the current context, every pod or every interface.
    const values: unknown[] = [command.getOptionValue(option.attributeName())].flat();
    if (
      values.some((value) => typeof value === "string" && value.trim() === "") &&
      !MAY_BE_EMPTY.includes(option.long ?? "")
    )
      throw new UserError(`${option.long} is empty: give it a value, or leave it out`);
  }
  const flags = command.opts<CommonFlags>();
  if (flags.stateNamespace !== undefined && !isNamespaceName(flags.stateNamespace))
    throw new UserError(`--state-namespace: "${flags.stateNamespace}" is not a namespace's name`);
  if (["pause", "resume"].includes(command.name()) && scopeOf(flags).except.length > 0)
    throw new UserError(`${command.name()} cannot leave namespaces out: name the ones you mean with -n`);
}

export function scopeOf({ namespaces, namespacesDenylist = [], allNamespaces }: CommonFlags): Scope {
  const only = namespaces && !allNamespaces ? namespacesIn(namespaces, "--namespaces") : undefined;
  const scope = { only, except: namespacesIn(namespacesDenylist, "--namespaces-denylist") };
  // An empty shell variable must not widen `-n "$NS"` to the whole cluster.
  if (only && !only.some((name) => inScope(scope, name)))
    throw new UserError("--namespaces leaves no namespace to look at");
  return scope;
}

export function nowOf(flag: string | undefined): Timestamp | undefined {
  const now = flag === undefined ? undefined : parseTimestamp(flag);
  if (flag === undefined || now !== undefined) return now;
  throw new UserError(`--now: "${flag}" is not an RFC 3339 time such as 2026-06-11T12:00:00Z`);
}

/** The flags that take kubectl to the same cluster. */
export function connectionOf({ kubeconfig, context }: CommonFlags): string[] {
  return [...(kubeconfig ? ["--kubeconfig", kubeconfig] : []), ...(context ? ["--context", context] : [])];
}

/** The configuration as `--grace`, and whatever else a person has decided, changes it for this run. */
export function withDecision(config: Config, { grace: text }: Pick<CommonFlags, "grace">, more: Decision = {}): Config {
  const grace = text === undefined ? undefined : parseDuration(text);
  if (text !== undefined && grace === undefined)
    throw new UserError(`--grace: "${text}" is not a duration such as 0s, 90s or 15m`);
  return { ...config, remediation: { ...config.remediation, decision: { grace, ...more } } };
}

/** The configuration for a command that runs against a cluster, with one line on where it came from. */
export async function configFor(cluster: Cluster, flags: CommonFlags): Promise<ChosenConfig> {
  const chosen = await chooseConfig(cluster, flags);
  if (chosen.note) warn(chosen.note);
  return { ...chosen, config: withDecision(chosen.config, flags) };
}

export async function withCluster<Result>(
  flags: CommonFlags,
  work: (cluster: Cluster) => Promise<Result>,
): Promise<Result> {
  const cluster = await connect(flags);
  try {
    return await work(cluster);
  } finally {
    cluster.close();
  }
}
