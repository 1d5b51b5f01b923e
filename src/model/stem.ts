/** The end may be missing, since names are cut to 63 characters. */
const UUID = /(^|[-_.])[0-9a-f]{8}(-[0-9a-f]{4}){2}(-[0-9a-f]{1,4}(-[0-9a-f]{1,4}(-[0-9a-f]{1,12})?)?)?(?=[-_.]|$)/gi;
/** Between dots or underscores only a long number is dropped, since short ones make up versions and addresses. */
const LONG_NUMBER = /[._]\d{6,}(?=[-_.]|$)/g;
/** In the middle of a name only a number, a timestamp or a hash is dropped, since a short word could look generated. */
const RUN_ID = /^(\d+|\d{2,8}t\d{2,6}z?|(?=.*\d)[0-9a-f]{7,})$/;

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

function partsBeforeEnding(name: string): string[] {
  const parts = name.split("-");
  while (parts.length > 1 && (parts.at(-1) === "" || looksGenerated(parts.at(-1) ?? ""))) parts.pop();
  return parts;
}

/** A name without the IDs, numbers and random endings that make it new for each run. */
export function stemOf(name: string): string {
  const parts = partsBeforeEnding(name.replace(UUID, "").replace(LONG_NUMBER, ""));
  const lasting = parts.filter((part, index) => !RUN_ID.test(part) && (part !== "" || index > 0));
  return lasting.join("-") || parts[0] || "(generated)";
}

/** A name, its stem, and the name with only some of its generated endings dropped. */
export function spellingsOf(name: string): string[] {
  const stem = stemOf(name);
  const beginnings = name.split("-").map((_, index, parts) => parts.slice(0, index + 1).join("-"));
  return [stem, ...beginnings.filter((beginning) => stemOf(beginning) === stem)];
}

/** People name owners of these kinds, so an ending such as `-2` is part of the name. */
export const NAMED_BY_PEOPLE: readonly string[] = [
  "CronJob",
  "Deployment",
  "DaemonSet",
  "StatefulSet",
  "ReplicationController",
  "Node",
];
