import { existsSync, readdirSync } from "node:fs";
import { defineConfig, type TestProjectInlineConfiguration } from "vitest/config";
import { forgetClusters } from "./test/harness/environment.js";
import { scratchRoot } from "./test/harness/scratch.js";
import { type SkippedTier, summary } from "./test/harness/vitest/summary.js";
import { obstacle, type Tier } from "./test/harness/vitest/tiers.js";

// Workers, and whatever they start, inherit this environment.
forgetClusters(process.env);
process.env.LIMBO_TEST_SCRATCH = scratchRoot();

// The tiers run in this order. Cluster tests mostly wait, so more of their files run at once than there are cores.
const TIERS: { name: Tier; maxWorkers: number; timeout: number }[] = [
  { name: "unit", maxWorkers: 2, timeout: 60_000 },
  { name: "programs", maxWorkers: 2, timeout: 180_000 },
  { name: "cluster", maxWorkers: 4, timeout: 300_000 },
  { name: "isolated", maxWorkers: 3, timeout: 420_000 },
];

function countFiles(tier: Tier): number {
  const dir = new URL(`test/${tier}`, import.meta.url);
  const files = existsSync(dir) ? readdirSync(dir, { recursive: true, encoding: "utf8" }) : [];
  return files.filter((file) => file.endsWith(".test.ts")).length;
}

const skipped: SkippedTier[] = [];
const projects = TIERS.map(({ name, maxWorkers, timeout }, groupOrder): TestProjectInlineConfiguration => {
  // In CI the tier stays in, and its setup fails.
  const reason = process.env.CI === "true" ? undefined : obstacle(name);
  if (reason) skipped.push({ reason, files: countFiles(name) });
  return {
    test: {
      name,
      include: reason ? [] : [`test/${name}/**/*.test.ts`],
      globalSetup: name === "unit" ? [] : ["test/harness/vitest/global-setup.ts"],
      maxWorkers,
      sequence: { groupOrder },
      testTimeout: timeout,
      hookTimeout: timeout,
    },
  };
});

export default defineConfig({
  test: { projects, reporters: ["default", summary(skipped)], teardownTimeout: 60_000 },
});
