import { type Fields, fieldsAt, MalformedObject, mapAt, objectsAt, textAt } from "./fields.js";
import type { StringMap } from "./objects.js";

export interface Taint {
  key: string;
  /** Empty if the taint has none. */
  value: string;
  effect: string;
}

export interface Node {
  kind: "Node";
  name: string;
  uid: string;
  resourceVersion: string;
  labels: StringMap;
  /** These lack `timeAdded`, so write back the taints of a whole object instead. */
  taints: readonly Taint[];
}

export function slimNode(object: Fields): Node {
  const metadata = fieldsAt(object, "metadata");
  const name = textAt(metadata, "name");
  if (name === undefined) throw new MalformedObject("metadata.name is missing");
  return {
    kind: "Node",
    name,
    uid: textAt(metadata, "uid") ?? "",
    resourceVersion: textAt(metadata, "resourceVersion") ?? "",
    labels: mapAt(metadata, "labels"),
    taints: objectsAt(fieldsAt(object, "spec"), "taints").map((taint) => ({
      key: textAt(taint, "key") ?? "",
      value: textAt(taint, "value") ?? "",
      effect: textAt(taint, "effect") ?? "",
    })),
  };
}
