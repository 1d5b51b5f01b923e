import type { Config } from "../config/config.js";
import type { Scope } from "../model/feed.js";
import { isFinished, type Slim, type StringMap } from "../model/objects.js";
import { counted } from "../model/text.js";
import { type Clock, DAY } from "../model/time.js";
import { Store } from "./store.js";

const GRACES = [
  { name: "finished", reasons: ["Completed", "Errored"], what: "finished" },
  { name: "running", reasons: ["Overdue"], what: "running" },
] as const;

/** The pods that would be findings with the graces that are off by default. A second store says exactly which. */
export class Uncounted {
  private readonly store: Store;
  private readonly unset: readonly (typeof GRACES)[number][];

  constructor({ config, scope, clock }: { config: Config; scope: Scope; clock: Clock }) {
    this.unset = GRACES.filter(({ name }) => config.grace[name] === undefined);
    const grace = { ...config.grace, ...Object.fromEntries(this.unset.map(({ name }) => [name, DAY])) };
    this.store = new Store({ config: { ...config, grace }, scope, clock, origin: "dump" });
  }

  readonly add = (object: Slim): void => {
    const mayCount =
      object.kind === "Pod"
        ? (isFinished(object) || object.restartPolicy !== "Always") &&
          (object.createdAt ?? 0) <= this.store.clock() - DAY
        : object.kind === "Job";
    if (mayCount && this.unset.length > 0) this.store.feed.apply("ADDED", object);
  };

  /** One line, or nothing. `real` is the store whose findings are shown. */
  describe(real: Store, selects: (labels: StringMap) => boolean): string | undefined {
    this.store.sweep();
    const shown = new Set(
      [...real.findings()].map(({ finding }) => `${finding.object.namespace}/${finding.object.name}`),
    );
    const findings = [...this.store.findings()]
      .map(({ finding }) => finding)
      .filter(({ object }) => selects(object.labels) && !shown.has(`${object.namespace}/${object.name}`));
    const parts = this.unset.flatMap(({ name, reasons, what }) => {
      const { length } = findings.filter(({ reason }) => reasons.some((each) => each === reason));
      return length > 0 ? { name, text: `${counted(length, "pod")} ${what} for over a day` } : [];
    });
    if (parts.length === 0) return undefined;
    const settings = parts.map(({ name }) => `grace.${name}: 24h`).join(" and ");
    return `Not counted by default: ${parts.map(({ text }) => text).join(", and ")}. To count them, set ${settings}.`;
  }
}
