// The flags by which `scan` and `fix` choose findings.
import { closest } from "fastest-levenshtein";
import { compileSelector } from "../config/selector.js";
import { UserError } from "../model/errors.js";
import { CONDITIONS, JOB_REASONS, OTHER_REASONS, POD_REASONS } from "../model/finding.js";
import { NO_TEAM, teamOf } from "../model/team.js";
import { someOf } from "../model/text.js";
import type { Filter } from "../report/view.js";
import type { Store } from "../state/store.js";

const REASONS: readonly string[] = [...Object.values(POD_REASONS).flat(), ...JOB_REASONS, ...OTHER_REASONS];

export interface FilterFlags {
  selector?: string;
  condition?: string[];
  reason?: string[];
  team?: string[];
}

/** The values of a flag that may be repeated, or given with commas. */
export function listIn(values: readonly string[] | undefined, flag: string): string[] | undefined {
  const names = values?.flatMap((value) => value.split(",")).map((name) => name.trim());
  if (names?.includes("")) throw new UserError(`${flag} has an empty value`);
  return names;
}

function knownIn(values: readonly string[] | undefined, flag: string, known: readonly string[]): string[] | undefined {
  const names = listIn(values, flag);
  const wrong = names?.find((name) => !known.includes(name));
  if (wrong === undefined) return names;
  const meant = known.find((name) => name.toLowerCase() === wrong.toLowerCase()) ?? closest(wrong, known);
  throw new UserError(`${flag}: there is no "${wrong}"; did you mean ${meant}?`);
}

export function hasFilters({ selector, condition, reason, team }: FilterFlags): boolean {
  return [selector, condition, reason, team].some((flag) => flag !== undefined);
}

/**
 * Checks the flags at once, and gives the test once there is a store. It filters findings, never inputs: a Job that
 * was left out would look gone.
 */
export function compileFilters(flags: FilterFlags): (store: Store) => Filter {
  const selects = compileSelector(flags.selector ?? "");
  const conditions = knownIn(flags.condition, "--condition", CONDITIONS);
  const reasons = knownIn(flags.reason, "--reason", REASONS);
  const teams = listIn(flags.team, "--team");
  return ({ namespaces, config }) => {
    const teamIn = (namespace: string): string => teamOf(namespaces.get(namespace), config) ?? NO_TEAM;
    // Refuse an unknown team, or a typo would report no findings.
    const known = new Set([...namespaces.keys()].map(teamIn)).add(NO_TEAM);
    const unknown = teams?.find((team) => !known.has(team));
    if (unknown !== undefined)
      throw new UserError(
        `--team: no namespace that was read has the label ${config.teamLabel}=${unknown}; there are ${someOf([...known].sort())}`,
      );
    return ({ object, condition, reason }) =>
      selects(object.labels) &&
      (conditions?.includes(condition) ?? true) &&
      (reasons?.includes(reason) ?? true) &&
      (teams?.includes(teamIn(object.namespace)) ?? true);
  };
}
