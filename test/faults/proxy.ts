import { readFileSync } from "node:fs";
import type { IncomingMessage, ServerResponse } from "node:http";
import { createServer, request } from "node:https";
import { scratchFile } from "../harness/scratch.js";
import { selfSigned } from "./certificate.js";
import { base64, kubeconfigOf, listenOnLoopback, partsOf } from "./kubeconfig.js";

/** As Rancher has one. */
const PREFIX = "/k8s/clusters/c-1";

export interface Call {
  /** The last part of the path: `pods` for a list or a watch of them, unless they are `reservations`. */
  resource: string;
  isWatch: boolean;
  /** A fault may change these before they are passed on. */
  query: URLSearchParams;
  headers: IncomingMessage["headers"];
  response: ServerResponse;
  at: number;
}

export interface Faults {
  /** Runs before a call is passed on. It is not passed on if this answers it. */
  before?(call: Call): unknown;
  /** Stands in for writing a chunk of the server's answer; for its end there is no chunk. */
  relay?(call: Call, chunk: Buffer | undefined): unknown;
}

export function pass({ response }: Call, chunk: Buffer | undefined): void {
  if (chunk) response.write(chunk);
  else response.end();
}

export function refuse({ response }: Call, code: number, message: string, headers: object = {}): void {
  response.writeHead(code, { "content-type": "application/json", ...headers });
  response.end(JSON.stringify({ kind: "Status", status: "Failure", code, message }));
}

export type FaultProxy = Awaited<ReturnType<typeof startFaultProxy>>;

/** A loopback proxy in front of a test cluster's API server, for the faults that the server cannot be made to show. */
export async function startFaultProxy(kubeconfig: string) {
  const { cluster, user } = partsOf(kubeconfig);
  const data = cluster["certificate-authority-data"];
  const ca = data ? Buffer.from(data, "base64") : readFileSync(cluster["certificate-authority"]);
  const tls = selfSigned("proxy.test");

  async function forward(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const url = new URL(incoming.url?.slice(PREFIX.length) ?? "", cluster.server);
    const { searchParams: query } = url;
    const { method, headers } = incoming;
    const isOfReservations = query.get("labelSelector") === "kube-limbo/reservation=true";
    const resource = isOfReservations ? "reservations" : (url.pathname.split("/").at(-1) ?? "");
    const call = { resource, isWatch: query.has("watch"), query, headers, response, at: Date.now() };
    proxy.calls.push(call);
    await proxy.faults.before?.(call);
    if (response.headersSent || response.destroyed) return;

    const outgoing = request(url, { method, headers, ca, servername: cluster["tls-server-name"] });
    response.on("close", () => outgoing.destroy());
    const answer = await new Promise<IncomingMessage>((resolve, reject) => {
      incoming.pipe(outgoing.on("response", resolve).on("error", reject));
    });
    response.writeHead(answer.statusCode ?? 502, answer.headers).flushHeaders();
    for await (const chunk of answer) await (proxy.faults.relay ?? pass)(call, chunk);
    await (proxy.faults.relay ?? pass)(call, undefined);
  }

  const server = createServer(tls, (incoming, response) => {
    forward(incoming, response).catch(() => response.destroy());
  });
  const address = {
    server: `https://127.0.0.1:${await listenOnLoopback(server)}${PREFIX}`,
    "tls-server-name": "proxy.test",
    "certificate-authority-data": base64(tls.cert),
  };
  const proxy = {
    kubeconfig: scratchFile("kubeconfig", kubeconfigOf(address, user)),
    faults: {} as Faults,
    calls: [] as Call[],
    cutWatches(): void {
      for (const { isWatch, response } of proxy.calls) if (isWatch && !response.writableEnded) response.destroy();
    },
    close(): void {
      server.close().closeAllConnections();
    },
  };
  return proxy;
}
