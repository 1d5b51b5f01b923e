import { existsSync, readdirSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { dashboardFiles } from "../../tools/dashboards/files.js";
import { generatedFiles } from "../../tools/generate.js";
import { ruleGroups } from "../../tools/rules/groups.js";
import { SCENARIOS } from "../../tools/rules/scenarios/files.js";
import { DEFAULT_SETTINGS } from "../../tools/rules/settings.js";
import type { ApiObject } from "../harness/index.js";

const generated = await generatedFiles();
const manual = readFileSync("docs/alerts.md", "utf8");
const runbooks = readFileSync("docs/runbooks.md", "utf8");
const dashboards: ApiObject[] = Object.values(dashboardFiles()).map((text) => JSON.parse(text));
const runbookDashboard = dashboards.find(({ uid }) => uid === "kube-limbo-runbooks");
const alerts = ruleGroups()
  .flatMap(({ rules }) => rules)
  .filter((rule) => "alert" in rule);

/** A link to a dashboard must name one that exists, and only variables that it has. */
function expectDashboardLink(url: string) {
  const target = dashboards.find(({ uid }) => url.includes(`/d/${uid}?`));
  expect(target, url).toBeDefined();
  const variables = target?.templating.list.map(({ name }: ApiObject) => name);
  for (const [, name] of url.matchAll(/var-(\w+)=/g)) expect(variables, url).toContain(name);
}

test.for(Object.keys(generated))("%s is what `npm run generate` writes", (path) => {
  expect(existsSync(path) && readFileSync(path, "utf8") === generated[path]).toBe(true);
});

test("no dashboard is left that has no source", () => {
  expect(readdirSync("dashboards").sort()).toEqual(Object.keys(dashboardFiles()).sort());
});

describe.for(alerts.map((rule) => [rule.alert, rule] as const))("%s", ([name, { annotations }]) => {
  test("has words, a dashboard and a runbook", () => {
    expect(annotations.summary).toMatch(/\.$/);
    expect(annotations.description).toMatch(/\.$/);
    expectDashboardLink(annotations.dashboard_url ?? "");
    const panel = runbookDashboard?.panels.find(({ title }: ApiObject) => title === name);
    expect(annotations.runbook_url).toContain(`http://localhost:3000/d/kube-limbo-runbooks?viewPanel=${panel.id}{{`);
    expect(panel.options.content).toContain("**Fix.**");
    expect(panel.options.content).not.toContain("](");
    const runbook = runbooks.split(/^#+ /m).find((section) => section.startsWith(`${name}\n`));
    for (const part of ["Means", "Confirm", "Fix", "Cure"]) expect(runbook).toContain(`**${part}.**`);
  });

  test("is listed in docs/alerts.md, with a link to its runbook", () => {
    expect(manual).toContain(`[${name}](runbooks.md#${name.toLowerCase()})`);
  });

  test("has a scenario in which it fires and one in which it does not", () => {
    const fires = SCENARIOS.filter(({ alert }) => alert === name).map((scenario) => scenario.fires.length > 0);
    expect(new Set(fires)).toEqual(new Set([true, false]));
  });
});

test("the manual lists every setting with its default", () => {
  for (const [key, value] of Object.entries(DEFAULT_SETTINGS)) {
    const shown = value === "" ? "none" : `\`${String(value).replaceAll("|", "\\|")}\``;
    expect(manual).toContain(`| \`${key}\` | ${shown} |`);
  }
});

describe.for(
  dashboards.filter((one) => one !== runbookDashboard).map((dashboard) => [dashboard.uid, dashboard] as const),
)("%s", ([, dashboard]) => {
  const panels: ApiObject[] = dashboard.panels.filter(({ type }: ApiObject) => type !== "row");

  test("every panel has its own id and place, a description, a unit and the chosen data source", () => {
    expect(new Set(dashboard.panels.map(({ id }: ApiObject) => id)).size).toBe(dashboard.panels.length);
    const taken = new Set<string>();
    for (const { title, description, datasource, fieldConfig, gridPos } of panels) {
      expect(description, title).toMatch(/\.$/);
      expect(datasource.uid).toBe("$datasource");
      expect(JSON.stringify(fieldConfig), title).toContain('"unit"');
      expect(gridPos.x + gridPos.w, title).toBeLessThanOrEqual(24);
      for (let cell = 0; cell < gridPos.w * gridPos.h; cell++) {
        taken.add(`${gridPos.x + (cell % gridPos.w)},${gridPos.y + Math.floor(cell / gridPos.w)}`);
      }
    }
    expect(taken.size).toBe(panels.reduce((cells, { gridPos }) => cells + gridPos.w * gridPos.h, 0));
  });

  test("uses only variables that it has, and links only to what exists", () => {
    const text = JSON.stringify(dashboard);
    const variables = dashboard.templating.list.map(({ name }: ApiObject) => name);
    for (const [, name] of text.matchAll(/\$\{?([a-z]\w*)/g)) expect(variables).toContain(name);
    const links = text.match(/\/d\/[^"]+/g) ?? [];
    expect(links).not.toEqual([]);
    links.forEach(expectDashboardLink);
  });
});
