import { UserError } from "../model/errors.js";
import type { Fields } from "../model/fields.js";
import { isNamespaceName, isObjectName } from "../model/names.js";
import { slimNode } from "../model/node.js";
import { slimJob, slimNamespace, slimPod } from "../model/slim.js";
import { oneLine } from "./errors.js";
import type { Message } from "./wire/message.js";
import { NODE } from "./wire/node.js";
import { SCHEMAS } from "./wire/schema.js";

interface Definition {
  groupPath: string;
  scope: "Namespaced" | "Cluster";
  /** A resource that is watched has both: the protobuf fields to decode, and what to keep of them. */
  schema?: Message;
  slim?: (object: Fields) => unknown;
}

const CORE = "/api/v1";
const BATCH = "/apis/batch/v1";
const ADMISSION = "/apis/admissionregistration.k8s.io/v1";

/** Every resource that we read or write, under the name that kubectl knows it by. */
export const API_RESOURCES = {
  pods: { groupPath: CORE, scope: "Namespaced", schema: SCHEMAS.pods, slim: slimPod },
  jobs: { groupPath: BATCH, scope: "Namespaced", schema: SCHEMAS.jobs, slim: slimJob },
  namespaces: { groupPath: CORE, scope: "Cluster", schema: SCHEMAS.namespaces, slim: slimNamespace },
  nodes: { groupPath: CORE, scope: "Cluster", schema: NODE, slim: slimNode },
  cronjobs: { groupPath: BATCH, scope: "Namespaced" },
  configmaps: { groupPath: CORE, scope: "Namespaced" },
  events: { groupPath: CORE, scope: "Namespaced" },
  "events.events.k8s.io": { groupPath: "/apis/events.k8s.io/v1", scope: "Namespaced" },
  validatingadmissionpolicies: { groupPath: ADMISSION, scope: "Cluster" },
  validatingadmissionpolicybindings: { groupPath: ADMISSION, scope: "Cluster" },
} as const satisfies Record<string, Definition>;

type Table = typeof API_RESOURCES;
export type ApiResource = keyof Table;
export type WatchedResource = { [R in ApiResource]: Table[R] extends Required<Definition> ? R : never }[ApiResource];
export type SlimOf<R extends WatchedResource> = ReturnType<Table[R]["slim"]>;

export interface ObjectName {
  namespace: string;
  name: string;
}

/** The namespace is left out for a cluster-scoped resource. */
export interface ObjectKey {
  namespace?: string | undefined;
  name: string;
}

export function checkedName(name: string): string {
  if (typeof name === "string" && isObjectName(name)) return name;
  throw new UserError(oneLine(`${JSON.stringify(name)} is not a valid object name`));
}

function checkedNamespace(namespace: string | undefined): string {
  if (typeof namespace === "string" && isNamespaceName(namespace)) return namespace;
  throw new UserError(oneLine(`${JSON.stringify(namespace)} is not a valid namespace name`));
}

/** Without a namespace, the path covers the whole cluster. */
export function collectionPath(resource: ApiResource, namespace: string | undefined): string {
  const { groupPath, scope } = API_RESOURCES[resource];
  const within = scope === "Cluster" || namespace === undefined ? "" : `/namespaces/${checkedNamespace(namespace)}`;
  return `${groupPath}${within}/${resource.split(".")[0]}`;
}

export function objectPath(resource: ApiResource, { namespace, name }: ObjectKey): string {
  if (API_RESOURCES[resource].scope === "Namespaced") checkedNamespace(namespace);
  return `${collectionPath(resource, namespace)}/${checkedName(name)}`;
}
