import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { createServer as createHttpServer, type IncomingMessage, type RequestListener } from "node:http";
import { createServer } from "node:https";
import { createServer as createTcpServer, connect as dial, type Socket } from "node:net";
import { delimiter, dirname, join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { serverClock } from "../../src/cluster/clock.js";
import { connect, connectTo } from "../../src/cluster/connect.js";
import { isGone, isNamespaceTerminating } from "../../src/cluster/errors.js";
import { type Context, contextInPod } from "../../src/cluster/kubeconfig.js";
import { readPhaseLock } from "../../src/cluster/phase-lock.js";
import { proxyVariable } from "../../src/cluster/proxy.js";
import { readObject, readVersion } from "../../src/cluster/reads.js";
import { annotatePod, deletePod, postToPod, replaceConfigMap } from "../../src/cluster/writes.js";
import { UserError } from "../../src/model/errors.js";
import { certificate, selfSigned } from "../faults/certificate.js";
import { base64, execPlugin, kubeconfigOf, listenOnLoopback } from "../faults/kubeconfig.js";
import { freePort } from "../harness/ports.js";
import { scratchDir, scratchFile } from "../harness/scratch.js";

const tls = selfSigned("api.test");
const SECRET = "s3cret-0123456789-0123456789-0123456789";
const TARGET = { namespace: "a", name: "b", uid: "u", resourceVersion: "1" };
const version: RequestListener = (_, response) => response.end('{"gitVersion":"v1"}');

async function serve(answer: RequestListener = version, own = tls) {
  const requests: IncomingMessage[] = [];
  const server = createServer(own, (request, response) => {
    requests.push(request);
    answer(request, response);
  });
  const port = await listenOnLoopback(server);
  onTestFinished(() => server.close().closeAllConnections());
  const entry = {
    server: `https://127.0.0.1:${port}`,
    "tls-server-name": "api.test",
    "certificate-authority-data": base64(tls.cert),
  };
  return { port, entry, requests, tokens: () => requests.map(({ headers }) => headers.authorization) };
}

async function open(entry: object, user?: object) {
  const cluster = await connect({ kubeconfig: scratchFile("kubeconfig", kubeconfigOf(entry, user)) });
  onTestFinished(cluster.close);
  return cluster;
}

async function complaint(work: Promise<unknown>): Promise<string> {
  const error = await work.catch((thrown) => thrown);
  expect(error).toBeInstanceOf(UserError);
  const { message } = error as Error;
  expect(message).not.toMatch(/\n|s3cret/);
  return message;
}

describe("finding the cluster", () => {
  const named = (name: string) => kubeconfigOf({ server: `https://127.0.0.1:1/${name}` }, {}, name);
  const found = async (...args: Parameters<typeof connect>) => (await connect(...args)).server.split("/").at(-1);

  test("the flag comes first, then KUBECONFIG, then the home folder, and there is no default", async () => {
    const HOME = scratchDir();
    expect(await complaint(connect({}, { HOME }))).toContain("no kubeconfig");

    mkdirSync(join(HOME, ".kube"));
    writeFileSync(join(HOME, ".kube/config"), JSON.stringify(named("home")));
    const KUBECONFIG = scratchFile("config", named("variable"));

    expect(await found({ kubeconfig: scratchFile("config", named("flag")) }, { HOME, KUBECONFIG })).toBe("flag");
    expect(await found({}, { HOME, KUBECONFIG })).toBe("variable");
    expect(await found({}, { HOME })).toBe("home");
    expect(await complaint(connect({}, { HOME, KUBECONFIG: join(HOME, "typo") }))).toContain("typo");
  });

  test("of several files the first wins, and missing or empty ones are passed over", async () => {
    const impostor = kubeconfigOf({ server: "https://127.0.0.1:1/impostor" }, {}, "first");
    const files = ["", named("first"), impostor, named("second")].map((content) => scratchFile("config", content));
    const KUBECONFIG = [join(scratchDir(), "missing"), ...files].join(delimiter);

    expect(await found({}, { KUBECONFIG })).toBe("first");
    expect(await found({ context: "second" }, { KUBECONFIG })).toBe("second");
    expect(await complaint(connect({ context: "third" }, { KUBECONFIG }))).toContain('no context "third"');
  });

  test.for(["utf8", "utf16le"] as const)("a file saved on Windows as %s is read", async (encoding) => {
    const kubeconfig = scratchFile("config", "");
    writeFileSync(kubeconfig, `\ufeff${JSON.stringify(named("a"), null, 1).replaceAll("\n", "\r\n")}`, encoding);

    expect(await found({ kubeconfig })).toBe("a");
  });

  test.for<[string | object, string]>([
    [`users:\n- user: {token: ${SECRET}\nclusters: [`, "is not valid YAML at line"],
    [SECRET, "is not a kubeconfig"],
    ["", "has no current context"],
    [{ "current-context": "a", contexts: 3 }, "contexts is not a list"],
    [kubeconfigOf({}), 'cluster "test" has no server'],
    [kubeconfigOf({ server: `ftp://me:${SECRET}@127.0.0.1` }), "is not a URL"],
    [kubeconfigOf({ server: "https://127.0.0.1:1" }, { tokenFile: "absent" }), "absent: no such file"],
    [kubeconfigOf({ server: "127.0.0.1:1", "certificate-authority": "absent" }), "absent: no such file"],
    [kubeconfigOf({ server: "https://127.0.0.1:1" }, { "auth-provider": { name: "gcp" } }), "use an exec plugin"],
  ])("a bad kubeconfig is refused in one line: %#", async ([content, cause]) => {
    expect(await complaint(connect({ kubeconfig: scratchFile("config", content) }))).toContain(cause);
  });

  test("a pod uses its service account, whose token rotates and whose CA is an intermediate", async () => {
    const authority = certificate("cluster.test", [], certificate("root.test", [], undefined, true), true);
    const { port, tokens } = await serve(version, certificate("api.test", ["127.0.0.1"], authority));
    const root = scratchDir();
    const dir = join(root, "var/run/secrets/kubernetes.io/serviceaccount");
    mkdirSync(dir, { recursive: true });
    const files = { token: "first\n", "ca.crt": authority.cert, namespace: "the-namespace\n" };
    for (const [name, content] of Object.entries(files)) writeFileSync(join(dir, name), content);
    onTestFinished(() => void vi.unstubAllEnvs());
    const inPod = (host: string) => {
      vi.stubEnv("KUBERNETES_SERVICE_HOST", host).stubEnv("KUBERNETES_SERVICE_PORT", `${port}`);
      return connectTo(contextInPod(root) as Context);
    };
    const cluster = await inPod("127.0.0.1");
    onTestFinished(cluster.close);

    await readVersion(cluster);
    writeFileSync(join(dir, "token"), "next");
    await readVersion(cluster);

    expect(tokens()).toEqual(["Bearer first", "Bearer next"]);
    expect(await inPod("::1")).toMatchObject({ server: `https://[::1]:${port}`, ownNamespace: "the-namespace" });
  });
});

describe("credentials", () => {
  test("a token file beside the kubeconfig is read anew, and the last token outlives a gap", async () => {
    const { entry, tokens } = await serve();
    const kubeconfig = scratchFile("config", kubeconfigOf(entry, { tokenFile: "token" }));
    const tokenFile = join(dirname(kubeconfig), "token");
    writeFileSync(tokenFile, "one\n");
    const cluster = await connect({ kubeconfig });

    await readVersion(cluster);
    writeFileSync(tokenFile, "two");
    await readVersion(cluster);
    rmSync(tokenFile);
    await readVersion(cluster);

    expect(tokens()).toEqual(["Bearer one", "Bearer two", "Bearer two"]);
  });

  test("a plugin runs once for many requests, and again when its token has expired", async () => {
    const { entry, tokens } = await serve();
    const plugin = execPlugin({ token: "old", expirationTimestamp: "2020-01-01T00:00:00Z" });
    const cluster = await open(entry, { exec: { ...plugin.exec, provideClusterInfo: true } });

    await Promise.all([readVersion(cluster), readVersion(cluster)]);
    writeFileSync(plugin.statusFile, '{"token":"new"}');
    await readVersion(cluster);
    await readVersion(cluster);

    expect(tokens()).toEqual(["Bearer old", "Bearer old", "Bearer new", "Bearer new"]);
    expect(plugin.runs()).toHaveLength(2);
    expect(JSON.parse(plugin.runs()[0]).spec.cluster.server).toBe(entry.server);
  });

  test.for([
    [`console.log("${SECRET}"); process.exit(3)`, "failed with exit code 3"],
    [`console.log("${SECRET}")`, "printed no ExecCredential"],
  ])("a plugin's failure is told without its secrets: %#", async ([script, cause]) => {
    const cluster = await open((await serve()).entry, { exec: { command: process.execPath, args: ["-e", script] } });

    expect(await complaint(readVersion(cluster))).toContain(cause);
  });

  test("a plugin may take minutes to sign in", async () => {
    const { entry, tokens } = await serve();
    const [started, signedIn] = [join(scratchDir(), "started"), join(scratchDir(), "signed-in")];
    const script = `: > "$0"; until [ -e "$1" ]; do sleep 0.05; done; echo '{"status":{"token":"late"}}'`;
    const cluster = await open(entry, { exec: { command: "sh", args: ["-c", script, started, signedIn] } });
    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
    onTestFinished(() => void vi.useRealTimers());

    const reading = readVersion(cluster);
    await vi.waitUntil(() => existsSync(started), { timeout: 30_000 });
    vi.advanceTimersByTime(10 * 60_000);
    writeFileSync(signedIn, "");
    await reading;

    expect(tokens()).toEqual(["Bearer late"]);
  });

  test("a plugin that hangs does not hold up an abort", async () => {
    const exec = { command: process.execPath, args: ["-e", "setInterval(Date, 1000)"] };
    const cluster = await open((await serve()).entry, { exec });

    await expect(cluster.send({ path: "/", signal: AbortSignal.timeout(50) })).rejects.toThrow("cancelled");
  });

  test("an OIDC token and impersonation are sent", async () => {
    const { entry, requests } = await serve();
    const token = `e30.${Buffer.from('{"exp":9999999999}').toString("base64url")}.x`;
    const provider = { name: "oidc", config: { "id-token": token } };

    await readVersion(await open(entry, { "auth-provider": provider, as: "viewer", "as-groups": ["a", "b"] }));

    expect(requests[0].headersDistinct).toMatchObject({
      authorization: [`Bearer ${token}`],
      "impersonate-user": ["viewer"],
      "impersonate-group": ["a", "b"],
      "user-agent": ["kube-limbo"],
    });
  });

  test("an OIDC token that is not accepted is left to kubectl to refresh", async () => {
    const { entry } = await serve((_, response) => response.writeHead(401).end());
    const provider = { name: "oidc", config: { "id-token": SECRET, "refresh-token": SECRET } };

    expect(await complaint(readVersion(await open(entry, { "auth-provider": provider })))).toContain("run any kubectl");
  });

  test("none is sent in the clear", async () => {
    const server = createHttpServer(({ headers }, response) =>
      response.end(`{"gitVersion":"${headers.authorization}"}`),
    );
    const cluster = await open({ server: `http://127.0.0.1:${await listenOnLoopback(server)}` }, { token: SECRET });
    onTestFinished(() => void server.close());

    expect(await readVersion(cluster)).toEqual({ gitVersion: "undefined" });
  });

  test("a token that the server echoes is hidden", async () => {
    const { entry } = await serve(({ headers }, response) =>
      response.writeHead(400).end(JSON.stringify({ message: `bad\n${headers.authorization}` })),
    );

    expect(await complaint(readVersion(await open(entry, { token: SECRET })))).toMatch(/bad Bearer \[hidden\]$/);
  });
});

describe("the connection", () => {
  test("is kept alive, under the server's path prefix", async () => {
    const { entry, requests } = await serve();
    const cluster = await open({ ...entry, server: `${entry.server}/k8s/c-1/` });

    await readVersion(cluster);
    await readVersion(cluster);

    expect(requests.map(({ url }) => url)).toEqual(["/k8s/c-1/version", "/k8s/c-1/version"]);
    expect(requests[1].socket).toBe(requests[0].socket);
  });

  test.for(["http", "socks5"])("goes through a proxy-url of scheme %s", async (scheme) => {
    const { entry, port } = await serve();
    const tunnel = (client: Socket, reply: string | Buffer) => {
      client.write(reply);
      const server = dial(port, "127.0.0.1").on("error", () => client.destroy());
      client
        .on("error", () => server.destroy())
        .pipe(server)
        .pipe(client);
    };
    const proxy = createTcpServer((client) =>
      client.once("data", () => {
        if (scheme === "http") return tunnel(client, "HTTP/1.1 200 OK\r\n\r\n");
        client.once("data", () => tunnel(client, Buffer.of(5, 0, 0, 1, 0, 0, 0, 0, 0, 0))).write(Buffer.of(5, 0));
      }),
    );
    const url = `${scheme}://127.0.0.1:${await listenOnLoopback(proxy)}`;
    onTestFinished(() => void proxy.close());
    const cluster = await open({ ...entry, server: `https://127.0.0.1:${await freePort()}`, "proxy-url": url });

    expect(await readVersion(cluster)).toEqual({ gitVersion: "v1" });
  });

  test("a failure names the server and the cause", async () => {
    const { entry } = await serve(() => undefined);
    const down = `127.0.0.1:${await freePort()}`;
    const failure = async (changes: object) =>
      complaint((await open({ ...entry, ...changes })).send({ path: "/version" }));

    expect(await failure({ server: `https://me:${SECRET}@${down}` })).toBe(
      `cannot reach the API server at https://${down}: connection refused`,
    );
    expect(await failure({ "certificate-authority-data": null })).toContain(`${entry.server}: TLS: self-signed`);
    expect(await failure({ "tls-server-name": "other.test" })).toContain("TLS: Hostname/IP does not match");
    expect(await complaint((await open(entry)).send({ path: "/", timeout: 1000 }))).toContain("no answer in 1s");
  });

  test("when a kept connection dies under a request, a read is sent again and a write is not", async () => {
    const used = new WeakSet<Socket>();
    const { entry, requests } = await serve((request, response) => {
      if (used.has(request.socket)) return void request.socket.destroy();
      used.add(request.socket);
      version(request, response);
    });
    const cluster = await open(entry);

    await readVersion(cluster);
    await readVersion(cluster);

    expect(await complaint(deletePod(cluster, TARGET))).toContain("the connection was cut");
    expect(requests.map(({ method }) => method)).toEqual(["GET", "GET", "GET", "DELETE"]);
  });

  test("a proxy's 404 does not mean that a Job is gone", async () => {
    const { entry } = await serve((_, response) => response.writeHead(404).end("default backend - 404"));

    const cluster = await open(entry);

    expect(await complaint(readObject(cluster, "jobs", TARGET))).toBe("the API server answered 404 Not Found");
    expect(await readPhaseLock(cluster)).toMatchObject({ is: "unknown" });
  });

  const notFound = { kind: "Status", reason: "NotFound", message: 'pods "b" not found' };
  test.for<[string, object, boolean]>([
    ["a Status that names it, in any words", { ...notFound, message: "weg", details: { name: "b" } }, true],
    ["the right words alone", { message: notFound.message }, false],
    ["a Status that names no object", { ...notFound, details: {} }, false],
    ["a Status that names another", { ...notFound, details: { kind: "namespaces", name: "a" } }, false],
    ["a body that is no Status", { ...notFound, kind: "Error", details: { name: "b" } }, false],
  ])("whether a 404 means that the pod is gone: %s", async ([, body, gone]) => {
    const cluster = await open((await serve((_, response) => response.writeHead(404).end(JSON.stringify(body)))).entry);
    const error = await deletePod(cluster, TARGET).catch((thrown) => thrown);

    expect([isGone(error, "b"), isNamespaceTerminating(error)]).toEqual([gone, false]);
    expect(await readObject(cluster, "pods", TARGET).catch(() => "failed")).toBe(gone ? undefined : "failed");
  });
});

test.for<[string, string, boolean]>([
  ["https://api.corp.test", "", true],
  ["https://localhost", "", false],
  ["https://127.1.2.3", "", false],
  ["https://[::1]", "", false],
  ["https://api.corp.test", "*", false],
  ["https://api.corp.test", "other.test, CORP.test", false],
  ["https://api.corp.test", "*.corp.test", false],
  ["https://corp.test", ".corp.test", true],
  ["https://notcorp.test", "corp.test,,", true],
  ["https://corp.test", "corp.test:443", false],
  ["https://corp.test:6443", "corp.test:443", true],
  ["https://192.0.2.1", "192.0.2.0/24", false],
  ["https://192.0.2.1", "192.0.2.128/25,192.0.2.0/99,2.1,::/0", true],
  ["https://[2001:db8::1]", "2001:db8::/32", false],
  ["https://[2001:db8::1]:6443", "[2001:db8:0::1]:6443", false],
  ["http://api.corp.test", "", false],
])("whether %s takes https_proxy under NO_PROXY=%s", ([server, NO_PROXY, proxied]) => {
  expect(proxyVariable(new URL(server), { https_proxy: "any", NO_PROXY })).toBe(proxied ? "https_proxy" : undefined);
});

test("a bad name or an empty precondition is refused before anything is sent", async () => {
  const { entry, requests } = await serve();
  const cluster = await open(entry);

  for (const bad of ["", ".", "..", "a/b", "a?dryRun=All", "%2e%2e", "a\n", undefined as never]) {
    for (const target of [
      { ...TARGET, name: bad },
      { ...TARGET, namespace: bad },
    ]) {
      expect(await complaint(deletePod(cluster, target))).toContain("is not a valid");
      expect(await complaint(readObject(cluster, "pods", target))).toContain("is not a valid");
    }
  }
  expect(await complaint(deletePod(cluster, { ...TARGET, uid: "" }))).toContain("without its uid");
  expect(await complaint(annotatePod(cluster, { ...TARGET, resourceVersion: "" }, {}))).toContain("resourceVersion");
  expect(await complaint(replaceConfigMap(cluster, { metadata: { namespace: "a", name: "b" } }))).toContain("without");
  expect(await complaint(postToPod(cluster, TARGET, { port: 80, path: "/a\r\nB: c" }))).toContain("not a URL path");
  expect(requests).toEqual([]);
});

describe("the clock", () => {
  const NOON = Date.UTC(2026, 5, 11, 12);
  const header = (offset: number) => new Date(NOON + offset).toUTCString();

  test.for([
    [0, 0],
    [2000, 0],
    [-3000, 0],
    [3_600_000, 3_600_000],
    [-3_600_000, -3_599_000],
  ])("a server that is %d ms ahead moves ours by %d ms", ([offset, correction]) => {
    const clock = serverClock(() => NOON);
    clock.observe(header(offset), NOON);
    clock.observe("not a date", NOON);

    expect(clock.now() - NOON).toBe(correction);
  });

  test("an answer that was slow to arrive does not move it", () => {
    const clock = serverClock(() => NOON);
    clock.observe(header(-20_000), NOON - 20_000);

    expect(clock.now()).toBe(NOON);
  });
});
