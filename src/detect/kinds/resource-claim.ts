import { type Fields, fieldsAt, objectsAt, textAt } from "../../model/fields.js";
import { keyOf, type OtherObject } from "../../model/objects.js";
import { DEVICE_CLASS_PREFIX } from "../../model/requests.js";
import { slimOther } from "../../model/slim.js";
import { asHolder, isSameUid, type Kind } from "./kind.js";
import { judgeDeleted } from "./other.js";

const PROTECTION = "resource.kubernetes.io/delete-protection";

interface ResourceClaim extends OtherObject {
  /** How many devices are allocated to it, by the resource that stands for their class. */
  devices: Readonly<Record<string, number>>;
  /** The pods that it is reserved for. */
  users: readonly { name: string; uid: string }[];
}

/** A result names its request, or with alternatives `request/subrequest`. Before v1beta2 a request had no `exactly`. */
function classOf(result: Fields, requests: readonly Fields[]): string | undefined {
  const [name, subrequest] = (textAt(result, "request") ?? "").split("/");
  const request = requests.find((each) => each.name === name) ?? {};
  const chosen = objectsAt(request, "firstAvailable").find((each) => each.name === subrequest);
  return textAt(chosen ?? (request.exactly ? fieldsAt(request, "exactly") : request), "deviceClassName");
}

function devicesOf(object: Fields): ResourceClaim["devices"] {
  const requests = objectsAt(fieldsAt(fieldsAt(object, "spec"), "devices"), "requests");
  const allocation = fieldsAt(fieldsAt(object, "status"), "allocation");
  const devices: Record<string, number> = {};
  for (const result of objectsAt(fieldsAt(allocation, "devices"), "results")) {
    // Admin access, as for monitoring, keeps a device from nobody.
    const deviceClass = result.adminAccess ? undefined : classOf(result, requests);
    const resource = `${DEVICE_CLASS_PREFIX}${deviceClass}`;
    if (deviceClass !== undefined) devices[resource] = (devices[resource] ?? 0) + 1;
  }
  return devices;
}

function usersOf(object: Fields): ResourceClaim["users"] {
  return objectsAt(fieldsAt(object, "status"), "reservedFor")
    .filter(({ resource }) => resource === "pods")
    .map((user) => ({ name: textAt(user, "name") ?? "", uid: textAt(user, "uid") ?? "" }));
}

function podKeysOf({ namespace, users }: ResourceClaim): string[] {
  return [...new Set(users.map(({ name }) => keyOf({ namespace, name })))];
}

export const resourceClaims: Kind<ResourceClaim> = {
  resource: "resourceclaims.resource.k8s.io",
  group: "resource.k8s.io",
  kind: "ResourceClaim",
  noun: "ResourceClaim",
  namespaced: true,
  mayBeAbsent: true,
  withoutIt: "the DRA devices that pods in limbo hold are not counted",
  slim(object, type) {
    const claim = slimOther(object, type, "default");
    // The scheduler makes these for a pod's extended resources, which are counted as such.
    const isCounted = "resource.kubernetes.io/extended-resource-claim" in claim.annotations;
    return { ...claim, devices: isCounted ? {} : devicesOf(object), users: usersOf(object) };
  },
  keep: (object) =>
    object.users.length > 0 || object.deletedAt !== undefined ? { object, summary: undefined } : undefined,
  links: ({ object }) => (object ? podKeysOf(object).map((key) => ({ to: "pods", key })) : []),
  // Pods that share a claim share its devices evenly, so that no device is counted twice.
  lends: ({ devices, users }, pod) =>
    users.some((user) => user.name === pod.name && isSameUid(pod, user))
      ? Object.fromEntries(Object.entries(devices).map(([resource, count]) => [resource, count / users.length]))
      : {},
  holders: (claim, view) =>
    podKeysOf(claim)
      .flatMap((key) => view.get("pods", key) ?? [])
      .map(asHolder),
  judge(claim, view) {
    const pods = podKeysOf(claim).map((key) => view.get("pods", key));
    if (pods.length > 0 && pods.every((pod) => pod?.deletedAt !== undefined))
      return { is: "none", why: "it waits for deleted pods, which are judged on their own" };
    const names = claim.users.map(({ name }) => name).join(", ");
    const describe = (finalizer: string): string | undefined =>
      finalizer === PROTECTION && names ? `${PROTECTION}, since it is still reserved for ${names}` : undefined;
    return judgeDeleted(claim, view, describe);
  },
};
