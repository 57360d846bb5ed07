import type { RecipeFlags } from './flags.ts';

export type WarpOptions = object;

export const warpFlags: RecipeFlags<WarpOptions> = { add: () => undefined, apply: () => ({}) };
