// The program as one file. Unbundled, the Kubernetes client would load all of its generated API, which doubles our memory.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { type BuildOptions, build } from "esbuild";

function licenceOf(folder: string): string {
  const { name, version, license } = JSON.parse(readFileSync(`${folder}/package.json`, "utf8"));
  const files = readdirSync(folder).filter((file) => /^(licen[cs]e|notice)/i.test(file));
  return [`${name} ${version} (${license})`, ...files.map((file) => readFileSync(`${folder}/${file}`))].join("\n\n");
}

/** Writes the bundle, and returns the licences of the libraries in it. Run it from the package's root. */
export async function bundle(outfile: string, options: BuildOptions): Promise<string> {
  const { metafile } = await build({
    ...options,
    entryPoints: ["src/cli/main.ts"],
    outfile,
    bundle: true,
    platform: "node",
    target: "node20",
    metafile: true,
    // node-fetch loads this only for a Node.js with no URL class, and it makes newer ones print a deprecation warning.
    alias: { "whatwg-url": "node:url" },
    // Node.js keeps the source in memory. Names stay, for stack traces.
    minifyWhitespace: true,
    lineLimit: 200,
  });
  // One character outside ASCII doubles the source's memory. esbuild escapes them only in plain strings.
  const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  writeFileSync(outfile, readFileSync(outfile, "utf8").replace(/[\u0080-\uffff]/g, escaped));

  const inputs = Object.values(metafile.outputs).flatMap((output) => Object.keys(output.inputs));
  const folders = new Set(inputs.flatMap((path) => /.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []));
  return [...folders].sort().map(licenceOf).join("\n\n");
}
