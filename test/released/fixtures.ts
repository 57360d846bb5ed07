import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fiducialJson } from '../support/cli.ts';
import { root, scratch } from '../support/paths.ts';

export const archive = join(root, 'test/fixtures/released/0.1.0.tar.xz');
/** The folder that the stored paths name. It does not exist while the tests run. */
export const madeIn = '/data/fiducial-fixtures';

/** Relinking a run also relinks the others that lost the same file, and these name every input between them. */
const runsWithEveryInput = 'window dark-current transfer pedestals jungfrau correct int32 spline binned'.split(' ');

/**
 * A fresh copy of what release 0.1.0 stored: see the README beside the archive.
 * Relinking opens the store, and so migrates it. With `relink: false` it stays as it was, with its inputs missing.
 */
export function releasedFixtures({ relink = true } = {}) {
  const folder = scratch();
  execFileSync('tar', ['-xJf', archive, '--no-same-owner', '-C', folder]);
  const [home, data, files] = ['home', 'data', 'files'].map((name) => join(folder, name));
  const [session, recipe] = [join(home, 'session.json'), join(files, 'recipe.json')];
  for (const file of [session, recipe]) writeFileSync(file, readFileSync(file, 'utf8').replaceAll(madeIn, folder));

  const env = { FIDUCIAL_HOME: home };
  /** The JSON of a command on this store, run on the CPU in `data`. */
  const json = (...args: string[]) => fiducialJson([...args, '--device', 'cpu'], { env, cwd: data });
  if (relink) for (const name of runsWithEveryInput) json('runs', 'relink', name, folder);
  return { folder, home, data, files, session, recipe, bundle: join(files, 'runs.fiducial'), env, json };
}
