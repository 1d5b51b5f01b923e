import { existsSync, writeFileSync } from "node:fs";
import { createServer as createHttpServer, type RequestListener, type Server } from "node:http";
import { createServer } from "node:https";
import { connect as dial } from "node:net";
import { dirname, join } from "node:path";
import type { TLSSocket } from "node:tls";
import { expect, onTestFinished, test } from "vitest";
import { type Certificate, certificate } from "../faults/certificate.js";
import { base64, kubeconfigOf, listenOnLoopback } from "../faults/kubeconfig.js";
import { program, run, runCli, scratchDir, scratchFile } from "../harness/index.js";

// Each kubeconfig is run with the real kubectl and with kube-limbo, against a server that notes who calls.

const root = certificate("root.test", [], undefined, true);
const intermediate = certificate("intermediate.test", [], root, true);
const stranger = certificate("stranger.test", [], undefined, true);
const HOSTS = ["127.0.0.1", "0.0.0.0", "::1", "192.0.2.1"];
const leaf = certificate("api.test", HOSTS, root);
const underIntermediate = certificate("api.test", HOSTS, intermediate);
const ada = certificate("ada", [], root);

const trusting = ({ cert }: Certificate) => ({ "certificate-authority-data": base64(cert) });
const NO_CA = { "certificate-authority-data": undefined };
const TOKEN = { authorization: "Bearer fixed" };
const ADA = { "client-certificate-data": base64(ada.cert), "client-key-data": base64(ada.key) };
const NO_PROXIES = Object.fromEntries(
  Object.keys(process.env).flatMap((name) => (/_proxy$/i.test(name) ? [[name]] : [])),
);

const API_VERSION = "client.authentication.k8s.io/v1";
const issue = (status: object) =>
  `printf %s '${JSON.stringify({ apiVersion: API_VERSION, kind: "ExecCredential", status })}'`;
const SIGN_IN = issue({ token: "issued" });
const plugin = (script: string, more: object = {}) => ({
  exec: { apiVersion: API_VERSION, interactiveMode: "Never", command: "sh", args: ["-c", script], ...more },
});
const jwt = (exp: number) => `e30.${Buffer.from(JSON.stringify({ exp })).toString("base64url")}.eA`;
const [EXPIRED, FRESH] = [jwt(1), jwt(9_999_999_999)];

function listen(server: Server): Promise<number> {
  onTestFinished(() => server.close().closeAllConnections());
  return listenOnLoopback(server);
}

async function startStage(own: Certificate | "plain" = leaf) {
  const stage = { port: 0, proxy: "", secureProxy: "", callers: [] as object[], called: join(scratchDir(), "called") };
  const tunnels = new Map<number | undefined, string | undefined>();
  const answer: RequestListener = ({ headers, socket, url = "" }, response) => {
    const certified = (socket as TLSSocket).getPeerCertificate?.().subject?.CN;
    const signedIn = Object.entries(headers).filter(([name]) => /^(authorization|impersonate-)/.test(name));
    const via = tunnels.get(socket.remotePort);
    stage.callers.push({ ...Object.fromEntries(signedIn), ...(certified && { certified }), ...(via && { via }) });
    writeFileSync(stage.called, "");
    const isList = /\/(pods|jobs|namespaces|nodes|cronjobs|persistentvolumeclaims)(\?|$)/.test(url);
    const otherwise = url.startsWith("/apis/resource.k8s.io") ? 404 : 403;
    response.writeHead(headers.authorization === `Bearer ${EXPIRED}` ? 401 : isList ? 200 : otherwise);
    response.end('{"metadata":{"resourceVersion":"1"},"items":[]}');
  };
  const tls = { requestCert: true, rejectUnauthorized: false };
  stage.port = await listen(own === "plain" ? createHttpServer(answer) : createServer({ ...own, ...tls }, answer));

  // Whatever it is asked for, a proxy connects to our server, and notes the host.
  const proxy = (server: Server) =>
    server.on("connect", ({ url = "" }, client) => {
      client.on("error", () => {});
      if (url.startsWith("forbidden.test")) return void client.end("HTTP/1.1 403 Forbidden\r\n\r\n");
      const upstream = dial(stage.port, "127.0.0.1", () => {
        tunnels.set(upstream.localPort, url.replace(/:\d+$/, ""));
        client.write("HTTP/1.1 200 OK\r\n\r\n");
        client.pipe(upstream).pipe(client);
      });
      upstream.on("error", () => client.destroy());
    });
  stage.proxy = `http://127.0.0.1:${await listen(proxy(createHttpServer()))}`;
  stage.secureProxy = `https://127.0.0.1:${await listen(proxy(createServer(leaf)))}`;
  return stage;
}

