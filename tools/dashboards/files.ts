import { framedDashboard } from "./frame.js";
import { overview } from "./overview.js";
import { owners } from "./owners.js";
import { remediation } from "./remediation.js";
import { runbooks } from "./runbooks.js";

/** Each dashboard's JSON, by file name. */
export function dashboardFiles(): Record<string, string> {
  const dashboards = [...[overview(), owners(), remediation()].map(framedDashboard), runbooks()];
  return Object.fromEntries(dashboards.map((one) => [`${one.uid}.json`, `${JSON.stringify(one, null, 2)}\n`]));
}
