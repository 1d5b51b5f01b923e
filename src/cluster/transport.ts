import { type Agent, type ClientRequest, request as httpRequest, type IncomingMessage } from "node:http";
import { request as httpsRequest, type RequestOptions } from "node:https";
import { type Duration, formatDuration, SECOND } from "../model/time.js";
import { serverClock } from "./clock.js";
import type { Answer, ApiRequest, Cluster, Query } from "./cluster.js";
import { ConnectionError } from "./errors.js";
import type { Credentials, Identity } from "./identity.js";
import { JSON_TYPE } from "./wire/json.js";
import { refusalIn } from "./wire/status.js";

export const CLIENT_NAME = "kube-limbo";

// Longer than an admission webhook may take.
const DEFAULT_TIMEOUT: Duration = 35 * SECOND;
const CONNECT_TIMEOUT: Duration = 10 * SECOND;
/** A list comes in pieces of a few kilobytes, which are cheaper to handle many at a time. */
const READ_AHEAD = { highWaterMark: 128 * 1024 };
const CANCELLED = "the request was cancelled";

/** Where the API server is, and how to sign in. */
export interface Access {
  server: string;
  ownNamespace: string | undefined;
  identity: Identity;
  optionsWith(credentials: Credentials): Promise<RequestOptions>;
  close(): void;
}

function queryString(query: Query = {}): string {
  const pairs = Object.entries(query).filter(([, value]) => value !== undefined);
  return pairs.map(([key, value], index) => `${index ? "&" : "?"}${key}=${encodeURIComponent(`${value}`)}`).join("");
}

function isReset(error: unknown): boolean {
  return error instanceof Error && "code" in error && (error.code === "ECONNRESET" || error.code === "EPIPE");
}

/** A credential plugin that hangs must not hold up a shutdown. */
function unlessAborted<T>(work: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  return new Promise((resolve, reject) => {
    const cancel = (): void => reject(new Error(CANCELLED));
    signal?.addEventListener("abort", cancel);
    work.then(resolve, reject).finally(() => signal?.removeEventListener("abort", cancel));
  });
}

export function clusterOver({ server, ownNamespace, identity, optionsWith, close }: Access): Cluster {
  const clock = serverClock();
  const underWay = new Set<ClientRequest>();
  let agent: Agent | undefined;
  let closed = false;

  /** Also drops the idle connections, which the same fault has most likely broken. */
  function lost(cause: unknown): ConnectionError {
    for (const socket of Object.values(agent?.freeSockets ?? {}).flat()) socket?.destroy();
    return new ConnectionError(server, cause);
  }

  function exchange(request: ApiRequest, options: RequestOptions, mayResend: boolean): Promise<IncomingMessage> {
    const { method = "GET", path, query, body, signal, timeout = DEFAULT_TIMEOUT } = request;
    const payload = body && Buffer.from(JSON.stringify(body));
    const headers = {
      ...options.headers,
      accept: request.accept ?? JSON_TYPE,
      ...(payload && { "content-type": request.contentType ?? JSON_TYPE, "content-length": payload.length }),
    };
    return new Promise((resolve, reject) => {
      if (closed || signal?.aborted) throw new Error(CANCELLED);
      const sentAt = Date.now();
      const open = server.startsWith("https:") ? httpsRequest : httpRequest;
      const outgoing = open(server + path + queryString(query), { ...options, ...READ_AHEAD, method, headers });
      let answered = false;
      const giveUp = (why: string): void => {
        stopTimers();
        reject(new Error(why));
        outgoing.destroy();
      };
      const connecting = setTimeout(giveUp, CONNECT_TIMEOUT, `no connection in ${formatDuration(CONNECT_TIMEOUT)}`);
      const waiting = setTimeout(giveUp, timeout, `no answer in ${formatDuration(timeout)}`);
      const stopTimers = (): void => [connecting, waiting].forEach(clearTimeout);
      const cancel = (): void => giveUp(CANCELLED);
      signal?.addEventListener("abort", cancel);
      underWay.add(outgoing);
      // The proxy's refusal must not pass for the API server's.
      outgoing.on("proxyConnect", ({ statusCode }) => statusCode === 200 || giveUp(`the proxy answered ${statusCode}`));
      outgoing.on("finish", () => clearTimeout(connecting));
      outgoing.on("close", () => {
        stopTimers();
        signal?.removeEventListener("abort", cancel);
        underWay.delete(outgoing);
      });
      outgoing.on("response", (response) => {
        answered = true;
        stopTimers();
        clock.observe(response.headers.date, sentAt);
        resolve(response);
      });
      outgoing.on("error", (error) => {
        stopTimers();
        // The server may close an idle connection just as we take it up again.
        const resend = mayResend && !answered && !outgoing.destroyed && outgoing.reusedSocket && isReset(error);
        if (resend) resolve(exchange(request, options, true));
        else reject(error);
      });
      outgoing.end(payload);
    });
  }

  async function* chunksOf(response: IncomingMessage, timeout: Duration): AsyncGenerator<Buffer> {
    const silent = (): void => void response.destroy(new Error(`no answer in ${formatDuration(timeout)}`));
    let timer = setTimeout(silent, timeout);
    try {
      for await (const chunk of response) {
        clearTimeout(timer);
        yield chunk;
        timer = setTimeout(silent, timeout);
      }
    } catch (error) {
      throw lost(error);
    } finally {
      clearTimeout(timer);
    }
  }

  async function sendAs(credentials: Credentials, request: ApiRequest, mayRenew: boolean): Promise<Answer> {
    const options = await optionsWith(credentials);
    agent = options.agent as Agent;
    const response = await exchange(request, options, (request.method ?? "GET") === "GET").catch((error) => {
      throw lost(error);
    });
    const { statusCode = 0, headers } = response;
    const chunks = chunksOf(response, request.timeout ?? DEFAULT_TIMEOUT);
    const answer = { contentType: headers["content-type"] ?? "", chunks };
    if (statusCode >= 200 && statusCode < 300) return answer;

    const refusal = await refusalIn(answer, statusCode, headers, options);
    if (statusCode !== 401 || !mayRenew) throw refusal;
    // A 401 changed nothing, so even a write may be sent again.
    identity.rejected?.(credentials);
    const renewed = await unlessAborted(identity.current(), request.signal);
    if (renewed.token === credentials.token && renewed.certData === credentials.certData) throw refusal;
    return sendAs(renewed, request, false);
  }

  return {
    server,
    ownNamespace,
    now: clock.now,
    send: async (request) => sendAs(await unlessAborted(identity.current(), request.signal), request, true),
    requestOptions: async () => optionsWith(await identity.current()),
    close(): void {
      closed = true;
      close();
      identity.close?.();
      for (const request of underWay) request.destroy();
      agent?.destroy();
    },
  };
}
