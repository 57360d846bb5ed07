import { execFileSync } from 'node:child_process';
import { cpSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { imageFile } from '../support/fixtures.ts';
import { root, scratch } from '../support/paths.ts';

it('runs a job on plain Node.js with no packages, as on a GPU host', () => {
  const folder = scratch();
  for (const path of ['package.json', 'out/main']) cpSync(join(root, path), join(folder, path), { recursive: true });
  symlinkSync(join(root, 'out/native'), join(folder, 'out/native'));
  const frames = imageFile('uint16', [3, 4, 6], (i) => i);
  const args = ['out/main/cli.js', 'reduce', frames, '--device', 'cpu', '--out', 'statistics.h5', '--json'];
  expect(JSON.parse(execFileSync('node', args, { cwd: folder, encoding: 'utf8' }))).toMatchObject({ frames: 3 });
});
