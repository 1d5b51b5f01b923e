// The chain from an object down to what holds it, and up to what it holds up.
import type { ApiService } from "../detect/kinds/api-service.js";
import type { Holder } from "../detect/kinds/kind.js";
import { isDown } from "../detect/kinds/node.js";
import { isForeign } from "../detect/way-out.js";
import { isFinished, kindNameOf, type Slim } from "../model/objects.js";
import type { Store } from "../state/store.js";
import { kubectlKindOf } from "./view.js";

const MAX_BRANCHES = 10;

/** One link of a chain, as `explain -o json` gives it. */
export interface ChainNode {
  /** `Finalizer` for a finalizer, and the resource for what was not read. */
  kind: string;
  namespace?: string;
  name: string;
  /** As the tree shows it. */
  label: string;
  /** Its condition and reason if it is a finding, or else its state. */
  state?: string | undefined;
  /** What holds it, or in `holdsUp`, what it holds up. */
  next: ChainNode[];
  /** How many more there are than `next` shows. */
  more?: number;
}

function stateOf(object: Slim, store: Store): string | undefined {
  const verdict = store.verdictOn(object);
  if (verdict.is !== "none") {
    const { condition, reason } = verdict.finding;
    return `${condition}/${reason}${verdict.is === "in-grace" ? ", within its grace" : ""}`;
  }
  if (object.deletedAt !== undefined) return "Terminating";
  if (object.kind === "Pod") return isFinished(object) ? `finished, ${object.phase}` : object.phase;
  if (object.kind === "Node" && isDown(object))
    return `${object.ready === "False" ? "not Ready" : "has stopped reporting"}${object.outOfService ? ", out of service" : ""}`;
  const { unavailable } = object as Partial<ApiService>;
  return unavailable && `does not answer: ${unavailable.reason ?? unavailable.message}`;
}

function leafOf(holder: Exclude<Holder, { is: "object" }>): ChainNode {
  if (holder.is === "finalizer") {
    const state = holder.in === "spec" ? "in its spec" : undefined;
    return { kind: "Finalizer", name: holder.name, label: `finalizer ${holder.name}`, state, next: [] };
  }
  const { resource, name = "" } = holder;
  return { kind: resource, name, label: name ? `${resource}/${name}` : resource, state: "not read", next: [] };
}

function treeOf(object: Slim, store: Store, step: (object: Slim) => Holder[], path: readonly Slim[] = []): ChainNode {
  const holders = path.includes(object) ? [] : step(object);
  const next = holders
    .slice(0, MAX_BRANCHES)
    .map((holder) => (holder.is === "object" ? treeOf(holder.object, store, step, [...path, object]) : leafOf(holder)));
  const { namespace, name } = object;
  const isElsewhere = path[0]?.namespace === "" && namespace !== "" && object.kind !== "Namespace";
  const label = `${isElsewhere ? `${namespace}/` : ""}${kubectlKindOf(object)}/${name}`;
  const more = holders.length > next.length && { more: holders.length - next.length };
  return { kind: kindNameOf(object), namespace, name, label, state: stateOf(object, store), next, ...more };
}

export function chainOf(object: Slim, store: Store): ChainNode {
  return treeOf(object, store, (each) => store.holdersOf(each));
}

export function heldUpBy(object: Slim, store: Store): ChainNode {
  return treeOf(object, store, (each) => store.heldUpBy(each).map((held) => ({ is: "object", object: held })));
}

/** Every object in the chain, the first included. */
export function objectsIn(object: Slim, store: Store): Slim[] {
  const objects = new Set([object]);
  for (const each of objects) {
    for (const holder of store.holdersOf(each).slice(0, MAX_BRANCHES))
      if (holder.is === "object") objects.add(holder.object);
  }
  return [...objects];
}

/** Only a finalizer's controller, and a node's other pods, are looked for among all pods. */
export function needsSurvey(object: Slim, store: Store): boolean {
  if (object.kind === "Node" && object.ready === "Unknown") return true;
  return store.holdersOf(object).some((holder) => holder.is === "finalizer" && isForeign(holder.name));
}

/** Nothing for an object that stands alone. */
export function treeLines(root: ChainNode | undefined): string[] {
  const draw = ({ label, state, next, more }: ChainNode): string[] => {
    const branches = [...next.map(draw), ...(more ? [[`and ${more} more`]] : [])];
    const below = branches.flatMap((lines, index) => {
      const [first, rest] = index === branches.length - 1 ? ["└─ ", "   "] : ["├─ ", "│  "];
      return lines.map((line, row) => (row === 0 ? first : rest) + line);
    });
    return [state ? `${label} (${state})` : label, ...below];
  };
  return root && root.next.length > 0 ? draw(root) : [];
}
