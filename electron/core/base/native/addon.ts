import { createRequire } from 'node:module';
import type { AssembledFunctions } from './assembled.ts';
import type { BeamPathFunctions } from './beam-path.ts';
import type { CorrectionFunctions } from './correction.ts';
import type { DistortionFunctions } from './distortion.ts';
import type { FileFunctions } from './files.ts';
import type { GeometryFunctions } from './geometry.ts';
import type { IntegrationFunctions } from './integration.ts';
import type { RingFunctions } from './rings.ts';
import type { StatisticsFunctions } from './statistics.ts';
import type { ViewFunctions } from './view.ts';
import type { WarpFunctions } from './warp.ts';

/** Each of these is declared in the file of its name, and bound in native/binding. */
type Addon = AssembledFunctions &
  BeamPathFunctions &
  CorrectionFunctions &
  DistortionFunctions &
  FileFunctions &
  GeometryFunctions &
  IntegrationFunctions &
  RingFunctions &
  StatisticsFunctions &
  ViewFunctions &
  WarpFunctions;

export const native = createRequire(import.meta.url)('#native') as Addon;
