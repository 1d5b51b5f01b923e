import type { Budget } from "../../config/remediation.js";
import type { Pause, RemediationStatus } from "../../model/remediation.js";
import { counted } from "../../model/text.js";
import { formatDuration, formatTimestamp, type Timestamp } from "../../model/time.js";
import type { Board } from "../../report/board.js";
import { age, type Content, type Html, html } from "./html.js";

type Tone = "good" | "warn" | "bad" | "plain";

/** Why the findings may not be the whole truth. While there is one, the page never says that all is clear. */
export interface Doubt {
  label: string;
  headline: string;
  consequence: string;
  causes: string[];
}

export function doubtAbout({ store }: Board): Doubt | undefined {
  const causes = store.freshness.all().flatMap(({ resource, stale }) => (stale ? `${resource}: ${stale}` : []));
  if (!store.ready) {
    const consequence = "Nothing is known of its pods. Reload in a moment.";
    return { label: "not read yet", headline: "The cluster has not been read yet", consequence, causes };
  }
  if (causes.length > 0) {
    const consequence = "Pods below may have healed, and new ones may be missing. Remediation waits for fresh data.";
    return { label: "stale", headline: "This data is stale", consequence, causes };
  }
  if (store.lostKinds.size === 0) return undefined;
  const consequence = "Findings may be missing. The exporter's log says what was skipped.";
  return { label: "incomplete", headline: "Part of the dump could not be read", consequence, causes };
}

function fact(name: string, tone: Tone, value: Content, note: Content): Html {
  return html`<div><dt>${name}</dt><dd><b class="${tone}">${value}</b> ${note && html`(${note})`}</dd></div>`;
}

function dataFact({ store, dumps }: Board, doubt: Doubt | undefined): Html {
  if (dumps) return fact("Data", "warn", "from a dump", dumps.join(", "));
  const now = Date.now();
  const syncedAt = Math.min(...store.freshness.all().map((each) => each.syncedAt ?? 0));
  const note = syncedAt > 0 && html`last synced ${age(syncedAt, now)} ago`;
  return fact("Data", doubt ? "bad" : "good", doubt?.label ?? "live", note);
}

function modeFact({ mode, enforceNamespaces }: RemediationStatus): Html {
  if (mode === "disabled") return fact("Mode", "plain", mode, "findings are only reported");
  if (mode === "dry-run") return fact("Mode", "plain", mode, "nothing is changed");
  const where = enforceNamespaces
    ? `in ${enforceNamespaces.join(", ") || "no namespace"}; dry run elsewhere`
    : "in every namespace not excluded";
  return fact("Mode", "warn", mode, where);
}

function budgetFact({ mode, budgetRemaining }: RemediationStatus, { actions, per }: Budget): Content {
  if (mode === "disabled") return undefined;
  if (budgetRemaining === undefined)
    return fact("Budget", "bad", "unknown", "the shared budget and pause cannot be read");
  const tone = budgetRemaining > 0 ? "plain" : "bad";
  return fact(
    "Budget",
    tone,
    html`${budgetRemaining} left`,
    `of ${counted(actions, "action")} per ${formatDuration(per)}`,
  );
}

function pauseBanner({ by, since, until }: Pause, now: Timestamp): Html {
  const end = until === undefined ? html`someone runs <code>kube-limbo resume</code>` : formatTimestamp(until);
  return html`<div class="banner warn" role="status"><strong>Remediation is paused</strong>
    <p>${by} paused it ${age(since, now)} ago, until ${end}.</p></div>`;
}

function doubtBanner({ headline, consequence, causes }: Doubt): Html {
  return html`<div class="banner loud" role="alert"><strong>${headline}</strong><p>${consequence}</p>
    ${causes.length > 0 && html`<ul>${causes.map((cause) => html`<li>${cause}</li>`)}</ul>`}</div>`;
}

export function statusSection(board: Board, status: RemediationStatus, doubt: Doubt | undefined, now: Timestamp): Html {
  return html`${doubt && doubtBanner(doubt)}${status.pause && pauseBanner(status.pause, now)}
    <dl class="facts">
      ${dataFact(board, doubt)}${modeFact(status)}${budgetFact(status, board.store.config.remediation.budget)}
    </dl>`;
}
