import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { output, program } from "../../test/harness/index.js";
import { CHART } from "./chart.js";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));

const NAMESPACE = `apiVersion: v1
kind: Namespace
metadata:
  name: kube-limbo
  labels:
    pod-security.kubernetes.io/enforce: restricted
`;

async function render(release: string, ...flags: string[]): Promise<string> {
  const text = await output(await program("helm"), ["template", release, join(ROOT, CHART), ...flags]);
  return text.replace(/\n{2,}/g, "\n");
}

/** Apart from the other generators, because it needs Helm. test/programs/chart.test.ts fails if a file differs. */
export async function plainManifests(): Promise<Record<string, string>> {
  const head = (how: string): string => `# Generated from ${CHART}, ${how}, by \`npm run generate:manifests\`.\n`;
  return {
    "deploy/manifests/kube-limbo.yaml":
      head("with its default values") + NAMESPACE + (await render("kube-limbo", "--namespace=kube-limbo")),
  };
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  for (const [path, text] of Object.entries(await plainManifests())) writeFileSync(join(ROOT, path), text);
}
