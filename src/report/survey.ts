// What all the pods of a cluster show that the store does not keep.
import { isFinished, keyOf, type Pod, repositoryOf, type Slim } from "../model/objects.js";
import { someOf } from "../model/text.js";
import { entryIn } from "../state/maps.js";

/** Words in a finalizer that name no product. */
const COMMON_WORDS =
  /^(com|org|net|dev|k8s|kubernetes|sigs|finalizers?|operator|controller|resources?|storage|cluster|service|apps?|example|cleanup|protection|external)$/;
/** A managed cluster shows no pod of the controllers that remove these. */
const OF_CONTROL_PLANE = /^((service|batch)\.kubernetes\.io|(gke\.)?networking\.gke\.io)\//;
const CONTROLLER_WORDS = /^(operator|controller|manager|provider|provisioner)/;

function wordsIn(text: string): string[] {
  return text.toLowerCase().split(/[^a-z0-9]+/);
}

/** For example `ceph` and `rook`, of `cephcluster.ceph.rook.io`. Only if the domain names nothing does the rest count. */
function productsOf(finalizer: string, object: Slim): string[] {
  const productsIn = (text: string): string[] =>
    [...new Set(wordsIn(text))].filter((word) => word.length > 2 && !COMMON_WORDS.test(word));
  const { group = "", kind = "" } = object.kind === "Other" && object.type.group ? object.type : {};
  const ofDomain = productsIn(finalizer.split("/")[0] ?? "");
  return ofDomain.length > 0 ? ofDomain : productsIn(`${finalizer} ${group} ${kind}`);
}

export class Survey {
  private readonly podsByNode = new Map<string, string[]>();
  /** One pod for each workload that may be a controller, a Ready one if there is any. */
  private readonly workloads = new Map<string, { key: string; words: string[]; ready: boolean }>();

  /** `isWhole` is true only if all the cluster's pods were read. A dump may lack some. */
  constructor(readonly isWhole: boolean) {}

  readonly add = (object: Slim): void => {
    if (object.kind !== "Pod" || isFinished(object)) return;
    if (object.nodeName !== undefined)
      entryIn(this.podsByNode, object.nodeName, (): string[] => []).push(keyOf(object));
    if (object.restartPolicy === "Always" && object.deletedAt === undefined) this.addWorkload(object);
  };

  podsOn(node: string): readonly string[] {
    return this.podsByNode.get(node) ?? [];
  }

  /** Nothing ties a finalizer to its controller, so this goes by the names of pods and their images. */
  controllerOf(finalizer: string, object: Slim): string {
    if (OF_CONTROL_PLANE.test(finalizer))
      return "It is part of the control plane, so it is unlikely to be gone: read the object's Events first.";
    const products = productsOf(finalizer, object);
    const namesProduct = (words: readonly string[]): boolean => products.some((word) => words.includes(word));
    // Some products lend their name only to a namespace, as Rancher does to cattle-system.
    const named = [...this.workloads.values()].filter(
      ({ key, words }) => namesProduct(wordsIn(key)) || namesProduct(words),
    );
    const controllers = named.filter(
      ({ words }) => namesProduct(words) && words.some((word) => CONTROLLER_WORDS.test(word)),
    );
    const ready = controllers.filter((each) => each.ready);
    const keysOf = (pods: typeof named): string => someOf(pods.map(({ key }) => key));
    if (ready.length > 0) return `It seems to be running, as ${keysOf(ready)}: read its log first.`;
    if (controllers.length > 0)
      return `It seems to be there but not Ready, as ${keysOf(controllers)}: mend that first.`;
    if (named.length > 0) return `It may be gone, unless it is among ${keysOf(named)}.`;
    const name = products.length > 0 ? products.join(" or ") : "it";
    return this.isWhole
      ? `It seems to be gone, unless it runs outside the cluster: no pod or image is named after ${name}.`
      : `It seems to be gone, unless the dump leaves it out: no pod or image there is named after ${name}.`;
  }

  private addWorkload(pod: Pod): void {
    const workload = keyOf({ namespace: pod.namespace, name: pod.controller?.name ?? pod.name });
    if (this.workloads.get(workload)?.ready) return;
    const words = wordsIn([pod.name, ...pod.containers.map(({ image }) => repositoryOf(image))].join(" "));
    this.workloads.set(workload, { key: keyOf(pod), words, ready: pod.ready?.holds ?? false });
  }
}
