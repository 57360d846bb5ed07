// Each script first finds the command among the words typed so far, and then offers what that command takes.
import { withAllBelow, type Flag, type Outline } from './outline.ts';

export const shells = ['bash', 'zsh', 'fish'] as const;
export type Shell = (typeof shells)[number];

const quoted = (text: string): string => `'${text.replaceAll("'", "'\\''")}'`;
const quotedForFish = (text: string): string => `'${text.replace(/['\\]/g, '\\$&')}'`;

const flagsOf = ({ flags, inherited }: Outline): Flag[] => [...flags, ...inherited];
const operandChoices = ({ operands }: Outline): string[] => operands.flatMap(({ choices }) => choices);
const takesFiles = ({ operands }: Outline): boolean => operands.some(({ choices }) => choices.length === 0);
const pathsBelow = (program: Outline): string[] => program.commands.flatMap(withAllBelow).map(({ path }) => path);

/** The branches of a `case` on "COMMAND:FLAG", for the flags that take a value. */
function valueBranches(program: Outline, offer: (choices: readonly string[]) => string): string[] {
  return withAllBelow(program).flatMap((command) => {
    const patterns = Object.entries(
      flagsOf(command).reduce<Record<string, string[]>>((byOffer, { names, choices }) => {
        if (choices) (byOffer[offer(choices)] ??= []).push(...names.map((name) => quoted(`${command.path}:${name}`)));
        return byOffer;
      }, {}),
    );
    return patterns.map(([action, each]) => `    ${each.join('|')}) ${action} ;;`);
  });
}

function forBash(program: Outline): string {
  const offer = (choices: readonly string[]): string => `words=${quoted(choices.join(' '))}`;
  const branches = withAllBelow(program).map((command) => {
    const flags = flagsOf(command).flatMap(({ names }) => names);
    const words = [...command.commands.map(({ name }) => name), ...operandChoices(command)];
    return `    ${quoted(command.path)}) flags=${quoted(flags.join(' '))} ${offer(words)} ;;`;
  });
  return `# Completion of fiducial for bash
_fiducial() {
  local current=$2 previous=$3 command=fiducial word flags words
  for word in "\${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
    case "$command $word" in
      ${pathsBelow(program).map(quoted).join('|')}) command+=" $word" ;;
    esac
  done
  # Bash splits --flag=value into three words.
  [[ $previous == = ]] && previous=\${COMP_WORDS[COMP_CWORD-2]}
  case $command in
${branches.join('\n')}
  esac
  [[ $current == -* ]] && words=$flags
  case "$command:$previous" in
${valueBranches(program, offer).join('\n')}
  esac
  # Where nothing is offered, bash completes a file's name.
  COMPREPLY=()
  for word in $words; do [[ $word == "$current"* ]] && COMPREPLY+=("$word"); done
  return 0
}
complete -o default -F _fiducial fiducial
`;
}

function forZsh(program: Outline): string {
  const offer = (choices: readonly string[]): string =>
    `${choices.length > 0 ? `compadd -- ${choices.map(quoted).join(' ')}` : '_files'}; return`;
  const branches = withAllBelow(program).map((command) => {
    const flags = flagsOf(command).flatMap(({ names, description }) => names.map((name) => `${name}:${description}`));
    const words = [...command.commands.map((each) => `${each.name}:${each.description}`), ...operandChoices(command)];
    const lists = `flags=(${flags.map(quoted).join(' ')}) named=(${words.map(quoted).join(' ')})`;
    return `    ${quoted(command.path)}) ${lists} ;;`;
  });
  return `#compdef fiducial
_fiducial() {
  local called=fiducial previous=\${words[CURRENT-1]} word
  local -a flags named
  for word in \${words[2,CURRENT-1]}; do
    case "$called $word" in
      ${pathsBelow(program).map(quoted).join('|')}) called+=" $word" ;;
    esac
  done
  [[ $PREFIX == --*=* ]] && previous=\${PREFIX%%=*} && compset -P 1 '*='
  case "$called:$previous" in
${valueBranches(program, offer).join('\n')}
  esac
  case $called in
${branches.join('\n')}
  esac
  if [[ $PREFIX == -* ]]; then _describe option flags; else _describe command named || _files; fi
}
# It is either loaded from $fpath at the first completion, or sourced.
if [[ $funcstack[1] == _fiducial ]]; then _fiducial "$@"; else compdef _fiducial fiducial; fi
`;
}

function forFish(program: Outline): string {
  const lines = withAllBelow(program).flatMap((command) => {
    const start = `complete -c fiducial -n '__fiducial_is ${command.path}'`;
    const flags = flagsOf(command).map(({ names, description, choices }) => {
      const spelt = names.map((name) => name.replace(/^--/, '-l ').replace(/^-(\w)$/, '-s $1')).join(' ');
      const value = !choices ? '' : choices.length > 0 ? ` -x -a ${quotedForFish(choices.join(' '))}` : ' -r -F';
      return `${start} ${spelt}${value} -d ${quotedForFish(description)}`;
    });
    return [
      ...(takesFiles(command) ? [] : [`${start} -f`]),
      ...command.commands.map(({ name, description }) => `${start} -a ${name} -d ${quotedForFish(description)}`),
      ...operandChoices(command).map((choice) => `${start} -a ${quotedForFish(choice)}`),
      ...flags,
    ];
  });
  return `# Completion of fiducial for fish
function __fiducial_is
    set -l called fiducial
    for word in (commandline -opc)
        contains -- "$called $word" ${pathsBelow(program).map(quotedForFish).join(' ')}
        and set called "$called $word"
    end
    test "$called" = "$argv"
end
${lines.join('\n')}
`;
}

export const completions: Record<Shell, (program: Outline) => string> = { bash: forBash, zsh: forZsh, fish: forFish };
