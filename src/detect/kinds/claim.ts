import { isFinished, jobRefOf, keyOf, type OtherObject, type Pod } from "../../model/objects.js";
import { slimOther } from "../../model/slim.js";
import { someOf } from "../../model/text.js";
import { type Duration, SECOND } from "../../model/time.js";
import { graceFor } from "../platform.js";
import { asHolder, type Kind, knownAs, type View } from "./kind.js";
import { judgeDeleted, keepIfDeleted } from "./other.js";

export const CLAIMS = "persistentvolumeclaims";
export const CLAIM_PROTECTION = "kubernetes.io/pvc-protection";
/** Most deleted claims go well within their grace, so their pods are read only just before it ends. */
const TIME_TO_READ_PODS: Duration = 5 * SECOND;

const NEVER_BY_HAND = "Never remove this finalizer by hand, as the volume could be deleted while it is in use.";

/** The keys of the claims that this pod keeps from going. A pod with no node keeps none. */
export function claimsHeldBy({ namespace, nodeName, claims }: Pod): string[] {
  return nodeName === undefined ? [] : claims.map((name) => keyOf({ namespace, name }));
}

function usersOf(claim: OtherObject, view: View): Pod[] {
  if (!claim.finalizers.includes(CLAIM_PROTECTION)) return [];
  const pods = knownAs<Pod>("pods", view.linkedTo(claim)).flatMap(({ object }) => object ?? []);
  return pods.sort((a, b) => (a.name < b.name ? -1 : 1));
}

function describeProtection(users: readonly Pod[]): string {
  if (users.length === 0) return `${CLAIM_PROTECTION}, which stays while any pod names the claim`;
  const names = users.map((pod) => `${pod.name} (${pod.deletedAt === undefined ? pod.phase : "Terminating"})`);
  return `${CLAIM_PROTECTION}, since ${users.length > 1 ? "pods still name" : "a pod still names"} it: ${someOf(names)}`;
}

function adviceFor(users: readonly Pod[]): string {
  if (users.length === 0) return "Look for a pod that names the claim. If none does, check the controller manager.";
  if (!users.every(isFinished))
    return "The claim goes when the pods that use it have gone. If its data is still wanted, save it before they do.";
  const owner = users.find((pod) => pod.controller && pod.restartPolicy !== "Always" && !jobRefOf(pod))?.controller;
  const first = owner ? ` First see that ${owner.kind} ${owner.name} has ended too, or it may run its work again.` : "";
  return `Delete each finished pod that names the claim, once nobody needs its logs.${first}`;
}

export const claims: Kind<OtherObject> = {
  resource: CLAIMS,
  group: "",
  version: "v1",
  kind: "PersistentVolumeClaim",
  noun: "claim",
  shortNames: ["pvc"],
  namespaced: true,
  metadataOnly: true,
  withoutIt: "a deleted claim that will not go is not reported",
  slim: (object, type) => slimOther(object, type, "default"),
  keep: keepIfDeleted,
  needsPods: ({ namespace, deletedAt = 0, finalizers }, config) =>
    finalizers.includes(CLAIM_PROTECTION)
      ? { namespace, at: deletedAt + graceFor("stuck", namespace, undefined, config) - TIME_TO_READ_PODS }
      : undefined,
  holders: (claim, view) => usersOf(claim, view).map(asHolder),
  wayOut(claim, holders, { act }) {
    const cost = `Once no pod names it, the claim ${claim.name} goes, and its volume's data too unless the reclaim policy is Retain.`;
    return holders
      .flatMap((pod) => (pod.kind === "Pod" && isFinished(pod) ? act("delete-pod", pod) : []))
      .map(({ command, risk }) => ({ command, risk: `${risk} ${cost}` }));
  },
  judge(claim, view) {
    if (!claim.finalizers.includes(CLAIM_PROTECTION)) return judgeDeleted(claim, view);
    const users = usersOf(claim, view);
    if (users.length > 0 && users.every(({ deletedAt }) => deletedAt !== undefined))
      return { is: "none", why: "it waits for deleted pods, which are judged on their own" };
    const describe = (finalizer: string): string | undefined =>
      finalizer === CLAIM_PROTECTION ? describeProtection(users) : undefined;
    return judgeDeleted(claim, view, describe, `${adviceFor(users)} ${NEVER_BY_HAND}`);
  },
};
