import type { Slim } from "./objects.js";

/** One command that frees a stuck object, and all that it can cost. */
export interface WayOut {
  command: string;
  risk: string;
  /**
   * Sorts the riskier commands last: those that override a kubelet or a controller, and those that also hit healthy
   * objects.
   */
  harm?: "overrides" | "spreads";
}

/** Each gives quoted shell commands for the user's cluster. */
export interface Shell {
  /** With the object's namespace. */
  kubectl(object: Slim, ...words: readonly string[]): string;
  limbo(...words: readonly string[]): string;
  /** A JSON patch that first tests the UID. */
  patch(object: Slim, operations: readonly object[], ...flags: readonly string[]): string;
  /** For an API that takes no UID: runs the command only if the UID, and any condition given, are still the same. */
  ifSame(object: Slim, command: string, condition?: { type: string; status: string }): string;
  /** False for an object with no UID, or a name that the API would refuse: from a dump that could be `--all`. */
  canName(object: Slim): boolean;
}

/** Operations of a JSON patch that fail rather than remove another entry. */
export function removalAt(list: string, index: number, value: string): { op: string; path: string; value?: string }[] {
  return [
    { op: "test", path: `${list}/${index}`, value },
    { op: "remove", path: `${list}/${index}` },
  ];
}
