import { formatSize, LARGEST_OBJECT } from "../files/limits.js";
import { type ParsedYaml, parseYaml } from "../files/yaml.js";
import { UserError } from "../model/errors.js";
import { isFields } from "../model/fields.js";

/** A part of a document that parses by itself. */
export interface Piece {
  line: number;
  text: string;
}

const ANCHOR = /(?<=[:,[-] |\[)&([\w.-]+)/g;
const ALIAS = /(?<=[\s,[])\*([\w.-]+)/g;
const MAX_REPARSED = 4 * LARGEST_OBJECT;

/**
 * Parses a list's items one by one. An item can have an alias to an anchor in an earlier one, as PyYAML writes them:
 * it is then parsed again, together with the items that it needs.
 */
export function itemParser(head: Piece): (item: Piece) => ParsedYaml {
  const definedIn = new Map<string, Piece>();
  let cost = 0;

  const charge = (text: string, line: number): void => {
    cost += text.length;
    if (cost <= MAX_REPARSED) return;
    throw new UserError(
      `line ${line}: YAML aliases between items repeat more than the limit of ${formatSize(MAX_REPARSED)}`,
    );
  };

  const parseWithAnchors = (item: Piece): ParsedYaml => {
    const needed = new Set([item]);
    for (const { text } of needed) {
      for (const [, name = ""] of text.matchAll(ALIAS)) needed.add(definedIn.get(name) ?? item);
    }
    const texts = [head, ...[...needed].sort((a, b) => a.line - b.line)].map(({ text }) => text);
    const text = texts.join("");
    charge(text, item.line);
    const parsed = parseYaml(text, item.line - texts.slice(0, -1).join("").split("\n").length + 1);
    if (parsed.is === "broken") return parsed;
    const [list] = parsed.documents;
    const items = isFields(list) ? list.items : list;
    return { is: "parsed", documents: [Array.isArray(items) ? items.slice(-1) : []] };
  };

  return (item) => {
    let parsed = parseYaml(item.text, item.line);
    if (parsed.is === "broken" && parsed.why.includes("unidentified alias")) parsed = parseWithAnchors(item);
    const anchors = parsed.is === "parsed" && item.text.includes("&") ? [...item.text.matchAll(ANCHOR)] : [];
    if (anchors.length > 0) charge(item.text, item.line);
    for (const [, name = ""] of anchors) definedIn.set(name, item);
    return parsed;
  };
}
