import { renameSync } from 'node:fs';
import { machine } from 'node:os';
import { basename, dirname, join } from 'node:path';
import manifest from '../../package.json' with { type: 'json' };
import { execute } from '../setup/shell.ts';
import type { Application } from './folder.ts';

export function makeArchive({ folder }: Application, compression: number): string {
  const top = `fiducial-${manifest.version}`;
  const archive = join(dirname(folder), `${top}-linux-${machine()}.tar.gz`);
  execute('tar', [
    ...['--create', '--file', `${archive}.partial`, `--use-compress-program=gzip -${compression}`],
    ...['--owner=0', '--group=0', '--numeric-owner', '--sort=name', `--transform=s,^[^/]*,${top},S`],
    ...['--directory', dirname(folder), basename(folder)],
  ]);
  renameSync(`${archive}.partial`, archive);
  return archive;
}
