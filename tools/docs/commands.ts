import { createProgram } from "../../src/cli/program.js";
import { code, codes, table } from "./markdown.js";

const { commands } = createProgram("kube-limbo", () => {});

export function commandTable(): string {
  return table(
    ["command", "does"],
    commands.map((command) => [
      code(command.name() + command.usage().replace("[options]", "").trimEnd()),
      command.description(),
    ]),
  );
}

/** One row for each flag, however many commands share it. */
export function flagTable(): string {
  const rows = new Map<string, { flags: string; meaning: string; takenBy: string[] }>();
  for (const command of commands) {
    for (const { flags, description, argChoices, defaultValue } of command.options.filter(({ hidden }) => !hidden)) {
      const choices = argChoices ? `: ${codes(argChoices)}` : "";
      const meaning = description + choices + (defaultValue === undefined ? "" : ` (default: ${defaultValue})`);
      const row = rows.get(flags + meaning) ?? { flags, meaning, takenBy: [] };
      row.takenBy.push(command.name());
      rows.set(flags + meaning, row);
    }
  }
  const named = (takenBy: string[]): string => {
    const others = commands.map((command) => command.name()).filter((name) => !takenBy.includes(name));
    return others.length <= 2 ? `all but ${others.join(", ")}` : takenBy.join(", ");
  };
  return table(
    ["flag", "commands", "meaning"],
    [...rows.values()].map(({ flags, meaning, takenBy }) => [code(flags), named(takenBy), meaning]),
  );
}
