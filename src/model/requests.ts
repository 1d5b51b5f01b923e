import { type Fields, fieldsAt, NO_FIELDS, objectsAt, textAt } from "./fields.js";
import type { Pod } from "./objects.js";
import { parseQuantity } from "./quantity.js";

/** With a class's name, this is the resource under which Kubernetes counts DRA devices. */
export const DEVICE_CLASS_PREFIX = "deviceclass.resource.kubernetes.io/";

function quantityAt(parent: Fields, resource: string): number | undefined {
  const text = textAt(parent, resource);
  return text === undefined ? undefined : parseQuantity(text);
}

function isExtended(resource: string): boolean {
  return resource.includes("/") && (!resource.includes("kubernetes.io/") || resource.startsWith(DEVICE_CLASS_PREFIX));
}

/** The request of a container, or of a whole pod. A resize changes the spec at once, and the status once it is granted. */
function ownRequest(spec: Fields, status: Fields, resource: string): number | undefined {
  const applied = quantityAt(fieldsAt(fieldsAt(status, "resources"), "requests"), resource);
  const allocated = quantityAt(fieldsAt(status, "allocatedResources"), resource);
  if (applied !== undefined || allocated !== undefined) return Math.max(applied ?? 0, allocated ?? 0);
  const resources = fieldsAt(spec, "resources");
  const request = quantityAt(fieldsAt(resources, "requests"), resource);
  // A manifest may give only the limit of an extended resource, which always equals the request.
  return request ?? (isExtended(resource) ? quantityAt(fieldsAt(resources, "limits"), resource) : undefined);
}

/** What the pod holds: the larger of the init phase's peak and the steady state, plus overhead. */
export function requestOf(spec: Fields, status: Fields, resource: string): number {
  const requestIn = (container: Fields, list: string): number =>
    ownRequest(container, objectsAt(status, list).find(({ name }) => name === container.name) ?? NO_FIELDS, resource) ??
    0;
  let steady = 0;
  let initPeak = 0;
  for (const container of objectsAt(spec, "initContainers")) {
    const request = requestIn(container, "initContainerStatuses");
    if (container.restartPolicy === "Always") steady += request;
    else initPeak = Math.max(initPeak, steady + request);
  }
  for (const container of objectsAt(spec, "containers")) steady += requestIn(container, "containerStatuses");
  const overhead = quantityAt(fieldsAt(spec, "overhead"), resource) ?? 0;
  return (ownRequest(spec, NO_FIELDS, resource) ?? Math.max(steady, initPeak)) + overhead;
}

export function extendedResourcesOf(spec: Fields, status: Fields): Pod["extendedResources"] {
  let amounts: Pod["extendedResources"] = NO_FIELDS;
  for (const container of [...objectsAt(spec, "initContainers"), ...objectsAt(spec, "containers")]) {
    const resources = fieldsAt(container, "resources");
    for (const part of ["requests", "limits"]) {
      for (const name in fieldsAt(resources, part)) {
        const amount = isExtended(name) ? requestOf(spec, status, name) : 0;
        if (amount > 0) amounts = { ...amounts, [name]: amount };
      }
    }
  }
  return amounts;
}
