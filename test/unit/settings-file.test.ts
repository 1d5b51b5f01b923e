import { expect, test } from "vitest";
import { readSettingsFile } from "../../src/files/settings-file.js";
import { refusalOf, save } from "../fixtures/dumps/reading.js";
import { scratchDir } from "../harness/scratch.js";

const TEXT = "clusterName: zürich\ngrace:\n  stuck: 15m\n";
const DATA = { clusterName: "zürich", grace: { stuck: "15m" } };

test.each(
  Object.entries({
    YAML: TEXT,
    JSON: JSON.stringify(DATA),
    "JSON indented with tabs": JSON.stringify(DATA, null, "\t"),
    "a BOM and CRLF": `\ufeff${TEXT.replaceAll("\n", "\r\n")}`,
    "UTF-16LE": Buffer.from(`\ufeff${TEXT}`, "utf16le"),
    "text that names a character set": `# <meta charset="latin1">\n${TEXT}`,
    "UTF-16BE": Buffer.from(`\ufeff${TEXT}`, "utf16le").swap16(),
    "a code fence": `\`\`\`yaml\n${TEXT}\`\`\`\n`,
    "a shell prompt": `$ cat limbo.yaml\n${TEXT}$ `,
    "no-break spaces": TEXT.replaceAll(" ", "\u00a0"),
    "empty documents around it": `---\n# ours\n---\n${TEXT}---\n`,
    "a merge": "clusterName: zürich\ngrace:\n  <<: {stuck: 15m}\n",
  }),
)("%s gives the same settings", async (_, content) => {
  expect(await readSettingsFile(save(content))).toEqual(DATA);
});

test.each(["", "\n\n", "# nothing yet\n", "---\n", "\ufeff"])("%j holds no settings", async (content) => {
  expect(await readSettingsFile(save(content))).toBeUndefined();
});

test("text that looks like a prompt, a fence or a comment is kept inside a value", async () => {
  const advice = "Run:\n$ kubectl get pods\n```\n// done\n";
  expect(await readSettingsFile(save(`advice: |\n${advice.replace(/^(?=.)/gm, "  ")}`))).toEqual({ advice });
  expect(await readSettingsFile(save("advice: |\n  Run:\n  ```\n"))).toEqual({ advice: "Run:\n```\n" });
});

const bomb = Array.from({ length: 12 }, (_, n) => `a${n + 1}: &a${n + 1} [${`*a${n}, `.repeat(9)}]`).join("\n");

test.each([
  [`${TEXT}  stuck: 1m\n`, 'line 4: the key "stuck" is given twice'],
  ['{"mode": 1,\n "mode": 2}', 'line 2: the key "mode" is given twice'],
  ["```\ngrace:\n\tstuck: 15m\n```", "line 3: a tab in the indentation"],
  [`---\n${TEXT}---\nteamLabel: team\n`, "line 5: a second YAML document"],
  ['// ours\n{"a": 1}', "line 1: a comment starts with #"],
  ["a: 1\nb: [1\nc: 2\n", "line 3: "],
  [`a0: &a0 x\n${bomb}`, "line 1: YAML aliases expand"],
  [`a: ${"[".repeat(5000)}`, "line 1: nested deeper than the limit of 100"],
  [Buffer.from(TEXT, "utf16le"), "is binary, or is not UTF-8 and has no byte order mark"],
  ["#".repeat(2 ** 20 + 1), "larger than the limit of 1 MiB"],
])("fault %# is one line with the file and the cause", async (content, message) => {
  const path = save(content);
  expect(await refusalOf(readSettingsFile(path))).toContain(`${path}: ${message}`);
});

test("a missing file and a folder are named", async () => {
  const folder = scratchDir();
  expect(await refusalOf(readSettingsFile("no/such.yaml"))).toBe("no/such.yaml: no such file");
  expect(await refusalOf(readSettingsFile(folder))).toBe(`${folder}: is a folder, not a file`);
});
