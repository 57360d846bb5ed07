import { InvalidArgumentError, Option, type Command } from 'commander';
import {
  componentLevels,
  components,
  mostPanelFiles,
  withReadOptions,
  type Input,
  type ReadOptions,
} from '../../model/input.ts';
import type { Shape } from '../../model/recipe.ts';
import { dtypeSchema } from '../../model/series.ts';
import { frameShape, wholeNumberFrom } from '../option-values.ts';

export interface ReadFlags {
  rawShape?: Shape;
  rawDtype?: ReadOptions['dtype'];
  rawOrder?: ReadOptions['order'];
  rawOffset?: number;
  rawSkip?: number;
  component?: ReadOptions['component'];
  componentLevels?: ReadOptions['levels'];
  channel?: ReadOptions['channel'];
  emptyFrames?: ReadOptions['empty'];
  panelFiles?: number;
}

const wholeNumber = wholeNumberFrom(0, Number.MAX_SAFE_INTEGER, 'It must be a whole number from 0 on.');

/** By its name, its initial or its position. */
function componentNamed(text: string): ReadOptions['component'] {
  const written = text.trim().toLowerCase().replace('gray', 'grey');
  const found = components.find((name, index) => [name, name[0], String(index)].includes(written));
  if (!found) throw new InvalidArgumentError(`It must be ${components.join(', ')}.`);
  return found;
}

/** What files cannot say about themselves. */
export function addReadFlags(command: Command): void {
  command
    .option('--component <colour>', 'of 8-bit colour frames: red, green or blue', componentNamed)
    .addOption(
      new Option('--component-levels <kind>', 'raw (default); shifted is v - 128; centred is v/255 - 0.5').choices(
        componentLevels,
      ),
    )
    .option('--channel <index>', 'of frames with several thresholds, from 0; all; or panels, for modules', (text) =>
      text === 'all' || text === 'panels' ? text : wholeNumber(text),
    )
    .addOption(
      new Option('--empty-frames <kind>', 'HDF5 frames that seem never written are missing (default), or data').choices(
        ['missing', 'data'],
      ),
    )
    .option(
      '--panel-files <count>',
      "so many files make up a frame, one for each panel (default: 1, or a Lambda's modules)",
      wholeNumberFrom(1, mostPanelFiles, `It must be a whole number from 1 to ${mostPanelFiles}.`),
    )
    .option('--raw-shape <rows,cols>', 'of headerless frames', frameShape)
    .addOption(new Option('--raw-dtype <type>', 'of headerless frames').choices(dtypeSchema.options))
    .addOption(new Option('--raw-order <order>', 'their byte order (default little)').choices(['little', 'big']))
    .option('--raw-offset <bytes>', 'before the first of them', wholeNumber)
    .option('--raw-skip <bytes>', 'before every one of them', wholeNumber);
}

export function withReadFlags(inputs: Input[], flags: ReadFlags): Input[] {
  const options: ReadOptions = {
    shape: flags.rawShape?.join('x'),
    dtype: flags.rawDtype,
    order: flags.rawOrder,
    offset: flags.rawOffset,
    skip: flags.rawSkip,
    component: flags.component,
    levels: flags.componentLevels,
    channel: flags.channel,
    empty: flags.emptyFrames,
    panels: flags.panelFiles,
  };
  return inputs.map((input) => withReadOptions(input, options));
}
