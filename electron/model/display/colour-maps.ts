import { rgb } from 'd3-color';
import {
  interpolateCividis,
  interpolateInferno,
  interpolateMagma,
  interpolateRdBu,
  interpolateViridis,
} from 'd3-scale-chromatic';

export const colourMaps = ['inferno', 'viridis', 'magma', 'cividis', 'grey', 'inverted', 'diverging'] as const;
export type ColourMap = (typeof colourMaps)[number];

const grey = (level: number): string => rgb(255 * level, 255 * level, 255 * level).formatHex();

const interpolators: Record<ColourMap, (level: number) => string> = {
  inferno: interpolateInferno,
  viridis: interpolateViridis,
  magma: interpolateMagma,
  cividis: interpolateCividis,
  grey,
  inverted: (level) => grey(1 - level),
  diverging: (level) => interpolateRdBu(1 - level),
};

/** The CSS colour at a place from 0 to 1. */
export const colourAt = (colourMap: ColourMap, place: number): string => interpolators[colourMap](place);

/** RGBA with red in the lowest byte. */
export function packColour(css: string, opacity = 1): number {
  const { r, g, b } = rgb(css);
  return (r | (g << 8) | (b << 16) | (Math.round(255 * opacity) << 24)) >>> 0;
}

const packedRamps: Partial<Record<ColourMap, Uint32Array>> = {};

/** 256 packed colours, from low to high. */
export function packedRamp(colourMap: ColourMap): Uint32Array {
  packedRamps[colourMap] ??= new Uint32Array(256).map((_, level) => packColour(colourAt(colourMap, level / 255)));
  return packedRamps[colourMap];
}
