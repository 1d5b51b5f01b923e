// Any object that is deleted, and held by a finalizer.
import { type Readable, splitResource } from "../../model/feed.js";
import type { Finding, Verdict } from "../../model/finding.js";
import { IGNORE_ANNOTATION } from "../../model/names.js";
import { annotationSays, kindNameOf, type OtherObject, type Slim } from "../../model/objects.js";
import { slimOther } from "../../model/slim.js";
import { stemOf } from "../../model/stem.js";
import { afterGrace } from "../detector.js";
import { graceFor } from "../platform.js";
import { describeFinalizer } from "../stuck.js";
import { asHolder, type Holder, type Kept, type Kind, type Link, type View } from "./kind.js";

export const HIDDEN = { is: "none", why: `the annotation ${IGNORE_ANNOTATION} hides it` } as const;
const FOREGROUND = "foregroundDeletion";

export function isHidden(object: Slim): boolean {
  return annotationSays(object, IGNORE_ANNOTATION, "true");
}

/** Whether the object is one of a resource such as `kafkatopics.kafka.strimzi.io`. */
export function isOf(resource: string, object: Slim): boolean {
  const { plural, group } = splitResource(resource);
  if (object.kind !== "Other") return plural === `${object.kind.toLowerCase()}s`;
  // A dump does not show the plural, which nearly always begins as the kind does.
  const { type } = object;
  return type.group === group && plural.startsWith(type.plural ?? type.kind.toLowerCase().slice(0, -1));
}

/** Joins the deleted objects of an API group to the definitions of their kinds. */
export function linkToApiGroup(group: string): Link {
  return { to: "api-groups", key: group, shared: true };
}

export function keepIfDeleted<T extends Slim>(object: T): Kept<T> | undefined {
  return object.deletedAt === undefined ? undefined : { object, summary: undefined };
}

/** A finding with the condition and the grace `stuck`, of an object that is its own owner. */
export function stuck<T extends Slim>(
  object: T,
  symptom: Pick<Finding, "reason" | "since" | "detail" | "advice">,
  { config, now }: View,
): Verdict<T> {
  const owner = { kind: kindNameOf(object), name: object.kind === "Other" ? stemOf(object.name) : object.name };
  const grace = graceFor("stuck", object.namespace, undefined, config);
  return afterGrace({ object, condition: "stuck", owner, platform: undefined, ...symptom }, grace, now);
}

/** The deleted objects that the garbage collector waits for before it lets this one go. */
function awaitedDependents(object: Slim, view: View): Slim[] {
  if (!object.finalizers.includes(FOREGROUND)) return [];
  return view
    .linkedTo(object)
    .flatMap((each) => each.object ?? [])
    .filter(({ controller, deletedAt }) => deletedAt !== undefined && controller?.uid === object.uid);
}

export function dependentHolders(object: Slim, view: View): Holder[] {
  return awaitedDependents(object, view).map(asHolder);
}

export function judgeDeleted<T extends Slim>(
  object: T,
  view: View,
  describe: (finalizer: string) => string | undefined = () => undefined,
  advice?: string,
): Verdict<T> {
  const { deletedAt, finalizers } = object;
  if (deletedAt === undefined) return { is: "none", why: "it is not being deleted" };
  if (isHidden(object)) return HIDDEN;
  if (finalizers.length === 0) return { is: "none", why: "it is deleted, and no finalizer holds it" };
  if (finalizers.length === 1 && awaitedDependents(object, view).length > 0)
    return { is: "none", why: "it waits for the objects that it owns, which are judged on their own" };
  const holders = finalizers.map((each) => describe(each) ?? describeFinalizer(each, object)).join("; and by ");
  const detail = `deleted, but held by the finalizer ${holders}`;
  return stuck(object, { reason: "FinalizerHeld", since: deletedAt, detail, advice }, view);
}

export const anyOther: Kind<OtherObject> = {
  resource: "others",
  group: "",
  kind: "",
  noun: "other object",
  namespaced: true,
  metadataOnly: true,
  onDemand: true,
  slim: slimOther,
  keep: keepIfDeleted,
  links: ({ object }) => (object ? [linkToApiGroup(object.type.group)] : []),
  judge: (object, view) => judgeDeleted(object, view),
  holders: dependentHolders,
};

/** A resource with no definition of its own, such as `kafkatopics.kafka.strimzi.io`. */
export function otherResource(resource: string): Readable {
  const { kind, namespaced, metadataOnly, slim } = anyOther;
  const withoutIt = "a deleted one that a finalizer holds is not reported";
  return { resource, group: splitResource(resource).group, kind, namespaced, metadataOnly, slim, withoutIt };
}
