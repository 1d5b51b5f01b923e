import { writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { load, loadAll } from "js-yaml";
import { expect, test } from "vitest";
import { ago, aJob, aPod, container, controlledBy, exited, heldBySidecar, ofJob, running } from "../builders.js";
import { output, program, runCli, scratchDir, scratchFile } from "../harness/index.js";

const template = {
  metadata: { annotations: { kept: "yes" } },
  spec: { containers: ["cloud-sql-proxy", "main"].map((name) => ({ name, image: name })) },
};
const CURED = {
  metadata: { annotations: { kept: "yes", "sidecar.istio.io/nativeSidecar": "true" } },
  spec: {
    containers: [{ name: "main", image: "main" }],
    initContainers: [{ name: "cloud-sql-proxy", image: "cloud-sql-proxy", restartPolicy: "Always" }],
  },
};
/** One sidecar is written in the template, and the other is injected. */
const leaking = aPod(
  [container("cloud-sql-proxy", running()), container("main", exited(0)), container("istio-proxy", running())],
  ofJob(),
);

async function explained(...items) {
  const dump = scratchFile("dump.json", { apiVersion: "v1", kind: "List", items });
  const { stdout } = await runCli(["explain", "ci/task", "-f", dump, "--now", ago(0)]);
  const inGit = /^In Git: +(.*?)(?=\n\S|\n$)/ms.exec(stdout)?.[1].replace(/^ {12}/gm, "");
  return { command: /^ +(kubectl .*patch .*)$/m.exec(stdout)?.[1], inGit };
}

test("the lines for kustomize join the patches that a file has, and change only the leaking CronJob", async () => {
  const { inGit } = await explained(leaking, aJob({ spec: { template }, ...controlledBy("CronJob", "report.v2") }));
  const folder = scratchDir();
  const items = ["ci/report.v2", "ci/report-v2", "staging/report.v2"].map((key) => {
    const [namespace, name] = key.split("/");
    const spec = { schedule: "@daily", jobTemplate: { spec: { template } } };
    return { apiVersion: "batch/v1", kind: "CronJob", metadata: { namespace, name }, spec };
  });
  writeFileSync(join(folder, "all.yaml"), items.map((item) => JSON.stringify(item)).join("\n---\n"));
  const own = `- {target: {kind: CronJob}, patch: '[{"op": "add", "path": "/spec/suspend", "value": true}]'}`;
  writeFileSync(join(folder, "kustomization.yaml"), `resources: [all.yaml]\npatches:\n${own}\n${inGit}\n`);

  const built = loadAll(await output(await program("kustomize"), ["build", folder]));

  expect(built.map(({ spec }) => spec.suspend)).toEqual([true, true, true]);
  const templates = built.map(({ metadata, spec }) => [
    `${metadata.namespace}/${metadata.name}`,
    spec.jobTemplate.spec.template,
  ]);
  expect(Object.fromEntries(templates)).toEqual({
    "ci/report.v2": CURED,
    "ci/report-v2": template,
    "staging/report.v2": template,
  });
});

test("the command for a Job's file cures both sidecars", async () => {
  const job = aJob({ spec: { template } });
  const { command } = await explained(leaking, job);
  const cwd = dirname(scratchFile("job.yaml", job));
  const env = {
    PATH: `${dirname(await program("kubectl"))}:${process.env.PATH}`,
    KUBECONFIG: scratchFile("empty", {}),
  };

  expect(load(await output("sh", ["-c", command], { cwd, env })).spec.template).toEqual(CURED);
});

test("a pod whose template is unknown gets its injector's annotation, and no command", async () => {
  const { command, inGit } = await explained(heldBySidecar());
  expect([command, load(inGit)]).toEqual([undefined, { "sidecar.istio.io/nativeSidecar": "true" }]);
});
