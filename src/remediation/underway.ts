import { setTimeout as sleep } from "node:timers/promises";
import { type Duration, SECOND } from "../model/time.js";

/** Each holds a watch open. */
const MOST_AT_ONCE = 100;
/** Past the usual termination grace an action gives up its place, so that slow pods hold up only their own namespace. */
const USUAL_WAIT: Duration = 45 * SECOND;
const MOST_OVERDUE_A_NAMESPACE = 100;

/** Actions whose effect is still awaited, by target. */
export class Underway {
  private readonly actions = new Map<string, { namespace: string; ending: Promise<void>; overdue: boolean }>();
  private readonly places = new Set<Promise<unknown>>();

  has(target: string): boolean {
    return this.actions.has(target);
  }

  add(target: string, namespace: string, ending: Promise<void>): void {
    const action = { namespace, ending, overdue: false };
    this.actions.set(target, action);
    void ending.finally(() => {
      if (this.actions.get(target) === action) this.actions.delete(target);
    });
    const place = Promise.race([ending, sleep(USUAL_WAIT, undefined, { ref: false })]).then(() => {
      action.overdue = true;
      this.places.delete(place);
    });
    this.places.add(place);
  }

  whyCrowded(namespace: string): string | undefined {
    if (this.actions.size < MOST_OVERDUE_A_NAMESPACE) return undefined;
    const overdue = [...this.actions.values()].filter((action) => action.overdue && action.namespace === namespace);
    if (overdue.length < MOST_OVERDUE_A_NAMESPACE) return undefined;
    return `${overdue.length} actions in its namespace have shown no effect yet`;
  }

  async room(): Promise<void> {
    while (this.places.size >= MOST_AT_ONCE) await Promise.race(this.places);
  }

  async allEnded(): Promise<void> {
    await Promise.all([...this.actions.values()].map(({ ending }) => ending));
  }
}
