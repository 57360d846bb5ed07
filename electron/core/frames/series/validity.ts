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

/** What a series shows or says of its own markers. */
export interface OwnMarkers {
  /** `small` is -1 and -2, for gaps and bad pixels. A sum of frames has their multiples. */
  negatives?: 'small' | 'all';
  /** Of the unsigned values that the detector gave, which the file may hold in a wider type. */
  bitDepth?: number;
  /** DECTRIS gives a bad pixel the value below the highest. */
  marksBelowTop?: boolean;
  /** What the gaps hold in a sum, a mean or a wider copy of frames that mark them with their highest value. */
  inGaps?: number;
  underload?: { value: number; source: string };
}

export interface ValiditySettings extends Pick<Recipe, 'markers'>, OwnMarkers {
  dtype: Dtype;
  /** Where the frames are a colour component whose stored bytes have been shifted. */
  levels?: ComponentLevels;
  dummy?: { value: number; delta: number; source?: string };
  saturation?: { value: number; source: string };
  /** Whether the counts must fit an int32 image. */
  asInt32?: boolean;
  /** The value that stands where a frame's own mask rules a pixel out. */
  maskMarker?: number;
}

interface ErrorRule {
  low: number;
  high: number;
  says: string;
}

const uint32Max = 2 ** 32 - 1;

/** The highest value that the detector can give, where that is less than the type's. */
function narrowTopOf({ dtype, bitDepth = Infinity }: ValiditySettings): number | undefined {
  return !isFloat(dtype) && 2 ** bitDepth - 1 < typeRanges[dtype][1] ? 2 ** bitDepth - 1 : undefined;
}

/** One range from the type's least value up, since the kernels take only three in all. */
function lowRules(settings: ValiditySettings): ErrorRule[] {
  const { dtype, markers, negatives, underload } = settings;
  const least = isFloat(dtype) ? -Infinity : typeRanges[dtype][0];
  const isAuto = markers === 'auto';
  const below = (limit: number): number =>
    isFloat(dtype) ? asStored(dtype, limit - Math.max(1, Math.abs(limit)) * 2 ** -23) : Math.ceil(limit) - 1;
  const isUnsigned = negatives === 'all' || narrowTopOf(settings) !== undefined;
  const rules = [
    isFloat(dtype) && { high: least, says: 'NaN and minus infinity' },
    isAuto && dtype.startsWith('int') && !isUnsigned && { high: least, says: `${least}, the minimum of ${dtype}` },
    isAuto && isUnsigned && least < 0 && { high: -1, says: isFloat(dtype) ? '-1 and below' : 'negative values' },
    underload &&
      underload.value > least && {
        high: below(underload.value),
        says: `below ${underload.value} (${underload.source})`,
      },
  ].flatMap((rule) => rule || []);
  const [high, says] = [Math.max(...rules.map((rule) => rule.high)), rules.map((rule) => rule.says).join('; ')];
  return rules.length > 0 ? [{ low: least, high, says }] : [];
}

function markerRule(settings: ValiditySettings): ErrorRule | undefined {
  const { dtype, negatives, marksBelowTop, inGaps } = settings;
  const [, most] = typeRanges[dtype];
  if (inGaps !== undefined) {
    // As 65534 is to 65535.
    const low = asStored(dtype, Math.floor(inGaps - inGaps / 65535));
    return { low, high: most, says: `${low} and above, since the gaps hold ${inGaps}` };
  }
  const top = narrowTopOf(settings) ?? most;
  if (top >= uint32Max) {
    // A mean or a wider copy of uint32 frames keeps their markers.
    const [low, high] = [asStored(dtype, uint32Max - 1), asStored(dtype, uint32Max)];
    return { low, high, says: `${uint32Max - 1} and ${uint32Max}` };
  }
  if (marksBelowTop && (top < most || dtype.startsWith('uint')))
    return { low: top - 1, high: top - 1, says: `${top - 1}` };
  return negatives === 'small' && top === most ? { low: -2, high: -1, says: '-1 and -2' } : undefined;
}

function errorRules(settings: ValiditySettings): ErrorRule[] {
  const { dtype, markers, dummy } = settings;
  const [least, most] = typeRanges[dtype];
  const rules = [...lowRules(settings), ...(markers === 'auto' ? [markerRule(settings) ?? []].flat() : [])];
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
function upperBounds(settings: ValiditySettings): { high: number; says: string }[] {
  const { dtype, markers, saturation, asInt32, bitDepth } = settings;
  const [, most] = typeRanges[dtype];
  const top = narrowTopOf(settings);
  const bounds = [];
  if (saturation) {
    const high = isFloat(dtype) ? asStored(dtype, saturation.value) : Math.floor(saturation.value);
    bounds.push({ high, says: `above ${saturation.value} (${saturation.source})` });
  }
  if (isFloat(dtype)) bounds.push({ high: most, says: 'infinity' });
  else if (markers === 'auto' && top !== undefined)
    bounds.push({ high: top - 1, says: `${top}, the maximum of the detector's ${bitDepth} bits` });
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

const mostErrorRanges = 3;

/** A marker lies at an end of the valid values, so a range that reaches out to it takes in no counts. */
function withMarker(ranges: Validity['errorRanges'], marker: number): Validity['errorRanges'] {
  const gaps = ranges.map(({ low, high }) => Math.max(low - marker, marker - high));
  const least = Math.min(...gaps);
  if (least > 1 && ranges.length < mostErrorRanges) return [...ranges, { low: marker, high: marker }];
  return ranges.map(({ low, high }, at) =>
    at === gaps.indexOf(least) ? { low: Math.min(low, marker), high: Math.max(high, marker) } : { low, high },
  );
}

/** The rules that rest on a pixel's value, for the kernels and in words. */
export function validityOf(settings: ValiditySettings): { validity: Validity; rules: Omit<Rules, 'masked'> } {
  const { levels = 'raw', maskMarker } = settings;
  if (maskMarker !== undefined) {
    const { validity, rules } = validityOf({ ...settings, maskMarker: undefined });
    const errorRanges = Number.isNaN(maskMarker) ? validity.errorRanges : withMarker(validity.errorRanges, maskMarker);
    const error = [...rules.error, "the low 16 bits of each frame's own mask"];
    return { validity: { ...validity, errorRanges }, rules: { ...rules, error } };
  }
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