type Stage = Awaited<ReturnType<typeof startStage>>;

interface Setup {
  cluster?: object;
  user?: object;
  env?: NodeJS.ProcessEnv;
}

function clientsOf(stage: Stage, { cluster, user = { token: "fixed" }, env }: Setup) {
  const entry = { server: `https://127.0.0.1:${stage.port}`, ...trusting(root), ...cluster };
  const flag = `--kubeconfig=${scratchFile("kubeconfig", kubeconfigOf(entry, user))}`;
  const options = { env: { ...NO_PROXIES, HOME: scratchDir(), ...env } };
  const outcome = ({ code, stderr }: { code: number; stderr: string }) => ({
    caller: code === 0 ? stage.callers.splice(0).at(-1) : "refused",
    stderr,
  });
  return {
    kubectl: async () => outcome(await run(await program("kubectl"), [flag, "get", "--raw=/api/v1/pods"], options)),
    limbo: async () => outcome(await runCli(["scan", flag, `--config=${scratchFile("config.yaml", "")}`], options)),
  };
}

interface Case {
  server?: Certificate | "plain";
  setup(stage: Stage): Setup;
  /** Who the server sees. */
  caller: object | "refused";
  /** What both print on standard error. */
  shown?: string;
}

const LONG_ERROR = Array.from({ length: 40 }, (_, step) => `step ${step}: https://login.test/${"x".repeat(40)}`).join(
  "\n",
);

