// Loading the OpenCL drivers, of which a broken one crashes or hangs whatever loads it.
import { execFile } from 'node:child_process';
import { accessSync, constants, mkdirSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { hostname, tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { ifPossible } from './files/system-errors.ts';
import { cacheFolder } from './home.ts';
import { native } from './native/addon.ts';
import type { OpenclDevice } from './native/correction.ts';
import { runNative } from './native/run-native.ts';

const probeTimeoutMs = 20_000;

/** Where each driver has a file that names its library. */
export const vendorsFolder = (): string => process.env.OCL_ICD_VENDORS ?? '/etc/OpenCL/vendors';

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

/** Changes with a restart of the machine, with an installed library, and with whatever picks other drivers. */
function stateOfDrivers(): string {
  const settings = Object.entries(process.env).filter(([name]) => /^(OCL_|OPENCL_|POCL_|CUDA_|LD_)/.test(name));
  const lists = [vendorsFolder(), '/etc/ld.so.cache'];
  const boot = ifPossible(() => readFileSync('/proc/sys/kernel/random/boot_id', 'utf8'));
  return JSON.stringify([boot, settings.sort(), lists.map((path) => ifPossible(() => statSync(path).mtimeMs))]);
}

/**
 * As `probeDrivers`, for a process that goes on to use the devices that `choose` picks. They open in the background.
 * A GPU takes some tenths of a second to wake, so drivers that have survived in their present state are loaded at once.
 * The record of that is away meanwhile, so that a crash makes the next command probe again.
 */
export async function loadDrivers(choose: (found: OpenclDevice[]) => number[]): Promise<OpenclDevice[] | undefined> {
  giveDriversRoom();
  const record = join(cacheFolder(), `sound-drivers-${hostname()}`);
  const state = `${stateOfDrivers()}\n`;
  const kept = ifPossible(() => readFileSync(record, 'utf8'));
  const isSound = kept?.startsWith(state) && kept.endsWith(']\n');
  const expected =
    kept && isSound ? (JSON.parse(kept.slice(state.length) || '[]') as OpenclDevice[]) : await probeDrivers();
  const wanted = choose(expected ?? []);
  if (wanted.length === 0) return isSound ? probeDrivers() : expected;

  ifPossible(() => rmSync(record, { force: true }));
  // The job meets any failure again.
  for (const openclIndex of wanted) runNative(native.openDevice, { openclIndex }).catch(() => undefined);
  const found = await runNative(native.listOpenclDevices, {}).catch(() => undefined);
  if (found) ifPossible(() => writeFileSync(record, `${state}${JSON.stringify(found)}\n`, { flag: 'wx' }));
  return found;
}
