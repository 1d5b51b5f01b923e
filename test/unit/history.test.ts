import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { plannedOf } from "../../src/policy/plan.js";
import { AuditLog } from "../../src/remediation/audit.js";
import { saveEvidence } from "../../src/remediation/evidence-folder.js";
import { reportsIn } from "../../src/remediation/history.js";
import { ago, heldBySidecar, NOW, storeOf } from "../builders.js";
import { kubeconfigOf, listenOnLoopback } from "../faults/kubeconfig.js";
import { runCli, scratchDir, scratchFile, startExporter } from "../harness/index.js";

async function folderOfEvidence(addMore = async (_save) => {}) {
  const folder = { directory: scratchDir("evidence"), maxBytes: 1e6, logLines: 0 };
  const save = (namespace, name, minutes, more = {}) =>
    saveEvidence(folder, {
      ...{ version: 1, at: ago(minutes), namespace, name, uid: `uid-${name}`, owner: { kind: "Job", name: "train" } },
      ...{
        condition: "main-terminated",
        reason: "Succeeded",
        since: ago(minutes + 120),
        action: "complete-pod",
        logs: { main: "hunter2" },
      },
      ...more,
    });
  const done = { outcome: "done", message: "it ended", freed: { cpu: 1.5, memory: 2 ** 30, "nvidia.com/gpu": 4 } };
  await save("ml", "old", 900, done);
  await save("ml", "first", 60, done);
  await save("ci", "second", 30, done);
  await save("ci", "unfinished", 10);
  await addMore(save);
  return folder.directory;
}

test("history lists the actions since a time, newest first, with what they freed and without logs", async () => {
  const directory = await folderOfEvidence();
  writeFileSync(join(directory, "20260611T115900Z_ci_torn_0123abcd.json"), '{"vers');
  const history = (...flags) => runCli(["history", "--directory", directory, "--since", ago(720), ...flags]);

  const table = await history();
  const json = await history("-o", "json", "-n", "ml");

  expect(table.stdout).toMatch(
    /unfinished .* unknown\n.*second .*\n.*first .* done +1.5 cpu, 1Gi memory, 4 nvidia.com\/gpu/,
  );
  expect(table.stdout).toContain(`3 actions since ${ago(720)}, which freed 3 cpu, 2Gi memory, 8 nvidia.com/gpu.`);
  expect(table).toMatchObject({ code: 0, stderr: expect.stringMatching(/^kube-limbo: skipped .*torn.*\n$/) });
  expect(JSON.parse(json.stdout).actions.map(({ name }) => name)).toEqual(["first"]);
  expect(json.stdout).not.toContain("hunter2");
});

test("history adds up actions and hours by team, namespace and owner, and counts a pod's hours once", async () => {
  const freed = { cpu: 10, memory: 2 ** 29, "amd.com/gpu": 1, "example.com/gpu-mem": 99 };
  const directory = await folderOfEvidence(async (save) => {
    await save("shop", "repaired", 21, { team: "web", outcome: "done", freed });
    await save("shop", "repaired", 20, { team: "web", outcome: "done", freed });
    await save("shop", "denied", 20, { team: "web", outcome: "failed" });
  });
  const history = (...flags) => runCli(["history", "--directory", directory, "--since", ago(720), "--by", ...flags]);

  expect(await history("team", "-o", "csv")).toEqual({
    code: 0,
    stdout: "team,actions,cpu-hours,memory-gib-hours,gpu-hours\nweb,3,20,1,2\n(none),3,6,4,16\n",
    stderr: expect.stringContaining("the team is (none)"),
  });
  expect((await history("namespace")).stdout).toMatch(
    /^NAMESPACE +ACTIONS.*\nshop +3 +20 +1 +2\nci +2 +3 +2 +8\nml +1 /,
  );
  expect(JSON.parse((await history("owner", "-o", "json", "-n", "ml")).stdout).groups).toEqual([
    { name: "Job/train", namespace: "ml", actions: 1, cpuHours: 3, memoryGiBHours: 2, gpuHours: 8 },
  ]);
});