const CASES: Record<string, Case> = {
  "a token": { setup: () => ({}), caller: TOKEN },
  "a password": {
    setup: () => ({ user: { username: "ada", password: "pw" } }),
    caller: { authorization: `Basic ${base64("ada:pw")}` },
  },
  "a token file, which outranks a token": {
    setup: () => ({ user: { token: "other", tokenFile: scratchFile("token", "fixed\n") } }),
    caller: TOKEN,
  },
  "a token beside a missing token file": {
    setup: () => ({ user: { token: "fixed", tokenFile: "missing" } }),
    caller: TOKEN,
  },
  impersonation: {
    setup: () => ({
      user: { token: "fixed", as: "bo", "as-uid": "7", "as-groups": ["a", "b"], "as-user-extra": { scope: ["view"] } },
    }),
    caller: {
      ...TOKEN,
      "impersonate-user": "bo",
      "impersonate-uid": "7",
      "impersonate-group": "a, b",
      "impersonate-extra-scope": "view",
    },
  },
  "an http:// server, which gets no token": {
    server: "plain",
    setup: ({ port }) => ({ cluster: { server: `http://127.0.0.1:${port}`, ...NO_CA } }),
    caller: {},
  },
  "a server with no scheme and no CA": {
    server: "plain",
    setup: ({ port }) => ({ cluster: { server: `127.0.0.1:${port}`, ...NO_CA } }),
    caller: {},
  },

  "the CA is an intermediate": {
    server: underIntermediate,
    setup: () => ({ cluster: trusting(intermediate) }),
    caller: TOKEN,
  },
  "the CA is the server's own certificate": { setup: () => ({ cluster: trusting(leaf) }), caller: TOKEN },
  "the CA is an intermediate that did not sign": {
    setup: () => ({ cluster: trusting(intermediate) }),
    caller: "refused",
  },
  "no CA, and a root in SSL_CERT_FILE": {
    setup: () => ({ cluster: NO_CA, env: { SSL_CERT_FILE: scratchFile("roots.pem", stranger.cert + root.cert) } }),
    caller: TOKEN,
  },
  "no CA, and a root in the system's folder": {
    setup: () => ({ cluster: NO_CA, env: { SSL_CERT_DIR: dirname(scratchFile("corporate.pem", root.cert)) } }),
    caller: TOKEN,
  },
  "no CA, and no root": { setup: () => ({ cluster: NO_CA }), caller: "refused" },
  "another CA, whatever the system trusts": {
    setup: () => ({ cluster: trusting(stranger), env: { SSL_CERT_FILE: scratchFile("roots.pem", root.cert) } }),
    caller: "refused",
  },
  "no check of the certificate": {
    setup: () => ({ cluster: { ...NO_CA, "insecure-skip-tls-verify": true } }),
    caller: TOKEN,
  },
  "an address as tls-server-name": { setup: () => ({ cluster: { "tls-server-name": "192.0.2.1" } }), caller: TOKEN },
  "an IPv6 address as tls-server-name": { setup: () => ({ cluster: { "tls-server-name": "::1" } }), caller: TOKEN },
  "an address that the certificate lacks": {
    setup: () => ({ cluster: { "tls-server-name": "192.0.2.2" } }),
    caller: "refused",
  },

  HTTPS_PROXY: {
    setup: ({ proxy }) => ({ cluster: { server: "https://api.test" }, env: { HTTPS_PROXY: proxy } }),
    caller: { ...TOKEN, via: "api.test" },
  },
  "https_proxy with no scheme, and a NO_PROXY for others": {
    setup: ({ proxy }) => ({
      cluster: { server: "https://api.test" },
      env: { https_proxy: new URL(proxy).host, NO_PROXY: ".api.test,pi.test,api.test:6443" },
    }),
    caller: { ...TOKEN, via: "api.test" },
  },
  // 0.0.0.0 reaches this machine, but is not exempt as 127.0.0.1 is.
  "a range in NO_PROXY": {
    setup: ({ port, proxy }) => ({
      cluster: { server: `https://0.0.0.0:${port}` },
      env: { HTTPS_PROXY: proxy, NO_PROXY: "other.test, 0.0.0.0/8" },
    }),
    caller: TOKEN,
  },
  "another range in NO_PROXY": {
    setup: ({ port, proxy }) => ({
      cluster: { server: `https://0.0.0.0:${port}` },
      env: { HTTPS_PROXY: proxy, NO_PROXY: "192.0.2.0/24" },
    }),
    caller: { ...TOKEN, via: "0.0.0.0" },
  },
  "HTTPS_PROXY and a loopback server": { setup: ({ proxy }) => ({ env: { HTTPS_PROXY: proxy } }), caller: TOKEN },
  "proxy-url, which outranks NO_PROXY": {
    setup: ({ proxy }) => ({ cluster: { "proxy-url": proxy }, env: { NO_PROXY: "*" } }),
    caller: { ...TOKEN, via: "127.0.0.1" },
  },
  "an https proxy signed by the cluster's CA": {
    setup: ({ secureProxy }) => ({ cluster: { "proxy-url": secureProxy }, user: ADA }),
    caller: { certified: "ada", via: "127.0.0.1" },
  },
  "an https proxy signed by another": {
    server: underIntermediate,
    setup: ({ secureProxy }) => ({ cluster: { "proxy-url": secureProxy, ...trusting(intermediate) } }),
    caller: "refused",
  },
  "a server behind a proxy, with a certificate for another name": {
    setup: ({ secureProxy }) => ({ cluster: { server: "https://other.test", "proxy-url": secureProxy } }),
    caller: "refused",
  },
  "a proxy that refuses": {
    setup: ({ secureProxy }) => ({ cluster: { server: "https://forbidden.test", "proxy-url": secureProxy } }),
    caller: "refused",
  },
  "an IPv6 server behind a proxy": {
    setup: ({ port, proxy }) => ({ cluster: { server: `https://[::1]:${port}`, "proxy-url": proxy } }),
    caller: { ...TOKEN, via: "[::1]" },
  },

  "a plugin that prints a device code": {
    setup: () => ({ user: plugin(`echo "Enter the code WDJB-MJHT" >&2; ${SIGN_IN}`) }),
    caller: { authorization: "Bearer issued" },
    shown: "Enter the code WDJB-MJHT",
  },
  "a plugin that prints a long error": {
    setup: () => ({ user: plugin(`echo "${LONG_ERROR}" >&2; exit 1`) }),
    caller: "refused",
    shown: LONG_ERROR,
  },
  "a plugin whose child holds standard error until the server is called": {
    setup: ({ called }) => {
      const child = `timeout 60 sh -c 'until [ -e ${called} ]; do sleep 0.1; done' || echo waited`;
      return { user: plugin(`rm -f ${called}; (${child}) >&2 & ${SIGN_IN}`) };
    },
    caller: { authorization: "Bearer issued" },
  },
  "a plugin that is missing": {
    setup: () => ({ user: plugin("", { command: "made-up-login", installHint: "Get it from the platform team." }) }),
    caller: "refused",
    shown: "Get it from the platform team.",
  },
  "a plugin that issues a certificate": {
    setup: () => ({ user: plugin(issue({ clientCertificateData: ada.cert, clientKeyData: ada.key })) }),
    caller: { certified: "ada" },
  },
  "a client certificate and a plugin": {
    setup: () => ({ user: { ...ADA, ...plugin(SIGN_IN) } }),
    caller: { certified: "ada" },
  },
  "a token and a plugin": { setup: () => ({ user: { token: "fixed", ...plugin(SIGN_IN) } }), caller: TOKEN },
};

