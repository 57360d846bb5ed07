// The commands and their options as plain values, for the shells' completions and the manual page.
import type { Command, Option } from 'commander';
import { calibrantNames } from '../../model/recipe/calibrant.ts';

export interface Flag {
  /** Such as -h and --help. */
  names: string[];
  /** As the help writes it, with its value. */
  term: string;
  description: string;
  /** Absent for a switch. Empty where the value is free, and so may be a file. */
  choices?: readonly string[];
}

export interface Outline {
  /** From the program's name on, as in "fiducial runs list". */
  path: string;
  name: string;
  description: string;
  usage: string;
  operands: { term: string; description: string; choices: readonly string[] }[];
  flags: Flag[];
  /** The flags of the commands above it. */
  inherited: Flag[];
  commands: Outline[];
}

/** For flags that also take other values. */
const usualValues: Partial<Record<string, readonly string[]>> = {
  '--device': ['cpu', 'opencl:0'],
  '--calibrant': ['auto', ...calibrantNames],
};

/** The installed launcher answers this one itself, so commander does not know it. */
const windowCommand: Outline = {
  ...{ path: 'fiducial window', name: 'window', description: 'open the window', usage: '[options] [files...]' },
  operands: [{ term: 'files', description: 'frames or a recipe', choices: [] }],
  flags: [{ names: ['--no-sandbox'], term: '--no-sandbox', description: "go without Chromium's sandbox" }],
  inherited: [],
  commands: [],
};

export function outlineOf(command: Command, above?: string): Outline {
  const help = command.createHelp();
  const flagOf = (option: Option): Flag => ({
    names: [option.short, option.long].filter((name) => name !== undefined),
    term: help.optionTerm(option),
    description: help.optionDescription(option),
    choices:
      option.required || option.optional ? (option.argChoices ?? usualValues[option.long ?? ''] ?? []) : undefined,
  });
  const path = above ? `${above} ${command.name()}` : command.name();
  const below = help.visibleCommands(command).filter((each) => command.commands.includes(each));
  return {
    ...{ path, name: command.name(), description: command.description(), usage: command.usage() },
    operands: command.registeredArguments.map((operand) => ({
      term: help.argumentTerm(operand),
      description: help.argumentDescription(operand),
      choices: operand.argChoices ?? [],
    })),
    flags: help.visibleOptions(command).map(flagOf),
    inherited: help.visibleGlobalOptions(command).map(flagOf),
    commands: [...(above ? [] : [windowCommand]), ...below.map((each) => outlineOf(each, path))],
  };
}

export const withAllBelow = (outline: Outline): Outline[] => [outline, ...outline.commands.flatMap(withAllBelow)];
