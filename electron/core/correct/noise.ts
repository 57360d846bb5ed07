// Where the variance of some frames comes from.
import { noiseOf } from '../../model/corrections.ts';
import { note, type Notice } from '../../model/notice.ts';
import type { Recipe } from '../../model/recipe.ts';
import { photonEnergy } from '../../model/units/photon.ts';
import { namesCounter } from '../frames/markers.ts';
import { isFloat } from '../frames/series/validity.ts';
import type { OpenedSeries } from './opening/opener.ts';

export interface Noise {
  /** The model is never `auto`. The gain is null where nothing tells it, and a pixel's variance then takes 1. */
  settings: Recipe['noise'];
  /** The frames' file holds their variance, which takes the place of the model. */
  isStored: boolean;
  /** The signal of one count, or 0 if that is unknown. */
  oneCount: number;
}

/** A counter's floats have been through another program, which may have scaled or averaged them. */
function holdsCounts({ geometry }: Recipe, { series, recognised }: OpenedSeries): boolean {
  const { dtype, header } = series;
  return !isFloat(dtype) && namesCounter(header, recognised.model?.name, geometry?.detector.name);
}

/** In the unit of the corrected values. */
function knownGain(recipe: Recipe, opened: OpenedSeries): number | null {
  const { jungfrau, geometry } = recipe;
  if (!jungfrau.enabled) return noiseOf(recipe).gain ?? (holdsCounts(recipe, opened) ? 1 : null);
  const wavelength = geometry?.beam.wavelength ?? opened.series.header.wavelength?.value;
  return recipe.noise.gain ?? (jungfrau.photonEnergy === null ? (wavelength ? photonEnergy(wavelength) : null) : 1);
}

function ofRawFrames(recipe: Recipe, opened: OpenedSeries): Noise {
  const { model, readNoise } = recipe.noise;
  const gain = knownGain(recipe, opened);
  const isWhole = !isFloat(opened.series.dtype) && !recipe.jungfrau.enabled;
  return {
    settings: { model: model !== 'auto' ? model : gain === null ? 'azimuthal' : 'poisson', gain, readNoise },
    isStored: false,
    oneCount: gain ?? (isWhole || model === 'poisson' || model === 'pyfai' ? 1 : 0),
  };
}

/** What the user states now outranks what an earlier job went by. */
export function noiseFor(recipe: Recipe, opened: OpenedSeries): Noise {
  const { history, dtype } = opened.series;
  if (!history || (!isFloat(dtype) && history.recipe.noise.gain === null)) return ofRawFrames(recipe, opened);
  const [now, then] = [recipe.noise, history.recipe.noise];
  const hasVariance = history.variance !== undefined;
  if (history.isStatistic) {
    // It was measured from frame to frame, so it needs no gain, and no gain can stand in for it.
    const model = hasVariance && now.model !== 'azimuthal' ? 'poisson' : 'azimuthal';
    return { settings: { ...then, model }, isStored: hasVariance, oneCount: history.oneCount };
  }
  const gain = now.gain ?? then.gain ?? (isFloat(dtype) ? null : knownGain(recipe, opened));
  const readNoise = now.readNoise || then.readNoise;
  const usual = now.gain !== null && then.model === 'azimuthal' ? 'poisson' : then.model;
  const model = now.model === 'auto' ? usual : now.model;
  const isAsBefore =
    (gain ?? 1) === (then.gain ?? 1) &&
    readNoise === then.readNoise &&
    (model === 'pyfai') === (then.model === 'pyfai');
  return {
    settings: { model, gain, readNoise },
    isStored: hasVariance && isAsBefore,
    oneCount: gain ?? (history.oneCount || Number(model !== 'azimuthal')),
  };
}

/** For a pattern's header. */
export function describeNoise({ settings: { model, gain, readNoise }, isStored }: Noise): string {
  if (model === 'azimuthal') return 'azimuthal, from the scatter along the rings';
  return isStored ? "the frames' stored variance" : `${model}, gain ${gain ?? 1}, read noise ${readNoise}`;
}

/** One pixel's variance cannot be measured from its scatter, as a pattern's is. */
export function assumedGainNotice({ noise: { settings, isStored } }: { noise: Noise }): Notice | false {
  const text =
    'Nothing tells the gain, so the variance of each pixel takes it as 1. Patterns take theirs from the scatter.';
  return (
    settings.gain === null &&
    settings.model === 'azimuthal' &&
    !isStored &&
    note('gain-assumed', text, { setting: 'noise' })
  );
}
