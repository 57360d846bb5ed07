import { FiducialError } from '../../contract/errors.ts';
import { components, type Levels } from '../../contract/read-options.ts';
import type { Dtype } from '../../contract/series.ts';
import type { Images, OpenOptions } from './format.ts';
import { unsupported } from './refusals.ts';
import { mapRuns } from './runs.ts';

const typeOfLevels: Record<Levels, Dtype> = { raw: 'uint8', shifted: 'int16', centred: 'float32' };
const colours = components.slice(0, 3);

/** Turns interleaved frames into those of one component. Any others stay as they are. */
export function selectComponent(
  input: string,
  images: Images,
  { component, levels = 'raw', role }: OpenOptions,
): Images {
  const { samples = 1, dtype } = images;
  if (dtype !== 'uint8') {
    // A map made from a component is float, and is used with it as it is.
    if (role !== 'series' || (!component && levels === 'raw')) return images;
    throw unsupported(input, `holds ${dtype} frames, and only 8-bit ones are split into components`);
  }
  if (samples === 1 && levels === 'raw') return images;
  const index = samples < 3 ? 0 : colours.findIndex((colour) => colour === component);
  if (index < 0) {
    throw new FiducialError(
      'ambiguous-dataset',
      `${input}: holds colour frames. Pick one of their components with --component red, green or blue, ` +
        'or as FILE::component=green.',
      colours.map((colour) => `${input}::component=${colour}`),
    );
  }
  return {
    ...images,
    dtype: typeOfLevels[levels],
    levels: levels === 'raw' ? undefined : levels,
    runs: mapRuns(images.runs, (run) => ({ ...run, component: { samples, index } })),
  };
}
