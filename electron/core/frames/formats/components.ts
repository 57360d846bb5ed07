import { FiducialError } from '../../../model/errors.ts';
import { components, type ComponentLevels } from '../../../model/input.ts';
import type { Dtype } from '../../../model/series.ts';
import type { Images, OpenOptions } from './format.ts';
import { unsupported } from './refusals.ts';
import { mapStretches } from './stretches.ts';

const typeOfLevels: Record<ComponentLevels, Dtype> = { raw: 'uint8', shifted: 'int16', centred: 'float32' };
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
    throw new FiducialError('ambiguous-dataset', `${input}: holds colour frames. Pick one of their components.`, {
      setting: 'component',
      choices: colours.map((colour) => ({ read: { component: colour } })),
    });
  }
  return {
    ...images,
    dtype: typeOfLevels[levels],
    levels: levels === 'raw' ? undefined : levels,
    stretches: mapStretches(images.stretches, (stretch) => ({ ...stretch, component: { samples, index } })),
  };
}
