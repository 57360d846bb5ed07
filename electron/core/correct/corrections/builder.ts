import type { CorrectionKey, CorrectionKind, KindOf } from '../../../model/corrections.ts';
import type { Device } from '../../../model/devices.ts';
import { FiducialError } from '../../../model/errors.ts';
import type { FrameValue } from '../../../model/frame-values.ts';
import type { Geometry } from '../../../model/geometry/geometry.ts';
import type { Recipe } from '../../../model/recipe.ts';
import type { BeamPathSummary } from '../../../model/summaries/beam-path.ts';
import type { JungfrauMaps, PixelMap } from '../../base/native/correction.ts';
import type { Series } from '../../frames/series/series.ts';
import type { Assembly } from '../../instrument/jungfrau-assembly.ts';
import type { PartInput, PartResult } from '../opening/part.ts';

/** What the kernel takes for each kind of correction. */
interface Effects {
  offset: { offset: PixelMap };
  divisor: { divisor: PixelMap };
  /** One for each frame of the series, whether it has data or not. */
  'per frame': { scales: Float64Array };
  /** `darkWeight` is how many times the dark the background's mean has lost. */
  background: { background: Required<PixelMap>; scale: number; darkWeight: number };
  'non-linear': { jungfrau: JungfrauMaps } | { linearity: number[] };
}
export type Effect<Kind extends CorrectionKind = CorrectionKind> = Effects[Kind];

/** What a correction brings besides its effect on the values. */
export interface Extras {
  /** Nonzero where the beam path casts a shadow. */
  shadow?: Uint8Array;
  /** Nonzero where they are to be masked. */
  doublePixels?: Uint8Array;
  /** How JUNGFRAU modules are put together in a corrected series. */
  assembly?: Assembly;
  beamPath?: BeamPathSummary;
  /** The flat has evened out the areas of a distortion's pixels. */
  holdsArea?: boolean;
  /** The frames that cannot be normalised, each with the reason. */
  leftOut?: ReadonlyMap<number, string>;
  normalizedBy?: FrameValue[];
}

/** The mean of a series' corrected frames, with the variance of that mean. */
export interface MeanFrame extends PartResult {
  map: Required<PixelMap>;
  darkWeight: number;
  series: Series;
  frames: number;
}

export interface Built<Key extends CorrectionKey> extends Partial<PartResult> {
  effect: Effect<KindOf<Key>>;
  /** How its map was obtained. */
  note?: string;
  extras?: Extras;
}

export interface BuilderInput extends PartInput {
  devices?: Pick<Device, 'id'>[];
  /** Whether the frames are integrated, and so not assembled. */
  forPatterns?: boolean;
  /** The columns of the recipe's table. */
  table: FrameValue[];
  /** The frames that a scale is needed for, if it is not for all. */
  scaled?: Recipe['series']['frames'];
  /** Of another series, which `check` may refuse before a pixel is read. */
  average: (recipe: Recipe, check: (series: Series) => void) => Promise<MeanFrame>;
  /** What the corrections before this one, in this job or an earlier one, have come to. */
  before: { offset?: PixelMap; holdsArea: boolean };
}

/** Remembers its last result, and gives the same arrays for as long as they hold. */
export interface Builder<Key extends CorrectionKey> {
  /** Called only while the correction is switched on. Undefined if its settings change nothing. */
  build(input: BuilderInput): Promise<Built<Key> | undefined>;
}

/** `subject` starts a sentence. */
export function geometryFor(subject: string, { geometry }: Pick<Recipe, 'geometry'>): Geometry {
  if (geometry) return geometry;
  throw new FiducialError('bad-option', `${subject} needs a geometry. Give a PONI file.`, { setting: 'geometry' });
}
