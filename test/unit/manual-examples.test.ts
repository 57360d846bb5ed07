// Runs the `sh` blocks of the users' pages. An example that needs the reader's own files is a `console` block.
import { execFileSync } from 'node:child_process';
import { cpSync } from 'node:fs';
import { basename } from 'node:path';
import { beforeAll, expect, it } from 'vitest';
import { fiducialShared } from '../support/cli.ts';
import { manualPages, nodesOf } from '../support/markdown.ts';
import { scratch } from '../support/paths.ts';

const notForTheDemo = ['development.md', 'performance.md', 'install.md', 'site.md'];

async function linesOf(page: string, language: string): Promise<string[]> {
  const blocks = (await nodesOf(page)).filter(({ type, lang }) => type === 'code' && lang === language);
  return blocks.flatMap(({ value }) => value.split(/(?<!\\)\n/)).filter((line) => line.trim() !== '');
}

/** A real shell reads the line's quotes and wildcards, and the shared process runs it. */
function run(line: string, cwd: string, home: string): void {
  expect(line).toMatch(/^fiducial /);
  const words = execFileSync('sh', ['-c', `fiducial() { printf '%s\\0' "$@"; }; ${line}`], { cwd, encoding: 'utf8' });
  const { status, stderr } = fiducialShared(words.split('\0').slice(0, -1), { cwd, env: { FIDUCIAL_HOME: home } });
  expect(status, `${line}\n${stderr}`).toBe(0);
}

const examples: [string, string[]][] = [];
for (const page of manualPages.filter((each) => !notForTheDemo.includes(basename(each)))) {
  const lines = await linesOf(page, 'sh');
  if (lines.length > 0) examples.push([page, lines]);
}

// The first page tells the reader how to make this folder.
const prepared = scratch();
beforeAll(async () => {
  for (const line of await linesOf('docs/README.md', 'console')) run(line.replace('$ ', ''), prepared, scratch());
});

it.each(examples)('the examples of %s run on the demo', (_, lines) => {
  const [folder, home] = [scratch(), scratch()];
  cpSync(prepared, folder, { recursive: true });
  for (const line of lines) run(line, folder, home);
});
