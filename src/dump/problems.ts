import { isFence, isPrompt } from "../files/pasted.js";
import { UserError } from "../model/errors.js";
import { counted, formatCount, printable } from "../model/text.js";
import type { DumpSink } from "./sink.js";

export const RIGHT_COMMAND = "kubectl get pods,jobs,namespaces -A -o json";

const KUBECTL_ERROR =
  /^(Error from server|error: |Error: |Unable to connect to the server|The connection to the server )/;
const KUBECTL_WARNING =
  /^((Warning|WARNING|warning): |[IWEF]\d{4} \d\d:\d\d:\d\d\.\d+ |Flag --\S+ has been deprecated|Cluster info dumped to )/;

/** Prose around a dump is harmless, but a line like this may be what is left of an object. */
const LOOKS_LIKE_DATA = /[{}]|":|^\]|^[\w./-]+:\s*\S/;
const WRONG_FORMATS: readonly (readonly [RegExp, string])[] = [
  [/^<(!doctype|html|head|body|\?xml|!--)/i, "this is HTML or XML, perhaps a login or error page"],
  [/^Name:\s+\S+$/, "this is the output of kubectl describe"],
  [/^(NAMESPACE|NAME|LAST SEEN)(\s{2,}|\t|$)|^(\S+\s+){1,2}\d+\/\d+\s+[A-Z]/, "this is kubectl's table output"],
  [/^No resources found/, "this is kubectl's table output, with no rows"],
  [/^(pod|job\.batch|namespace)\/[\w.-]+$/, "this is a list of names"],
];

/** `2>&1` mixes these into the output. */
export function isKubectlMessage(line: string): boolean {
  return KUBECTL_WARNING.test(line) || KUBECTL_ERROR.test(line);
}

function wrongFormatOf(line: string): string | undefined {
  if (line.startsWith("\x1b[")) return "this has a terminal's colour codes in it";
  return WRONG_FORMATS.find(([pattern]) => pattern.test(line))?.[1];
}

/** Nothing in the file could be read. */
export class NotADump extends UserError {}

const MAX_WARNINGS = 100;
const MAX_PROBLEMS = 10_000;
const MAX_LEADING_LINES = 1000;
const LATEST_START = 100_000;
const MAX_MESSAGE_LENGTH = 400;

/** What went wrong in one file. Warnings wait until it has proved to be a dump, so that a wrong file gets one line. */
export class Problems {
  /** The file shows signs of a dump that went wrong, and so is not just data of another sort. */
  damaged = false;
  private seen: "none" | "empty-list" | "object" = "none";
  private waiting: string[] = [];
  private count = 0;
  private strayLines = 0;
  private lastStrayLine = -1;
  private failure: string | undefined;
  private wrongFormat: string | undefined;
  private firstLoss: string | undefined;

  constructor(
    private readonly file: string,
    private readonly sink: DumpSink,
  ) {}

  sawObject(): void {
    if (this.seen === "object") return;
    this.seen = "object";
    this.flush();
  }

  sawWholeList(): void {
    if (this.seen === "none") this.seen = "empty-list";
  }

  lost(line: number, why: string, kind: string | undefined): void {
    this.firstLoss ??= `line ${line}: ${why}`;
    this.sink.lost?.(kind);
    this.warn(line, why);
  }

  /** Nothing after a syntax error can be trusted, so the caller throws this. */
  broken(line: number, why: string): UserError {
    const fault = `line ${line}: ${why}`;
    if (this.seen === "object") return new UserError(fault.slice(0, MAX_MESSAGE_LENGTH));
    this.firstLoss = fault;
    return this.notADump();
  }

  cutShort(line: number): UserError {
    this.damaged = true;
    return this.broken(line, "the file is cut short here");
  }

  /** Blank lines and comments are not stray text, but a pipe could deliver them for ever. */
  reached(line: number): void {
    if (this.seen === "none" && line > LATEST_START) throw this.noStart(LATEST_START);
  }

  /** kubectl prints an empty List when it is refused, and that must not pass for a healthy cluster. */
  requestFailed(line: number, message: string): void {
    this.damaged = true;
    this.failure ??= `holds an error instead of objects: ${message}`;
    this.lost(line, `objects may be missing: ${message}`, undefined);
  }

  otherFormat(line: number, what: string): void {
    if (this.wrongFormat === undefined) this.lost(line, `skipped text: ${what}`, undefined);
    this.damaged = true;
    this.wrongFormat ??= what;
  }

  strayText(line: number, whole: string): void {
    const text = whole.slice(0, MAX_MESSAGE_LENGTH).trim();
    if (this.seen === "none" && ++this.strayLines > MAX_LEADING_LINES) throw this.noStart(MAX_LEADING_LINES);
    if (KUBECTL_ERROR.test(text)) this.requestFailed(line, text);
    else if (!(isKubectlMessage(text) || isFence(text) || isPrompt(text))) {
      const format = wrongFormatOf(text);
      if (format) this.otherFormat(line, format);
      else if (LOOKS_LIKE_DATA.test(text)) this.sink.lost?.(undefined);
      if (!format && line > this.lastStrayLine + 1) this.warn(line, "skipped text that is neither JSON nor YAML");
      this.lastStrayLine = line;
    }
  }

  /** Throws unless the file was a dump. */
  finish(): void {
    if (this.seen === "none" || (this.seen === "empty-list" && this.failure)) throw this.notADump();
    this.flush();
    if (this.count > MAX_WARNINGS) this.say(`and ${counted(this.count - MAX_WARNINGS, "more problem")}`);
  }

  private noStart(limit: number): NotADump {
    this.firstLoss = `holds no JSON or YAML object within the limit of ${formatCount(limit)} lines`;
    return this.notADump();
  }

  private notADump(): NotADump {
    const otherwise = this.strayLines > 0 ? "holds no JSON or YAML" : "is empty";
    const cause = this.failure ?? this.wrongFormat ?? this.firstLoss ?? otherwise;
    return new NotADump(`${cause.slice(0, MAX_MESSAGE_LENGTH)}; make a dump with: ${RIGHT_COMMAND}`);
  }

  private warn(line: number, why: string): void {
    if (++this.count <= MAX_WARNINGS) this.waiting.push(`line ${line}: ${why}`);
    if (this.count > MAX_PROBLEMS)
      throw this.broken(line, `more than the limit of ${formatCount(MAX_PROBLEMS)} problems`);
    if (this.seen === "object") this.flush();
    else if (this.count > MAX_LEADING_LINES) throw this.notADump();
  }

  private flush(): void {
    for (const message of this.waiting.splice(0)) this.say(message);
  }

  private say(message: string): void {
    this.sink.warn(printable(`${this.file}: ${message.slice(0, MAX_MESSAGE_LENGTH)}`));
  }
}
