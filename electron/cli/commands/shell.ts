import { Argument, type Command } from 'commander';
import { print } from '../output.ts';
import { completions, shells, type Shell } from '../shell/completions.ts';
import { manualPage } from '../shell/manual-page.ts';
import { outlineOf } from '../shell/outline.ts';

export function addShellSupport(program: Command): void {
  program
    .command('completion')
    .description('print the script with which a shell completes these commands')
    .addArgument(new Argument('<shell>', 'the shell').choices(shells))
    .action((shell: Shell) => print(completions[shell](outlineOf(program))));
  program
    .command('manual-page')
    .description('print the page for man, as roff')
    .action(() => print(manualPage(outlineOf(program))));
}
