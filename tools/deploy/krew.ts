// Prints the krew manifest of a release. Usage: tsx tools/deploy/krew.ts CHECKSUMS_FILE REPOSITORY_URL
import { readFileSync } from "node:fs";
import { dump } from "js-yaml";
import { readShipped } from "../../src/files/shipped.js";

const { version, description } = JSON.parse(readShipped("package.json"));
const [checksums, homepage] = process.argv.slice(2);
if (!checksums || !homepage?.startsWith("https://")) {
  throw new Error("Give the output of sha256sum as a file, and the repository's https URL.");
}

const ARCHIVE = /^(?<sha256>[0-9a-f]{64}) [ *](?<file>kube-limbo-(?<os>linux|darwin|windows)-(?<arch>\w+)\.tar\.gz)$/gm;
const platforms = [...readFileSync(checksums, "utf8").matchAll(ARCHIVE)].map(({ groups = {} }) => ({
  selector: { matchLabels: { os: groups.os, arch: groups.arch } },
  uri: `${homepage}/releases/download/v${version}/${groups.file}`,
  sha256: groups.sha256,
  bin: groups.os === "windows" ? "kube-limbo.exe" : "kube-limbo",
}));
if (platforms.length === 0) throw new Error(`${checksums} names no kube-limbo-OS-ARCH.tar.gz`);

process.stdout.write(
  dump({
    apiVersion: "krew.googlecontainertools.github.com/v1alpha2",
    kind: "Plugin",
    metadata: { name: "limbo" },
    spec: {
      version: `v${version}`,
      homepage,
      shortDescription: "Find and clear pods that never finish",
      description: `${description}.`,
      platforms,
    },
  }),
);
