import { printable } from "../model/text.js";

/** A spreadsheet runs a cell that starts like a formula, even in quotes. An apostrophe makes it text. */
function cellOf(value: string | number): string {
  if (typeof value === "number") return String(value);
  const text = printable(value).replace(/^(?=\s*[=+\-@])/, "'");
  // In some languages a spreadsheet splits at semicolons, whatever the quotes, and each part is then a cell.
  const whole = text.replace(/;(?=[\s"]*[=+\-@])/g, ";'");
  return /[",;]/.test(whole) ? `"${whole.replaceAll('"', '""')}"` : whole;
}

export function csvLines(header: readonly string[], rows: readonly (readonly (string | number)[])[]): string[] {
  return [header, ...rows].map((row) => row.map(cellOf).join(","));
}
