import { probeDrivers } from '../base/drivers.ts';
import { siteCalibrantNamed } from '../site/site-calibrants.ts';
import { site, siteOffer, usualSiteFile, type Site } from '../site/site-file.ts';
import { checkDevices, checkDrivers } from './computing.ts';
import { faultFrom, ok, weakness, type Finding } from './finding.ts';
import { checkSandbox } from './sandbox.ts';
import { checkStore } from './store.ts';

export type Topic = 'devices' | 'drivers' | 'sandbox' | 'store' | 'site';

function checkSite(found: Site): Finding[] {
  if (!found.file) return [ok(`No site file is in use. Its usual place is ${usualSiteFile}.`)];
  const { exports, detectors, calibrants } = siteOffer(found);
  const lists = Object.entries({
    exports: exports.map(({ format }) => format),
    detectors: detectors.map(({ name }) => name),
    calibrants,
  });
  const faults = calibrants.flatMap((name) => {
    try {
      siteCalibrantNamed(name, found);
      return [];
    } catch (error) {
      return faultFrom(error, 'Correct that calibrant, and let every account read its file.');
    }
  });
  return [
    ok(`The site file is ${found.file}.`),
    ...lists.flatMap(([kind, names]) => (names.length > 0 ? ok(`Its ${kind} are: ${names.join(', ')}.`) : [])),
    ...faults,
  ];
}

async function checkSiteAndStore(): Promise<Pick<Record<Topic, Finding[]>, 'site' | 'store'>> {
  let found: Site;
  try {
    found = site();
  } catch (error) {
    return {
      store: [weakness('The store was not checked, since the site file may name its place.', 'Correct that first.')],
      site: [faultFrom(error, 'Correct the file. Until then, an empty FIDUCIAL_SITE_FILE lets you work without it.')],
    };
  }
  return { store: await checkStore(), site: checkSite(found) };
}

/** Looks at what this account finds on this machine, and leaves the store as it is. */
export async function examine(): Promise<Record<Topic, Finding[]>> {
  const found = await probeDrivers();
  const [devices, drivers] = [await checkDevices(found), await checkDrivers(found)];
  return { devices, drivers, sandbox: checkSandbox(), ...(await checkSiteAndStore()) };
}
