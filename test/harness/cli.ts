import { fileURLToPath } from "node:url";
import { type RunOptions, type RunResult, run } from "./run.js";
import { scratchDir, scratchRoot } from "./scratch.js";

export const CLI = fileURLToPath(new URL("../../dist/cli/main.js", import.meta.url));

/** `fix` keeps its evidence here, and `history` lists it, so each test file has its own. */
let stateHome: string | undefined;

/** With another home, a test that unsets KUBECONFIG still cannot reach the developer's ~/.kube/config. */
export function cliEnvironment(overrides?: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  stateHome ??= scratchDir("state");
  return { HOME: scratchRoot(), USERPROFILE: scratchRoot(), XDG_STATE_HOME: stateHome, ...overrides };
}

/** Runs the built `kube-limbo` to its end. */
export function runCli(args: string[], options: RunOptions = {}): Promise<RunResult> {
  return run(process.execPath, [CLI, ...args], { ...options, env: cliEnvironment(options.env) });
}
