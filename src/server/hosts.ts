// A web site can point its own name at 127.0.0.1 and then read what answers there (DNS rebinding). The browser still
// sends the site's name as Host, so that is what gives it away.
import { BlockList, isIP, isIPv6 } from "node:net";
import express, { type Request, type RequestHandler, type Router } from "express";

const LOOPBACK = new BlockList();
LOOPBACK.addSubnet("127.0.0.0", 8);
LOOPBACK.addAddress("::1", "ipv6");

const HOST_AND_PORT = /^(?:\[([\da-f:.]+)\]|([\w.-]+?)\.?)(?::\d{1,5})?$/;
/** Public DNS holds none of these names, so no web site has one. */
const PRIVATE_NAME = /^[^.]+$|\.(svc|local|internal|localhost)$/;

/** The name or address in a Host header, in lower case and without its port. */
export function hostNameOf(header: string): string | undefined {
  const [, address, name] = HOST_AND_PORT.exec(header.toLowerCase()) ?? [];
  return address ?? name;
}

function isLoopback(host: string | undefined = ""): boolean {
  return host === "localhost" || (isIP(host) !== 0 && LOOPBACK.check(host, isIPv6(host) ? "ipv6" : "ipv4"));
}

function isPrivate(host: string): boolean {
  return isIP(host) !== 0 || PRIVATE_NAME.test(host);
}

function guard(allowed: readonly string[], accepts: (host: string, request: Request) => boolean): RequestHandler {
  return (request, response, next) => {
    const host = hostNameOf(request.headers.host ?? "") ?? "?";
    if (allowed.includes(host) || (host !== "?" && accepts(host, request))) return next();
    response
      .status(403)
      .type("text")
      .send(
        "This Host is refused, to keep other web sites from reading this one. Use localhost, or give the name of " +
          "your proxy to --page-allowed-hosts (page.allowedHosts in the chart).\n",
      );
  };
}

/**
 * A port-forward arrives on loopback even where the page listens on every interface. On the other interfaces we cannot
 * know the name of an Ingress, so names are checked there only once some are listed.
 */
export function pageHostGuard(listensOn: string | undefined, allowed: readonly string[]): Router {
  const accepts = (host: string, { socket }: Request): boolean =>
    isLoopback(listensOn)
      ? isLoopback(host)
      : isPrivate(host) || (allowed.length === 0 && !isLoopback(socket.localAddress));
  return express.Router().use(guard(allowed, accepts));
}

/** The metrics name every tenant's workloads. A mesh's proxy may pass a scrape on over loopback, under a private name. */
export function metricsHostGuard(allowed: readonly string[]): Router {
  const accepts = (host: string, { socket }: Request): boolean => isPrivate(host) || !isLoopback(socket.localAddress);
  return express.Router().use("/metrics", guard(allowed, accepts));
}
