import { resolve } from 'node:path';
import { toFailure } from '../../../../model/errors.ts';
import { warning } from '../../../../model/notice.ts';
import type { Hdf5File } from '../../../base/native/file-types.ts';
import { readHistory } from '../history.ts';
import { madeMask, type Format, type Found, type OpenOptions } from '../format.ts';
import { damaged } from '../refusals.ts';
import { checkStretches } from '../stretches.ts';
import { notingOtherFiles, textAttribute, withHdf5 } from './access.ts';
import { Channels } from './channels.ts';
import { findImages } from './find-images.ts';
import { readFrameDatasets } from './frame-datasets.ts';
import { readLambdaModule } from './lambda.ts';
import { joinStacks, openStacks } from './linked-stacks.ts';
import { groupsAround, readNexusHeader, statedFrameCount } from './nexus-header.ts';
import { readOwnMasks } from './own-masks.ts';
import { isBeingWritten, superblockOf } from './writers.ts';

function findIn(opened: Hdf5File, file: string, isGrowing: boolean, options: OpenOptions): Found {
  const { role, dataset: wanted, channel, component, empty } = options;
  const datasets = findImages(opened, file, role, wanted);
  const [dataset = '/'] = datasets;
  const groups = groupsAround(opened, dataset);
  const history = readHistory(opened, file, dataset);
  const channels = new Channels(opened, file, dataset, groups, options);
  const isWholeSeries = wanted === undefined && role === 'series' && channel !== 'all';
  const stated = isWholeSeries ? statedFrameCount(opened, groups) : undefined;
  const areExposures = role === 'series' || role === 'dark' || role === 'flat';
  const stackOptions = {
    sparse: role === 'mask',
    dropsEmpty: areExposures && !history && empty !== 'data',
    channelOf: channels.pick,
    wantsColour: component !== undefined,
  };
  const frames = joinStacks(file, openStacks(opened, file, datasets, stackOptions, stated), stated);
  const { dtype, rows, columns, samples, stretches, files, unmapped, sourceType, notices } = frames;
  const made = unmapped ? [madeMask(rows, columns, unmapped, 'what the virtual dataset has no source for')] : [];
  const sideFiles = new Set<string>();
  const own = areExposures
    ? readOwnMasks(
        { opened, file, detector: groups.detector, frames, channels, isGrowing, sideFiles },
        made,
        role !== 'series',
      )
    : { stretches, ownMasks: made, notices: [] };
  if (unmapped && role === 'mask') {
    notices.push(
      warning(
        'unmapped-pixels',
        `some pixels of the virtual dataset ${dataset} have no source, and hold its fill value.`,
        { file },
      ),
    );
  }
  const header =
    history && Object.keys(history.header).length > 0
      ? history.header
      : readNexusHeader(notingOtherFiles(opened, sideFiles), groups, channels.chosenName);
  if (sourceType === 'uint8' || sourceType === 'uint16')
    header.bitDepth ??= { value: sourceType === 'uint8' ? 8 : 16, source: `the sources of ${dataset}` };
  return {
    ...{ dtype, rows, columns, samples, history, ...own },
    panelCount: channels.arePanels ? channels.count : undefined,
    channels: channels.names.length > 0 ? channels.names : undefined,
    channel: channels.picked,
    header,
    readValues: (count, names) =>
      withHdf5(file, (again) =>
        readFrameDatasets({ opened: again, file, entry: groups.entry, isGrowing }, count, names),
      ),
    module: readLambdaModule(opened, groups),
    simulated: textAttribute(opened, groups.entry, 'simulated') === 'true',
    linkedFiles: files.filter((linked) => linked !== file),
    sideFiles: [...sideFiles].filter((each) => each !== resolve(file)),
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
