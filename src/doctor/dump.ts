// Doctor with no cluster: the configuration, and what it would do to the objects of a dump.
import type { Config } from "../config/config.js";
import { UserError } from "../model/errors.js";
import { inScope, type Scope } from "../model/feed.js";
import type { Store } from "../state/store.js";
import { attempt, type Check, failure, failureOf, skipped } from "./check.js";
import { type ConfigSource, checkConfiguration, chooseSubject, type Subject } from "./configuration.js";
import { checkRuleMatches, summarizePlans } from "./plans.js";

export interface DumpOptions {
  source: ConfigSource;
  /** Undefined unless a flag gives it. */
  scope: Scope | undefined;
  read(setting: { config: Config; scope: Scope }): Promise<Store>;
}

export async function checkDump({ source, scope: flagged, read }: DumpOptions): Promise<Check[]> {
  let subject: Subject;
  try {
    subject = await chooseSubject(source, undefined);
  } catch (error) {
    return [failureOf("configuration", error, "Correct the file. docs/configuration.md lists every key.")];
  }
  const { config } = subject;
  const scope = flagged ?? subject.scope ?? { only: undefined, except: [] };
  const plans = async (): Promise<Check[]> => {
    const store = await read({ config, scope });
    const unseen = flagged?.only?.find((name) => inScope(scope, name) && !store.hasSeen(name));
    if (unseen !== undefined) throw new UserError(`the dump has nothing in the namespace ${unseen}`);
    const damage = failure("dump", "part of it could not be read, so findings may be missing", "Take the dump again.");
    return [
      ...(store.lostKinds.size > 0 ? [damage] : []),
      ...checkRuleMatches(store, config),
      ...summarizePlans(store, config),
    ];
  };
  return [
    ...(await checkConfiguration(subject, subject.scope ?? scope, false)),
    ...(await attempt("dump", plans)),
    skipped("cluster", "a dump shows no permissions, admission policies or alerts"),
  ];
}
