// Loading the OpenCL drivers, of which a broken one crashes or hangs whatever loads it.
import { execFile } from 'node:child_process';
import { accessSync, constants, mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { ifPossible } from './files/if-possible.ts';
import { cacheFolder } from './cache-folder.ts';
import type { OpenclDevice } from './native/correction.ts';
import { openDevices, soundDevices } from './sound-drivers.ts';

const probeTimeoutMs = 20_000;

/** Drivers keep their compiled kernels in the home folder, and PoCL offers no device where it cannot. */
function giveDriversRoom(): void {
  const isWritable = ifPossible(() => {
    mkdirSync(cacheFolder(), { recursive: true });
    accessSync(cacheFolder(), constants.W_OK);
    return true;
  });
  const folder = isWritable ? undefined : ifPossible(() => mkdtempSync(join(tmpdir(), 'fiducial-cache-')));
  if (folder === undefined) return;
  process.env.XDG_CACHE_HOME = folder;
  process.once('exit', () => ifPossible(() => rmSync(folder, { recursive: true, force: true })));
}

/** Asks the drivers in a process of their own. Undefined if that does not survive it. */
export async function probeDrivers(settings: NodeJS.ProcessEnv = {}): Promise<OpenclDevice[] | undefined> {
  giveDriversRoom();
  const probe = createRequire(import.meta.url).resolve('#device-probe');
  const env = { ...process.env, ...settings, ELECTRON_RUN_AS_NODE: '1' };
  try {
    const options = { env, timeout: probeTimeoutMs, killSignal: 'SIGKILL' } as const;
    const { stdout } = await promisify(execFile)(process.execPath, [probe], options);
    // Drivers print things too, so the answer has the last line to itself.
    return JSON.parse(stdout.slice(stdout.lastIndexOf('\n') + 1)) as OpenclDevice[];
  } catch {
    return undefined;
  }
}

/**
 * As `probeDrivers`, for a process that goes on to use the devices that `choose` picks. They open in the background.
 * A GPU takes some tenths of a second to wake, so drivers that have survived in their present state are loaded at once.
 */
export async function loadDrivers(choose: (found: OpenclDevice[]) => number[]): Promise<OpenclDevice[] | undefined> {
  giveDriversRoom();
  const known = soundDevices();
  const expected = known ?? (await probeDrivers());
  const wanted = choose(expected ?? []);
  if (wanted.length > 0) return openDevices(expected ?? [], wanted);
  return known ? probeDrivers() : expected;
}