test("a cell of the CSV stays one cell of text, whatever an owner is called", async () => {
  const directory = await folderOfEvidence(async (save) => {
    await save("odd", "a", 3, { team: "t", owner: { kind: "=1+1", name: 'a,"b"\nc' } });
    await save("odd", "b", 2, { team: "t", owner: { kind: "\t@A1", name: "x;-2" } });
  });
  const csv = async (...flags) =>
    (await runCli(["history", "--directory", directory, "--since", ago(5), "-o", "csv", ...flags])).stdout.split("\n");

  expect((await csv("--by", "owner")).slice(1)).toEqual([
    `"' @A1/x;'-2",1,0,0,0,odd`,
    `"'=1+1/a,""b"" c",1,0,0,0,odd`,
    "",
  ]);
  expect((await csv())[2]).toBe(`${ago(3)},t,odd,a,"'=1+1/a,""b"" c",Succeeded,complete-pod,unknown,0,0,0`);
});

test.each([
  [["--by", "colour"], "team, namespace, owner"],
  [["--since", "yesterday"], "--since"],
  [["--directory", "/no/such/folder"], "does not exist"],
  [["--config", scratchFile("limbo.yaml", {})], "sets no remediation.evidence.directory"],
])("history %j is an error that names the cause", async (flags, cause) => {
  expect(await runCli(["history", ...flags])).toMatchObject({ code: 2, stderr: expect.stringContaining(cause) });
});

test("where no exporter is found, history says that its actions are left out", async () => {
  const server = createServer((_, response) =>
    response.setHeader("content-type", "application/json").end('{"metadata":{"resourceVersion":"1"},"items":[]}'),
  );
  onTestFinished(() => void server.close());
  const port = await listenOnLoopback(server);
  const kubeconfig = scratchFile("kubeconfig", kubeconfigOf({ server: `http://127.0.0.1:${port}` }));

  expect(await runCli(["history", "--kubeconfig", kubeconfig])).toMatchObject({
    code: 0,
    stderr: expect.stringContaining("only your own runs of fix are listed"),
  });
});

test("an exporter that has just started shows the earlier actions, on the findings page and in /api/history", async () => {
  const directory = await folderOfEvidence(async (save) => {
    for (let index = 0; index < 60; index++)
      await save("noisy", `task-${index}`, 50, { team: "busy", outcome: "done" });
  });
  const config = { remediation: { evidence: { directory } } };
  const exporter = await startExporter({ config, args: ["--from-file", scratchFile("dump.json", heldBySidecar())] });
  onTestFinished(async () => void (await exporter.stop()));
  const get = async (path) => (await fetch(exporter.pageUrl + path)).text();

  expect(await get("/")).toContain("the last 50 of 64");
  expect(await get("/?namespace=ml")).toMatch(/ml\/first.*ml\/old/s);
  expect(await get("/?namespace=ci")).toMatch(/>unknown<.*ci\/unfinished.*begun before a restart.*ci\/second/s);
  expect(await get("/?team=busy&reason=Failed")).toContain("None of the last 64 actions matches");
  const answer = await get(`/api/history?since=${ago(45)}`);
  expect(JSON.parse(answer).actions.map(({ name }) => name)).toEqual(["unfinished", "second"]);
  expect(answer).not.toContain("hunter2");
});

test("an action that is finished after a restart shows once, with its outcome", () => {
  const [found] = storeOf([heldBySidecar()]).findings();
  const audit = new AuditLog({ info() {} }, () => NOW);
  audit.recent.push(...reportsIn(["task", "other"].map((name) => ({ at: ago(1), namespace: "ci", name }))));

  audit.note(plannedOf(found), { is: "ended", outcome: "done", message: "it ended" });

  expect(audit.recent.map(({ name, outcome }) => [name, outcome])).toEqual([
    ["task", "done"],
    ["other", undefined],
  ]);
});
