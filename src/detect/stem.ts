const UUID_ENDING = /-[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/;

/** Real words that look generated, as they have no vowel. */
const WORDS = new Set(["https", "httpd", "mssql", "pgsql", "s390x", "smtps", "dhcpd", "snmpd", "sshfs"]);

function looksGenerated(part: string): boolean {
  if (WORDS.has(part)) return false;
  return (
    /^\d+$/.test(part) ||
    // Kubernetes draws generated names and template hashes from an alphabet without vowels.
    /^[b-df-hj-np-tv-xz0-9]{5}$/.test(part) ||
    (/\d/.test(part) && /^([b-df-hj-np-tv-xz0-9]{6,}|[0-9a-f]{5,})$/.test(part)) ||
    // Digits in two places, unlike a word such as python3, s3sync or oauth2.
    (/^[a-z0-9]{5,}$/.test(part) && /\d[a-z]+\d/.test(part))
  );
}

/** A name without the random and numeric endings that make it new for each run. */
export function stemOf(name: string): string {
  const parts = name.replace(UUID_ENDING, "").split("-");
  while (parts.length > 1 && (parts.at(-1) === "" || looksGenerated(parts.at(-1) ?? ""))) parts.pop();
  return parts.join("-") || name;
}
