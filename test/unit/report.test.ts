import { describe, expect, test } from "vitest";
import { explainPod } from "../../src/report/explanation.js";
import { explanationText } from "../../src/report/explanation-text.js";
import { NOW, slim, storeOf, withBadImage } from "../builders.js";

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
