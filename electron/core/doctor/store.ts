import { closeSync, existsSync, openSync, readdirSync, rmSync, statfsSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { sentenceOf } from '../../model/notice.ts';
import { partialPath } from '../base/files/partial-files.ts';
import { isShared, modeBits } from '../base/files/sharing.ts';
import { ifPossible } from '../base/files/if-possible.ts';
import { writing } from '../base/files/system-errors.ts';
import { chosenHome } from '../base/home.ts';
import { lockingNotices } from '../runs/disk.ts';
import { RunStore } from '../runs/store.ts';
import { site } from '../site/site-file.ts';
import { requireSiteStore } from '../site/store-place.ts';
import { fault, faultFrom, forShell, ok, weakness, type Finding } from './finding.ts';

const leastFreeBytes = 2 ** 30;
const subfolders = ['objects', 'staging', 'backups', 'maps', 'restored'];

const nearestFolder = (path: string): string => (existsSync(path) ? path : nearestFolder(dirname(path)));

/** Permissions do not tell: a server or a quota has the last word. */
function writingFaults(folders: string[], advice: string): Finding[] {
  try {
    for (const folder of folders) {
      const probe = partialPath(join(folder, 'probe'));
      writing(folder, () => closeSync(openSync(probe, 'wx')));
      rmSync(probe);
    }
    return [];
  } catch (error) {
    return [faultFrom(error, advice)];
  }
}

/** What an earlier release or a copy has left closed to the group. */
function closedEntries({ home, file }: RunStore): string[] {
  const { gid } = statSync(home);
  const lacks = (path: string, bits: number): boolean => {
    const stats = ifPossible(() => statSync(path));
    const granted = stats && (stats.gid === gid ? stats.mode >> 3 : 0) | stats.mode;
    return granted !== undefined && (granted & bits) !== bits;
  };
  const folders = subfolders.map((name) => join(home, name));
  const contents = folders.flatMap((folder) =>
    (ifPossible(() => readdirSync(folder)) ?? []).flatMap((name) => (name.startsWith('.') ? [] : join(folder, name))),
  );
  return [
    ...[file].filter((path) => lacks(path, 0o6)),
    ...folders.filter((path) => lacks(path, 0o7)),
    ...contents.filter((path) => lacks(path, 0o4)),
  ];
}

function checkSharing(store: RunStore): Finding[] {
  const { home } = store;
  const path = forShell(home);
  const { store: ofSite } = site();
  if (!isShared(home)) {
    if (!ofSite || resolve(ofSite) !== home) return [];
    const advice = `Run "sudo chgrp -R GROUP ${path} && sudo chmod -R g+rwX ${path} && sudo chmod g+s,-t ${path}".`;
    return [fault("The site file gives this store to all accounts, but its folder is not a group's.", advice)];
  }
  const { gid, mode } = statSync(home);
  const closed = closedEntries(store);
  const parts = [store.file, ...subfolders.map((name) => join(home, name))].filter(existsSync).map(forShell).join(' ');
  const findings = [ok(`It is shared by the group with the number ${gid}.`)];
  if (closed.length > 0) {
    const text = `${closed[0]}: is closed to the group${closed.length > 1 ? `, as are ${closed.length - 1} more` : ''}.`;
    findings.push(fault(text, `Run "sudo chgrp -R ${gid} ${parts} && sudo chmod -R g+rwX ${parts}".`));
  }
  if (!(mode & modeBits.setGroup)) {
    const text = 'New files do not inherit its group, so a save that is killed may lock the other accounts out.';
    findings.push(weakness(text, `Run "sudo chmod g+s ${path}".`));
  }
  return findings;
}

async function checkDatabase({ home, file, database }: RunStore): Promise<Finding> {
  try {
    const runs = await database.countRuns();
    if (database.exists) writing(file, () => closeSync(openSync(file, 'r+')));
    return ok(`The store is ${home}, and the number of its runs is ${runs}.`);
  } catch (error) {
    return faultFrom(error, `See that this account may read and write ${file}, or put back a copy from a backup.`);
  }
}

export async function checkStore(): Promise<Finding[]> {
  const store = new RunStore();
  const { home } = store;
  try {
    requireSiteStore(home);
  } catch (error) {
    return [faultFrom(error, `A new one is made with "sudo install -d -m 2770 -g GROUP ${forShell(home)}".`)];
  }
  const present = nearestFolder(home);
  const own = nearestFolder(chosenHome());
  const space = ifPossible(() => statfsSync(present));
  const free = space ? space.bavail * space.bsize : Infinity;
  const elsewhere = 'or set FIDUCIAL_HOME to another folder.';
  return [
    await checkDatabase(store),
    ...writingFaults(
      [present, ...subfolders.map((name) => join(home, name)).filter(existsSync)],
      `Have this account added to the folder's group and log in again, ${elsewhere}`,
    ),
    ...(own === present ? [] : writingFaults([own], `The window keeps its work there. Make it writable, ${elsewhere}`)),
    ...(existsSync(home) ? checkSharing(store) : []),
    ...lockingNotices(home).map((each) => weakness(sentenceOf(each), 'Mount it with locks that all machines see.')),
    ...(free < leastFreeBytes
      ? [weakness(`Its disk has only ${Math.floor(free / 2 ** 20)} MiB free.`, 'Make room there, or empty the bin.')]
      : []),
  ];
}
