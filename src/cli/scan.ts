import { dump } from "js-yaml";
import { listEvents } from "../cluster/reads.js";
import { loadConfig } from "../config/load.js";
import { compileSelector } from "../config/selector.js";
import { UserError } from "../model/errors.js";
import { inScope } from "../model/feed.js";
import { endOf, lastChangeOf, type Slim } from "../model/objects.js";
import type { PlannedFinding } from "../model/remediation.js";
import { escapeUnprintable } from "../model/text.js";
import { formatTimestamp, HOUR, latest, type Timestamp } from "../model/time.js";
import { viewOf } from "../report/finding-view.js";
import { findingsTable } from "../report/table.js";
import { seenText, soonText, sorted } from "../report/view.js";
import { viewpointOf } from "../report/way-out.js";
import { readCauses } from "../state/event-reader.js";
import type { Store } from "../state/store.js";
import { Uncounted } from "../state/uncounted.js";
import { type CommonFlags, configFor, nowOf, scopeOf, withCluster } from "./flags.js";
import { flagsToPassOn } from "./pass-on.js";
import { type Setting, storeFromCluster, storeFromDumps } from "./snapshot.js";
import { print, screen, warn } from "./terminal.js";

export interface ScanFlags extends CommonFlags {
  filename?: string[];
  output: "table" | "wide" | "json" | "yaml";
  selector?: string;
  now?: string;
  allKinds?: boolean;
  fail?: boolean;
}

type Selects = ReturnType<typeof compileSelector>;

interface Scanned {
  store: Store;
  uncounted: Uncounted | undefined;
  hint?: string;
}

/** Only a table says what is not counted. */
function uncountedFor({ output }: ScanFlags, setting: Setting): Uncounted | undefined {
  return output === "table" || output === "wide" ? new Uncounted(setting) : undefined;
}

function yamlOf(value: object): string {
  const layout = { lineWidth: -1, noRefs: true };
  const plain = dump(value, layout).trimEnd();
  if (escapeUnprintable(plain) === plain) return plain;
  // Only between double quotes does YAML read an escape.
  return escapeUnprintable(dump(value, { ...layout, forceQuotes: true, quoteStyle: "double" }).trimEnd());
}

async function scanDumps(paths: readonly string[], flags: ScanFlags): Promise<Scanned> {
  const [scope, now] = [scopeOf(flags), nowOf(flags.now)];
  const setting = { config: await loadConfig(flags.config), scope, clock: () => now ?? Date.now() };
  const uncounted = uncountedFor(flags, setting);
  let newest: Timestamp | undefined;
  const object = (object: Slim): void => {
    if (object.kind === "Pod") newest = latest(newest, lastChangeOf(object), endOf(object));
    uncounted?.add(object);
  };
  const store = await storeFromDumps(paths, setting, { object });
  const unseen = scope.only?.find((name) => inScope(scope, name) && !store.hasSeen(name));
  if (unseen !== undefined) throw new UserError(`the dump has nothing in the namespace ${unseen}`);
  if (now !== undefined || newest === undefined || Date.now() - newest <= HOUR) return { store, uncounted };
  const hint = `The dump's last change is from ${formatTimestamp(newest)}. If it is that old, give --now the time when it was taken.`;
  return { store, uncounted, hint };
}

function scanCluster(flags: ScanFlags, selects: Selects): Promise<Scanned> {
  const [scope, now] = [scopeOf(flags), nowOf(flags.now)];
  return withCluster(flags, async (cluster) => {
    const { config } = await configFor(cluster, flags);
    const setting = { config, scope, clock: () => now ?? cluster.now() };
    const uncounted = uncountedFor(flags, setting);
    const store = await storeFromCluster(cluster, setting, { allKinds: flags.allKinds, object: uncounted?.add });
    const warning = await readCauses(store, (object) => listEvents(cluster, object), selected(store, selects));
    if (warning) warn(warning);
    store.sweep();
    return { store, uncounted };
  });
}

/** The selector filters findings, never inputs: a Job left out would look gone. */
function selected(store: Store, selects: Selects): PlannedFinding[] {
  return sorted(store.findings()).filter(({ finding }) => selects(finding.object.labels));
}

export async function scan(flags: ScanFlags): Promise<number> {
  const { output, selector, filename } = flags;
  const selects = compileSelector(selector ?? "");
  const { store, uncounted, hint } = await (filename ? scanDumps(filename, flags) : scanCluster(flags, selects));
  const findings = selected(store, selects);
  if (output === "json" || output === "yaml") {
    const viewpoint = viewpointOf(store, flagsToPassOn(flags));
    const list = { findings: findings.map((each) => viewOf(each, viewpoint)) };
    print([output === "json" ? escapeUnprintable(JSON.stringify(list, null, 2)) : yamlOf(list)]);
  } else {
    const doubt = store.lostKinds.size > 0 ? " Part of the dump could not be read." : "";
    const none = `No findings${selector ? " with these labels" : ""} among ${seenText(store, scopeOf(flags))}.${doubt}`;
    const lines =
      findings.length > 0 ? [...findingsTable(findings, store.clock(), output === "wide", screen()), hint] : [none];
    print(
      [...lines, soonText(store, selects), uncounted?.describe(store, selects)].filter((line) => line !== undefined),
    );
  }
  return flags.fail && findings.length > 0 ? 1 : 0;
}
