import type { FrameLayout, FramePlan, Hdf5File } from '../../native/file-types.ts';
import type { Format } from '../format.ts';
import { textAttribute, withHdf5 } from './access.ts';
import { findImages } from './find-images.ts';
import { joinStacks } from './linked-stacks.ts';
import { groupsAround, ownMaskPaths, readNexusHeader, statedFrameCount } from './nexus-header.ts';
import { stackIn } from './stack.ts';

const signature = '894844460d0a1a0a';

function ownMasks(
  opened: Hdf5File,
  file: string,
  paths: string[],
  { rows, columns }: FrameLayout,
): { masks: FramePlan[]; warnings: string[] } {
  const masks: FramePlan[] = [];
  const warnings: string[] = [];
  for (const dataset of paths) {
    const unused = (cause: string): number => warnings.push(`${file}: its mask ${dataset} is not used: ${cause}.`);
    const isPlaceholder = opened.node(dataset)?.shape.length === 0 || opened.node(dataset)?.shape.includes(0);
    if (isPlaceholder) continue;
    const stack = stackIn(opened, { file, dataset }, { sparse: true });
    const run = 'runs' in stack ? stack.runs[0] : undefined;
    if ('absent' in stack) unused(stack.absent);
    else if (stack.rows !== rows || stack.columns !== columns) {
      unused(`it is ${stack.rows} × ${stack.columns} and the frames are ${rows} × ${columns}`);
    } else if (stack.frames > 1 || !run || 'missing' in run) unused('it is not one whole image');
    else masks.push({ dtype: stack.dtype, rows, columns, runs: [run] });
  }
  return { masks, warnings };
}

export const hdf5: Format = {
  name: 'HDF5',

  recognises(bytesAt) {
    // The signature lies at 0 or, after a user block, at 512 times a power of two.
    for (let offset = 0; ; offset = Math.max(512, offset * 2)) {
      const bytes = bytesAt(offset, 8);
      if (bytes.length < 8) return false;
      if (bytes.toString('hex') === signature) return true;
    }
  },

  open: (file, { role, dataset: wanted }) =>
    withHdf5(file, (opened) => {
      const datasets = findImages(opened, file, role, wanted);
      const groups = groupsAround(opened, datasets[0] ?? '/');
      const stacks = datasets.map((dataset) => stackIn(opened, { file, dataset }, { sparse: role === 'mask' }));
      const isWholeSeries = wanted === undefined && role === 'series';
      const { files, warnings, ...joined } = joinStacks(
        file,
        stacks,
        isWholeSeries ? statedFrameCount(opened, groups) : undefined,
      );
      const own = ownMasks(opened, file, role === 'series' ? ownMaskPaths(opened, groups) : [], joined);
      return {
        ...joined,
        header: readNexusHeader(opened, groups),
        ownMasks: own.masks,
        simulated: textAttribute(opened, groups.entry, 'simulated') === 'true',
        linkedFiles: files.filter((linked) => linked !== file),
        warnings: [...warnings, ...own.warnings],
      };
    }),
};
