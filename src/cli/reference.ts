// How a person names one object: as kubectl does, or with its namespace in front.
import type { Cluster } from "../cluster/cluster.js";
import { discoverAll } from "../cluster/discovery.js";
import { KINDS, kindOf } from "../detect/kinds/index.js";
import { UserError } from "../model/errors.js";
import { type Scope, splitResource } from "../model/feed.js";
import { isNamespaceName, isObjectName, isResourceName } from "../model/names.js";
import { kindNameOf, type ObjectType, qualifiedResourceOf, type Slim } from "../model/objects.js";

/** The fields of an API type that are needed to match its name. */
export type NamedType = Pick<ObjectType, "group" | "kind" | "plural"> & {
  namespaced: boolean;
  aliases: readonly string[];
};

export interface Reference {
  /** Undefined stands for a pod, or else a Job. */
  type: NamedType | undefined;
  /** Empty for an object that is in none. A Namespace is in itself. */
  namespace: string;
  name: string;
  /** What else may have been meant, for when there is no such object. */
  hint?: string | undefined;
}

export const BUILT_IN_TYPES: readonly NamedType[] = KINDS.filter(({ kind }) => kind !== "").map(
  ({ group, kind, resource, namespaced, shortNames = [] }) => ({
    ...{ group, kind, namespaced },
    plural: splitResource(resource).plural,
    aliases: shortNames,
  }),
);

/** Those of Kubernetes' own kinds that have no definition here. */
const SHORT_NAMES = new Map(
  Object.entries({
    "Service.": "svc",
    "ConfigMap.": "cm",
    "ServiceAccount.": "sa",
    "ReplicationController.": "rc",
    "ResourceQuota.": "quota",
    "Deployment.apps": "deploy",
    "ReplicaSet.apps": "rs",
    "StatefulSet.apps": "sts",
    "DaemonSet.apps": "ds",
    "Ingress.networking.k8s.io": "ing",
    "NetworkPolicy.networking.k8s.io": "netpol",
    "StorageClass.storage.k8s.io": "sc",
    "PodDisruptionBudget.policy": "pdb",
    "HorizontalPodAutoscaler.autoscaling": "hpa",
  }),
);

/** A dump shows no plural and no short names, so the plural is guessed as kubectl guesses it. */
export function typeOf(object: Slim): NamedType {
  const kind = kindNameOf(object);
  const group = object.kind === "Other" ? object.type.group : kindOf(object).group;
  const plural = `${kind
    .toLowerCase()
    .replace(/s$/, "se")
    .replace(/(?<![aeiou])y$/, "ie")}s`;
  const shortName = SHORT_NAMES.get(`${kind}.${group}`);
  const guessed = { group, kind, plural, namespaced: object.namespace !== "", aliases: shortName ? [shortName] : [] };
  return BUILT_IN_TYPES.find((each) => each.kind === kind && each.group === group) ?? guessed;
}

/** Takes `name`, `name.group` and `name.version.group`, where the group may be cut short. */
export function isCalled({ group, kind, plural, aliases }: NamedType, word: string): boolean {
  const { plural: name, group: rest } = splitResource(word.toLowerCase());
  const isGroup = (text: string): boolean => text === "" || `${group}.`.startsWith(`${text}.`);
  const versionless = rest.replace(/^v\d\w*(\.|$)/, "");
  return [kind.toLowerCase(), plural, ...aliases].includes(name) && (isGroup(rest) || isGroup(versionless));
}

export async function servedTypes(cluster: Cluster): Promise<NamedType[]> {
  return discoverAll(cluster, () => undefined);
}

export function resourceOf(type: NamedType): string {
  return qualifiedResourceOf({ ...type, version: "" });
}

function asPod(namespace: string | undefined, name: string): Reference[] {
  const fits = namespace !== undefined && isNamespaceName(namespace) && isObjectName(name);
  return fits ? [{ type: undefined, namespace, name }] : [];
}

function asKind(type: NamedType | undefined, place: string | undefined, name: string): Reference[] {
  if (!type || !(["pods", "jobs.batch"].includes(resourceOf(type)) ? isObjectName : isResourceName)(name)) return [];
  const isNamespace = resourceOf(type) === "namespaces";
  if (!type.namespaced && !isNamespace) return [{ type, namespace: "", name }];
  const namespace = isNamespace ? name : place;
  return namespace !== undefined && isNamespaceName(namespace) ? [{ type, namespace, name }] : [];
}

/**
 * What the text can mean, the likeliest first: `NAMESPACE/NAME`, `NAMESPACE/KIND/NAME`, or `KIND/NAME` for a kind that
 * is in no namespace. With one `-n`, also `NAME` and `KIND/NAME`. A namespace can be called `node`, or `ns`.
 */
export function referencesOf(text: string, { only }: Scope, types = BUILT_IN_TYPES): Reference[] {
  const flagged = only?.length === 1 ? only[0] : undefined;
  const [name = "", word, place, ...extra] = text.split("/").reverse();
  const type = types.find((each) => word !== undefined && isCalled(each, word));
  let meanings: Reference[] = [];
  if (word === undefined) meanings = asPod(flagged, name);
  else if (place === undefined) {
    const [pod, object] = [asPod(word, name), asKind(type, flagged, name)];
    const hint = object.length === 0 ? `if ${word} is a kind, give its namespace with -n` : undefined;
    if (flagged === undefined) meanings = [...pod.map((each) => ({ ...each, hint: type && hint })), ...object];
    else meanings = flagged === word ? [...pod, ...object] : [...object, ...pod];
  } else if (extra.length === 0) {
    if (!type) throw new UserError(`"${text}" does not name a pod, and no kind is known as "${word}"`);
    meanings = asKind(type, place, name);
  }
  if (meanings.length > 0) return meanings;
  throw new UserError(
    `"${text}" does not name a pod or another object: write NAMESPACE/POD, NAMESPACE/KIND/NAME, or KIND/NAME with -n NAMESPACE`,
  );
}

/** Refuses, before anything is read, a text that no kind could make sense of. */
export function checkReference(text: string, scope: Scope): void {
  const { plural, group } = splitResource(text.split("/").at(-2)?.toLowerCase() ?? "");
  const anyKind = { group, plural, kind: plural, aliases: [], namespaced: text.split("/").length > 2 };
  referencesOf(text, scope, [...BUILT_IN_TYPES, ...(isObjectName(plural) ? [anyKind] : [])]);
}

export function isReferredTo(object: Slim, { type, namespace, name }: Reference): boolean {
  if (object.name !== name || object.namespace !== namespace) return false;
  if (!type) return object.kind === "Pod" || object.kind === "Job";
  const { kind, group } = typeOf(object);
  return kind === type.kind && group === type.group;
}
