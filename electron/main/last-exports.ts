import { join } from 'node:path';
import { z } from 'zod';
import { lastExportSchema, type LastExport } from '../contract/calls/exports.ts';
import { maybeSameDetector, type DetectorIdentity } from '../model/runs.ts';
import { KeptFile } from './kept-file.ts';

/** Where each detector's latest calibration was exported to, and how. A folder that got an older one is someone's record. */
export class LastExports {
  private readonly file: KeptFile<LastExport[]>;

  constructor(home: string) {
    this.file = new KeptFile(join(home, 'last-exports.json'), z.array(lastExportSchema));
  }

  of(identity: DetectorIdentity): LastExport[] {
    const alike = (this.file.read() ?? []).filter((each) => maybeSameDetector(each.identity, identity));
    const own = alike.filter((each) => each.identity.serialNumber === identity.serialNumber);
    // Without a serial number, the folders of two detectors of one model cannot be told apart.
    return own.length > 0 ? own : new Set(alike.map((each) => each.identity.serialNumber)).size > 1 ? [] : alike;
  }

  /** An export that is repeated leaves the detector's others in the list, since their turn comes next. */
  note(done: LastExport, isRepeat: boolean): void {
    const ofDetector = this.of(done.identity).map(({ directory }) => directory);
    const others = (this.file.read() ?? []).flatMap((each) => {
      if (each.directory === done.directory) return isRepeat ? done : [];
      if (!ofDetector.includes(each.directory)) return each;
      return isRepeat || each.distance === done.distance
        ? { ...each, identity: done.identity, distance: done.distance }
        : [];
    });
    try {
      this.file.write(isRepeat ? others : [...others, done]);
    } catch (error) {
      console.error('The last exports cannot be kept.', error);
    }
  }
}
