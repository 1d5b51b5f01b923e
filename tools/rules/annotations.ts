import { DASHBOARD_UIDS, runbookPanelId } from "../dashboards/uids.js";
import type { Settings } from "./settings.js";

export interface Wording {
  summary: string;
  description: string;
  dashboard: keyof typeof DASHBOARD_UIDS;
  /** The alert's labels that narrow its links. */
  filters?: string[];
  condition?: string;
}

/** A label that the alert lacks is left out, so that the link shows everything rather than nothing. */
function parameters(prefix: string, labels: string[]): string {
  return labels.map((label) => `{{ with $labels.${label} }}&${prefix}${label}={{ urlquery . }}{{ end }}`).join("");
}

function findingsLink(settings: Settings, filters: string[], condition: string | undefined): string {
  const fixed = condition === undefined ? "" : `&condition=${condition}`;
  return `${settings.findingsUrl}/?${(parameters("", filters) + fixed).replace("&", "")}`;
}

/** The template chooses, since a chart fills in the settings after this has run. */
function runbookLink({ runbookUrl, grafanaUrl }: Settings, alert: string): string {
  const panel = `${grafanaUrl}/d/${DASHBOARD_UIDS.runbooks}?viewPanel=${runbookPanelId(alert)}`;
  return `{{ with \`${runbookUrl}\` }}{{ . }}#${alert.toLowerCase()}{{ else }}${panel}{{ end }}`;
}

export function annotations(settings: Settings, alert: string, wording: Wording): Record<string, string> {
  const { summary, description, dashboard, filters = [], condition } = wording;
  const variables = parameters("var-", ["cluster", ...filters]);
  return {
    summary,
    description,
    runbook_url: runbookLink(settings, alert),
    dashboard_url: `${settings.grafanaUrl}/d/${DASHBOARD_UIDS[dashboard]}?from=now-24h&to=now${variables}`,
    ...(filters.length > 0 && { findings_url: findingsLink(settings, filters, condition) }),
  };
}
