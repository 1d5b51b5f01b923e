import { existsSync, readdirSync, readFileSync } from "node:fs";
import { load } from "js-yaml";
import { describe, expect, test } from "vitest";
import { storeFromDumps } from "../../src/cli/snapshot.js";
import { configWith, EVERYWHERE, viewsIn } from "../builders.js";

describe.each(["cases", "safety-cases", "field-cases", "chain-cases"])("%s", (set) => {
  const folder = new URL(`../fixtures/${set}/`, import.meta.url).pathname;

  test.each(readdirSync(folder).filter((name) => name !== "README.md"))("%s", async (name) => {
    const path = (file) => `${folder}${name}/${file}`;
    const { now, findings } = JSON.parse(readFileSync(path("expected.json"), "utf8"));
    const settings = existsSync(path("config.yaml")) ? load(readFileSync(path("config.yaml"), "utf8")) : undefined;
    const setting = { config: configWith(settings), scope: EVERYWHERE, clock: () => Date.parse(now) };

    const store = await storeFromDumps([path("dump.yaml")], setting);

    expect(
      store.count("pods") + store.count("jobs") + store.count("namespaces") + store.count("cronjobs"),
    ).toBeGreaterThan(0);
    const views = viewsIn(store).filter(({ reason }) => reason !== "PodsInLimbo");
    expect(views).toMatchObject(findings.map(({ mentions, wayOut, neverSays, ...finding }) => finding));
    for (const [index, { mentions = [], wayOut = [], neverSays = [] }] of findings.entries()) {
      for (const word of mentions) expect(views[index].detail).toContain(word);
      for (const word of wayOut) expect(views[index].wayOut.map(({ command }) => command).join("\n")).toContain(word);
      for (const word of neverSays) expect(JSON.stringify(views[index])).not.toContain(word);
    }
  });
});
