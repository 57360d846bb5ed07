import type { Geometry } from '../../../../model/geometry/geometry.ts';
import type { Calibrant } from '../../../../model/recipe/calibrant.ts';
import type { CalibrationSettings } from '../../../../model/recipe/geometry.ts';
import type { Clues } from '../search/beliefs.ts';
import type { Shot } from './rig.ts';

export interface JointTask {
  name: string;
  /** The nominal detector, the wavelength and the locked values. Its motions are those to fit, in any direction. */
  base: Geometry;
  /** An earlier geometry of the same detector, if there is one. */
  start: Geometry | null;
  shots: Shot[];
  /** Null is to be told from the rings. */
  calibrant: Calibrant | null;
  settings: Pick<
    CalibrationSettings,
    'locks' | 'removed' | 'excludedLines' | 'modules' | 'fixedModule' | 'acceptDoubts'
  >;
  clues: Clues;
  onStage?: (done: number, total: number) => void;
}
