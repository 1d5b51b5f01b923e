import type { Command } from "commander";
import type { Cluster } from "../cluster/cluster.js";
import { connect } from "../cluster/connect.js";
import { UserError } from "../model/errors.js";
import { inScope, type Scope } from "../model/feed.js";
import { isNamespaceName, isObjectName } from "../model/names.js";
import { parseTimestamp, type Timestamp } from "../model/time.js";
import { type ChosenConfig, type ConfigChoice, chooseConfig } from "../remediation/installed.js";
import { warn } from "./terminal.js";

/** The flags that every command takes. */
export interface CommonFlags extends ConfigChoice {
  kubeconfig?: string;
  context?: string;
  namespaces?: string[];
  namespacesDenylist?: string[];
  allNamespaces?: boolean;
}

export interface Reference {
  kind: "Pod" | "Job" | undefined;
  namespace: string;
  name: string;
}

function namespacesIn(values: readonly string[], flag: string): string[] {
  const names = values.flatMap((value) => value.split(",")).map((name) => name.trim());
  const wrong = names.find((name) => name !== "" && !isNamespaceName(name));
  if (wrong !== undefined) throw new UserError(`${flag}: "${wrong}" is not a namespace's name`);
  return [...new Set(names.filter(Boolean))];
}

/** With these, an empty value means what it says, or has its own error. */
const MAY_BE_EMPTY = ["--reason", "--namespaces", "--namespaces-denylist"];

/** Refuses what a command would otherwise pass over. */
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

const KINDS: Readonly<Record<string, Reference["kind"]>> = { pod: "Pod", pods: "Pod", job: "Job", jobs: "Job" };

/** `NAMESPACE/NAME` or `NAMESPACE/job/NAME`; with one `-n`, also `NAME` and `job/NAME`. */
export function referenceOf(text: string, { only }: Scope): Reference {
  const parts = text.split("/");
  const flagged = only?.length === 1 ? only[0] : undefined;
  const name = parts.pop() ?? "";
  const last = parts.at(-1) ?? "";
  const namesKind = Object.hasOwn(KINDS, last) && (parts.length === 2 || (flagged !== undefined && flagged !== last));
  const kind = namesKind ? KINDS[parts.pop() ?? ""] : undefined;
  const namespace = parts.pop() ?? flagged;
  if (parts.length > 0 || namespace === undefined || !isNamespaceName(namespace) || !isObjectName(name)) {
    throw new UserError(`"${text}" does not name a pod: write NAMESPACE/POD, or POD with -n NAMESPACE`);
  }
  return { kind, namespace, name };
}

/** The flags that take kubectl to the same cluster. */
export function connectionOf({ kubeconfig, context }: CommonFlags): string[] {
  return [...(kubeconfig ? ["--kubeconfig", kubeconfig] : []), ...(context ? ["--context", context] : [])];
}

/** The configuration for a command that runs against a cluster, with one line on where it came from. */
export async function configFor(cluster: Cluster, flags: CommonFlags): Promise<ChosenConfig> {
  const chosen = await chooseConfig(cluster, flags);
  if (chosen.note) warn(chosen.note);
  return chosen;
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
