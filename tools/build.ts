// Writes dist/: the program as one bundle, and the licences of the libraries in it.
import { chmodSync, rmSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { bundle } from "./bundle.js";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));

// Two folders deep, like src/files/shipped.ts, which finds the package's files by its own URL.
const outfile = "dist/cli/main.js";
rmSync("dist", { recursive: true, force: true });
const licences = await bundle(outfile, {
  format: "esm",
  // The CommonJS libraries in the bundle require Node.js's own modules.
  banner: { js: 'const require = (await import("node:module")).createRequire(import.meta.url);' },
});
chmodSync(outfile, 0o755);
writeFileSync("dist/LICENSES.txt", licences);
