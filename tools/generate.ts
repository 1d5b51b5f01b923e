import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { configSchemaFiles } from "./config-schema.js";
import { dashboardFiles } from "./dashboards/files.js";
import { CHART, chartFiles } from "./deploy/chart.js";
import { docFiles } from "./docs/files.js";
import { ruleFiles } from "./rules/files.js";
import { scenarioFiles } from "./rules/scenarios/files.js";

type Files = Record<string, string>;

/** A folder, and what makes its files (name → text). test/unit/generated.test.ts fails if the committed ones differ. */
const GENERATORS: [folder: string, generate: () => Files | Promise<Files>][] = [
  ["rules", ruleFiles],
  ["rules/tests", scenarioFiles],
  ["dashboards", dashboardFiles],
  [".", configSchemaFiles],
  [CHART, chartFiles],
  ["docs", docFiles],
];

/** Every generated file, by its path in the repository. */
export async function generatedFiles(): Promise<Files> {
  const files: Files = {};
  for (const [folder, generate] of GENERATORS) {
    for (const [name, text] of Object.entries(await generate())) files[join(folder, name)] = text;
  }
  return files;
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const root = fileURLToPath(new URL("..", import.meta.url));
  for (const [path, text] of Object.entries(await generatedFiles())) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
}
