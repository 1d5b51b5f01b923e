import { readFileSync } from "node:fs";
import { load } from "js-yaml";
import { type ApiObject, output } from "../harness/index.js";

export const RELEASE = load(readFileSync(".github/workflows/release.yml", "utf8")) as ApiObject;

/** Runs the script of the release workflow's step whose name starts so, as a runner would. */
export function runStep(name: string, env: NodeJS.ProcessEnv, moreWords = ""): Promise<string> {
  const steps = Object.values<ApiObject>(RELEASE.jobs).flatMap((job) => job.steps ?? []);
  const { run } = steps.find((step) => step.name?.startsWith(name));
  return output("bash", ["-eo", "pipefail", "-c", `${run.trimEnd()} ${moreWords}`], { env });
}
