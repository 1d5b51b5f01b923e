import { dump } from "js-yaml";
import { loadConfig } from "../config/load.js";
import { compileSelector } from "../config/selector.js";
import { endOf, lastChangeOf, type Slim } from "../model/objects.js";
import type { PlannedFinding } from "../model/remediation.js";
import { counted, escapeUnprintable } from "../model/text.js";
import { formatTimestamp, HOUR, latest, type Timestamp } from "../model/time.js";
import { findingsTable } from "../report/table.js";
import { sorted, viewOf } from "../report/view.js";
import type { Store } from "../state/store.js";
import { type CommonFlags, configFor, nowOf, scopeOf, withCluster } from "./flags.js";
import { storeFromCluster, storeFromDumps } from "./snapshot.js";
import { print, screen } from "./terminal.js";

export interface ScanFlags extends CommonFlags {
  filename?: string[];
  output: "table" | "wide" | "json" | "yaml";
  selector?: string;
  now?: string;
  fail?: boolean;
}

function yamlOf(value: object): string {
  const layout = { lineWidth: -1, noRefs: true };
  const plain = dump(value, layout).trimEnd();
  if (escapeUnprintable(plain) === plain) return plain;
  // Only between double quotes does YAML read an escape.
  return escapeUnprintable(dump(value, { ...layout, forceQuotes: true, quoteStyle: "double" }).trimEnd());
}

function render(findings: readonly PlannedFinding[], store: Store, { output, selector }: ScanFlags): string[] {
  if (output === "json") return [escapeUnprintable(JSON.stringify({ findings: findings.map(viewOf) }, null, 2))];
  if (output === "yaml") return [yamlOf({ findings: findings.map(viewOf) })];
  if (findings.length > 0) return findingsTable(findings, store.clock(), output === "wide", screen());
  const seen = `${counted(store.count("pods"), "pod")} and ${counted(store.count("jobs"), "Job")}`;
  const doubt = store.lostKinds.size > 0 ? " Part of the dump could not be read." : "";
  return [`No findings${selector ? " with these labels" : ""} among ${seen}.${doubt}`];
}

export async function scan(flags: ScanFlags): Promise<number> {
  const scope = scopeOf(flags);
  const now = nowOf(flags.now);
  const selects = compileSelector(flags.selector ?? "");
  let newest: Timestamp | undefined;
  const noteTime = (object: Slim): void => {
    if (object.kind === "Pod") newest = latest(newest, lastChangeOf(object), endOf(object));
  };
  const store = flags.filename
    ? await storeFromDumps(
        flags.filename,
        { config: await loadConfig(flags.config), scope, clock: () => now ?? Date.now() },
        { object: noteTime },
      )
    : await withCluster(flags, async (cluster) =>
        storeFromCluster(cluster, {
          config: (await configFor(cluster, flags)).config,
          scope,
          clock: () => now ?? cluster.now(),
        }),
      );
  // The selector filters findings, never inputs: a Job left out would look gone.
  const findings = sorted(store.findings()).filter(({ finding }) => selects(finding.object.labels));
  print(render(findings, store, flags));
  const forPeople = flags.output === "table" || flags.output === "wide";
  if (forPeople && findings.length > 0 && now === undefined && newest !== undefined && Date.now() - newest > HOUR) {
    print([
      `The dump's last change is from ${formatTimestamp(newest)}. If it is that old, give --now the time when it was taken.`,
    ]);
  }
  return flags.fail && findings.length > 0 ? 1 : 0;
}
