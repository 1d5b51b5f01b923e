// Writes one executable that needs no Node.js: a copy of the running one, with the program and its files inside.
// Usage: npm run build:executable [-- FOLDER]
import { execFileSync } from "node:child_process";
import { chmodSync, copyFileSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { PLATFORMS, platformFiles, SHIPPED_FILES } from "../src/files/shipped.js";
import { bundle } from "./bundle.js";

const { inject } = createRequire(import.meta.url)("postject");

/** Libraries try to load optional modules. Node.js would refuse too, but with a warning on every start. */
const ONLY_BUILT_INS = `require = ((load) => (id) => {
  if (load("node:module").isBuiltin(id)) return load(id);
  throw new Error("the executable has no module " + id);
})(require);`;

if ((process.config.variables as { node_shared?: boolean }).node_shared) {
  console.error(
    `${process.execPath} only loads a shared library, so a copy of it cannot stand alone. Use a nodejs.org build.`,
  );
  process.exit(1);
}

process.chdir(fileURLToPath(new URL("..", import.meta.url)));
const [folder = "build"] = process.argv.slice(2);
const executable = join(folder, process.platform === "win32" ? "kube-limbo.exe" : "kube-limbo");
const scratch = mkdtempSync(join(tmpdir(), "kube-limbo-"));
process.once("exit", () => rmSync(scratch, { recursive: true }));

function scratchJson(name: string, value: unknown): string {
  writeFileSync(join(scratch, name), JSON.stringify(value));
  return join(scratch, name);
}

const [main, blob] = [join(scratch, "main.cjs"), join(scratch, "blob")];
const licences = await bundle(main, {
  // A single executable runs only CommonJS. There src/files/shipped.ts never reads import.meta.
  format: "cjs",
  logOverride: { "empty-import-meta": "silent" },
  banner: { js: `"use strict";${ONLY_BUILT_INS}` },
});
const assets = {
  ...Object.fromEntries([...SHIPPED_FILES, ...platformFiles()].map((path) => [path, path])),
  [PLATFORMS]: scratchJson("platforms.json", platformFiles()),
};
const config = scratchJson("config.json", { main, output: blob, assets, disableExperimentalSEAWarning: true });
execFileSync(process.execPath, ["--experimental-sea-config", config]);

mkdirSync(folder, { recursive: true });
copyFileSync(process.execPath, executable);
chmodSync(executable, 0o755);
// macOS kills a program whose signature does not match its content.
if (process.platform === "darwin") execFileSync("codesign", ["--remove-signature", executable]);
await inject(executable, "NODE_SEA_BLOB", readFileSync(blob), {
  sentinelFuse: "NODE_SEA_FUSE_fce680ab2cc467b6e072b8b5df1996b2",
  machoSegmentName: "NODE_SEA",
});
if (process.platform === "darwin") execFileSync("codesign", ["--sign", "-", executable]);

// A Node.js that was built without single-executable support would start as plain Node.js.
const started = execFileSync(executable, ["--help"], { encoding: "utf8" });
if (!started.includes("Usage: kube-limbo")) throw new Error(`${process.execPath} cannot make a single executable`);

copyFileSync("LICENSE", join(folder, "LICENSE"));
writeFileSync(join(folder, "LICENSES.txt"), licences);
console.log(executable);
