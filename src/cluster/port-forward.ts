import type { IncomingMessage } from "node:http";
import { type ClientOptions, WebSocket } from "ws";
import { UserError } from "../model/errors.js";
import { type Duration, formatDuration, SECOND } from "../model/time.js";
import type { Cluster } from "./cluster.js";
import { ConnectionError, oneLine } from "./errors.js";
import { type ObjectName, objectPath } from "./resources.js";
import { CLIENT_NAME } from "./transport.js";
import { refusalIn } from "./wire/status.js";

const TIMEOUT: Duration = 15 * SECOND;
const DATA_CHANNEL = 0;
const ERROR_CHANNEL = 1;
/** Each channel begins with the port's number. */
const PREAMBLE_BYTES = 2;
const STATUS_LINE = /^HTTP\/1\.[01] (\d{3})/;
const STATUS_LINE_BYTES = "HTTP/1.1 200".length;
const HUNG_UP = /connection reset by peer|broken pipe/;

function httpPost(port: number, path: string): string {
  if (!Number.isInteger(port) || port < 1 || port > 65_535) throw new UserError(`${port} is not a port`);
  if (!/^\/[!-~]*$/.test(path)) throw new UserError(oneLine(`${JSON.stringify(path)} is not a URL path`));
  const headers = [`Host: localhost:${port}`, `User-Agent: ${CLIENT_NAME}`, "Content-Length: 0", "Connection: close"];
  return [`POST ${path} HTTP/1.1`, ...headers, "", ""].join("\r\n");
}

/**
 * POSTs to a port of the pod through a port-forward. Returns the HTTP status, or undefined if the other end closed
 * the connection without an answer, as a sidecar that quits at once does. Throws if nothing listens.
 */
export async function postToPod(
  cluster: Cluster,
  pod: ObjectName,
  { port, path }: { port: number; path: string },
): Promise<number | undefined> {
  const post = httpPost(port, path);
  const url = `${cluster.server.replace(/^http/, "ws")}${objectPath("pods", pod)}/portforward?ports=${port}`;
  const options = await cluster.requestOptions();
  const socket = new WebSocket(url, "v4.channel.k8s.io", { ...(options as ClientOptions), perMessageDeflate: false });
  const failure = (why: string): UserError => new UserError(oneLine(`port ${port} of pod ${pod.name} ${why}`));
  const received = ["", ""];
  const textOf = (channel: number): string => received[channel]?.slice(PREAMBLE_BYTES) ?? "";
  let timer: NodeJS.Timeout | undefined;

  try {
    return await new Promise((resolve, reject) => {
      timer = setTimeout(() => reject(failure(`gave no answer in ${formatDuration(TIMEOUT)}`)), TIMEOUT);
      socket.on("open", () => socket.send(Buffer.concat([Buffer.of(DATA_CHANNEL), Buffer.from(post)])));
      socket.on("message", (frame: Buffer) => {
        received[frame[0] === DATA_CHANNEL ? DATA_CHANNEL : ERROR_CHANNEL] += frame.toString("latin1", 1);
        if (textOf(DATA_CHANNEL).length < STATUS_LINE_BYTES) return;
        const status = STATUS_LINE.exec(textOf(DATA_CHANNEL))?.[1];
        if (status) resolve(Number(status));
        else reject(failure("does not speak HTTP"));
      });
      socket.on("close", () => {
        const complaint = textOf(ERROR_CHANNEL);
        if (received[DATA_CHANNEL] === "") reject(failure("was not forwarded"));
        else if (complaint === "" || HUNG_UP.test(complaint)) resolve(undefined);
        else if (/connection refused/i.test(complaint)) reject(failure("refused the connection: nothing listens"));
        else reject(failure(`cannot be reached: ${complaint}`));
      });
      socket.on("unexpected-response", (_request, response: IncomingMessage) => {
        const { statusCode = 0, headers } = response;
        const answer = { contentType: headers["content-type"] ?? "", chunks: response };
        refusalIn(answer, statusCode, headers, options).then(reject);
      });
      socket.on("error", (error) => reject(new ConnectionError(cluster.server, error)));
    });
  } finally {
    clearTimeout(timer);
    socket.terminate();
  }
}
