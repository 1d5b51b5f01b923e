import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { readSchedule } from "../../src/model/schedule.js";

const ROWS = readFileSync(new URL("../fixtures/schedules.tsv", import.meta.url), "utf8")
  .split("\n")
  .filter((line) => line && !line.startsWith("#"))
  .map((line) => line.split("\t"));

function answerTo([text, zone, after]) {
  const schedule = readSchedule(JSON.parse(text), zone || undefined);
  if (typeof schedule === "string") return "invalid";
  let time = Date.parse(after);
  const minutes = (run) => new Date(run).toISOString().replace(/(:00)?\.000Z/, "");
  const runs = [1, 2, 3].map(() => {
    time &&= schedule.next(time);
    return time ? minutes(time) : "never";
  });
  return runs.join(" ");
}

/** Their clocks skip midnight. */
const isOdd = ([, zone]) => /Santiago|Havana|Cairo/.test(zone);

test("a schedule gives the runs that the CronJob controller's library gives", () => {
  const rows = ROWS.filter((row) => !isOdd(row));
  expect(rows.length).toBeGreaterThan(200);
  expect(rows.map((row) => [...row.slice(0, 3), answerTo(row)].join(" "))).toEqual(rows.map((row) => row.join(" ")));
});

test("where the library is erratic, it gives no run that the library does not", () => {
  const rows = ROWS.filter(isOdd);
  const invents = (row) =>
    answerTo(row)
      .split(" ")
      .some((run) => run < row[3].split(" ")[2] && !row[3].includes(run));
  expect(rows.filter(invents)).toEqual([]);
  expect(rows.filter((row) => answerTo(row) === row[3]).length).toBeGreaterThan(rows.length * 0.7);
});

test("a zone whose clocks change by half an hour is refused", () => {
  expect(readSchedule("0 0 * * 0", "Australia/Lord_Howe")).toContain("drops runs");
});
