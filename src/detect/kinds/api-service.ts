import { fieldsAt, flagAt, objectsAt, textAt } from "../../model/fields.js";
import type { OtherObject } from "../../model/objects.js";
import { slimOther } from "../../model/slim.js";
import type { WayOut } from "../../model/way-out.js";
import type { Means } from "../way-out.js";
import type { Kind } from "./kind.js";
import { judgeDeleted } from "./other.js";

export const API_SERVICES = "apiservices.apiregistration.k8s.io";

export interface ApiService extends OtherObject {
  /** Why the API server cannot reach it. Undefined while it is Available. */
  unavailable: { reason: string | undefined; message: string | undefined } | undefined;
  /** Undefined for an API that the API server serves itself. */
  service: { namespace: string; name: string } | undefined;
}

/** One with no Service is the API server's own, or a CustomResourceDefinition's, and is never deleted. */
export function deleteIfDead(api: ApiService, { shell }: Means): WayOut[] {
  if (!api.unavailable || !api.service || api.deletedAt !== undefined || !shell.canName(api)) return [];
  const command = shell.kubectl(api, "delete", "apiservice", api.name);
  return [
    {
      command: shell.ifSame(api, command, { type: "Available", status: "False" }),
      harm: "spreads",
      risk: `Removes this API for the whole cluster, and deleted namespaces then go without clearing what its server keeps. If anything still needs it, mend the server behind the Service ${api.service.namespace}/${api.service.name} instead.`,
    },
  ];
}

/** One that does not answer is no finding itself, but it keeps every deleted namespace from going. */
export const apiServices: Kind<ApiService> = {
  resource: API_SERVICES,
  group: "apiregistration.k8s.io",
  version: "v1",
  kind: "APIService",
  noun: "APIService",
  namespaced: false,
  onDemand: true,
  withoutIt: "nothing shows why an API does not answer",
  slim(object, type) {
    const available = objectsAt(fieldsAt(object, "status"), "conditions").find((each) => each.type === "Available");
    const service = fieldsAt(fieldsAt(object, "spec"), "service");
    const name = textAt(service, "name");
    return {
      ...slimOther(object, type),
      unavailable:
        available && !flagAt(available, "status")
          ? { reason: textAt(available, "reason"), message: textAt(available, "message") }
          : undefined,
      service: name === undefined ? undefined : { namespace: textAt(service, "namespace") ?? "", name },
    };
  },
  judge: (service, view) => judgeDeleted(service, view),
};
