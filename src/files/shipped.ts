// The one way to read a file of our own package. The single executable has no package, and holds them as assets.
import { readdirSync, readFileSync } from "node:fs";
import { getAsset, isSea } from "node:sea";

/** Each one must also be under `files` in package.json, and be let in by .dockerignore. */
export const SHIPPED_FILES = [
  "package.json",
  "rules/kube-limbo.rules.yml",
  "deploy/manifests/phase-lock.yaml",
  "deploy/helm/kube-limbo/values.yaml",
  "deploy/helm/kube-limbo/values.schema.json",
] as const;

/** Assets cannot be listed, so the asset of this name holds the list of the folder's files. */
export const PLATFORMS = "platforms";

type PlatformFile = `${typeof PLATFORMS}/${string}`;

/** This file and the bundle are both two folders below the package's root. */
function inPackage(path: string): URL {
  return new URL(`../../${path}`, import.meta.url);
}

export function readShipped(path: (typeof SHIPPED_FILES)[number] | PlatformFile): string {
  return isSea() ? getAsset(path, "utf8") : readFileSync(inPackage(path), "utf8");
}

export function platformFiles(): PlatformFile[] {
  if (isSea()) return JSON.parse(getAsset(PLATFORMS, "utf8"));
  return readdirSync(inPackage(PLATFORMS))
    .filter((name) => name.endsWith(".yaml"))
    .sort()
    .map((name): PlatformFile => `${PLATFORMS}/${name}`);
}
