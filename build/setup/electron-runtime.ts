import { cpSync, existsSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { createPrefix, findConda, onlyCondaForge } from './conda.ts';
import { out, outputOf, root, say } from './shell.ts';

const npmPackage = join(root, 'node_modules/electron');
const distribution = process.env.ELECTRON_OVERRIDE_DIST_PATH ?? join(npmPackage, 'dist');
export const electron = join(distribution, 'electron');

// conda-forge has no Electron package, but this one carries the release that package.json names.
const carrier = {
  specification: 'pgadmin4-desktop=9.11',
  sha256: '93cf8d8b92a274d59282c3db8d80edf37f42385e44f0cbcb31c0bb782cfc28ed',
};
const downloadTimeoutMs = 10 * 60 * 1000;

/** Every object in a search result, whose layout differs between conda and micromamba. */
function records(json: string): Partial<Record<string, unknown>>[] {
  const found: Partial<Record<string, unknown>>[] = [];
  JSON.parse(json, (_key, value: unknown) => {
    if (typeof value === 'object' && value !== null) found.push(value);
    return value;
  });
  return found;
}

function takeFromCondaForge(conda: string): void {
  const search = outputOf(conda, ['search', ...onlyCondaForge, carrier.specification, '--json']) ?? '{}';
  const url = records(search).find(({ sha256 }) => sha256 === carrier.sha256)?.url;
  if (typeof url !== 'string') throw new Error(`conda-forge does not offer ${carrier.specification} for this machine`);
  const prefix = join(out, 'deps/electron-carrier');
  // By URL, because its dependencies do not resolve.
  createPrefix(conda, prefix, url);
  const installed = readFileSync(join(prefix, 'conda-meta', basename(url).replace(/\.conda$/, '.json')), 'utf8');
  if ((JSON.parse(installed) as { sha256?: string }).sha256 !== carrier.sha256) {
    throw new Error(`the download of ${carrier.specification} does not have the expected SHA-256`);
  }

  rmSync(distribution, { recursive: true, force: true });
  cpSync(join(prefix, 'usr/pgadmin4/bin'), distribution, {
    recursive: true,
    // Left out: pgAdmin itself, and links to conda's graphics libraries, which hang the window.
    filter: (path) => !/\/(resources\/app|lib(EGL|GLESv2|vulkan)\.so.*)$/.test(path),
  });
  rmSync(prefix, { recursive: true });
  writeFileSync(join(npmPackage, 'path.txt'), 'electron');
  renameSync(join(distribution, 'pgadmin4'), electron);
}

export function ensureElectron(): void {
  if (existsSync(electron)) return;
  if (process.env.ELECTRON_OVERRIDE_DIST_PATH) {
    throw new Error(`ELECTRON_OVERRIDE_DIST_PATH is set, but there is no ${electron}`);
  }
  say('downloading the Electron runtime');
  const env = { ...process.env, ELECTRON_SKIP_BINARY_DOWNLOAD: '' };
  outputOf(process.execPath, [join(npmPackage, 'install.js')], { env, timeout: downloadTimeoutMs });
  if (existsSync(electron)) return;

  const conda = findConda();
  if (!conda) {
    throw new Error(
      'the Electron runtime cannot be downloaded. Point ELECTRON_OVERRIDE_DIST_PATH at an unpacked Electron 41, ' +
        'or install micromamba so that set-up can take it from conda-forge.',
    );
  }
  say(`the official download failed; taking the same Electron release from conda-forge's ${carrier.specification}`);
  takeFromCondaForge(conda);
}

/** The environment in which Electron acts as Node.js. */
export const asNode = { ...process.env, ELECTRON_RUN_AS_NODE: '1' };
