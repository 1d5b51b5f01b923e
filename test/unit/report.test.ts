import { describe, expect, test } from "vitest";
import { explainPod } from "../../src/report/explanation.js";
import { explanationText } from "../../src/report/explanation-text.js";
import { findingsTable } from "../../src/report/table.js";
import { sorted } from "../../src/report/view.js";
import { aJob, controlledBy, heldBySidecar, NOW, ofJob, slim, storeOf, withBadImage } from "../builders.js";

function explained(objects, { settings = undefined, events = [] } = {}) {
  const store = storeOf(objects, { settings });
  const { config } = store;
  const explanation = explainPod(store.situationOf(slim(objects[0])), { config, now: NOW });
  return explanationText(explanation, { events, notes: [], config, now: NOW }).join("\n");
}

describe("explain", () => {
  test("names the guards that refuse, and counts the rest", () => {
    expect(explained([withBadImage({ age: 20 })])).toMatch(
      /Guards: +not-due {2}REFUSES: it is due in 40m\n +\d+ other checks passed\n/,
    );
    expect(explained([withBadImage()])).toMatch(/Guards: +\d+ checks passed\n/);
  });
});

describe("the table", () => {
  const table = (findings, wide = false) => findingsTable(findings, NOW, wide, { colour: false, width: undefined });

  test("has no row for a Job that repeats its pod, unless that pod is not shown", () => {
    const findings = sorted(storeOf([heldBySidecar(ofJob()), aJob()]).findings());
    expect(findings.map(({ finding }) => finding.reason)).toEqual(["Succeeded", "PodsInLimbo"]);
    expect(table(findings).join("\n")).not.toContain("PodsInLimbo");
    expect(table(findings.slice(1)).join("\n")).toContain("PodsInLimbo");
  });

  test("shows a few of one owner's 12,000 pods, and every other owner", () => {
    const owner = controlledBy("StatefulSet", "big");
    const many = Array.from({ length: 12_000 }, (_, index) => withBadImage({ name: `big-${index}`, ...owner }));
    const findings = sorted(storeOf([...many, withBadImage({ name: "other" })]).findings());
    const lines = table(findings);
    expect(lines.length).toBeLessThan(24);
    expect(lines).toContainEqual(expect.stringMatching(/^ci +other /));
    expect(lines).toContain(
      "... and 11,990 more pending-timeout/ImagePull of StatefulSet/big in ci; -o wide lists them all",
    );
    expect(table(findings, true).length).toBeGreaterThan(12_000);
  });
});
