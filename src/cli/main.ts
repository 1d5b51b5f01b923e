#!/usr/bin/env node
import { CommanderError } from "commander";
import { UserError } from "../model/errors.js";
import { completionsForKubectl, KUBECTL_COMPLETER } from "./completion.js";
import { createProgram } from "./program.js";
import { calledAs } from "./self.js";
import { print, warn } from "./terminal.js";

const ERROR_EXIT = 2;

// A reader such as `head` may leave early. That is no error, and must not cut an action short.
for (const stream of [process.stdout, process.stderr]) {
  stream.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code !== "EPIPE") process.exitCode = ERROR_EXIT;
  });
}

const program = createProgram(calledAs().startsWith("kubectl-limbo") ? "kubectl limbo" : "kube-limbo", (exitCode) => {
  process.exitCode ??= exitCode;
});

if (calledAs() === KUBECTL_COMPLETER) print(completionsForKubectl(program, process.argv.slice(2)));
else
  program.parseAsync().catch((error: unknown) => {
    process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? 0 : ERROR_EXIT;
    if (error instanceof UserError) warn(error.message);
    else if (!(error instanceof CommanderError)) console.error("kube-limbo: this is a bug:", error);
  });
