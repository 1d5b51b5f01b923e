import type { Fields } from "../model/fields.js";
import type { ApiRequest, Cluster } from "./cluster.js";
import { isGone } from "./errors.js";
import { parseObject, wholeBody } from "./wire/json.js";

export async function sendForObject(cluster: Cluster, request: ApiRequest): Promise<Fields> {
  return parseObject(await wholeBody(await cluster.send(request)));
}

/** Undefined only if the API server says that the object is gone. A proxy's 404 is a lookup that failed. */
export async function getIfPresent(cluster: Cluster, request: ApiRequest): Promise<Fields | undefined> {
  try {
    return await sendForObject(cluster, request);
  } catch (error) {
    if (isGone(error, request.path.split("/").at(-1))) return undefined;
    throw error;
  }
}
