import { modeIn } from "../../config/remediation.js";
import type { PlannedFinding, RemediationStatus } from "../../model/remediation.js";
import type { Timestamp } from "../../model/time.js";
import { adviceFor } from "../../report/advice.js";
import { type Board, commandToExplain, type Explainer, type Filters } from "../../report/board.js";
import type { Explanation } from "../../report/explanation.js";
import { describePlan } from "../../report/explanation-text.js";
import { age, type Content, type Html, html } from "./html.js";
import { linkTo } from "./query.js";

/** What holds for every finding of one page. */
export interface Scene {
  board: Board;
  status: RemediationStatus;
  filters: Filters;
  explain: Explainer;
  stale: boolean;
  now: Timestamp;
}

/** A plan alone would read as a promise. */
function hindrance({ finding, plan }: PlannedFinding, { guards }: Explanation, scene: Scene): string | undefined {
  if (plan.is !== "remedy") return undefined;
  const refusal = guards.find(({ guard, why }) => why !== undefined && guard !== "not-due");
  if (refusal) return `refused, as ${refusal.why}`;
  const mode = modeIn(scene.board.store.config.remediation, finding.object.namespace);
  if (mode === "disabled") return "remediation is disabled";
  if (mode === "dry-run") return "dry run only";
  if (scene.status.pause) return "paused";
  if (scene.stale) return "waits for fresh data";
  return scene.status.budgetRemaining ? undefined : "waits for the budget";
}

function commands(label: string, lines: readonly string[]): Content {
  const rows = lines.map(
    (line) =>
      html`<div class="command"><code>${line}</code><button type="button" aria-live="polite" hidden>Copy</button></div>`,
  );
  return lines.length > 0 && html`<dt>${label}</dt><dd>${rows}</dd>`;
}

function byHand({ act }: Explanation, stale: boolean): Content {
  if (!stale || act.length === 0) return commands("By hand", act);
  return html`<dt>By hand</dt><dd>Not offered on stale data: the pod may have healed. Explain reads it afresh.</dd>`;
}

export function findingItem(planned: PlannedFinding, open: boolean, scene: Scene): Html {
  const { board, filters, stale, now } = scene;
  const { finding, plan } = planned;
  const { object, condition, reason, since, detail } = finding;
  const explanation = scene.explain(finding);
  const explainLine = commandToExplain(board, finding, now);
  const note = hindrance(planned, explanation, scene);
  const node = object.kind === "Pod" ? object.nodeName : undefined;
  return html`<li class="finding">
    <div class="line"><h4>${object.kind === "Job" && "job/"}${object.name}</h4>
      <a class="badge ${condition}" href="${linkTo({ ...filters, condition, reason })}">${condition}/${reason}</a>
      <span class="when">for ${age(since, now)}${node && ` on ${node}`}</span></div>
    <p class="detail">${detail}</p>
    <p class="plan">Plan: <span class="${plan.is}">${describePlan(plan, now)}</span>${note && ` · ${note}`}</p>
    <details${open && html` open`}><summary>Advice and commands</summary><dl>
      <dt>Advice</dt><dd>${adviceFor(finding)}</dd>
      ${commands("To look", explanation.look)}
      ${commands("Explain", explainLine ? [explainLine] : [])}
      ${byHand(explanation, stale)}
    </dl></details></li>`;
}
