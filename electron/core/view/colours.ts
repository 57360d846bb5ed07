import { rgb } from 'd3-color';
import { interpolateInferno, interpolateViridis } from 'd3-scale-chromatic';
import { Flag, flagStyles, MaskLayer, maskLayerStyles, namesOfBits } from '../../contract/pixel.ts';
import type { ColourMap, Layer } from '../../contract/view.ts';

const interpolators: Record<ColourMap, (level: number) => string> = {
  inferno: interpolateInferno,
  viridis: interpolateViridis,
  grey: (level) => rgb(255 * level, 255 * level, 255 * level).formatHex(),
};

/** RGBA with red in the lowest byte. */
export function packColour(css: string, opacity = 1): number {
  const { r, g, b } = rgb(css);
  return (r | (g << 8) | (b << 16) | (Math.round(255 * opacity) << 24)) >>> 0;
}

export function rampOf(colourMap: ColourMap): string[] {
  return Array.from({ length: 256 }, (_, level) => interpolators[colourMap](level / 255));
}

/** The colour of each value of a byte: that of the first of its bits, or `none`. */
function table<Name extends string>(bits: Record<Name, number>, colour: (name: Name) => number, none = 0): Uint32Array {
  return Uint32Array.from({ length: 256 }, (_, value) => {
    const [name] = namesOfBits(bits, value);
    return name ? colour(name) : none;
  });
}

const flagColours = table(Flag, (name) => packColour(flagStyles[name].colour), packColour('#1f2632'));
const maskColours = table(MaskLayer, (name) => packColour(maskLayerStyles[name].colour, maskLayerStyles[name].opacity));
const plainMaskColours = table(MaskLayer, () => packColour(flagStyles.masked.colour));

export function overlayColours(layer: Layer): { flagColours: Uint32Array; maskColours: Uint32Array } {
  return { flagColours, maskColours: layer === 'flags' ? plainMaskColours : maskColours };
}
