import { createInterface } from "node:readline";
import { escapeUnprintable, printable } from "../model/text.js";
import type { Screen } from "../report/columns.js";

export function screen(): Screen {
  const { isTTY, columns } = process.stdout;
  return { colour: isTTY && !process.env.NO_COLOR && process.env.TERM !== "dumb", width: isTTY ? columns : undefined };
}

export function print(lines: readonly string[]): void {
  process.stdout.write(`${lines.join("\n")}\n`);
}

export function printJson(value: object): void {
  print([escapeUnprintable(JSON.stringify(value, null, 2))]);
}

export function printLine(text: string): void {
  print([printable(text)]);
}

export async function confirmed(question: string, stream: NodeJS.WriteStream): Promise<boolean> {
  stream.write(`${question} [y/N] `);
  const input = createInterface({ input: process.stdin, terminal: false });
  try {
    for await (const answer of input) return /^y(es)?$/i.test(answer.trim());
    stream.write("\n");
    return false;
  } finally {
    input.close();
    process.stdin.destroy();
  }
}

export function warn(message: string): void {
  process.stderr.write(`kube-limbo: ${printable(message)}\n`);
}

const QUICK_ENOUGH_MS = 1000;

/** One line that rewrites itself, only on a terminal and only once the wait is long. */
export function progressLine(): { show(text: string): void; clear(): void } {
  const startedAt = performance.now();
  let shown = false;
  return {
    show: (text) => {
      if (!process.stderr.isTTY || performance.now() - startedAt < QUICK_ENOUGH_MS) return;
      shown = true;
      process.stderr.write(`\r\u001b[K${text}`);
    },
    clear: () => {
      if (shown) process.stderr.write("\r\u001b[K");
      shown = false;
    },
  };
}
