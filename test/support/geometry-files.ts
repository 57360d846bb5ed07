// Geometry files of other programs as people have them, and ways to compare what is read from them.
import { native } from '../../electron/core/base/native/addon.ts';
import { readGeometry } from '../../electron/core/instrument/files/geometry/read-geometry.ts';
import { placementOf } from '../../electron/core/instrument/placement/placement.ts';
import { positionAt } from '../../electron/core/instrument/placement/positions.ts';
import { textFile } from './fixtures.ts';

export const read = (file: string, frames?, dataset?: string) => readGeometry({ file, dataset }, frames);
export const readText = (name: string, text: string, ...rest) => read(textFile(name, text), ...rest);

/** The largest distance between our place for a probe and theirs, in pixels. */
export function missOf(geometry, { shape, pixel, probes, positions }) {
  const placement = placementOf(geometry, shape);
  const misses = probes.map(([row, column], at) =>
    Math.hypot(...positionAt(placement, row, column).map((part, axis) => part - positions[at][axis])),
  );
  return Math.max(...misses) / pixel;
}

/** The same over every pixel that both geometries place. */
export const shiftBetween = (ours, theirs, shape) =>
  native.largestShift({ placement: placementOf(ours, shape), other: placementOf(theirs, shape) });

/** Four panels of 20 × 30 pixels, in two groups. */
export const crystfelText = `; A simulated detector
photon_energy = 12.5 keV
clen = 80 mm
res = 10000 ; pixels in a metre
adu_per_photon = 2.5
data = /entry/data/data
dim0 = %
dim1 = ss
dim2 = fs

bad_strip/min_fs = 2
bad_strip/max_fs = 4
bad_strip/min_ss = 21
bad_strip/max_ss = 22
bad_strip/panel = a1

${['a0', 'a1', 'b0', 'b1']
  .map(
    (name, at) => `${name}/min_fs = 0
${name}/max_fs = 29
${name}/min_ss = ${20 * at}
${name}/max_ss = ${20 * at + 19}
${name}/fs = ${at < 2 ? '+0.9990x +0.0120y' : '-y +0.1z'}
${name}/ss = ${at < 2 ? '-0.0100x +1.0010y' : 'x'}
${name}/corner_x = ${40.5 * at - 70}
${name}/corner_y = -12.25
`,
  )
  .join('\n')}
b1/coffset = 0.002
group_a = a0,a1
group_b = b0,b1
group_all = a,b
`;

const hexrdPanel = (group: string, top: number, translation: number[]) => ({
  group,
  pixels: { rows: 100, columns: 160, size: [0.4, 0.5], roi: [top, 0] },
  transform: { tilt: [0.02, group === 'ff1' ? -0.2 : 0.15, 0.05], translation },
});

/** Two images of 200 × 160 pixels, each of two panels, with the beam and the sample a little off. */
export const hexrdInstrument = {
  beam: { energy: 30, vector: { azimuth: 91, polar_angle: 89.5 } },
  detectors: {
    ff1_0: hexrdPanel('ff1', 0, [45, 21, -200]),
    ff1_1: hexrdPanel('ff1', 100, [46, -20, -201]),
    ff2_0: hexrdPanel('ff2', 0, [-44, 25, -190]),
    ff2_1: hexrdPanel('ff2', 100, [-45, -17, -191]),
  },
  oscillation_stage: { chi: 0, translation: [0.1, -0.2, 1] },
};
