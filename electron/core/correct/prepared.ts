import type { CorrectionKey } from '../../model/corrections.ts';
import type { FrameValue } from '../../model/frame-values.ts';
import type { Notice } from '../../model/notice.ts';
import type { Recipe } from '../../model/recipe.ts';
import type { Rules } from '../../model/series.ts';
import type { CorrectionMaps, Validity } from '../base/native/correction.ts';
import type { Distortion } from '../base/native/geometry.ts';
import type { Applied } from './corrections/applied.ts';
import type { Extras } from './corrections/builder.ts';
import type { EarlierPlanes } from './history/earlier-maps.ts';
import type { Noise } from './noise.ts';
import type { OpenedSeries } from './opening/opener.ts';

/** Of a detector that moves from frame to frame. */
export interface Travel {
  /** Those that drive it. */
  values: FrameValue[];
  at(frame: number): Promise<Prepared>;
}

/** A recipe with its files read and its maps computed: all that the kernels need. */
export interface Prepared extends OpenedSeries, Pick<Extras, 'assembly' | 'beamPath'> {
  /** With the geometry, the pixel size and the noise model that are in force. */
  recipe: Recipe;
  validity: Validity;
  rules: Rules;
  /** Those that change the values, in the kernel's order. */
  corrections: Applied[];
  /** Their maps and the mask, as the kernel takes them. */
  maps: CorrectionMaps & { mask: Uint8Array };
  noise: Noise;
  /** What an earlier job left beside the frames. */
  earlierPlanes: EarlierPlanes;
  /** Whether a flat, now or earlier, has evened out the areas of a distortion's pixels. */
  holdsArea: boolean;
  /** How each map was obtained. */
  mapNotes: Partial<Record<CorrectionKey, string>>;
  distortion?: Distortion;
  /** If set, the maps are those of position 0, and serve only what does not depend on the position. */
  travel?: Travel;
  /** The frame values that say where the detector stood, whether it moves or not. */
  positionValues: FrameValue[];
  /** The frame values that an output carries. Reading them may take a moment. */
  frameValues: (which?: 'all' | string[]) => FrameValue[];
  /** Every file that was read. */
  files: string[];
  /** About the recipe; the series has its own. */
  notices: Notice[];
}
