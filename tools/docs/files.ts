import { readdirSync, readFileSync } from "node:fs";
import { DEFAULT_SETTINGS, SETTING_MEANINGS } from "../rules/settings.js";
import { commandTable, flagTable } from "./commands.js";
import { configurationTables } from "./configuration.js";
import { code, table } from "./markdown.js";
import { metricTable } from "./metrics.js";
import { platformTable, sidecarTable } from "./platforms.js";
import { valueTable } from "./values.js";

const DOCS = new URL("../../docs/", import.meta.url);
const BLOCK = /(<!-- generated: (\S+) -->\n).*?(<!-- end -->)/gs;

function alertSettingTable(): string {
  const keys = Object.keys(DEFAULT_SETTINGS) as (keyof typeof DEFAULT_SETTINGS)[];
  return table(
    ["key", "default", "meaning"],
    keys.map((key) => [code(key), code(DEFAULT_SETTINGS[key]) || "none", SETTING_MEANINGS[key]]),
  );
}

/** The pages that have a `<!-- generated: NAME -->` block, with each block filled in up to its `<!-- end -->`. */
export function docFiles(): Record<string, string> {
  const tables: Record<string, string> = {
    ...configurationTables(),
    commands: commandTable(),
    flags: flagTable(),
    values: valueTable(),
    metrics: metricTable(),
    "alert-settings": alertSettingTable(),
    platforms: platformTable(),
    sidecars: sidecarTable(),
  };
  const files: Record<string, string> = {};
  for (const page of readdirSync(DOCS).filter((name) => name.endsWith(".md"))) {
    const text = readFileSync(new URL(page, DOCS), "utf8");
    if (!text.includes("<!-- generated: ")) continue;
    files[page] = text.replace(BLOCK, (_, start, name, end) => {
      if (!tables[name]) throw new Error(`docs/${page}: no table is called ${name}`);
      return `${start}\n${tables[name]}\n\n${end}`;
    });
  }
  return files;
}
