import type { Finding } from "../../model/finding.js";
import type { PlannedFinding } from "../../model/remediation.js";
import { shellWord } from "../../model/text.js";
import { formatTimestamp } from "../../model/time.js";
import { nextStepFor } from "../../report/advice.js";
import { hasSafeName } from "../../report/commands.js";
import type { Explanation } from "../../report/explanation.js";
import { describePlan } from "../../report/explanation-text.js";
import type { PageContext } from "../../report/page-context.js";
import { linkTo } from "../../report/page-query.js";
import { nameOf, referenceTo } from "../../report/view.js";
import { age, type Content, type Html, html } from "./html.js";

/** Offers nothing for standard input, or for a name that the API would refuse: in a dump, that could be a flag. */
function commandToExplain({ object }: Finding, { dumps, explainFlags, now }: PageContext): string[] {
  if (!hasSafeName(object) || dumps?.includes("-")) return [];
  const reference = referenceTo(object);
  const source = dumps ? [...dumps.flatMap((dump) => ["-f", dump]), "--now", formatTimestamp(now)] : [];
  return [["kube-limbo", "explain", reference, ...source, ...explainFlags].map(shellWord).join(" ")];
}

/** Says what an action waits for, so that the plan does not read as a promise. */
function waitsFor({ object, guards, mode }: Explanation, { status, stale }: PageContext): string {
  const refusal = guards.find(({ guard, why }) => why !== undefined && guard !== "not-due");
  if (refusal) return `refused, as ${refusal.why}`;
  if (mode === "disabled") return "remediation is disabled";
  if (mode === "dry-run") return "dry run only";
  const needsAlert = status.trigger !== "watch";
  if (needsAlert && status.webhookOpen === false) return "nothing will happen: the webhook is closed";
  if (status.pause || status.pausedNamespaces?.has(object.namespace)) return "paused";
  if (stale) return "waits for fresh data";
  if (!status.budgetRemaining) return "waits for the budget";
  return needsAlert ? "waits for the alert LimboRemediate" : "needs no alert";
}

function planLines(
  { finding: { object }, plan }: PlannedFinding,
  explanation: Explanation,
  context: PageContext,
): Html {
  const { status, now } = context;
  const notes = plan.is === "remedy" && [
    ` · ${waitsFor(explanation, context)}`,
    plan.remedy.dueAt <= now && html` · was due ${age(plan.remedy.dueAt, now)} ago`,
  ];
  const last = object.kind === "Pod" && status.lastTry?.(object);
  return html`<p class="plan">Plan: <span class="${plan.is}">${describePlan(plan, now)}</span>${notes}</p>
    ${last && html`<p class="plan">Last try ${age(last.at, now)} ago: <b>${last.outcome}</b>: ${last.message}</p>`}`;
}

function copyable(lines: readonly string[]): Html {
  const text = lines.map((line, index) => [index > 0 && html`\n`, line]);
  return html`<div class="command"><code>${text}</code><button type="button" aria-live="polite" hidden>Copy</button></div>`;
}

function commands(label: string, lines: readonly string[]): Content {
  return lines.length > 0 && html`<dt>${label}</dt><dd>${lines.map((line) => copyable([line]))}</dd>`;
}

function ruleToPaste({ rule }: Explanation): Content {
  return (
    rule && html`<dt>Rule</dt><dd>To act on findings like this one, add to remediation.rules: ${copyable([rule])}</dd>`
  );
}

function lastingFix({ lasting }: Explanation): Content {
  if (!lasting) return undefined;
  const { sentences, command, yaml } = lasting;
  return html`<dt>For good</dt><dd>${sentences.join(" ")}${command && copyable([command])}</dd>
    ${yaml && html`<dt>In Git</dt><dd>${copyable(yaml)}</dd>`}`;
}

function waysOut({ wayOut }: Explanation, stale: boolean): Content {
  if (wayOut.length === 0) return undefined;
  if (stale)
    return html`<dt>Way out</dt><dd>Not offered on stale data: the pod may have healed. Explain reads it afresh.</dd>`;
  const ways = wayOut.map(({ command, risk }) => html`${copyable([command])}<p class="risk"><b>Risk:</b> ${risk}</p>`);
  return html`<dt>Way out</dt><dd>${ways}</dd>`;
}

export function findingItem(planned: PlannedFinding, open: boolean, context: PageContext): Html {
  const { filters, stale, now } = context;
  const { finding } = planned;
  const { object, condition, reason, since, detail } = finding;
  const explanation = context.explain(finding);
  const node = object.kind === "Pod" ? object.nodeName : undefined;
  return html`<li class="finding">
    <div class="line"><h4>${nameOf(object)}</h4>
      <a class="badge ${condition}" href="${linkTo({ ...filters, condition, reason })}">${condition}/${reason}</a>
      <span class="when">for ${age(since, now)}${node && ` on ${node}`}</span></div>
    <p class="detail">${detail}</p>
    ${explanation.siblings && html`<p class="detail">${explanation.siblings}</p>`}
    ${planLines(planned, explanation, context)}
    <details${open && html` open`}><summary>Advice and commands</summary><dl>
      <dt>Advice</dt><dd>${nextStepFor(finding)}</dd>
      ${commands("To look", explanation.look)}
      ${commands("Explain", commandToExplain(finding, context))}
      ${waysOut(explanation, stale)}
      ${ruleToPaste(explanation)}${lastingFix(explanation)}
    </dl></details></li>`;
}
