import { STATUS_CODES } from "node:http";
import { unescape as decodePercents } from "node:querystring";
import { load } from "js-yaml";
import type { ZodType } from "zod";
import { readText } from "../files/decode.js";
import { messageOf, UserError } from "../model/errors.js";
import { type Duration, formatDuration, SECOND } from "../model/time.js";
import { CheckError } from "./check.js";

const MAX_ANSWER_MIB = 64;

type Program = "Prometheus" | "Alertmanager";

/** A Prometheus or an Alertmanager. It is only ever sent GETs. */
export interface Endpoint {
  /** Without credentials. */
  url: string;
  get<Answer>(path: string, shape: ZodType<Answer>): Promise<Answer>;
}

/** The server is there, but has no such API. */
export class NoSuchApi extends CheckError {}

/** The message never quotes the text, in which a password may be anywhere. */
function parseUrl(text: string, flag: string): URL {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  // An unencoded "/" or "#" in a password pushes the rest of it behind the host.
  if (url && /^https?:$/.test(url.protocol) && !(url.pathname + url.search + url.hash).includes("@")) return url;
  throw new UserError(
    `${flag} is not a URL of the form http[s]://[USER:PASSWORD@]HOST[:PORT][/PREFIX], percent-encoded`,
  );
}

function basicAuth({ username, password }: URL): Record<string, string> {
  const credentials = Buffer.from(decodePercents(`${username}:${password}`)).toString("base64");
  return username || password ? { authorization: `Basic ${credentials}` } : {};
}

async function textOf({ body }: Response): Promise<string> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of body ?? []) {
    size += chunk.length;
    if (size > MAX_ANSWER_MIB * 2 ** 20) throw new Error(`the answer is over ${MAX_ANSWER_MIB} MiB`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks).toString();
}

function parsed(text: string, parse: (text: string) => unknown): unknown {
  try {
    return parse(text);
  } catch {
    return undefined;
  }
}

/** Both programs give their configuration as YAML inside JSON. */
export function yamlIn(text: string): unknown {
  return parsed(text, load);
}

/** No message quotes a header or the token, since either may be a secret. */
export async function headersOf(program: Program, lines: readonly string[] = [], tokenFile?: string): Promise<Headers> {
  const flag = `--${program.toLowerCase()}`;
  const headers = new Headers();
  for (const line of lines) {
    const [, name, value] = /^([\w-]+):([ -~]+)$/.exec(line) ?? [];
    if (!name || !value) throw new UserError(`${flag}-header is not of the form "NAME: VALUE"`);
    headers.append(name, value);
  }
  if (tokenFile === undefined) return headers;
  const token = (await readText(tokenFile, `${flag}-token-file`)).trim();
  if (!/^[!-~]+$/.test(token)) throw new UserError(`${flag}-token-file must hold one token`);
  headers.set("authorization", `Bearer ${token}`);
  return headers;
}

export function endpointOf(
  program: Program,
  text: string,
  extraHeaders: Headers = new Headers(),
  timeout: Duration = 10 * SECOND,
): Endpoint {
  const flag = `--${program.toLowerCase()}-url`;
  const address = parseUrl(text, flag);
  const url = address.origin + address.pathname.replace(/\/+$/, "");
  const headers = { accept: "application/json", ...basicAuth(address), ...Object.fromEntries(extraHeaders) };

  async function request(path: string): Promise<{ status: number; body: string }> {
    const signal = AbortSignal.timeout(timeout);
    try {
      // A redirect leads to a login page, or takes the credentials elsewhere.
      const response = await fetch(url + path, { headers, signal, redirect: "manual" });
      return { status: response.status, body: await textOf(response) };
    } catch (error) {
      const cause = (error as Error).cause ?? error;
      const { code = "" } = cause as NodeJS.ErrnoException;
      const why = signal.aborted ? `no answer in ${formatDuration(timeout)}` : messageOf(cause).trim() || code;
      const fix = /CERT|SIGNATURE/.test(code)
        ? "Name the file of its certificate authority in NODE_EXTRA_CA_CERTS."
        : `Check ${flag}. From outside the cluster, reach ${program} through kubectl port-forward.`;
      throw new CheckError(`cannot reach ${url}: ${why}`, fix);
    }
  }

  async function get<Answer>(path: string, shape: ZodType<Answer>): Promise<Answer> {
    const { status, body } = await request(path);
    const answer = shape.safeParse(status === 200 ? parsed(body, JSON.parse) : undefined);
    if (answer.success) return answer.data;
    // The body is not shown: a proxy's error page may quote the request, credentials and all.
    const found = `${url}${path.split("?")[0]} answered ${status} ${STATUS_CODES[status] ?? ""}`.trim();
    if (status === 401 || status === 403) {
      throw new CheckError(
        found,
        `Put a valid USER:PASSWORD@ in ${flag}, or pass ${flag.replace("url", "token-file")} or ${flag.replace("url", "header")}.`,
      );
    }
    if (status >= 500 || status === 429) throw new CheckError(found, `See the log of ${program}, or of its proxy.`);
    const fix = `Give ${flag} the address of ${program} itself, with its path prefix if it has one.`;
    throw new NoSuchApi(`${found}, not as ${program} would`, fix);
  }

  return { url, get };
}
