import { type Fields, fieldsAt, NO_FIELDS, objectsAt, textAt, timeAt } from "./fields.js";
import type { Node } from "./objects.js";
import { slimMetadata } from "./slim-metadata.js";
import { finalizersOf } from "./slim-pod.js";

export const OUT_OF_SERVICE_TAINT = "node.kubernetes.io/out-of-service";

export function slimNode(object: Fields): Node {
  const { name, uid, resourceVersion, createdAt, deletedAt, labels, annotations, controller } = slimMetadata(object);
  const condition = objectsAt(fieldsAt(object, "status"), "conditions").find(({ type }) => type === "Ready");
  const status = condition && textAt(condition, "status");
  const ready = status === "True" || status === "False" || status === "Unknown" ? status : undefined;
  // A node has dozens of labels, which matter only once it can be a finding itself.
  const deleted = deletedAt !== undefined;
  return {
    kind: "Node",
    namespace: "",
    name,
    uid,
    resourceVersion,
    createdAt,
    deletedAt,
    labels: deleted ? labels : NO_FIELDS,
    annotations: deleted ? annotations : NO_FIELDS,
    controller,
    finalizers: finalizersOf(object),
    ready,
    readySince: condition && timeAt(condition, "lastTransitionTime"),
    readyMessage: condition && ready !== "True" ? textAt(condition, "message") : undefined,
    outOfService: objectsAt(fieldsAt(object, "spec"), "taints").some(({ key }) => key === OUT_OF_SERVICE_TAINT),
  };
}
