import type { Verdict } from "../../model/finding.js";
import type { Namespace, Slim } from "../../model/objects.js";
import { slimNamespace } from "../../model/slim.js";
import { earliest } from "../../model/time.js";
import { removalAt, type WayOut } from "../../model/way-out.js";
import { type Means, removable, riskOfRemoving } from "../way-out.js";
import { API_SERVICES, type ApiService, apiServices, deleteIfDead } from "./api-service.js";
import { asHolder, type Holder, type Kind, type View } from "./kind.js";
import { HIDDEN, isHidden, isOf, stuck } from "./other.js";

export const WAITS_FOR_OTHERS = "it waits for objects that are judged on their own";

const REMAINING = /([a-z0-9][a-z0-9.-]*) has \d+ resource instances/g;
/** The namespace controller lists each failure as `group/version: error`. */
const FAILING_API = /(?:server APIs: |, )([a-z0-9][a-z0-9.-]*)\/(v[a-z0-9]+): /g;

function matchesIn({ obstacles }: Namespace, reason: string, pattern: RegExp): RegExpExecArray[] {
  return obstacles.flatMap((each) => (each.reason === reason ? [...(each.message ?? "").matchAll(pattern)] : []));
}

/** The resources of which its conditions say that objects remain. They write a core one as `pods.`. */
function remainingIn(namespace: Namespace): string[] {
  return matchesIn(namespace, "SomeResourcesRemain", REMAINING).map(([, name = ""]) => name.replace(/\.$/, ""));
}

/** The names of the APIServices that its conditions say do not answer. */
function failingApisOf(namespace: Namespace): string[] {
  const names = matchesIn(namespace, "DiscoveryFailed", FAILING_API).map(([, group, version]) => `${version}.${group}`);
  return [...new Set(names)];
}

/** A pod that merely crashes holds nothing up. */
function heldBy({ name }: Namespace, view: View): Slim[] {
  return view
    .troubledIn(name)
    .filter(
      ({ kind, deletedAt, finalizers }) => kind !== "Namespace" && (deletedAt !== undefined || finalizers.length),
    );
}

function describeObstacles(namespace: Namespace, view: View): string {
  const messages = failingApisOf(namespace).flatMap((name) => {
    const unavailable = view.get<ApiService>(API_SERVICES, name)?.unavailable;
    return unavailable ? `APIService ${name} does not answer (${unavailable.message ?? unavailable.reason})` : [];
  });
  messages.push(...namespace.obstacles.flatMap(({ reason, message }) => message ?? reason ?? []));
  // The namespace controller removes its own finalizer last, so that one names no cause.
  const others = [...namespace.finalizers, ...namespace.specFinalizers].filter((name) => name !== "kubernetes");
  if (others.length > 0) messages.push(`its own finalizers remain: ${others.join(", ")}`);
  return messages.join("; ") || "its conditions name no cause, so the namespace controller may not be running";
}

function adviceFor(namespace: Namespace, view: View): string {
  const never = "Never remove the finalizer kubernetes, which would leave the namespace's objects behind.";
  const apis = failingApisOf(namespace).map((name) => ({ name, api: view.get<ApiService>(API_SERVICES, name) }));
  const failing = apis.filter(({ api }) => !api || api.unavailable);
  if (failing.length > 0) {
    const names = failing.map(({ name }) => name).join(" and ");
    const unread = failing.some(({ api }) => !api);
    const command = unread ? ` Against the cluster, kube-limbo explain ns/${namespace.name} gives the command.` : "";
    return `Mend the APIService ${names}, or delete it if its server is gone for good.${command} ${never}`;
  }
  if (apis.length > 0)
    return `The API that its conditions name is Available again, so it should go soon. If not, read the controller manager's log. ${never}`;
  if (namespace.obstacles.some(({ message }) => /(calling|admission|conversion) webhook/.test(message ?? "")))
    return `A webhook keeps its objects from being deleted. Mend the one that its conditions name, or remove its configuration if its server is gone for good. ${never}`;
  if (namespace.obstacles.length > 0)
    return `Repair what its conditions name, which is mostly the controller of a finalizer on one of its objects. ${never}`;
  return [...namespace.finalizers, ...namespace.specFinalizers].some((name) => name !== "kubernetes")
    ? `See why the finalizer's controller has not removed it. Remove it by hand only if that controller is gone for good. ${never}`
    : `Check that the controller manager is running. ${never}`;
}

