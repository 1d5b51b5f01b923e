import { splitResource } from "../../model/feed.js";
import type { OtherObject, Slim } from "../../model/objects.js";
import { slimOther } from "../../model/slim.js";
import { asHolder, type Kind, type Link, type View } from "./kind.js";
import { isOf, judgeDeleted, keepIfDeleted, linkToApiGroup } from "./other.js";

export const DEFINITION_CLEANUP = "customresourcecleanup.apiextensions.k8s.io";

function linkOf({ name }: OtherObject): Link {
  return linkToApiGroup(splitResource(name).group);
}

function instancesOf(definition: OtherObject, view: View): Slim[] {
  if (!definition.finalizers.includes(DEFINITION_CLEANUP)) return [];
  return view
    .linkedTo(linkOf(definition))
    .flatMap(({ object }) => (object && isOf(definition.name, object) ? object : []));
}

export const definitions: Kind<OtherObject> = {
  resource: "customresourcedefinitions.apiextensions.k8s.io",
  group: "apiextensions.k8s.io",
  version: "v1",
  kind: "CustomResourceDefinition",
  noun: "CustomResourceDefinition",
  shortNames: ["crd", "crds"],
  namespaced: false,
  metadataOnly: true,
  onDemand: true,
  withoutIt: "a deleted one that will not go is not reported",
  slim: slimOther,
  keep: keepIfDeleted,
  links: ({ object }) => (object ? [linkOf(object)] : []),
  holders: (definition, view) => instancesOf(definition, view).map(asHolder),
  judge(definition, view) {
    if (!definition.finalizers.includes(DEFINITION_CLEANUP)) return judgeDeleted(definition, view);
    if (instancesOf(definition, view).length > 0)
      return { is: "none", why: "it waits for its custom resources, which are judged on their own" };
    const describe = (finalizer: string): string | undefined =>
      finalizer === DEFINITION_CLEANUP ? `${finalizer}, which stays while any object of this kind does` : undefined;
    const advice =
      "Clear the objects of this kind that remain. Never remove this finalizer by hand, which would leave them in etcd.";
    return judgeDeleted(definition, view, describe, advice);
  },
};
