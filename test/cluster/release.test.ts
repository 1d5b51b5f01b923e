// What a release gives to someone with no checkout: the single executable, and the chart from a registry.
import { mkdirSync, symlinkSync } from "node:fs";
import { delimiter, dirname, join, resolve } from "node:path";
import { test } from "vitest";
import { VERSION } from "../../src/cli/version.js";
import { helm } from "../deploy/chart.js";
import { runStep } from "../deploy/workflow.js";
import {
  createNamespace,
  freePort,
  output,
  program,
  run,
  runCli,
  scratchDir,
  scratchFile,
  sharedCluster,
  startDaemon,
  waitFor,
} from "../harness/index.js";
import { airflowPod, unpullable } from "../scenes/workloads.js";

const cluster = sharedCluster();

test.concurrent("the executable works with no Node.js and no package, as a kubectl plugin too", async ({
  expect,
  onTestFinished,
}) => {
  const [bin, namespace] = [scratchDir("bin"), await createNamespace(cluster, "executable")];
  await cluster.apply(airflowPod(namespace, "load", unpullable("base")));
  await output("npm", ["run", "build:executable", "--", bin]);
  for (const name of ["kubectl-limbo", "kubectl_complete-limbo"]) symlinkSync("kube-limbo", join(bin, name));
  symlinkSync(await program("kubectl"), join(bin, "kubectl"));
  const alone = ["-i", `PATH=${bin}`, `HOME=${scratchDir("home")}`, `KUBECONFIG=${cluster.kubeconfig}`];
  const start = (...words: string[]) => run("env", [...alone, ...words], { cwd: bin });
  const printed = async (...words: string[]) => {
    const { code, stdout, stderr } = await start(...words);
    expect({ code, stderr }).toMatchObject({ code: 0, stderr: expect.not.stringContaining("(node:") });
    return stdout;
  };
  expect((await start("node", "--version")).code).toBe(127);

  expect(await printed("kube-limbo", "--version")).toBe(`${VERSION}\n`);
  expect(await printed("kubectl", "limbo", "--help")).toContain("Usage: kubectl limbo");
  expect(await printed("kubectl", "__complete", "limbo", "sc")).toMatch(/^scan$/m);
  const demo = ["scan", "-f", resolve("examples/demo.yaml"), "--now=2026-06-11T12:00:00Z", "-o", "json"];
  for (const words of [demo, ["manifest"]]) {
    expect(await printed("kube-limbo", ...words)).toBe((await runCli(words)).stdout);
  }

  const config = { grace: { "pending-timeout": "1s" } };
  const where = ["-n", namespace, "--config", scratchFile("limbo.yaml", config)];
  const scan = async () => JSON.parse(await printed("kubectl", "limbo", "scan", ...where, "-o", "json")).findings;
  await waitFor("the finding", async () => (await scan())[0]?.reason === "ImagePull");

  const values = scratchFile("values.yaml", { namespaces: [namespace], config });
  expect((await start("kube-limbo", "doctor", "--values", values)).stdout).toMatch(/^ok +configuration .*values.yaml/m);

  const port = await freePort();
  const serve = startDaemon(
    ["env", ...alone, "kube-limbo", "serve", ...where, `--port=${port}`, `--page-port=${await freePort()}`],
    join(bin, "log"),
  );
  onTestFinished(async () => void (await serve.stop()));
  const metrics = async () => (await fetch(`http://127.0.0.1:${port}/metrics`)).text();
  await serve.until("the metric", async () => /^limbo_pending_timeout_pods\{.*ImagePull.*\} 1$/m.test(await metrics()));
  expect(await serve.stop()).toBe(0);
});

test.concurrent("the chart, packed and pushed by the release's own steps, installs from the registry", async ({
  expect,
  onTestFinished,
}) => {
  const [address, RUNNER_TEMP] = [`127.0.0.1:${await freePort()}`, scratchDir("runner")];
  const storage = { filesystem: { rootdirectory: scratchDir("registry") } };
  const config = scratchFile("registry.yml", { version: "0.1", http: { addr: address }, storage });
  const registry = startDaemon([await program("registry"), "serve", config], join(RUNNER_TEMP, "log"));
  onTestFinished(async () => void (await registry.stop()));
  await registry.until("the registry", async () => (await fetch(`http://${address}/v2/`)).ok);

  const PATH = [dirname(await program("helm")), process.env.PATH].join(delimiter);
  const env = { PATH, RUNNER_TEMP, VERSION, IMAGE: "localhost/released", CHARTS: `oci://${address}/ops/charts` };
  mkdirSync(join(RUNNER_TEMP, "release"));
  await runStep("Pack the chart", env);
  await runStep("Push the chart", env, "--plain-http");

  const namespace = await createNamespace(cluster, "registry");
  const flags = [`--kubeconfig=${cluster.kubeconfig}`, `--namespace=${namespace}`];
  const chart = [`${env.CHARTS}/kube-limbo`, `--version=${VERSION}`, "--plain-http"];
  // test/isolated/helm.test.ts runs the image. Here there is none to pull.
  await helm(["install", "kube-limbo", ...chart, ...flags, `--set=namespaces={${namespace}},image.pullPolicy=Never`]);
  onTestFinished(async () => void (await helm(["uninstall", "kube-limbo", ...flags])));
  const { spec } = await cluster.get("deployment", "kube-limbo", namespace);
  expect(spec.template.spec.containers[0].image).toBe(`localhost/released:${VERSION}`);
  expect(await helm(["show", "values", ...chart])).not.toContain("No image is published");
});
