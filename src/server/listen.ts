import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer, type RequestListener, type Server } from "node:http";
import { createServer as createTlsServer } from "node:https";
import type { AddressInfo } from "node:net";
import { messageOf, UserError } from "../model/errors.js";
import type { Log } from "../model/log.js";
import { SECOND } from "../model/time.js";

const CERTIFICATE_CHECK_INTERVAL = 10 * SECOND;
const CLOSE_TIMEOUT = 2 * SECOND;

export interface Address {
  /** Undefined means every interface. */
  host: string | undefined;
  port: number;
  /** The flag to name if the port is taken. */
  flag: string;
}

export interface TlsFiles {
  certFile: string;
  keyFile: string;
}

export interface Listener {
  url: string;
  close(): Promise<void>;
}

/** Certificates are renewed in place, so the files are read again now and then. */
async function tlsServer(app: RequestListener, { certFile, keyFile }: TlsFiles, log: Log): Promise<Server> {
  const read = async (): Promise<{ cert: string; key: string }> => ({
    cert: await readFile(certFile, "utf8"),
    key: await readFile(keyFile, "utf8"),
  });
  const failure = (error: unknown): string => `cannot serve TLS with ${certFile} and ${keyFile}: ${messageOf(error)}`;
  try {
    let inUse = await read();
    if (!inUse.cert || !inUse.key) throw new Error("a file is empty");
    const server = createTlsServer(inUse, app);
    const renew = async (): Promise<void> => {
      const found = await read();
      if (!found.cert || !found.key || (found.cert === inUse.cert && found.key === inUse.key)) return;
      server.setSecureContext(found);
      inUse = found;
    };
    const timer = setInterval(() => renew().catch((error) => log.warn({}, failure(error))), CERTIFICATE_CHECK_INTERVAL);
    timer.unref();
    return server.on("close", () => clearInterval(timer));
  } catch (error) {
    throw new UserError(failure(error));
  }
}

export async function listen(
  app: RequestListener,
  address: Address,
  tls: TlsFiles | undefined,
  log: Log,
): Promise<Listener> {
  const server = tls ? await tlsServer(app, tls, log) : createServer(app);
  try {
    await once(server.listen(address.port, address.host), "listening");
  } catch (error) {
    throw new UserError(`cannot listen on port ${address.port} (${address.flag}): ${messageOf(error)}`);
  }
  const bound = server.address() as AddressInfo;
  const host = bound.family === "IPv6" ? `[${bound.address}]` : bound.address;
  return {
    url: `${tls ? "https" : "http"}://${host}:${bound.port}`,
    close: async () => {
      const timer = setTimeout(() => server.closeAllConnections(), CLOSE_TIMEOUT);
      await once(server.close(), "close");
      clearTimeout(timer);
    },
  };
}
