import { resolve } from "node:path";
import { type CommonFlags, connectionOf } from "./flags.js";
import { calledAs } from "./self.js";

/** The flags that give a printed command the same cluster and configuration as the one that prints it. */
export function flagsToPassOn(flags: CommonFlags & { grace?: string }): string[] {
  const { config, stateNamespace, installedConfig, grace } = flags;
  return [
    ...connectionOf(flags),
    ...(config ? ["--config", resolve(config)] : []),
    ...(stateNamespace ? ["--state-namespace", stateNamespace] : []),
    ...(installedConfig === false ? ["--no-installed-config"] : []),
    ...(grace === undefined ? [] : ["--grace", grace]),
  ];
}

/** Krew puts only the plugin's name on the PATH. */
export function programName(): string {
  return calledAs() === "kubectl-limbo" ? "kubectl-limbo" : "kube-limbo";
}
