import { createHash } from "node:crypto";
import { counted } from "../../model/text.js";
import { formatTimestamp } from "../../model/time.js";
import { contextOf, type PageSource } from "../../report/page-context.js";
import { findingsMatching, isFiltered, linkTo, matches, type Query } from "../../report/page-query.js";
import { SCRIPT, STYLE } from "./assets.js";
import { conditionTiles, filterChips, filterForm } from "./filters.js";
import { type Html, html } from "./html.js";
import { ownersSection, teamsSection } from "./owners.js";
import { actionsSection, banners, dataWarning, nothingToShow, statusSection } from "./status.js";

function hashOf({ source }: Html): string {
  return `'sha256-${createHash("sha256").update(source).digest("base64")}'`;
}

export const CONTENT_SECURITY_POLICY = [
  "default-src 'none'",
  `style-src ${hashOf(STYLE)}`,
  `script-src ${hashOf(SCRIPT)}`,
  // For the empty icon, which keeps browsers from asking for one outside a path prefix.
  "img-src data:",
  "form-action 'self'",
  "base-uri 'none'",
  "frame-ancestors 'none'",
].join("; ");

export function renderPage(source: PageSource, query: Query): string {
  const context = contextOf(source, query);
  const { store, dumps, version, filters, status, now } = context;
  const { clusterName } = store.config;
  const warning = dataWarning(context);
  // The tiles switch between conditions, so they count what each would show.
  const ofAnyCondition = findingsMatching(source, { ...filters, condition: undefined, reason: undefined });
  const findings = ofAnyCondition.filter(({ finding }) => matches(finding, filters, source));
  const title = [warning ? `Data ${warning.label}` : counted(findings.length, "finding"), clusterName, "kube-limbo"];
  const reload = html`<a href="${linkTo(filters, query.page)}">Reload</a>`;
  const toActions = store.ready && status.recent.length > 0 && html` · <a href="#actions">Recent actions</a>`;
  const summary = store.ready && [
    filterChips(filters),
    conditionTiles(ofAnyCondition, filters),
    teamsSection(findings, context),
  ];
  const results = store.ready && [
    findings.length > 0 ? ownersSection(findings, context) : nothingToShow(context, warning),
    actionsSection(context),
  ];
  // On a phone the summary goes below the results. So does the search for someone who follows an alert's link.
  const followsLink = isFiltered(filters) && !filters.q && findings.length > 0;
  const toControls = html`<span class="phone"> · <a href="#summary">Summary</a>${followsLink && html` · <a href="#q">Search</a>`}</span>`;
  return html`<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title.filter(Boolean).join(" · ")}</title><link rel="icon" href="data:,"><style>${STYLE}</style></head>
<body>
<header class="top"><h1>kube-limbo${clusterName && html` <span>/</span> ${clusterName}`}</h1>
  <p>As of ${formatTimestamp(now)} · ${reload}${toControls}${toActions}</p></header>
<main>
  ${!dumps && html`<p id="aged" class="banner warn" hidden>This page is more than 5 minutes old. ${reload}</p>`}
  ${banners(context, warning)}
  <div id="summary" class="below">${statusSection(context, warning)}${summary}</div>
  <div${followsLink && html` class="below"`}>${store.ready && filterForm(filters)}</div>
  <div>${results}</div>
</main>
<footer><span>kube-limbo ${version}</span>
  <span>Commands use your current kubectl context.</span>
  <a href="api/findings${linkTo(filters)}">These findings as JSON</a></footer>
<script>${SCRIPT}</script>
</body></html>
`.source;
}
