import { load } from "js-yaml";
import { platformFiles, readShipped } from "../files/shipped.js";
import type { Settings } from "./schema.js";

export type BuiltIn = {
  [Key in
    | "platforms"
    | "sidecars"
    | "helpers"
    | "waitingInitContainers"
    | "setUpInitContainers"
    | "queues"]: NonNullable<Settings[Key]>;
};

/** A test validates these files, so they are not validated again at startup. */
export function readBuiltIn(): BuiltIn {
  const files = platformFiles().map((path) => load(readShipped(path)) as Settings);
  return {
    platforms: files.flatMap(({ platforms = [] }) => platforms),
    sidecars: files.flatMap(({ sidecars = [] }) => sidecars),
    helpers: files.flatMap(({ helpers = [] }) => helpers),
    waitingInitContainers: files.flatMap(({ waitingInitContainers = [] }) => waitingInitContainers),
    setUpInitContainers: files.flatMap(({ setUpInitContainers = [] }) => setUpInitContainers),
    queues: files.flatMap(({ queues = [] }) => queues),
  };
}
