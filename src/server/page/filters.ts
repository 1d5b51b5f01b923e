import { CONDITIONS, type Condition, JOB_REASONS, OTHER_REASONS, POD_REASONS } from "../../model/finding.js";
import type { PlannedFinding } from "../../model/remediation.js";
import { FILTER_NAMES, type FilterName, type Filters, isFiltered, linkTo } from "../../report/page-query.js";
import { countsText } from "../../report/view.js";
import { type Content, type Html, html } from "./html.js";

const MEANINGS: Record<Condition, string> = {
  stuck: "crashing, not ready, or not going away",
  "main-terminated": "work ended, other containers run on",
  "pending-timeout": "never started",
  "finalizer-orphan": "held for a Job that will not release it",
  leftover: "finished or dead, and never deleted",
};
const REASONS = [...Object.values(POD_REASONS).flat(), ...JOB_REASONS, ...OTHER_REASONS];

/** The big figure counts pods, as `limbo_pods` does. */
export function conditionTiles(findings: readonly PlannedFinding[], filters: Filters): Html {
  const tiles = CONDITIONS.map((condition) => {
    const own = findings.filter(({ finding }) => finding.condition === condition);
    const others = own.map(({ finding }) => finding.object).filter(({ kind }) => kind !== "Pod");
    const pods = own.length - others.length;
    const chosen = filters.condition === condition;
    const link = linkTo({ ...filters, condition: chosen ? undefined : condition, reason: undefined });
    return html`<a class="tile ${own.length > 0 ? condition : "zero"}" href="${link}" aria-current="${String(chosen)}">
      <span><b>${pods}</b> ${pods === 1 ? "pod" : "pods"}${others.length > 0 && `, ${countsText(others)}`}</span>
      <strong>${condition}</strong> <small>${MEANINGS[condition]}</small></a>`;
  });
  return html`<nav class="tiles" aria-label="Conditions">${tiles}</nav>`;
}

function textField(label: string, name: FilterName, filters: Filters): Html {
  return html`<div><label for="${name}">${label}</label>
    <input id="${name}" name="${name}" value="${filters[name]}" autocapitalize="none" spellcheck="false"></div>`;
}

function choiceField(label: string, name: FilterName, choices: readonly string[], filters: Filters): Html {
  const chosen = filters[name];
  const options = [...new Set([...choices, ...(chosen ? [chosen] : [])])].map(
    (choice) => html`<option${choice === chosen && html` selected`}>${choice}</option>`,
  );
  return html`<div><label for="${name}">${label}</label>
    <select id="${name}" name="${name}"><option value="">any</option>${options}</select></div>`;
}

export function filterChips(filters: Filters): Content {
  const chips = FILTER_NAMES.filter((name) => filters[name]).map((name) => {
    const text = `${name}=${filters[name]}`;
    const without = linkTo({ ...filters, [name]: undefined });
    return html`<a class="chip" href="${without}" aria-label="Remove the filter ${text}">${text} ×</a>`;
  });
  return isFiltered(filters) && html`<p class="chips">${chips}<a href="?">Show everything</a></p>`;
}

/** Without `autocomplete="off"`, Back would restore a choice that the findings below do not follow. */
export function filterForm(filters: Filters): Html {
  return html`<form method="get" role="search" autocomplete="off">
    <div class="search"><input type="search" id="q" name="q" value="${filters.q}" aria-label="Search"
      placeholder="Pod, owner, namespace or node" autocapitalize="none" spellcheck="false"><button>Search</button></div>
    <details><summary>Filter</summary><div class="fields">
      ${textField("Team", "team", filters)}
      ${textField("Namespace", "namespace", filters)}
      ${textField("Owner kind", "owner_kind", filters)}
      ${textField("Owner name", "owner_name", filters)}
      ${choiceField("Condition", "condition", CONDITIONS, filters)}
      ${choiceField("Reason", "reason", REASONS, filters)}
      <button>Apply</button>
    </div></details></form>`;
}
