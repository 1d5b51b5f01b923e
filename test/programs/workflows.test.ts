import { expect, test } from "vitest";
import { program, run } from "../harness/index.js";

test.for(["ci", "release"])("actionlint finds nothing wrong with the %s workflow", async (name) => {
  const result = await run(await program("actionlint"), ["-no-color", `.github/workflows/${name}.yml`]);

  expect(result).toEqual({ code: 0, stdout: "", stderr: "" });
});
