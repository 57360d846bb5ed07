import type { FrameValue } from '../../../model/frame-values.ts';
import { native } from '../../base/native/addon.ts';
import type { GrowingHdf5 } from '../../base/native/files.ts';
import type { Prepared } from '../../correct/prepared.ts';
import type { Group } from './groups.ts';
import type { Patterns } from './integrate.ts';
import { integratedContents, integratedPaths, patternDatasets } from './integrated-file.ts';
import type { Matrix } from './matrix.ts';

/** The HDF5 file of patterns that come a few at a time. It has the frame values that were known at its start. */
export class GrowingPatterns {
  private readonly file: GrowingHdf5;

  /** `groups` are the first that will be added. */
  constructor(path: string, prepared: Prepared, matrix: Matrix, groups: Group[], values: FrameValue[]) {
    this.file = native.startHdf5(integratedContents(path, prepared, matrix, groups, { grows: true, values }));
  }

  add(prepared: Prepared, groups: Group[], values: FrameValue[], patterns: Patterns): void {
    const frames = groups.length;
    for (const dataset of patternDatasets(prepared, groups, values))
      if ('data' in dataset && dataset.data) this.file.append({ path: dataset.path, frames, data: dataset.data });
    // A reader goes by the intensity's length, so that comes last.
    for (const name of ['saturated', 'count', 'sigma', 'intensity'] as const)
      this.file.append({ path: integratedPaths[name], frames, data: patterns[name] });
  }

  close(): void {
    this.file.close();
  }
}
