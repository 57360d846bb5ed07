import type { ComponentLevels } from '../../../model/input.ts';
import type { Recipe } from '../../../model/recipe.ts';
import type { Dtype, Rules } from '../../../model/series.ts';
import type { Validity } from '../../base/native/correction.ts';

const float32Max = 3.4028234663852886e38;
const int32Max = 2 ** 31 - 1;

/** 64-bit integers are compared as doubles, which is as exact as the maps made from them. */
export const typeRanges: Record<Dtype, [number, number]> = {
  int8: [-128, 127],
  uint8: [0, 255],
  int16: [-32768, 32767],
  uint16: [0, 65535],
  int32: [-(2 ** 31), int32Max],
  uint32: [0, 2 ** 32 - 1],
  int64: [-(2 ** 63), 2 ** 63],
  uint64: [0, 2 ** 64],
  float32: [-float32Max, float32Max],
  float64: [-float32Max, float32Max],
};

export const isFloat = (dtype: Dtype): boolean => dtype.startsWith('float');

/** A value typed as 0.1 means the float that 0.1 was stored as. */
const asStored = (dtype: Dtype, value: number): number => (dtype === 'float32' ? Math.fround(value) : value);

export interface ValiditySettings extends Pick<Recipe, 'markers'> {
  dtype: Dtype;
  /** Where the frames are a colour component whose stored bytes have been shifted. */
  levels?: ComponentLevels;
  /** Whether -1 and -2 mark gaps and bad pixels in these int32 frames. */
  smallNegativesAreMarkers?: boolean;
  dummy?: { value: number; delta: number; source?: string };
  saturation?: { value: number; source: string };
  /** Whether the counts must fit an int32 image. */
  asInt32?: boolean;
}

interface ErrorRule {
  low: number;
  high: number;
  says: string;
}

function errorRules({ dtype, markers, smallNegativesAreMarkers, dummy }: ValiditySettings): ErrorRule[] {
  const [least, most] = typeRanges[dtype];
  const rules: ErrorRule[] = [];
  if (isFloat(dtype)) rules.push({ low: -Infinity, high: -Infinity, says: 'NaN and minus infinity' });
  if (markers === 'auto') {
    if (dtype.startsWith('int')) rules.push({ low: least, high: least, says: `${least}, the minimum of ${dtype}` });
    if (dtype === 'uint32') rules.push({ low: most - 1, high: most, says: `${most - 1} and ${most}` });
    if (dtype === 'int32' && smallNegativesAreMarkers) rules.push({ low: -2, high: -1, says: '-1 and -2' });
  }
  if (dummy) {
    const { value, delta, source } = dummy;
    const [low, high] = isFloat(dtype)
      ? [asStored(dtype, value - delta), asStored(dtype, value + delta)]
      : [Math.max(least, Math.ceil(value - delta)), Math.min(most, Math.floor(value + delta))];
    const says = `the dummy ${value}${delta ? ` ± ${delta}` : ''}${source ? ` (${source})` : ''}`;
    rules.push({ low, high, says: low > high ? `${says}, which no ${dtype} value matches` : says });
  }
  return rules;
}

/** Each is the largest valid value by one rule. */
function upperBounds({ dtype, markers, saturation, asInt32 }: ValiditySettings): { high: number; says: string }[] {
  const [, most] = typeRanges[dtype];
  const bounds = [];
  if (saturation) {
    const high = isFloat(dtype) ? asStored(dtype, saturation.value) : Math.floor(saturation.value);
    bounds.push({ high, says: `above ${saturation.value} (${saturation.source})` });
  }
  if (isFloat(dtype)) bounds.push({ high: most, says: 'infinity' });
  else if (markers === 'auto' && dtype !== 'uint32') {
    // For 64 bits, the step is that between doubles.
    const high = most - Math.max(1, most * 2 ** -53);
    bounds.push({ high, says: `${dtype.endsWith('64') ? '' : `${most}, `}the maximum of ${dtype}` });
  }
  if (asInt32 && most > int32Max) {
    // The largest float32 below 2³¹.
    bounds.push({ high: isFloat(dtype) ? int32Max - 127 : int32Max, says: 'what int32 cannot hold' });
  }
  return bounds;
}

/** Colour is classified as it is stored, so the bounds move with the values. */
function shifted({ errorRanges, validHigh }: Validity, levels: ComponentLevels): Validity {
  // Half a step of room keeps rounding from mattering.
  const move = (value: number, room: number): number =>
    levels === 'centred' ? Math.fround((value + room) / 255 - 0.5) : value - 128;
  return {
    errorRanges: errorRanges.map(({ low, high }) => ({ low: move(low, -0.5), high: move(high, 0.5) })),
    validLow: move(0, -0.5),
    validHigh: move(validHigh, 0.5),
  };
}

/** The rules that rest on a pixel's value, for the kernels and in words. */
export function validityOf(settings: ValiditySettings): { validity: Validity; rules: Omit<Rules, 'masked'> } {
  const { levels = 'raw' } = settings;
  if (levels !== 'raw') {
    const { validity, rules } = validityOf({ ...settings, dtype: 'uint8', levels: 'raw' });
    return { validity: shifted(validity, levels), rules };
  }
  const [least, most] = typeRanges[settings.dtype];
  const errors = errorRules(settings);
  const bounds = upperBounds(settings);
  return {
    validity: {
      errorRanges: errors.filter(({ low, high }) => low <= high).map(({ low, high }) => ({ low, high })),
      validLow: settings.asInt32 ? Math.max(least, -(2 ** 31)) : least,
      validHigh: Math.min(most, ...bounds.map(({ high }) => high)),
    },
    rules: { error: errors.map(({ says }) => says), saturated: bounds.map(({ says }) => says) },
  };
}
