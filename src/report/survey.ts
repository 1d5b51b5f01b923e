// What all the pods of a cluster show that the store does not keep.
import { isFinished, keyOf, type Pod, repositoryOf, type Slim } from "../model/objects.js";
import { someOf } from "../model/text.js";
import { entryIn } from "../state/maps.js";

/** Words in a finalizer's domain that name no product. */
const COMMON_WORDS =
  /^(io|com|org|net|dev|sh|k8s|x|kubernetes|sigs|finalizers?|operator|controller|resources?|storage|cluster|service|apps?|example)$/;

function wordsIn(text: string): string[] {
  return text.toLowerCase().split(/[^a-z0-9]+/);
}

/** For example `ceph` and `rook`, of `cephcluster.ceph.rook.io`. */
export function productsOf(finalizer: string, object: Slim): string[] {
  const [domain = ""] = finalizer.split("/");
  const source = domain.includes(".") || object.kind !== "Other" ? domain : object.type.group;
  return [...new Set(wordsIn(source))].filter((word) => word.length > 2 && !COMMON_WORDS.test(word));
}

export class Survey {
  private readonly podsByNode = new Map<string, string[]>();
  /** One pod for each workload that may be a controller, a Ready one if there is any. */
  private readonly workloads = new Map<string, { key: string; words: string[]; ready: boolean }>();

  /** `source` is what was read, such as "the cluster". */
  constructor(readonly source: string) {}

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
    const products = productsOf(finalizer, object);
    const named = [...this.workloads.values()].filter(({ words }) => products.some((word) => words.includes(word)));
    const ready = named.filter((each) => each.ready);
    const keys = (ready.length > 0 ? ready : named).map(({ key }) => key);
    if (ready.length > 0) return `It may still be running, as ${someOf(keys)}: read its log first.`;
    if (named.length > 0) return `It seems to be there but not Ready, as ${someOf(keys)}: mend that first.`;
    const name = products.length > 0 ? products.join(" or ") : "it";
    return `It seems to be gone: no pod or image in ${this.source} is named after ${name}. It could still run elsewhere.`;
  }

  private addWorkload(pod: Pod): void {
    const workload = keyOf({ namespace: pod.namespace, name: pod.controller?.name ?? pod.name });
    if (this.workloads.get(workload)?.ready) return;
    const words = wordsIn([pod.name, ...pod.containers.map(({ image }) => repositoryOf(image))].join(" "));
    this.workloads.set(workload, { key: keyOf(pod), words, ready: pod.ready?.holds ?? false });
  }
}
