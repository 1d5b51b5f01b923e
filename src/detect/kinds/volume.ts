import { fieldsAt, textAt } from "../../model/fields.js";
import { keyOf, type OtherObject, type Slim } from "../../model/objects.js";
import { slimOther } from "../../model/slim.js";
import { CLAIMS } from "./claim.js";
import { asHolder, isSameUid, type Kind, type View } from "./kind.js";
import { judgeDeleted, keepIfDeleted } from "./other.js";

export const VOLUME_PROTECTION = "kubernetes.io/pv-protection";

interface Volume extends OtherObject {
  /** Set only while it is Bound. */
  claim: { key: string; uid: string | undefined } | undefined;
}

/** Only deleted claims are kept. */
function deletedClaimOf({ claim }: Volume, view: View): Slim[] {
  const found = claim && view.get(CLAIMS, claim.key);
  return found && isSameUid(found, claim) ? [found] : [];
}

export const volumes: Kind<Volume> = {
  resource: "persistentvolumes",
  group: "",
  version: "v1",
  kind: "PersistentVolume",
  noun: "volume",
  shortNames: ["pv"],
  namespaced: false,
  onDemand: true,
  withoutIt: "a deleted volume that will not go is not reported",
  slim(object, type) {
    const reference = fieldsAt(fieldsAt(object, "spec"), "claimRef");
    const key = keyOf({ namespace: textAt(reference, "namespace") ?? "", name: textAt(reference, "name") ?? "" });
    const isBound = textAt(fieldsAt(object, "status"), "phase") === "Bound";
    return { ...slimOther(object, type), claim: isBound ? { key, uid: textAt(reference, "uid") } : undefined };
  },
  keep: keepIfDeleted,
  links: ({ object }) => (object?.claim ? [{ to: CLAIMS, key: object.claim.key }] : []),
  holders: (volume, view) => deletedClaimOf(volume, view).map(asHolder),
  judge(volume, view) {
    const { claim } = volume;
    if (!claim) return judgeDeleted(volume, view);
    if (deletedClaimOf(volume, view).length > 0)
      return { is: "none", why: "it waits for its deleted claim, which is judged on its own" };
    const describe = (finalizer: string): string | undefined =>
      finalizer === VOLUME_PROTECTION ? `${finalizer}, since it is still bound to the claim ${claim.key}` : undefined;
    const advice =
      "The volume goes when its claim does. If its data is still wanted, set its reclaim policy to Retain first. Never remove its finalizers while it is bound.";
    return judgeDeleted(volume, view, describe, advice);
  },
};
