import { posix } from 'node:path';
import { FiducialError } from '../../../../model/errors.ts';
import { warning, type Notice } from '../../../../model/notice.ts';
import type { Hdf5File } from '../../../base/native/file-types.ts';
import type { OpenOptions } from '../format.ts';
import { childPaths } from './access.ts';
import type { NexusGroups } from './nexus-header.ts';

/** Decides what the last axis before a frame's means, in a dataset that has two or more of those. */
export class Channels {
  /** Empty unless a dataset with several channels has been seen. */
  names: string[] = [];
  picked?: number;
  /** The length of that axis. */
  count = 1;
  readonly notices: Notice[] = [];
  readonly arePanels: boolean;
  private readonly wanted?: number | 'all';
  private readonly stated: string[];
  /** An EIGER's data file has its thresholds along that axis, and only its master names them. */
  private readonly isDataFile: boolean;

  constructor(
    opened: Hdf5File,
    private readonly file: string,
    dataset: string,
    { detector }: NexusGroups,
    { channel, panel }: OpenOptions,
  ) {
    this.wanted = channel === 'panels' ? panel : channel;
    this.arePanels = panel !== undefined;
    this.isDataFile = /_data_\d{6}\.h5$/.test(file) || opened.node(dataset)?.attributes.image_nr_low !== undefined;
    const listed = opened.node(posix.join(dataset, '../channel'))?.values.map(String) ?? [];
    const groups = childPaths(opened, detector).flatMap((path) => /([^/]+)_channel$/.exec(path)?.[1] ?? []);
    // The difference of two thresholds comes after them.
    const isDifference = (name: string): number => Number(name === 'difference');
    this.stated = listed.length > 0 ? listed : groups.sort((a, b) => isDifference(a) - isDifference(b));
  }

  /** The name that the chosen channel's group in the detector has, without `_channel`. */
  get chosenName(): string {
    return this.stated[typeof this.wanted === 'number' ? this.wanted : 0] ?? 'threshold_1';
  }

  /** Of all the channels that are read. */
  get namesRead(): string[] {
    return this.inTurn > 1 && this.inTurn === this.stated.length ? this.stated : [this.chosenName];
  }

  /** How many channels are read in turn. */
  get inTurn(): number {
    return this.picked === undefined ? this.count : 1;
  }

  readonly pick = (leading: number[]): number | undefined => {
    const { file, stated, wanted } = this;
    const count = leading.length > 1 || this.arePanels ? (leading.at(-1) ?? 1) : 1;
    if (count === 1) return undefined;
    this.count = count;
    if (leading.length === 1) return (this.picked = Number(wanted));
    const isStated = stated.length === count;
    const isFirst = this.names.length === 0;
    this.names = isStated ? stated : Array.from({ length: count }, (_, index) => `channel ${index}`);
    const channel = wanted ?? (isStated || (this.isDataFile && leading.length === 2) ? 0 : 'all');
    if (channel !== 'all' && channel >= count) {
      throw new FiducialError('bad-option', `${file}: has the channels 0 to ${count - 1}, and no channel ${channel}.`);
    }
    if (wanted === undefined && isFirst) {
      this.notices.push(
        channel === 'all'
          ? warning(
              'channel-assumed',
              `its ${leading.join(' × ')} images are taken in order as one series. A channel can be picked along the last of those axes.`,
              { file, setting: 'channel' },
            )
          : warning(
              'channel-assumed',
              `has ${count} channels (${this.names.join(', ')}), of which the first is read. Pick another, or all.`,
              { file, setting: 'channel' },
            ),
      );
    }
    this.picked = channel === 'all' ? undefined : channel;
    return this.picked;
  };
}