function judge(namespace: Namespace, view: View): Verdict<Namespace> {
  const { terminating, deletedAt, obstacles } = namespace;
  if (!terminating) return { is: "none", why: "it is not being deleted" };
  if (isHidden(namespace)) return HIDDEN;
  const holders = heldBy(namespace, view);
  if (holders.some(({ kind }) => kind === "Pod" || kind === "Job"))
    return { is: "none", why: "it waits for pods or Jobs, which are judged on their own" };
  // An API that does not answer is a cause of its own, and may be why those objects are held.
  if (holders.length > 0 && failingApisOf(namespace).length === 0) return { is: "none", why: WAITS_FOR_OTHERS };
  const since = deletedAt ?? obstacles.map((obstacle) => obstacle.since).reduce(earliest, undefined);
  if (since === undefined) return { is: "none", why: "it has no timestamp to count from" };
  const detail = `deleted, but not gone: ${describeObstacles(namespace, view)}`;
  return stuck(namespace, { reason: "NamespaceTerminating", since, detail, advice: adviceFor(namespace, view) }, view);
}

function holders(namespace: Namespace, view: View): Holder[] {
  if (!namespace.terminating) return [];
  const objects = heldBy(namespace, view);
  const unread = remainingIn(namespace).filter((resource) => !objects.some((object) => isOf(resource, object)));
  return [
    ...objects.map(asHolder),
    ...unread.map((resource): Holder => ({ is: "unread", resource })),
    ...failingApisOf(namespace).map((name): Holder => {
      const service = view.get(API_SERVICES, name);
      return service ? asHolder(service) : { is: "unread", resource: API_SERVICES, name };
    }),
    ...namespace.specFinalizers.flatMap((name): Holder[] =>
      name === "kubernetes" ? [] : [{ is: "finalizer", name, in: "spec" }],
    ),
  ];
}

/** `/finalize` takes only a whole Namespace, so kubectl patches a fresh copy, whose resourceVersion keeps the write safe. */
function finalize(namespace: Namespace, means: Means): WayOut[] {
  const { patch, kubectl } = means.shell;
  const send = kubectl(namespace, "replace", "--raw", `/api/v1/namespaces/${namespace.name}/finalize`, "-f", "-");
  return removable(namespace.specFinalizers).map(([index, finalizer]) => ({
    command: `${patch(namespace, removalAt("/spec/finalizers", index, finalizer), "--dry-run=client", "-o", "json")} | ${send}`,
    harm: "overrides",
    risk: riskOfRemoving(finalizer, namespace, means),
  }));
}

function isApiService(object: Slim): object is ApiService {
  return object.kind === "Other" && object.type.kind === apiServices.kind && object.type.group === apiServices.group;
}

export const namespaces: Kind<Namespace> = {
  resource: "namespaces",
  group: "",
  version: "v1",
  kind: "Namespace",
  noun: "namespace",
  shortNames: ["ns"],
  namespaced: false,
  slim: slimNamespace,
  links: ({ object }) => (object ? failingApisOf(object).map((key) => ({ to: API_SERVICES, key })) : []),
  pointsTo: (namespace) =>
    namespace.terminating ? [...remainingIn(namespace), ...failingApisOf(namespace).map(() => API_SERVICES)] : [],
  judge,
  holders,
  wayOut: (namespace, objects, means) => [
    ...objects.filter(isApiService).flatMap((api) => deleteIfDead(api, means)),
    ...finalize(namespace, means),
  ],
};
