import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { load } from "js-yaml";
import { expect, test } from "vitest";
import { VERSION } from "../../src/cli/version.js";
import { PLATFORMS, SHIPPED_FILES } from "../../src/files/shipped.js";
import { RELEASE, runStep } from "../deploy/workflow.js";
import { type ApiObject, program, run, scratchDir } from "../harness/index.js";

const GITHUB = {
  GITHUB_SERVER_URL: "https://git.example.com",
  GITHUB_REPOSITORY: "Ops/Kube-Limbo",
  GITHUB_REPOSITORY_OWNER: "Ops",
};

test.for(["ci", "release"])("actionlint finds nothing wrong with the %s workflow", async (name) => {
  const result = await run(await program("actionlint"), ["-no-color", `.github/workflows/${name}.yml`]);

  expect(result).toEqual({ code: 0, stdout: "", stderr: "" });
});

test("the image has the Node.js that the release checks for IPv6 certificates", async () => {
  expect(readFileSync("Dockerfile", "utf8")).toContain(`/node:${RELEASE.env.NODE_VERSION}-slim`);
  await expect(runStep("Check that this Node.js matches an IPv6 address", {})).resolves.toBe("");
});

test("the image gets every file that the program reads", () => {
  const allowed = readFileSync(".dockerignore", "utf8").split("\n");
  expect([...SHIPPED_FILES, PLATFORMS].filter((path) => !allowed.includes(`!${path}`))).toEqual([]);
});

test("the image and the chart are named after the repository, and a tag must be the package's version", async () => {
  const GITHUB_ENV = join(scratchDir(), "env");
  const tagged = (GITHUB_REF_NAME: string) => runStep("Check the tag", { ...GITHUB, GITHUB_ENV, GITHUB_REF_NAME });
  await expect(tagged("v99.0.0")).rejects.toThrow(`The tag is v99.0.0, but package.json says ${VERSION}.`);
  await tagged(`v${VERSION}`);
  expect(readFileSync(GITHUB_ENV, "utf8")).toBe(
    `VERSION=${VERSION}\nIMAGE=ghcr.io/ops/kube-limbo\nCHARTS=oci://ghcr.io/ops/charts\n`,
  );
});

function releaseOf(files: string[]) {
  const RUNNER_TEMP = scratchDir("runner");
  const folder = join(RUNNER_TEMP, "release");
  mkdirSync(folder);
  for (const file of files) writeFileSync(join(folder, file), file);
  return { folder, written: runStep("Write the checksums", { ...GITHUB, RUNNER_TEMP }) };
}

test("every file has a checksum, and the krew manifest has every executable with its own", async () => {
  const platforms: string[] = RELEASE.jobs.executable.strategy.matrix.include.map(({ platform }) => platform).sort();
  const files = [...platforms.map((platform) => `kube-limbo-${platform}.tar.gz`), `kube-limbo-chart-${VERSION}.tgz`];
  const { folder, written } = releaseOf(files);
  await written;

  const checked = await run("sha256sum", ["--check", "checksums.txt"], { cwd: folder });
  expect(checked.stdout.trim().split("\n").sort()).toEqual(files.map((file) => `${file}: OK`).sort());
  const { metadata, spec } = load(readFileSync(join(folder, "limbo.yaml"), "utf8")) as ApiObject;
  expect([metadata.name, spec.version]).toEqual(["limbo", `v${VERSION}`]);
  expect(spec.platforms).toEqual(
    platforms.map((platform, index) => {
      const [os, arch] = platform.split("-");
      return {
        selector: { matchLabels: { os, arch } },
        uri: `https://git.example.com/Ops/Kube-Limbo/releases/download/v${VERSION}/${files[index]}`,
        sha256: createHash("sha256").update(files[index]).digest("hex"),
        bin: os === "windows" ? "kube-limbo.exe" : "kube-limbo",
      };
    }),
  );
});

test("a release with no executable stops", async () => {
  await expect(releaseOf([`kube-limbo-${VERSION}.tgz`]).written).rejects.toThrow("names no kube-limbo-OS-ARCH.tar.gz");
});