test.for(Object.entries(CASES))("as with kubectl: %s", async ([, { server, setup, caller, shown = "" }]) => {
  const stage = await startStage(server);
  const { kubectl, limbo } = clientsOf(stage, setup(stage));
  const [theirs, ours] = [await kubectl(), await limbo()];

  expect(theirs.caller, theirs.stderr).toEqual(caller);
  expect(ours.caller, ours.stderr).toEqual(theirs.caller);
  expect([theirs.stderr, ours.stderr]).toEqual([expect.stringContaining(shown), expect.stringContaining(shown)]);
  expect(ours.stderr).not.toMatch(/this is a bug|Warning|waited|API server answered/);
  expect(existsSync(stage.called)).toBe(caller !== "refused");
});

test("an expired OIDC token is left to kubectl, which refreshes it for both", async () => {
  const stage = await startStage();
  let refreshes = 0;
  const provider = createServer(leaf, ({ method, headers }, response) => {
    const tokens = { access_token: "unused", token_type: "Bearer", id_token: FRESH, refresh_token: "second" };
    if (method === "POST") refreshes++;
    response.setHeader("content-type", "application/json");
    response.end(JSON.stringify(method === "POST" ? tokens : { token_endpoint: `https://${headers.host}/token` }));
  });
  const config = {
    "idp-issuer-url": `https://127.0.0.1:${await listen(provider)}`,
    "idp-certificate-authority-data": base64(root.cert),
    "client-id": "test",
    "id-token": EXPIRED,
    "refresh-token": "first",
  };
  const { kubectl, limbo } = clientsOf(stage, { user: { "auth-provider": { name: "oidc", config } } });

  expect(await limbo()).toEqual({ caller: "refused", stderr: expect.stringContaining("run any kubectl command") });
  expect(refreshes).toBe(0);
  expect((await kubectl()).caller).toEqual({ authorization: `Bearer ${FRESH}` });
  expect((await limbo()).caller).toEqual({ authorization: `Bearer ${FRESH}` });
  expect(refreshes).toBe(1);
});
