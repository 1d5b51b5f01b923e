import { symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CLI, output, program, runCli, scratchDir, scratchFile } from "../harness/index.js";

const folder = scratchDir("completion");
writeFileSync(join(folder, "saved-dump.yaml"), "");

/** What is typed before Tab, and the word that it must become. */
const CASES = [
  ["hist", "history"],
  ["--vers", "--version"],
  ["history --b", "--by"],
  ["history --by te", "team"],
  ["history --by=te", "--by=team"],
  ["history --since 1h -o c", "csv"],
  ["scan -o y", "yaml"],
  ["scan -f sav", "saved-dump.yaml"],
  ["scan --context sav", "sav"],
  ["completion z", "zsh"],
];
const WORDS = CASES.map(([, word]) => word);

async function scriptFor(shell) {
  return scratchFile("_kube-limbo", (await runCli(["completion", shell])).stdout);
}

test.for([
  ["bash", async () => "bash --norc -i", (file) => `source ${file}`],
  ["zsh", async () => `${await program("zsh")} -fi`, (file) => `autoload compinit; compinit -uD; source ${file}`],
  [
    "zsh",
    async () => `${await program("zsh")} -fi`,
    (file) => `fpath+=${join(file, "..")}; autoload compinit; compinit -uD`,
  ],
])("Tab completes commands, flags, values and files in %s (%#)", async ([shell, start, load]) => {
  const result = join(scratchDir(), "words");
  const lines = [
    load(await scriptFor(shell)),
    `kube-limbo() { echo "\${@: -1}" >> ${result}; }`,
    ...CASES.map(([typed]) => `kube-limbo ${typed}\t`),
    "exit",
  ];
  const env = { HOME: scratchDir(), TERM: "vt100" };
  await output("script", ["-qec", await start(), "/dev/null"], { input: `${lines.join("\n")}\n`, cwd: folder, env });
  expect((await output("cat", [result])).trim().split("\n")).toEqual(WORDS);
});

test("fish offers the same words", async () => {
  const asks = CASES.map(([typed]) => `echo (complete -C 'kube-limbo ${typed}' | cut -f1)[1]`);
  const script = [`source ${await scriptFor("fish")}`, ...asks].join("\n");
  const offered = await output(await program("fish"), ["--no-config", "-c", script], { cwd: folder });
  expect(offered.split("\n").slice(0, -1)).toEqual(WORDS.map((word) => (word === "sav" ? "" : word)));
});

test("kubectl's own completion reaches the plugin's commands and values", async () => {
  const bin = scratchDir("bin");
  for (const name of ["kubectl-limbo", "kubectl_complete-limbo"]) symlinkSync(CLI, join(bin, name));
  const complete = async (...words) =>
    output(await program("kubectl"), ["__complete", "limbo", ...words], {
      env: { PATH: `${bin}:${process.env.PATH}` },
    });

  expect(await complete("hist")).toBe("history\n:4\n");
  expect(await complete("history", "--by", "")).toBe("team\nnamespace\nowner\n:4\n");
  expect(await complete("history", "--by=o")).toBe("owner\n:4\n");
  expect(await complete("scan", "-f", "")).toBe(":0\n");
});
