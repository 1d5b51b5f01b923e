import { dump } from "js-yaml";
import { listEvents } from "../cluster/reads.js";
import type { Config } from "../config/config.js";
import { loadConfig } from "../config/load.js";
import { compileSelector } from "../config/selector.js";
import { readValues } from "../doctor/values.js";
import { UserError } from "../model/errors.js";
import type { Scope } from "../model/feed.js";
import { inScope } from "../model/feed.js";
import { endOf, lastChangeOf, type Slim } from "../model/objects.js";
import type { PlannedFinding } from "../model/remediation.js";
import { escapeUnprintable, printable } from "../model/text.js";
import { formatTimestamp, HOUR, latest, type Timestamp } from "../model/time.js";
import { viewOf } from "../report/finding-view.js";
import { findingsTable } from "../report/table.js";
import { type Filter, nameOf, seenText, soonText, sorted, upcomingIn } from "../report/view.js";
import { viewpointOf } from "../report/way-out.js";
import { readCauses } from "../state/event-reader.js";
import type { Store } from "../state/store.js";
import { Uncounted } from "../state/uncounted.js";
import { compileFilters, type FilterFlags, hasFilters } from "./filters.js";
import { type CommonFlags, configFor, nowOf, scopeOf, withCluster, withDecision } from "./flags.js";
import { flagsToPassOn, programName } from "./pass-on.js";
import { type Setting, storeFromCluster, storeFromDumps } from "./snapshot.js";
import { print, printJson, screen, warn } from "./terminal.js";

export interface ScanFlags extends CommonFlags, FilterFlags {
  filename?: string[];
  output: "table" | "wide" | "json" | "yaml" | "name";
  values?: string;
  now?: string;
  allKinds?: boolean;
  fail?: boolean;
}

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

/** With `--values`, the chart's configuration, and its namespaces unless the flags name some. */
async function choiceOf(flags: ScanFlags): Promise<{ config?: Config; scope: Scope }> {
  const scope = scopeOf(flags);
  if (flags.values === undefined) return { scope };
  const release = await readValues(flags.values);
  // The exporter never acts outside its namespaces, even if the flags look there.
  const { remediation } = release.config;
  const isExcluded = (name: string): boolean => remediation.isExcluded(name) || !inScope(release.scope, name);
  const config = withDecision({ ...release.config, remediation: { ...remediation, isExcluded } }, flags);
  if (scope.only || flags.allNamespaces) return { config, scope };
  return { config, scope: { only: release.scope.only, except: [...release.scope.except, ...scope.except] } };
}

async function scanDumps(paths: readonly string[], flags: ScanFlags): Promise<Scanned> {
  const now = nowOf(flags.now);
  const { scope, config = withDecision(await loadConfig(flags.config), flags) } = await choiceOf(flags);
  const setting = { config, scope, clock: () => now ?? Date.now() };
  const uncounted = uncountedFor(flags, setting);
  let newest: Timestamp | undefined;
  const object = (object: Slim): void => {
    if (object.kind === "Pod") newest = latest(newest, lastChangeOf(object), endOf(object));
    if (object.kind === "CronJob") newest = latest(newest, object.lastScheduledAt);
    uncounted?.add(object);
  };
  const store = await storeFromDumps(paths, setting, { object });
  const unseen = scopeOf(flags).only?.find((name) => inScope(scope, name) && !store.hasSeen(name));
  if (unseen !== undefined) throw new UserError(`the dump has nothing in the namespace ${unseen}`);
  if (now !== undefined || newest === undefined || Date.now() - newest <= HOUR) return { store, uncounted };
  const hint = `The dump's last change is from ${formatTimestamp(newest)}. If it is that old, give --now the time when it was taken.`;
  return { store, uncounted, hint };
}

async function scanCluster(flags: ScanFlags, filterFor: (store: Store) => Filter): Promise<Scanned> {
  const now = nowOf(flags.now);
  const { scope, config: given } = await choiceOf(flags);
  return withCluster(flags, async (cluster) => {
    const config = given ?? (await configFor(cluster, flags)).config;
    const setting = { config, scope, clock: () => now ?? cluster.now() };
    const uncounted = uncountedFor(flags, setting);
    const store = await storeFromCluster(cluster, setting, { allKinds: flags.allKinds, object: uncounted?.add });
    const warning = await readCauses(store, (object) => listEvents(cluster, object), selected(store, filterFor(store)));
    if (warning) warn(warning);
    store.sweep();
    return { store, uncounted };
  });
}

function selected(store: Store, wanted: Filter): PlannedFinding[] {
  return sorted(store.findings()).filter(({ finding }) => wanted(finding));
}

/** As kubectl and `explain` take it, with its namespace first unless `-n` has named just one. */
function qualifiedNameOf(object: Slim, { only }: Scope): string {
  const name = object.kind === "Pod" ? `pod/${object.name}` : nameOf(object);
  const needsNamespace = only?.length !== 1 && object.namespace !== "" && object.kind !== "Namespace";
  return printable(needsNamespace ? `${object.namespace}/${name}` : name);
}

export async function scan(flags: ScanFlags): Promise<number> {
  const { output, filename } = flags;
  const filterFor = compileFilters(flags);
  const { store, uncounted, hint } = await (filename ? scanDumps(filename, flags) : scanCluster(flags, filterFor));
  const wanted = filterFor(store);
  const findings = selected(store, wanted);
  if (output === "name") {
    if (findings.length > 0) print(findings.map(({ finding }) => qualifiedNameOf(finding.object, scopeOf(flags))));
  } else if (output === "json" || output === "yaml") {
    const viewpoint = viewpointOf(store, flagsToPassOn(flags), programName());
    const upcoming = upcomingIn(store, wanted).map((each) => ({
      ...viewOf(each, viewpoint, []),
      graceEndsAt: formatTimestamp(each.graceEndsAt),
    }));
    const list = { findings: findings.map((each) => viewOf(each, viewpoint)), upcoming };
    if (output === "json") printJson(list);
    else print([yamlOf(list)]);
  } else {
    const doubt = store.lostKinds.size > 0 ? " Part of the dump could not be read." : "";
    const which =
      flags.selector && !(flags.condition ?? flags.reason ?? flags.team) ? " with these labels" : " that match";
    const none = `No findings${hasFilters(flags) ? which : ""} among ${seenText(store, scopeOf(flags))}.${doubt}`;
    const lines =
      findings.length > 0
        ? [
            ...findingsTable(
              findings,
              store.clock(),
              output === "wide",
              screen(),
              flags.grace && ` --grace ${flags.grace}`,
            ),
            hint,
          ]
        : [none];
    const rest = uncounted?.describe(store, compileSelector(flags.selector ?? ""));
    const soon = soonText(store, wanted);
    const sooner =
      findings.length === 0 && flags.grace === undefined ? " To list what can be cleared now, add --grace 0s." : "";
    print([...lines, soon && soon + sooner, rest].filter((line) => line !== undefined));
  }
  return flags.fail && findings.length > 0 ? 1 : 0;
}
