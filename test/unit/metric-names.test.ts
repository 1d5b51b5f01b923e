import { existsSync, readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { CONDITIONS, JOB_REASONS, POD_REASONS } from "../../src/model/finding.js";
import { ACTION_NAMES, GUARD_NAMES, MODES, OUTCOMES } from "../../src/model/remediation.js";
import { ruleGroups } from "../../tools/rules/groups.js";
import type { ApiObject } from "../harness/index.js";
import { METRICS } from "../metrics.js";

const rules = ruleGroups().flatMap((group) => group.rules);
const TARGET_LABELS = ["cluster", "job", "instance", "__name__"];
const LABELS = new Map<string, readonly string[]>([
  ...METRICS.map(({ name, labels }) => [name, labels] as const),
  ...METRICS.filter(({ type }) => type === "histogram").flatMap(({ name, labels }) =>
    ["bucket", "sum", "count"].map((part) => [`${name}_${part}`, [...labels, "le"]] as const),
  ),
  ...rules.flatMap((rule) => ("record" in rule ? [[rule.record, ["namespace"]] as const] : [])),
]);
const VALUES: Record<string, readonly string[]> = {
  condition: CONDITIONS,
  reason: [...Object.values(POD_REASONS).flat(), ...JOB_REASONS],
  action: ACTION_NAMES,
  outcome: OUTCOMES,
  guard: GUARD_NAMES,
  mode: MODES,
};

const NAME = /(?<![\w/:-])((?:\w+:)?limbo_[\w:]*\w|process_\w+_(?:bytes|seconds|total))(\*?)(?:\{([^}]*)\})?/g;

/** Unknown metrics, and unknown labels or label values in their selectors. */
function faultsIn(text: string): string[] {
  const faults: string[] = [];
  for (const [, name = "", wildcard, selector = ""] of text.matchAll(NAME)) {
    const labels = LABELS.get(name);
    if (wildcard ? ![...LABELS.keys()].some((known) => known.startsWith(name)) : !labels) faults.push(`no ${name}`);
    for (const [, label = "", values = ""] of selector.matchAll(/(\w+)(?:\s*[=!]~?=?\s*"([^"]*)")?/g)) {
      if (labels && ![...labels, ...TARGET_LABELS].includes(label)) faults.push(`no ${label} on ${name}`);
      const literals = values.split("|").filter((value) => /^[\w-]+$/.test(value));
      for (const value of literals) if (VALUES[label]?.includes(value) === false) faults.push(`no ${label} ${value}`);
    }
  }
  return faults;
}

/** The same, and labels that a query groups by, or that its words show, though none of its metrics has them. */
function faultsInQuery(expr: string, words = ""): string[] {
  const available = [
    ...TARGET_LABELS,
    ...(expr.includes("ALERTS{") ? ["alertname"] : []),
    ...[...expr.matchAll(NAME)].flatMap(([, name = ""]) => LABELS.get(name) ?? []),
    ...[...expr.matchAll(/, "(\w+)", "[^"]+", "\w*", ""\)/g)].map(([, made]) => made),
  ];
  const used = [
    ...[...expr.matchAll(/\b(?:by|on|group_left) \(([^)]+)\)/g)].flatMap(([, list = ""]) => list.split(", ")),
    ...[...words.matchAll(/(?:\$labels\.|__data\.fields\.|\{\{(?=\w+\}\}))(\w+)/g)].map(([, label]) => label),
  ];
  return [...faultsIn(expr), ...used.filter((label) => !available.includes(label)).map((label) => `no ${label}`)];
}

test.for([
  ["limbo_stuck_pod", "", "no limbo_stuck_pod"],
  ["namespace:limbo_orphans:rate", "", "no namespace:limbo_orphans:rate"],
  ['limbo_pods{namespace="a"}', "", "no namespace on limbo_pods"],
  ['limbo_stuck_pods{reason!~"NotReady|Crashloop"}', "", "no reason Crashloop"],
  ["sum by (pod) (limbo_stuck_pods)", "", "no pod"],
  ["limbo_stuck_pods", "{{ $labels.team }}", "no team"],
  ["limbo_stuck_pods", "{{owner}}", "no owner"],
] as const)("the check itself catches %s %s", ([expr, words, fault]) => {
  expect(faultsInQuery(expr, words)).toEqual([fault]);
});

test("the rules name only what the exporter has", () => {
  const faults = rules.flatMap((rule) =>
    faultsInQuery(rule.expr, "alert" in rule ? Object.values(rule.annotations).join(" ") : ""),
  );
  expect(faults).toEqual([]);
});

test.for(readdirSync("dashboards"))("%s names only what the exporter has", (file) => {
  const { panels, templating, annotations } = JSON.parse(readFileSync(`dashboards/${file}`, "utf8"));
  const faults = [
    ...panels.flatMap(({ targets = [], fieldConfig }: ApiObject) =>
      targets.flatMap(({ expr, legendFormat }: ApiObject) =>
        faultsInQuery(expr, JSON.stringify([legendFormat, fieldConfig])),
      ),
    ),
    ...templating.list.flatMap(({ query }: ApiObject) => faultsIn(query)),
    ...annotations.list.flatMap((mark: ApiObject) => faultsInQuery(mark.expr, mark.titleFormat + mark.textFormat)),
  ];
  expect(faults).toEqual([]);
});

const pages = readdirSync("docs").filter((name) => name.endsWith(".md"));

test.for([...pages.map((name) => `docs/${name}`), "README.md"].filter((path) => existsSync(path)))(
  "%s names only what the exporter has",
  (path) => {
    expect(faultsIn(readFileSync(path, "utf8"))).toEqual([]);
  },
);
