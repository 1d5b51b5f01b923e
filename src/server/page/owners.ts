import type { Finding } from "../../model/finding.js";
import { formatBytes, formatCores } from "../../model/quantity.js";
import type { PlannedFinding } from "../../model/remediation.js";
import { NO_TEAM } from "../../model/team.js";
import { counted, formatCount } from "../../model/text.js";
import type { PageContext } from "../../report/page-context.js";
import { linkTo, type Query, teamIn } from "../../report/page-query.js";
import { type OwnerSummary, ownerText, summarizeByOwner, totalsText } from "../../report/view.js";
import { findingItem } from "./finding.js";
import { age, type Content, type Html, html } from "./html.js";

const OWNERS_PER_PAGE = 25;
const MAX_TEAMS = 12;
const FINDINGS_PER_OWNER = 3;
/** Applies when only one owner matches. */
const FINDINGS_PER_PAGE = 100;

/** A page number past the end gives the last page, because findings can go away while someone reads. */
function pageOf<Item>(
  all: readonly Item[],
  size: number,
  noun: string,
  query: Query,
): { items: Item[]; pager: Content } {
  const last = Math.max(1, Math.ceil(all.length / size));
  const page = Math.min(query.page, last);
  const start = (page - 1) * size;
  const items = all.slice(start, start + size);
  const link = (label: string, to: number): Content => html`<a href="${linkTo(query.filters, to)}">${label}</a>`;
  const pager =
    last > 1 &&
    html`<p class="pager"><span>${noun} ${start + 1}–${start + items.length} of ${all.length}</span>
      ${page > 1 && [link("First", 1), link("Previous", page - 1)]}
      ${page < last && [link("Next", page + 1), link("Last", last)]}</p>`;
  return { items, pager };
}

/** A Job that only waits for its pods comes after them, as they have the cause. */
function oldestFirst({ findings }: OwnerSummary): PlannedFinding[] {
  const rank = ({ reason }: Finding): number => Number(reason === "PodsInLimbo");
  return findings.toSorted(
    ({ finding: a }, { finding: b }) =>
      rank(a) - rank(b) || a.since - b.since || (a.object.name < b.object.name ? -1 : 1),
  );
}

function ownerLink({ namespace, owner }: OwnerSummary, { filters }: PageContext): string {
  return linkTo({ ...filters, namespace, owner_kind: owner.kind, owner_name: owner.name });
}

/** For example " · holds 4 nvidia.com/gpu, 2 CPU, 8Gi memory". */
function holdings(summaries: readonly OwnerSummary[]): string {
  const sum = (amountOf: (summary: OwnerSummary) => number): number =>
    summaries.reduce((total, each) => total + amountOf(each), 0);
  const extended = [...new Set(summaries.flatMap(({ extendedResources }) => [...extendedResources.keys()]))].map(
    (name) => `${formatCount(sum(({ extendedResources }) => extendedResources.get(name) ?? 0))} ${name}`,
  );
  const [cores, bytes] = [sum(({ cpuCores }) => cpuCores), sum(({ memoryBytes }) => memoryBytes)];
  const held = [...extended, cores > 0 && `${formatCores(cores)} CPU`, bytes > 0 && `${formatBytes(bytes)} memory`];
  return held.some(Boolean) ? ` · holds ${held.filter(Boolean).join(", ")}` : "";
}

/** What each team has in limbo, where any namespace names a team. */
export function teamsSection(findings: readonly PlannedFinding[], { store, filters }: PageContext): Content {
  const teams = new Map<string, OwnerSummary[]>();
  for (const summary of summarizeByOwner(findings)) {
    const team = teamIn(store, summary.namespace);
    if (!teams.has(team)) teams.set(team, []);
    teams.get(team)?.push(summary);
  }
  if ([...teams.keys()].every((team) => team === NO_TEAM)) return undefined;
  const size = (summaries: readonly OwnerSummary[]): number => summaries.flatMap((each) => each.findings).length;
  const items = [...teams]
    .sort(([, a], [, b]) => size(b) - size(a))
    .slice(0, MAX_TEAMS)
    .map(
      ([team, summaries]) =>
        html`<li>Team <a href="${linkTo({ ...filters, team })}">${team}</a>: ${totalsText(summaries)}${holdings(summaries)}</li>`,
    );
  const more = teams.size > MAX_TEAMS && html`<li>and ${counted(teams.size - MAX_TEAMS, "smaller team")}</li>`;
  return html`<ol class="teams" aria-label="Teams">${items}${more}</ol>`;
}

function ownerCard(summary: OwnerSummary, items: readonly Html[], footer: Content, context: PageContext): Html {
  const { namespace, owner, oldestSince } = summary;
  const terminating = context.store.namespaces.get(namespace)?.terminating;
  const team = teamIn(context.store, namespace);
  return html`<section class="card owner"><header>
      <h3><a href="${ownerLink(summary, context)}">${ownerText(owner)}</a>
        ${namespace && html`<span>in <a href="${linkTo({ namespace })}">${namespace}</a>${team !== NO_TEAM && html`, team <a href="${linkTo({ team })}">${team}</a>`}</span>`}
        ${terminating && html`<span class="badge stuck">namespace is Terminating</span>`}</h3>
      <p><b>${totalsText([summary])}</b> · oldest ${age(oldestSince, context.now)}${holdings([summary])}</p>
    </header><ol>${items}</ol>${footer}</section>`;
}

function oneOwner(summary: OwnerSummary, context: PageContext): Html {
  const { items, pager } = pageOf(oldestFirst(summary), FINDINGS_PER_PAGE, "Findings", context);
  const shown = items.map((planned, index) => findingItem(planned, index === 0, context));
  return html`${pager}${ownerCard(summary, shown, undefined, context)}${pager}`;
}

function manyOwners(summaries: readonly OwnerSummary[], context: PageContext): Html {
  const { items, pager } = pageOf(summaries, OWNERS_PER_PAGE, "Owners", context);
  const cards = items.map((summary, place) => {
    const { length } = summary.findings;
    const shown = oldestFirst(summary)
      .slice(0, FINDINGS_PER_OWNER)
      .map((planned, index) => findingItem(planned, place === 0 && index === 0, context));
    const more =
      length > shown.length &&
      html`<p class="more">${length - shown.length} more not shown.
        <a href="${ownerLink(summary, context)}">See all ${length}</a></p>`;
    return ownerCard(summary, shown, more, context);
  });
  return html`${pager}${cards}${pager}`;
}

export function ownersSection(findings: readonly PlannedFinding[], context: PageContext): Html {
  // A namespace that cannot be deleted may have a single finding, which would otherwise come last.
  const rank = ({ namespace }: OwnerSummary): number => (context.store.namespaces.get(namespace)?.terminating ? 0 : 1);
  const summaries = summarizeByOwner(findings).sort((a, b) => rank(a) - rank(b));
  const only = summaries.length === 1 ? summaries[0] : undefined;
  return html`<h2>${totalsText(summaries)} in limbo <small>${counted(summaries.length, "owner")}${holdings(summaries)}</small></h2>
    ${only ? oneOwner(only, context) : manyOwners(summaries, context)}`;
}
