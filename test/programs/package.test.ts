import { cpSync, existsSync, readFileSync, symlinkSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { SHIPPED_FILES } from "../../src/files/shipped.js";
import { freePort, output, parseMetrics, program, scratchDir, startDaemon } from "../harness/index.js";

const DUMP = resolve("test/fixtures/dumps/get.json");
const LATER = "--now=2100-01-01T00:00:00Z";
const { version } = JSON.parse(readFileSync("package.json", "utf8"));

/** A repository of the files as they are now, committed or not, and never built. */
const repository = scratchDir("repository");

beforeAll(async () => {
  const files = await output("git", ["ls-files", "-z", "--cached", "--others", "--exclude-standard"]);
  for (const file of files.split("\0").filter(existsSync)) cpSync(file, join(repository, file));
  const git = (...args: string[]) =>
    output("git", ["-c", "user.name=test", "-c", "user.email=test@example.com", ...args], { cwd: repository });
  await git("init");
  await git("add", ".");
  await git("commit", "--no-gpg-sign", "--message=test");
});

function install(prefix: string, ...args: string[]) {
  return output("npm", ["install", `--prefix=${prefix}`, "--prefer-offline", ...args], { cwd: prefix });
}

async function expectWorkingCommands(prefix: string) {
  const options = { cwd: prefix, env: { PATH: [join(prefix, "bin"), process.env.PATH].join(delimiter) } };
  const kubectl = await program("kubectl");
  // Fails if any dependency is missing, even one that the commands below never load.
  await output("npm", ["ls", "--global", "--all", `--prefix=${prefix}`], options);
  expect(await output("kube-limbo", ["--version"], options)).toContain(version);
  expect(await output(kubectl, ["limbo", "--help"], options)).toContain("Usage: kubectl limbo");

  const scan = ["scan", "-f", DUMP, LATER, "-o", "json"];
  const report = JSON.parse(await output("kube-limbo", scan, options));
  expect(report.findings).toContainEqual(expect.objectContaining({ name: "web", reason: "ImagePull" }));
  expect(JSON.parse(await output(kubectl, ["limbo", ...scan], options))).toEqual(report);

  const [port, pagePort] = [await freePort(), await freePort()];
  const serve = startDaemon(
    ["kube-limbo", "serve", "--from-file", DUMP, LATER, `--port=${port}`, `--page-port=${pagePort}`],
    join(prefix, "log"),
    options.env,
  );
  onTestFinished(async () => void (await serve.stop()));
  await serve.until("serve", async () => (await fetch(`http://127.0.0.1:${port}/readyz`)).ok);
  const metrics = parseMetrics(await (await fetch(`http://127.0.0.1:${port}/metrics`)).text());
  expect(metrics.value("limbo_pending_timeout_pods", { namespace: "shop", reason: "ImagePull" })).toBe(1);
  expect(await (await fetch(`http://127.0.0.1:${pagePort}/`)).text()).toContain("ImagePull");
  expect(await serve.stop()).toBe(0);
}

test("installed from `npm pack`, the commands work, and the package holds only what users need", async () => {
  symlinkSync(resolve("node_modules"), join(repository, "node_modules"));
  const tarball = join(repository, (await output("npm", ["pack", "--silent"], { cwd: repository })).trim());
  const prefix = scratchDir("prefix");
  await install(prefix, "--global", tarball);
  await expectWorkingCommands(prefix);

  const installed = join(prefix, "lib/node_modules/kube-limbo");
  const present = (paths: string[]) => paths.filter((path) => existsSync(join(installed, path)));
  const wanted = ["LICENSE", "config.schema.json", "deploy/helm/kube-limbo/Chart.yaml", ...SHIPPED_FILES];
  expect(present(wanted)).toEqual(wanted);
  expect(present(["src", "test", "tools", "rules/tests", "node_modules/typescript"])).toEqual([]);
});

test("installed from a git URL, and again over that, the commands work", async () => {
  const prefix = scratchDir("prefix");
  for (const flags of [["--global"], ["--location=global", "--install-links"]]) {
    // npm 12 refuses git URLs unless they are allowed.
    await install(prefix, ...flags, "--allow-git=root", `git+file://${repository}`);
    await expectWorkingCommands(prefix);
  }
}, 420_000);
