import { BlockList, isIP } from "node:net";
import { hostOf } from "./tls.js";

const LOOPBACK = ["127.0.0.0/8", "::1"];

function isWithin(host: string, address: string, bits: string | undefined): boolean {
  const family = isIP(host) === 6 ? "ipv6" : "ipv4";
  const width = family === "ipv6" ? 128 : 32;
  if (isIP(host) !== isIP(address) || Number(bits) > width) return false;
  const range = new BlockList();
  range.addSubnet(address, Number(bits ?? width), family);
  return range.check(host, family);
}

/** An entry is `*`, a range, or an address or a domain with an optional port. A leading dot means subdomains only. */
function covers(entry: string, host: string, port: string): boolean {
  if (entry === "*") return true;
  const [, name = entry, itsPort] = /^\[(.+)\](?::(\d+))?$/.exec(entry) ?? /^([^:]+):(\d+)$/.exec(entry) ?? [];
  if (itsPort !== undefined && itsPort !== port) return false;
  const [, address = name, bits] = /^(.+)\/(\d+)$/.exec(name) ?? [];
  if (isIP(address)) return isWithin(host, address, bits);
  if (name === "" || isIP(host)) return false;
  return host === name || host.endsWith(`.${name.replace(/^\*?\./, "")}`);
}

/**
 * The variable that names the proxy for this server, by Go's rules. The libraries for Node.js know no address ranges
 * in NO_PROXY, which is how a cluster is usually exempted.
 */
export function proxyVariable(server: URL, env: NodeJS.ProcessEnv): string | undefined {
  const secure = server.protocol === "https:";
  const [host, port] = [hostOf(server), server.port || (secure ? "443" : "80")];
  const exempt = [...LOOPBACK, ...(env.NO_PROXY || env.no_proxy || "").toLowerCase().split(",")];
  if (host === "localhost" || exempt.some((entry) => covers(entry.trim(), host, port))) return undefined;
  return (secure ? ["HTTPS_PROXY", "https_proxy"] : ["HTTP_PROXY", "http_proxy"]).find((name) => env[name]);
}
