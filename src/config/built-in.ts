import { readdirSync, readFileSync } from "node:fs";
import { load } from "js-yaml";
import type { Settings } from "./schema.js";

export const PLATFORMS_FOLDER = new URL("../../platforms/", import.meta.url);

export type BuiltIn = {
  [Key in
    | "platforms"
    | "sidecars"
    | "helpers"
    | "waitingInitContainers"
    | "setUpInitContainers"
    | "queues"]: NonNullable<Settings[Key]>;
};

/** A test validates the files, so no start has to. */
export function readBuiltIn(): BuiltIn {
  const files = readdirSync(PLATFORMS_FOLDER)
    .filter((name) => name.endsWith(".yaml"))
    .sort()
    .map((name) => load(readFileSync(new URL(name, PLATFORMS_FOLDER), "utf8")) as Settings);
  return {
    platforms: files.flatMap(({ platforms = [] }) => platforms),
    sidecars: files.flatMap(({ sidecars = [] }) => sidecars),
    helpers: files.flatMap(({ helpers = [] }) => helpers),
    waitingInitContainers: files.flatMap(({ waitingInitContainers = [] }) => waitingInitContainers),
    setUpInitContainers: files.flatMap(({ setUpInitContainers = [] }) => setUpInitContainers),
    queues: files.flatMap(({ queues = [] }) => queues),
  };
}
