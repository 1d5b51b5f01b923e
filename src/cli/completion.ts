// Shell completion, made from the program's own commands and flags.
import type { Command, Option } from "commander";
import { shellWord } from "../model/text.js";

/** kubectl runs the program under this name to complete `kubectl limbo`. */
export const KUBECTL_COMPLETER = "kubectl_complete-limbo";
const NAMES = "kube-limbo kubectl-limbo";
const NAMES_A_FILE = /<(file|dump|folder)>/;

interface Level {
  /** Empty for the program itself. */
  name: string;
  options: Option[];
  /** What may follow that is no flag. */
  words: { word: string; description: string }[];
}

function levelsOf(program: Command): Level[] {
  const help = program.createHelp();
  const commands = help.visibleCommands(program);
  const named = commands.map((command) => ({ word: command.name(), description: command.description() }));
  const choicesOf = ({ registeredArguments }: Command): Level["words"] =>
    registeredArguments.flatMap(({ argChoices = [], description }) =>
      argChoices.map((word) => ({ word, description })),
    );
  return [
    { name: "", options: help.visibleOptions(program), words: named },
    ...commands.map((command) => ({
      name: command.name(),
      options: help.visibleOptions(command),
      words: command.name() === "help" ? named : choicesOf(command),
    })),
  ];
}

function flagsOf({ short, long }: Option): string[] {
  return [short, long].filter((flag) => flag !== undefined);
}

function offered({ options, words }: Level, typed: string): string[] {
  return typed.startsWith("-") ? options.flatMap(flagsOf) : words.map(({ word }) => word);
}

function bash(levels: readonly Level[]): string[] {
  const cases = levels.flatMap((level) => [
    ...level.options
      .filter(({ required }) => required)
      .map((option) => {
        const patterns = flagsOf(option).map((flag) => `"${level.name} ${flag} "*`);
        const words = NAMES_A_FILE.test(option.flags) ? "return" : `words="${option.argChoices?.join(" ") ?? ""}"`;
        return `    ${patterns.join(" | ")}) ${words} ;;`;
      }),
    `    "${level.name} "*" -"*) words="${offered(level, "-").join(" ")}" ;;`,
    `    "${level.name} "*) words="${offered(level, "").join(" ")}" ;;`,
  ]);
  return `_kube_limbo() {
  local command="" words="" typed=\${COMP_WORDS[COMP_CWORD]} previous=\${COMP_WORDS[COMP_CWORD - 1]}
  COMPREPLY=()
  ((COMP_CWORD > 1)) && command=\${COMP_WORDS[1]}
  # bash splits --flag=value into three words.
  [[ $previous == = ]] && previous=\${COMP_WORDS[COMP_CWORD - 2]}
  [[ $typed == = ]] && typed=""
  case "$command $previous $typed" in
${cases.join("\n")}
  esac
  COMPREPLY=($(compgen -W "$words" -- "$typed"))
  compopt +o default 2>/dev/null || true
}
complete -o default -F _kube_limbo ${NAMES}`.split("\n");
}

function zsh(levels: readonly Level[]): string[] {
  const specsOf = (option: Option): string[] => {
    const action = NAMES_A_FILE.test(option.flags) ? "_files" : `(${option.argChoices?.join(" ") ?? ""})`;
    const description = option.description.replace(/[[\]:\\]/g, "\\$&");
    return flagsOf(option).map((flag) =>
      option.required
        ? `*${flag}${flag === option.long ? "=" : "+"}[${description}]:value:${action}`
        : `${flag}[${description}]`,
    );
  };
  const cases = levels.map((level) => {
    const specs = [...level.options.flatMap(specsOf), `*:argument:(${offered(level, "").join(" ")})`];
    return `    "${level.name}") _arguments : ${specs.map(shellWord).join(" ")} ;;`;
  });
  return `#compdef ${NAMES}
_kube-limbo() {
  local command=""
  ((CURRENT > 2)) && { command=$words[2]; shift words; ((CURRENT--)) }
  case $command in
${cases.join("\n")}
  esac
}
# As a file in $fpath this is the function's body, and otherwise it is being sourced.
if [[ $funcstack[1] == _kube-limbo ]]; then _kube-limbo; else compdef _kube-limbo ${NAMES}; fi`.split("\n");
}

function fish(levels: readonly Level[]): string[] {
  const lines = levels.flatMap(({ name, options, words }) => {
    const complete = (...rest: string[]): string =>
      `  complete -c $name ${["-n", `__kube_limbo_in "${name}"`, ...rest].map(shellWord).join(" ")}`;
    return [
      ...words.map(({ word, description }) => complete("-a", word, "-d", description)),
      ...options.map(({ short, long = "", required, flags, argChoices = [], description }) => {
        const value = NAMES_A_FILE.test(flags) ? ["-rF"] : ["-x", "-a", argChoices.join(" ")];
        const names = [...(short ? ["-s", short.slice(1)] : []), "-l", long.slice(2)];
        return complete(...names, ...(required ? value : []), "-d", description);
      }),
    ];
  });
  return `function __kube_limbo_in
  set -l words (commandline -opc)
  test "$words[2]" = "$argv[1]"
end
for name in ${NAMES}
  complete -c $name -f
${lines.join("\n")}
end`.split("\n");
}

const SCRIPTS = { bash, zsh, fish };
export const SHELLS = Object.keys(SCRIPTS);

export function completionScript(program: Command, shell: keyof typeof SCRIPTS): string[] {
  return SCRIPTS[shell](levelsOf(program));
}

/** Takes the words after `kubectl limbo`. The last line tells kubectl whether to offer files (0) or not (4). */
export function completionsForKubectl(program: Command, args: readonly string[]): string[] {
  const last = args.at(-1) ?? "";
  const [, flag = args.at(-2) ?? "", typed = last] = /^(--[^=]+)=(.*)$/.exec(last) ?? [];
  const level = levelsOf(program).find(({ name }) => name === (args.length > 1 ? args[0] : ""));
  const option = level?.options.find((each) => each.required && flagsOf(each).includes(flag));
  if (option && NAMES_A_FILE.test(option.flags)) return [":0"];
  const words = option ? option.argChoices : level && offered(level, typed);
  return [...(words ?? []).filter((word) => word.startsWith(typed)), ":4"];
}
