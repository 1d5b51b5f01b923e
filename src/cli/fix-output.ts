// What `fix` prints. With `-o json` the words go to standard error, so that a person still sees the plan first.
import { TO_INSTALL_PHASE_LOCK } from "../cluster/phase-lock.js";
import { ownerKeyOf } from "../model/finding.js";
import { RESERVATION_NAMESPACE } from "../model/names.js";
import { keyOf } from "../model/objects.js";
import type { Result } from "../model/remediation.js";
import { counted, printable, shellWord } from "../model/text.js";
import type { WayOut } from "../model/way-out.js";
import { type Planned, podIdOf } from "../policy/actions.js";
import { isPlanned, type Step } from "../remediation/fix.js";
import { alignColumns, type Cell } from "../report/columns.js";
import { viewOf } from "../report/finding-view.js";
import type { Viewpoint } from "../report/way-out.js";
import { selfCommand } from "./self.js";
import { printJson, screen } from "./terminal.js";

const MAX_LEFTOVER_ROWS = 10;

export class FixOutput {
  readonly stream: NodeJS.WriteStream;
  private readonly results = new Map<string, Result | undefined>();

  constructor(private readonly asJson: boolean) {
    this.stream = asJson ? process.stderr : process.stdout;
  }

  say(...lines: readonly (string | false | undefined)[]): void {
    for (const line of lines) if (typeof line === "string") this.stream.write(`${printable(line)}\n`);
  }

  plan(steps: readonly Step[]): void {
    const leftovers = new Map<string, number>();
    const isShown = ({ planned: { finding }, result }: Step): boolean => {
      if (finding.condition !== "leftover") return true;
      const key = `${ownerKeyOf(finding)} ${result.is}`;
      leftovers.set(key, (leftovers.get(key) ?? 0) + 1);
      return (leftovers.get(key) ?? 0) <= MAX_LEFTOVER_ROWS;
    };
    const shown = steps.filter(isShown);
    const rows = shown.flatMap((step): Cell[][] => {
      const { finding, action } = step.planned;
      const row = [finding.object.namespace, finding.object.name, `${finding.condition}/${finding.reason}`];
      if (isPlanned(step)) return [[...row, { text: action.name, style: "green" }, finding.detail]];
      if (step.result.is !== "refused") return [];
      const { guard, why } = step.result;
      return [[...row, { text: "<none>", style: "dim" }, `${action.name} is refused (${guard}): ${why}`]];
    });
    const header = ["NAMESPACE", "NAME", "FINDING", "ACTION", "DETAIL"];
    const table = alignColumns(header, rows, { colour: !this.asJson && screen().colour, width: undefined });
    this.stream.write(rows.length > 0 ? `\n${table.join("\n")}\n\n` : "\n");
    const hidden = steps.length - shown.length;
    this.say(hidden > 0 && `Not shown: ${counted(hidden, "more leftover pod")} of the same owners.`);
  }

  /** What would get the refused actions past their guards. */
  cures(steps: readonly Step[], reservationNamespace: string, connection: readonly string[]): void {
    const says = (text: string): boolean =>
      steps.some(({ result }) => result.is === "refused" && result.why.includes(text));
    if (says("acceptRerun")) this.say("If that risk is what you want, add --accept-rerun.");
    if (!says(TO_INSTALL_PHASE_LOCK)) return;
    const where =
      reservationNamespace === RESERVATION_NAMESPACE ? [] : ["--reservation-namespace", reservationNamespace];
    const commands = [
      [...selfCommand(), "manifest", ...where],
      ["kubectl", ...connection, "apply", "-f", "-"],
    ];
    this.say("To install what complete-pod needs, have an administrator run:");
    this.say(`  ${commands.map((words) => words.map(shellWord).join(" ")).join(" | ")}`);
  }

  wayOut(ways: readonly WayOut[]): void {
    if (ways.length > 0) this.say("The way out for what fix does not do, the safest first:");
    for (const { command, risk } of ways) this.say(`  ${command}`, `    Risk: ${risk}`);
  }

  readonly result = ({ finding, action }: Planned, result?: Result): void => {
    this.results.set(podIdOf(finding.object), result);
    const about = `${keyOf(finding.object)}: ${action.name}`;
    if (!result) this.say(`${about} was left to someone else, or not begun`);
    else
      this.say(
        result.is === "ended" ? `${about} ${result.outcome}: ${result.message}` : `${about} refused: ${result.why}`,
      );
  };

  /** Fields are only ever added. An action that was planned and not carried out has the outcome `dry-run`. */
  finish(steps: readonly Step[], viewpoint: Viewpoint, wayOut: readonly WayOut[]): void {
    if (!this.asJson) return;
    const actions = steps.map(({ planned: { finding, remedy }, result: foreseen }) => {
      const podId = podIdOf(finding.object);
      const result = this.results.has(podId) ? this.results.get(podId) : foreseen;
      const { wayOut: _none, ...view } = viewOf({ finding, plan: { is: "remedy", remedy }, due: true }, viewpoint, []);
      if (result?.is === "refused") return { ...view, outcome: "refused", guard: result.guard, message: result.why };
      return { ...view, outcome: result?.outcome ?? "skipped", message: result?.message ?? "it was not begun" };
    });
    printJson({ actions, wayOut });
  }
}
