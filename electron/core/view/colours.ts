import type { Limits, Tint } from '../../contract/view.ts';
import { packColour, packedRamp, type ColourMap } from '../../model/display/colour-maps.ts';
import { colourPlace, type Scale } from '../../model/display/scales.ts';
import { Flag, flagStyles, namesOfBits } from '../../model/mask/pixel.ts';

const rampEntries = 4096;

let last = { key: '', ramp: new Uint32Array() };

/** The colour for the square root of each share of the way between the limits, as native/view/view.hpp takes it. */
export function scaledRamp(colourMap: ColourMap, scale: Scale, limits: Limits): Uint32Array {
  const key = [colourMap, scale, limits].join();
  if (key === last.key) return last.ramp;
  const colours = packedRamp(colourMap);
  const placeOf = colourPlace(scale, limits);
  const colourAt = (entry: number): number => colours[Math.round(255 * placeOf((entry / (rampEntries - 1)) ** 2))] ?? 0;
  last = { key, ramp: new Uint32Array(rampEntries).map((_, entry) => colourAt(entry)) };
  return last.ramp;
}

export const plainColour = packColour('#1f2632');

/** For each value of the flags, the colour of its first bit. */
export const flagColours = Uint32Array.from({ length: 256 }, (_, value) => {
  const [name] = namesOfBits(Flag, value);
  return name ? packColour(flagStyles[name].colour) : 0;
});

/** For each label that `labelPixels` gives for these layers. */
export function labelColours(tints: Tint[]): Uint32Array {
  const colours = new Uint32Array(256);
  tints.forEach(({ colour, opacity }, index) => (colours[tints.length - index] = packColour(colour, opacity)));
  return colours;
}
