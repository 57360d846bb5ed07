import { toFailure } from '../../../../model/errors.ts';
import { warning, type Notice } from '../../../../model/notice.ts';
import type { FrameLayout, Hdf5File } from '../../../base/native/file-types.ts';
import { readHistory } from '../history.ts';
import { madeMask, type Format, type Found, type OpenOptions, type OwnMask } from '../format.ts';
import { damaged } from '../refusals.ts';
import { checkStretches } from '../stretches.ts';
import { textAttribute, withHdf5 } from './access.ts';
import { Channels } from './channels.ts';
import { findImages } from './find-images.ts';
import { readFrameDatasets } from './frame-datasets.ts';
import { readLambdaModule } from './lambda.ts';
import { joinStacks, openStacks } from './linked-stacks.ts';
import { groupsAround, ownMaskPaths, readNexusHeader, statedFrameCount } from './nexus-header.ts';
import { stackIn } from './stack.ts';
import { isBeingWritten, superblockOf } from './writers.ts';

function ownMasks(
  opened: Hdf5File,
  file: string,
  paths: string[],
  { rows, columns }: FrameLayout,
): { masks: OwnMask[]; notices: Notice[] } {
  const masks: OwnMask[] = [];
  const notices: Notice[] = [];
  for (const dataset of paths) {
    const unused = (cause: string): number =>
      notices.push(warning('own-mask-unused', `its mask ${dataset} is not used: ${cause}.`, { file }));
    const shape = opened.node(dataset)?.shape;
    const isPlaceholder = shape && (shape.length < 2 || shape.includes(0));
    if (isPlaceholder) continue;
    const stack = stackIn(opened, { file, dataset }, { sparse: true, depth: 1 });
    const stretch = 'stretches' in stack ? checkStretches(stack.stretches, 0, 1).stretches[0] : undefined;
    if ('absent' in stack) unused(stack.absent);
    else if (stack.rows !== rows || stack.columns !== columns) {
      unused(`it is ${stack.rows} × ${stack.columns} and the frames are ${rows} × ${columns}`);
    } else if (stack.frames > 1 || (stack.samples ?? 1) > 1 || !stretch || !('source' in stretch)) {
      unused('it is not one whole image');
    } else
      masks.push({
        dtype: stack.dtype,
        rows,
        columns,
        stretches: [stretch],
        says: "the low 16 bits of the file's own mask",
      });
  }
  return { masks, notices };
}

function findIn(
  opened: Hdf5File,
  file: string,
  isGrowing: boolean,
  { role, dataset: wanted, channel, component }: OpenOptions,
): Found {
  const datasets = findImages(opened, file, role, wanted);
  const [dataset = '/'] = datasets;
  const groups = groupsAround(opened, dataset);
  const channels = new Channels(opened, file, dataset, groups, channel);
  const isWholeSeries = wanted === undefined && role === 'series' && channel !== 'all';
  const stated = isWholeSeries ? statedFrameCount(opened, groups) : undefined;
  const stacks = openStacks(
    opened,
    file,
    datasets,
    { sparse: role === 'mask', channelOf: channels.pick, wantsColour: component !== undefined },
    stated,
  );
  const { dtype, rows, columns, samples, stretches, files, unmapped, sourceType, notices } = joinStacks(
    file,
    stacks,
    stated,
  );
  const layout = { dtype, rows, columns };
  const maskPaths = role === 'series' ? ownMaskPaths(opened, groups, channels.namesRead) : [];
  const own = ownMasks(opened, file, maskPaths, layout);
  if (unmapped) own.masks.push(madeMask(rows, columns, unmapped, 'what the virtual dataset has no source for'));
  if (unmapped && role === 'mask') {
    notices.push(
      warning(
        'unmapped-pixels',
        `some pixels of the virtual dataset ${dataset} have no source, and hold its fill value.`,
        { file },
      ),
    );
  }
  const history = readHistory(opened, file, dataset);
  const header =
    history && Object.keys(history.header).length > 0
      ? history.header
      : readNexusHeader(opened, groups, channels.chosenName);
  if (sourceType === 'uint8' || sourceType === 'uint16')
    header.bitDepth ??= { value: sourceType === 'uint8' ? 8 : 16, source: `the sources of ${dataset}` };
  return {
    ...layout,
    history,
    samples,
    stretches,
    channels: channels.names.length > 0 ? channels.names : undefined,
    channel: channels.picked,
    header,
    readValues: (frames, names) =>
      withHdf5(file, (again) =>
        readFrameDatasets({ opened: again, file, entry: groups.entry, isGrowing }, frames, names),
      ),
    module: readLambdaModule(opened, groups),
    ownMasks: own.masks,
    simulated: textAttribute(opened, groups.entry, 'simulated') === 'true',
    linkedFiles: files.filter((linked) => linked !== file),
    notices: [...channels.notices, ...notices, ...own.notices],
  };
}

export const hdf5: Format = {
  name: 'HDF5',
  recognises: (bytes) => superblockOf(bytes) !== undefined,

  open(bytes, options) {
    const { file } = bytes;
    let found: Found;
    try {
      found = withHdf5(file, (opened) => findIn(opened, file, isBeingWritten(bytes), options));
    } catch (error) {
      const { code, message } = toFailure(error);
      if (!['unreadable-file', 'unsupported-file'].includes(code) || !isBeingWritten(bytes)) throw error;
      const cause = `is still being written and cannot be read yet (${message.replace(`${file}: `, '').slice(0, -1)})`;
      throw damaged(file, `${cause}. Try again later, or have the writer use SWMR mode`);
    }
    if (!isBeingWritten(bytes)) return found;
    // Room that the writer has made for frames to come is not a loss.
    const { stretches } = checkStretches(found.stretches);
    const last = stretches.findLastIndex((stretch) => !('missing' in stretch));
    if (last < 0) throw damaged(file, 'is still being written and has no whole frame yet');
    const growing = warning(
      'being-written',
      'is still open for writing. Only the frames that are complete so far are read.',
      { file },
    );
    return {
      ...found,
      stretches: stretches.slice(0, last + 1),
      isBeingWritten: true,
      notices: [growing, ...(found.notices ?? [])],
    };
  },
};
