import { expect, test } from "vitest";
import { tokenReader } from "../../src/cli/tokens.js";
import { recordingLog } from "../faults/feed.js";
import { save } from "../fixtures/dumps/reading.js";

const TEXT = "# rotated in June\r\nnew#1\r\n\r\n  #old\r\nother\r\n";

test.for([TEXT, `\ufeff${TEXT}`, Buffer.from(`\ufeff${TEXT}`, "utf16le")])(
  "a comment is no token: %#",
  async (text) => {
    const read = await tokenReader(save(text), recordingLog());

    expect(await read()).toEqual(["new#1", "other"]);
  },
);

test("a file of comments holds no token", async () => {
  await expect(tokenReader(save("# put the token here\n"), recordingLog())).rejects.toThrow("holds no token");
});
