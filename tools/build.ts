// Writes dist/: the program as one bundle, and the licences of the libraries in it. Unbundled, the Kubernetes client
// would load all of its generated API, which doubles our memory.
import { chmodSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));

function licenceOf(folder: string): string {
  const { name, version, license } = JSON.parse(readFileSync(`${folder}/package.json`, "utf8"));
  const files = readdirSync(folder).filter((file) => /^(licen[cs]e|notice)/i.test(file));
  return [`${name} ${version} (${license})`, ...files.map((file) => readFileSync(`${folder}/${file}`))].join("\n\n");
}

// Two folders deep, like each source file that finds a shipped file by its own URL.
const outfile = "dist/cli/main.js";
rmSync("dist", { recursive: true, force: true });
const { metafile } = await build({
  entryPoints: ["src/cli/main.ts"],
  outfile,
  bundle: true,
  platform: "node",
  target: "node20",
  format: "esm",
  metafile: true,
  // node-fetch loads this only for a Node.js with no URL class, and it makes newer ones print a deprecation warning.
  alias: { "whatwg-url": "node:url" },
  // Node.js keeps the source in memory. Names stay, for stack traces.
  minifyWhitespace: true,
  lineLimit: 200,
  // The CommonJS libraries in the bundle require Node.js's own modules.
  banner: { js: 'const require = (await import("node:module")).createRequire(import.meta.url);' },
});
// One character outside ASCII doubles the source's memory. esbuild escapes them only in plain strings.
const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
writeFileSync(outfile, readFileSync(outfile, "utf8").replace(/[\u0080-\uffff]/g, escaped));
chmodSync(outfile, 0o755);

const inputs = Object.keys(metafile.outputs[outfile]?.inputs ?? {});
const folders = new Set(inputs.flatMap((path) => /.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []));
writeFileSync("dist/LICENSES.txt", [...folders].sort().map(licenceOf).join("\n\n"));
