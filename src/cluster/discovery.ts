import { UserError } from "../model/errors.js";
import { groupVersionOf, type Readable, splitResource } from "../model/feed.js";
import { type Fields, fieldsAt, flagAt, objectsAt, textAt, textsAt } from "../model/fields.js";
import type { ObjectType } from "../model/objects.js";
import { SECOND } from "../model/time.js";
import type { Cluster } from "./cluster.js";
import { hasStatus, oneLine } from "./errors.js";
import { sendForObject } from "./requests.js";
import { checkedName } from "./resources.js";

const TIMEOUT = 15 * SECOND;

/** A resource as the API server serves it. */
export interface Served extends ObjectType {
  plural: string;
  namespaced: boolean;
  deletable: boolean;
  /** Its singular and its short names. */
  aliases: readonly string[];
}

export class NotServed extends UserError {}

export function groupPathOf({ group, version }: Pick<ObjectType, "group" | "version">): string {
  return group === "" ? `/api/${checkedName(version)}` : `/apis/${checkedName(group)}/${checkedName(version)}`;
}

function read(cluster: Cluster, path: string, signal?: AbortSignal): Promise<Fields> {
  return sendForObject(cluster, { path, timeout: TIMEOUT, signal }).catch((error) =>
    hasStatus(error, 404) ? {} : Promise.reject(error),
  );
}

/** The preferred version comes first. A group can serve a resource in an older version only. */
function apiVersionsOf(group: Fields): string[] {
  const versions = [fieldsAt(group, "preferredVersion"), ...objectsAt(group, "versions")];
  return [...new Set(versions.flatMap((version) => textAt(version, "groupVersion") ?? []))];
}

async function servedIn(cluster: Cluster, apiVersions: readonly string[], signal?: AbortSignal): Promise<Served[]> {
  const served = new Map<string, Served>();
  for (const place of apiVersions.map(groupVersionOf)) {
    for (const each of objectsAt(await read(cluster, groupPathOf(place), signal), "resources")) {
      const plural = textAt(each, "name") ?? "";
      if (served.has(plural) || plural.includes("/") || !textsAt(each, "verbs").includes("list")) continue;
      const aliases = [textAt(each, "singularName") ?? [], textsAt(each, "shortNames")].flat();
      const kind = textAt(each, "kind") ?? "";
      served.set(plural, {
        ...place,
        plural,
        kind,
        namespaced: flagAt(each, "namespaced"),
        deletable: textsAt(each, "verbs").includes("delete"),
        aliases,
      });
    }
  }
  return [...served.values()];
}

/** Asks the API server only for a resource whose version is not fixed. */
export async function locate(cluster: Cluster, readable: Readable, signal?: AbortSignal): Promise<Served> {
  const { resource, group, version, kind, namespaced } = readable;
  const { plural } = splitResource(resource);
  if (version !== undefined) return { group, version, kind, plural, namespaced, deletable: true, aliases: [] };
  const apiVersions = group === "" ? ["v1"] : apiVersionsOf(await read(cluster, `/apis/${checkedName(group)}`, signal));
  const found = (await servedIn(cluster, apiVersions, signal)).find((each) => each.plural === plural);
  if (!found) throw new NotServed(oneLine(`the cluster has no resource ${resource}`));
  return found;
}

/** Every resource that can be listed. A group that does not answer is handed to `onFailure`, and left out. */
export async function discoverAll(
  cluster: Cluster,
  onFailure: (group: string, error: unknown) => void,
): Promise<Served[]> {
  const groups = objectsAt(await read(cluster, "/apis"), "groups");
  const lists = await Promise.all([
    servedIn(cluster, ["v1"]),
    ...groups.map((group) =>
      servedIn(cluster, apiVersionsOf(group)).catch((error) => {
        onFailure(textAt(group, "name") ?? "", error);
        return [];
      }),
    ),
  ]);
  return lists.flat();
}
