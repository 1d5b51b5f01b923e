import { UserError } from "../model/errors.js";
import { isNamespaceName, isObjectName } from "../model/names.js";
import { oneLine } from "./errors.js";

interface Definition {
  groupPath: string;
  scope: "Namespaced" | "Cluster";
}

const CORE = "/api/v1";
const BATCH = "/apis/batch/v1";
const ADMISSION = "/apis/admissionregistration.k8s.io/v1";

/** The resources that we read or write one by one, under the name that kubectl knows it by. */
export const API_RESOURCES = {
  pods: { groupPath: CORE, scope: "Namespaced" },
  jobs: { groupPath: BATCH, scope: "Namespaced" },
  namespaces: { groupPath: CORE, scope: "Cluster" },
  nodes: { groupPath: CORE, scope: "Cluster" },
  cronjobs: { groupPath: BATCH, scope: "Namespaced" },
  configmaps: { groupPath: CORE, scope: "Namespaced" },
  events: { groupPath: CORE, scope: "Namespaced" },
  "events.events.k8s.io": { groupPath: "/apis/events.k8s.io/v1", scope: "Namespaced" },
  validatingadmissionpolicies: { groupPath: ADMISSION, scope: "Cluster" },
  validatingadmissionpolicybindings: { groupPath: ADMISSION, scope: "Cluster" },
} as const satisfies Record<string, Definition>;

export type ApiResource = keyof typeof API_RESOURCES;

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

export function checkedNamespace(namespace: string | undefined): string {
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
