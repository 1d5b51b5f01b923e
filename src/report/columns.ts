import { printable } from "../model/text.js";

const GAP = "   ";
const MIN_LAST_COLUMN_WIDTH = 60;
const STYLES = { bold: "1", dim: "2", red: "31", green: "32", yellow: "33" } as const;

export type Style = keyof typeof STYLES;
export type Cell = string | { text: string; style: Style };

export interface Screen {
  colour: boolean;
  /** Undefined where lines may be of any length, as in a pipe. */
  width: number | undefined;
}

export function paint(text: string, style: Style, { colour }: Screen): string {
  return colour ? `\u001b[${STYLES[style]}m${text}\u001b[0m` : text;
}

/** Aligns rows under a header. On a screen, the last column is cut to fit if that leaves enough of it. */
export function alignColumns(header: readonly string[], rows: readonly (readonly Cell[])[], screen: Screen): string[] {
  const table = [header.map((text): Cell => ({ text, style: "bold" })), ...rows].map((row) =>
    row.map((cell) => ({
      text: printable(typeof cell === "string" ? cell : cell.text),
      style: typeof cell === "string" ? undefined : cell.style,
    })),
  );
  const widths = header.map((_, column) =>
    table.reduce((widest, row) => Math.max(widest, row[column]?.text.length ?? 0), 0),
  );
  const last = header.length - 1;
  const room = (screen.width ?? 0) - widths.slice(0, last).reduce((sum, width) => sum + width + GAP.length, 0);
  const cutToFit = (text: string): string =>
    room >= MIN_LAST_COLUMN_WIDTH && text.length > room ? `${text.slice(0, room - 3)}...` : text;
  return table.map((row) =>
    row
      .map(({ text, style }, column) => {
        const shown = column === last ? cutToFit(text) : text;
        const padding = column === last ? "" : " ".repeat((widths[column] ?? 0) - text.length);
        return (style ? paint(shown, style, screen) : shown) + padding;
      })
      .join(GAP)
      .trimEnd(),
  );
}
