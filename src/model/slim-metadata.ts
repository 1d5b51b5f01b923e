import { type Fields, fieldsAt, flagAt, MalformedObject, mapAt, objectsAt, textAt, timeAt } from "./fields.js";
import type { Controller, Metadata } from "./objects.js";

export const LONGEST_KEPT_ANNOTATION = 256;

/** Annotations can hold a whole manifest; the ones that name an owner or a container are short. */
function isWorthKeeping(name: string, value: string): boolean {
  return value.length <= LONGEST_KEPT_ANNOTATION || name.startsWith("kube-limbo/");
}

function controllerOf(metadata: Fields): Controller | undefined {
  const reference = objectsAt(metadata, "ownerReferences").find((owner) => flagAt(owner, "controller"));
  if (!reference) return undefined;
  const part = (key: string): string => textAt(reference, key) ?? "";
  return { apiVersion: part("apiVersion"), kind: part("kind"), name: part("name"), uid: part("uid") };
}

export function slimMetadata(object: Fields): Metadata {
  const metadata = fieldsAt(object, "metadata");
  const name = textAt(metadata, "name");
  if (name === undefined) throw new MalformedObject("metadata.name is missing");
  return {
    namespace: textAt(metadata, "namespace") ?? "default",
    name,
    uid: textAt(metadata, "uid") ?? "",
    resourceVersion: textAt(metadata, "resourceVersion") ?? "",
    createdAt: timeAt(metadata, "creationTimestamp"),
    deletedAt: timeAt(metadata, "deletionTimestamp"),
    labels: mapAt(metadata, "labels"),
    annotations: mapAt(metadata, "annotations", isWorthKeeping),
    controller: controllerOf(metadata),
  };
}
