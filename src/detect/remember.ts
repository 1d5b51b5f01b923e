import type { Config } from "../config/config.js";

/** Remembers the last answer. Detection asks the same about one object a dozen times, and objects never change. */
export function rememberingLast<Subject, Answer>(
  compute: (object: Subject, config: Config) => Answer,
): (object: Subject, config: Config) => Answer {
  let last: { object: Subject; config: Config; answer: Answer } | undefined;
  return (object, config) => {
    if (last?.object !== object || last.config !== config) last = { object, config, answer: compute(object, config) };
    return last.answer;
  };
}
