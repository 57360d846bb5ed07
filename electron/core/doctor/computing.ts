import { copyFileSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { listOf, nativeDevices } from '../base/devices.ts';
import { probeDrivers } from '../base/drivers.ts';
import { vendorsFolder } from '../base/sound-drivers.ts';
import { ifPossible } from '../base/files/if-possible.ts';
import { native } from '../base/native/addon.ts';
import type { OpenclDevice } from '../base/native/correction.ts';
import { runNative } from '../base/native/run-native.ts';
import { fault, faultFrom, ok, weakness, type Finding } from './finding.ts';

const cardsFolder = '/sys/bus/pci/devices';
/** By PCI vendor. Others make no card that beats the CPU, or only the server's own console. */
const cardMakers: Partial<Record<string, string>> = { '0x10de': 'NVIDIA', '0x1002': 'AMD' };

function makersOfCards(): string[] {
  const makers = (ifPossible(() => readdirSync(cardsFolder)) ?? []).flatMap((slot) => {
    const [kind, vendor] = ['class', 'vendor'].map((name) =>
      ifPossible(() => readFileSync(join(cardsFolder, slot, name), 'utf8').trim()),
    );
    return (kind?.startsWith('0x03') && cardMakers[vendor ?? '']) || [];
  });
  return [...new Set(makers)];
}

export async function checkDevices(found: OpenclDevice[] | undefined): Promise<Finding[]> {
  const list = listOf(found);
  const findings: Finding[] = [];
  for (const device of list.devices) {
    const [{ openclIndex } = {}] = nativeDevices([device]);
    try {
      if (openclIndex !== undefined) await runNative(native.openDevice, { openclIndex });
      findings.push(ok(`${device.id} is ${device.name}${device.id === list.default ? ', the default' : ''}.`));
    } catch (error) {
      findings.push(faultFrom(error, `See whether another program holds ${device.id}, or update its driver.`));
    }
  }
  const unused = found && !found.some(({ isGpu }) => isGpu) ? makersOfCards() : [];
  const offer = (maker: string): Finding =>
    weakness(
      `This machine has a graphics card of ${maker}, which OpenCL does not offer.`,
      `Install ${maker}'s OpenCL driver to compute on it. On a cluster, ask for a GPU with the job.`,
    );
  return [...findings, ...unused.map(offer)];
}

/** Every loader of OpenCL can be pointed to a folder, so each driver is tried from one of its own. */
async function checkDriver(entry: string): Promise<Finding> {
  const library = ifPossible(() => readFileSync(entry, 'utf8').trim());
  if (library === undefined) return fault(`${entry}: cannot be read.`, 'Let every account read it, or remove it.');
  const folder = mkdtempSync(join(tmpdir(), 'fiducial-driver-'));
  try {
    copyFileSync(entry, join(folder, basename(entry)));
    const found = await probeDrivers({ OCL_ICD_VENDORS: `${folder}/` });
    const what = `The driver ${library} of ${entry}`;
    if (found?.length) return ok(`${what} offers ${found.map(({ name }) => name).join(', ')}.`);
    if (!found)
      return fault(
        `${what} crashed or hung when asked for its devices, so no driver can be used.`,
        'Unless the machine is just overloaded, install that driver again and restart, or remove that file.',
      );
    return weakness(
      `${what} offers no device.`,
      'If its device is in this machine, see that the library and libOpenCL.so.1 are installed, ' +
        'and that this account may use the device, which often takes the group video or render.',
    );
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

export async function checkDrivers(found: OpenclDevice[] | undefined): Promise<Finding[]> {
  const folder = vendorsFolder();
  const names = (ifPossible(() => readdirSync(folder)) ?? []).filter((name) => name.endsWith('.icd'));
  const findings = await Promise.all(names.sort().map((name) => checkDriver(join(folder, name))));
  if (!found && findings.every(({ state }) => state !== 'fault')) {
    const advice = `Remove the files of the drivers that you do not need from ${folder}, or update the drivers.`;
    return [...findings, fault('OpenCL crashed or hung when asked for all of its devices.', advice)];
  }
  return findings.length > 0 ? findings : [ok(`${folder} lists no OpenCL driver. Only a GPU needs one.`)];
}
