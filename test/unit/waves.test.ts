import { expect, onTestFinished, test, vi } from "vitest";
import { Waves } from "../../src/remediation/waves.js";

test("a wave that is slow to get ready goes ahead, and the pods that it leaves are first in the next", async () => {
  const realNow = Date.now;
  let skipped = 0;
  const now = vi.spyOn(Date, "now").mockImplementation(() => realNow() + skipped);
  onTestFinished(() => now.mockRestore());
  const completed: string[][] = [];
  const holds = {
    heldNames: [] as string[],
    openFor: () => Number.POSITIVE_INFINITY,
    limitAt: () => 1,
    take: async () => String(completed.push([])),
    async use(node, _value, work) {
      holds.heldNames = [node];
      await work();
      holds.heldNames = [];
    },
  };
  const waves = new Waves(holds as never, 10, Date.now, new AbortController().signal);
  const join = (name: string, meanwhile?: () => unknown) =>
    waves.join("node-1", async (hold) => {
      skipped += 6000;
      meanwhile?.();
      expect(await hold({ terminationGraceSeconds: 1 } as never, async () => undefined)).toBeUndefined();
      completed.at(-1)?.push(name);
      return { is: "ended", outcome: "done", message: "", spent: true };
    });

  const results = await Promise.all([join("a", () => join("late")), join("b"), join("c")]);
  await waves.allEnded();

  expect(results.map(({ is }) => is)).toEqual(["ended", "ended", "ended"]);
  expect(completed).toEqual([
    ["a", "b"],
    ["c", "late"],
  ]);
});
