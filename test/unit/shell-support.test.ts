import { execFileSync } from 'node:child_process';
import { expect, it } from 'vitest';
import { formatsAndMask } from '../../electron/model/exports.ts';
import { fiducial } from '../support/cli.ts';

const script = fiducial(['completion', 'bash']).stdout;

/** What bash is offered for the last of these words. */
function offered(...words: string[]) {
  const call = `COMP_WORDS=(fiducial "$@") COMP_CWORD=$#
    _fiducial fiducial "\${COMP_WORDS[-1]}" "\${COMP_WORDS[-2]}"; echo "\${COMPREPLY[*]}"`;
  const printed = execFileSync('bash', ['-s', '--', ...words], { input: script + call, encoding: 'utf8' });
  return printed.match(/\S+/g) ?? [];
}

it('completes commands, their options and the choices of an option', () => {
  expect(offered('cal')).toEqual(['calibrate']);
  expect(offered('--device', 'cpu', 'runs', 'rer')).toEqual(['rerun']);
  expect(offered('calibrate', 'a.h5', '--calibra')).toEqual(['--calibrant']);
  expect(offered('runs', 'list', '--js')).toEqual(['--json']);
  expect(offered('export', '--format', '')).toEqual(formatsAndMask);
  expect(offered('export', '--format', '=', 'di')).toEqual(['dioptas', 'dials']);
  expect(offered('completion', 'z')).toEqual(['zsh']);
});

it('leaves files to the shell, and offers no hidden command', () => {
  expect(offered('calibrate', '')).toEqual([]);
  expect(offered('calibrate', '--out', 'runs')).toEqual([]);
  expect(offered('cluster')).toEqual([]);
});

it("has every command and every option of a command's help in the manual page", () => {
  const page = fiducial(['manual-page']).stdout;
  expect(page).toMatch(/^\.TH FIDUCIAL 1 [ -~\n]+$/);
  const sections = page.replaceAll('\\-', '-').split('.SS "\\&fiducial ');
  const commands = [...offered(''), ...offered('runs', '').map((name) => `runs ${name}`)];
  expect(
    sections
      .slice(1)
      .map((text) => /^[a-z -]+(?= )/.exec(text)[0])
      .sort(),
  ).toEqual(commands.sort());

  const [own] = fiducial(['calibrate', '--help']).stdout.split('Global Options');
  const options = own.match(/(?<=^ {2})--[a-z-]+/gm);
  expect(options.length).toBeGreaterThan(30);
  for (const option of options) expect(sections.find((text) => text.startsWith('calibrate '))).toContain(option);
});
