import { addon } from './addon.ts';
import type { CorrectionFunctions } from './correction.ts';
import type { FileFunctions } from './files.ts';
import type { GeometryFunctions } from './geometry.ts';
import type { ViewFunctions } from './view.ts';

export type { Job } from './addon.ts';
export type * from './correction.ts';
export type * from './geometry.ts';
export type * from './view.ts';

/** The functions that many features use. */
export const native = addon as CorrectionFunctions & FileFunctions & GeometryFunctions & ViewFunctions;
