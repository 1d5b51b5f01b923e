import type { Budget } from "../../config/remediation.js";
import type { Outcome, RecentAction, RemediationStatus } from "../../model/remediation.js";
import { counted } from "../../model/text.js";
import { formatDuration, formatTimestamp } from "../../model/time.js";
import type { PageContext } from "../../report/page-context.js";
import { actionsMatching, FILTER_NAMES, isFiltered } from "../../report/page-query.js";
import { scopeText, seenText, someOf, soonText } from "../../report/view.js";
import { age, type Content, type Html, html } from "./html.js";

type Tone = "good" | "warn" | "bad" | "plain";

/** Why findings may be missing or out of date. With one, the findings page never says "All clear". */
interface DataWarning {
  label: string;
  headline: string;
  consequence: string;
  causes: string[];
}

export function dataWarning({ store }: PageContext): DataWarning | undefined {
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

function dataFact({ store, dumps }: PageContext, warning: DataWarning | undefined): Html {
  if (dumps) return fact("Data", "warn", "from a dump", someOf(dumps));
  const now = Date.now();
  const syncedAt = Math.min(...store.freshness.all().map((each) => each.syncedAt ?? 0));
  const note = syncedAt > 0 && html`last synced ${age(syncedAt, now)} ago`;
  return fact("Data", warning ? "bad" : "good", warning?.label ?? "live", note);
}

function unreadFact({ store }: PageContext): Content {
  const unread = store.ready ? store.freshness.optionals().flatMap(({ unread }) => unread ?? []) : [];
  const losses = [...new Set(unread.map(({ withoutIt }) => withoutIt))].join("; ");
  return unread.length > 0 && fact("Not read", "warn", someOf(unread.map(({ resource }) => resource)), losses);
}

function modeFact({ status: { mode, trigger, enforceNamespaces, webhookOpen }, store }: PageContext): Html {
  if (mode === "disabled") return fact("Mode", "plain", mode, "findings are only reported");
  if (mode === "dry-run") return fact("Mode", "plain", mode, "nothing is changed");
  if (trigger !== "watch" && webhookOpen === false)
    return fact("Mode", "bad", mode, "but the webhook is closed, so no alert can arrive");
  const selector = store.config.remediation.enforceNamespaceSelector;
  if (!enforceNamespaces && selector === undefined)
    return fact("Mode", "warn", mode, "in every namespace not excluded");
  const places = [enforceNamespaces?.join(", "), selector !== undefined && `namespaces labelled ${selector}`];
  return fact(
    "Mode",
    "warn",
    mode,
    `in ${places.filter(Boolean).join(" and in ") || "no namespace"}; dry run elsewhere`,
  );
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

/** Shows a pause of everything, else that of the namespace in the filter, else which namespaces are paused. */
function pauseBanner({ status, filters, now }: PageContext): Content {
  const banner = (where: string | undefined, text: Content): Html =>
    html`<div class="banner warn" role="status"><strong>Remediation is paused${where && ` in ${where}`}</strong>${text}</div>`;
  const paused = [...(status.pausedNamespaces ?? [])].filter(([name]) => (filters.namespace ?? name) === name);
  const where = status.pause ? undefined : someOf(paused.map(([name]) => name));
  const pause = status.pause ?? paused[0]?.[1];
  if (!pause) return undefined;
  if (!status.pause && paused.length > 1) return banner(where, undefined);
  const { by, since, until, reason } = pause;
  const resume = html`someone runs <code>kube-limbo resume${where && ` -n ${where}`}</code>`;
  const end = until === undefined ? resume : formatTimestamp(until);
  return banner(
    where,
    html`<p>${by} paused it ${age(since, now)} ago, until ${end}.${reason && ` Reason: ${reason}`}</p>`,
  );
}

function warningBanner({ headline, consequence, causes }: DataWarning): Html {
  return html`<div class="banner loud" role="alert"><strong>${headline}</strong><p>${consequence}</p>
    ${causes.length > 0 && html`<ul>${causes.map((cause) => html`<li>${cause}</li>`)}</ul>`}</div>`;
}

function unknownBanner({ unknown }: PageContext): Content {
  return (
    unknown.length > 0 &&
    html`<p class="banner warn" role="status">Ignored the unknown parameter${unknown.length > 1 && "s"}
      <code>${someOf(unknown)}</code>. The filters are ${FILTER_NAMES.join(", ")}.</p>`
  );
}

export function banners(context: PageContext, warning: DataWarning | undefined): Html {
  return html`${warning && warningBanner(warning)}${pauseBanner(context)}${unknownBanner(context)}`;
}

export function statusSection(context: PageContext, warning: DataWarning | undefined): Html {
  const { status, scope } = context;
  const narrowed = scopeText(scope);
  return html`<dl class="facts">
      ${dataFact(context, warning)}${unreadFact(context)}${narrowed && fact("Scope", "plain", `only ${narrowed}`, undefined)}
      ${modeFact(context)}${budgetFact(status, context.store.config.remediation.budget)}
    </dl>`;
}

function notice(tone: "good" | "plain", headline: string, text: Content): Html {
  return html`<section class="card empty"><h2 class="${tone}">${headline}</h2><p>${text}</p></section>`;
}

/** "All clear" is only for fresh data from a cluster, with no filter to hide anything. */
export function nothingToShow({ store, dumps, filters, scope }: PageContext, warning: DataWarning | undefined): Html {
  const seen = seenText(store, scope);
  if (isFiltered(filters)) {
    const { namespace } = filters;
    const others = [...store.findings()].length;
    const unseen = !dumps && namespace !== undefined && !store.namespaces.has(namespace);
    const text = html`${unseen && `The namespace ${namespace} is not watched, or does not exist. `}
      ${others > 0 ? html`Outside them: <a href="?">${counted(others, "finding")}</a>.` : "Nor is any known outside them."}`;
    return notice("plain", "No known finding matches these filters", text);
  }
  if (warning) return notice("plain", "No known findings", `The data is ${warning.label}, so there may be some.`);
  const soon = ` ${soonText(store) ?? ""}`.trimEnd();
  if (dumps) return notice("plain", "No findings in this dump", `It has ${seen}.${soon}`);
  return notice("good", "All clear", `Nothing is in limbo among ${seen}.${soon}`);
}

const MAX_ACTIONS = 50;
const TONES: Record<Outcome | "unknown", Tone> = {
  unknown: "warn",
  done: "good",
  "dry-run": "plain",
  gone: "plain",
  blocked: "warn",
  failed: "bad",
};

function actionItem({ at, namespace, name, action, outcome, message }: RecentAction, { now }: PageContext): Html {
  return html`<li><div class="line"><b class="${TONES[outcome ?? "unknown"]}">${outcome ?? "unknown"}</b> <span>${action}</span>
    <code>${namespace}/${name}</code> <span class="when">${age(at, now)} ago</span></div>
    <p class="plan">${message}</p></li>`;
}

export function actionsSection(context: PageContext): Html {
  const { recent } = context.status;
  const matching = actionsMatching(recent, context.filters, context.store);
  const shown = matching.slice(0, MAX_ACTIONS);
  const none =
    recent.length > 0
      ? `None of the last ${counted(recent.length, "action")} matches these filters.`
      : "None since this exporter started.";
  const more = matching.length > shown.length && html` <small>the last ${shown.length} of ${matching.length}</small>`;
  const list = html`<ol class="card actions">${shown.map((report) => actionItem(report, context))}</ol>`;
  return html`<h2 id="actions">Recent actions${more}</h2>${shown.length > 0 ? list : html`<p class="plan">${none}</p>`}`;
}
