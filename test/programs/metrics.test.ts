import { expect, onTestFinished, test } from "vitest";
import { program, run, startExporter, waitFor } from "../harness/index.js";

test("promtool accepts /metrics, with the process's own metrics and the timed sweep", async () => {
  const exporter = await startExporter({ args: ["--from-file", "examples/demo.yaml"] });
  onTestFinished(async () => void (await exporter.stop()));
  await waitFor(
    "a timed sweep",
    async () => (await exporter.metrics()).value("limbo_sweep_duration_seconds_count") > 0,
  );

  const { text, value } = await exporter.metrics();

  for (const name of ["limbo_pods", "process_resident_memory_bytes", "nodejs_heap_size_used_bytes"]) {
    expect(value(name), name).toBeGreaterThan(0);
  }
  const checked = await run(await program("promtool"), ["check", "metrics"], { input: text });
  expect(checked).toMatchObject({ code: 0, stdout: "", stderr: "" });
});
