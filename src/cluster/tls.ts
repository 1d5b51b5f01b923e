import { X509Certificate } from "node:crypto";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { isIP } from "node:net";
import { delimiter, join } from "node:path";
import tls, { type ConnectionOptions } from "node:tls";

// Where Node.js judges a server's certificate otherwise than kubectl does.

const SYSTEM_FILES = ["/etc/ssl/cert.pem", "/etc/ssl/ca-bundle.pem"];
const SYSTEM_FOLDERS = ["/etc/ssl/certs", "/etc/pki/tls/certs"];

function certificatesAt(path: string): string[] {
  try {
    return readFileSync(path, "utf8").match(/-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g) ?? [];
  } catch {
    // Like kubectl, pass over what cannot be read.
    return [];
  }
}

/** The roots of Node.js, and those of the system, which Node.js would ignore. */
export function systemRoots({ SSL_CERT_FILE, SSL_CERT_DIR, NODE_EXTRA_CA_CERTS = "" }: NodeJS.ProcessEnv): string[] {
  const folders = (SSL_CERT_DIR ? SSL_CERT_DIR.split(delimiter) : SYSTEM_FOLDERS).filter(existsSync);
  const files = [
    ...(SSL_CERT_FILE ? [SSL_CERT_FILE] : SYSTEM_FILES),
    ...folders.flatMap((folder) => readdirSync(folder).map((name) => join(folder, name))),
    NODE_EXTRA_CA_CERTS,
  ];
  // Node.js 22.15 and later can also read the stores of macOS and Windows.
  const store = (tls as { getCACertificates?(store: "system"): string[] }).getCACertificates?.("system") ?? [];
  return [...new Set([...tls.rootCertificates, ...store, ...files.flatMap(certificatesAt)])];
}

export function hostOf(url: URL): string {
  return url.hostname.replace(/^\[|\]$/g, "");
}

/** Accepts a certificate for this name or address. Any certificate of the CA file may end its chain, not only a root. */
export function expecting(name: string): ConnectionOptions & { allowPartialTrustChain: true } {
  return {
    allowPartialTrustChain: true,
    // TLS has no way to name an address, and newer releases of Node.js refuse to try.
    servername: isIP(name) ? "" : name,
    // Some releases of Node.js match no IPv6 address: nodejs/node#64144.
    checkServerIdentity: (_, cert) =>
      isIP(name) && new X509Certificate(cert.raw).checkIP(name) ? undefined : tls.checkServerIdentity(name, cert),
  };
}
