// pyFAI's detectors by name, with the pixels that pyFAI 2026.9 gives those that are no even grid.
import table from '../../../../resources/pyfai-detectors.json' with { type: 'json' };
import { panelSchema, reversedAxes, type Detector, type DetectorPanel } from '../../../model/geometry/detector.ts';
import type { Vector } from '../../../model/geometry/vector.ts';
import type { Shape } from '../../../model/recipe.ts';

type Pair = [number, number];

export interface PyfaiDetector {
  name: string;
  shape: Shape;
  pixelSize: Pair;
}

/** What a `Detector_config` may change. */
export interface PyfaiSettings {
  shape?: Shape | null;
  moduleSize?: Shape | null;
  pixel1?: number | null;
  pixel2?: number | null;
  radius?: number | null;
  pitch?: number | null;
  orientation: Detector['orientation'];
}

export type Layout = Pick<Detector, 'panels' | 'pixelSize' | 'orientation'> & {
  shape: Shape;
  /** What to add to pyFAI's poni1 and poni2. It mirrors a detector about its middle, and we about the array's. */
  poniShift: Pair;
};

const plainName = (name: string): string => name.toLowerCase().replace(/[^a-z\d]/g, '');

export function pyfaiDetectorNamed(written: string): PyfaiDetector | undefined {
  const plain = plainName(written);
  const found = table.find(({ name, aliases }) => [plainName(name), ...aliases].includes(plain));
  return found && { name: found.name, shape: found.shape as Shape, pixelSize: found.pixelSize as Pair };
}

/** The two pixels at each joint between whole chips are `factor` times as large. */
function chipSizes(count: number, chip: number, size: number, factor: number): number[] {
  const lastJoint = (Math.floor(count / chip) - 1) * chip;
  const isJoint = (edge: number): boolean => edge % chip === 0 && edge > 0 && edge <= lastJoint;
  return Array.from({ length: count }, (_, index) => (isJoint(index) || isJoint(index + 1) ? factor * size : size));
}

const total = (sizes: number[]): number => sizes.reduce((sum, size) => sum + size, 0);

export function unevenPanel(heights: number[], widths: number[], rest: Partial<DetectorPanel> = {}): DetectorPanel {
  const box = { top: 0, left: 0, height: heights.length, width: widths.length };
  return panelSchema.parse({ ...box, pixels: { kind: 'uneven', heights, widths }, ...rest });
}

const upright = (origin: Vector): DetectorPanel['frame'] => ({ origin, rowAxis: [1, 0, 0], columnAxis: [0, 1, 0] });

function onePanel([height, width]: Shape, rest: Partial<DetectorPanel>): DetectorPanel[] {
  return [panelSchema.parse({ top: 0, left: 0, height, width, ...rest })];
}

type Builder = (detector: PyfaiDetector, settings: PyfaiSettings) => Layout;

/** Unless it `turns`, pyFAI places its pixels alike in every orientation. */
function chips(usual: Shape, factor: number, turns: boolean): Builder {
  return ({ shape: whole, pixelSize }, settings) => {
    const [shape, chip] = [settings.shape ?? whole, settings.moduleSize ?? usual];
    const heights = chipSizes(shape[0], chip[0], pixelSize[0], factor);
    const widths = chipSizes(shape[1], chip[1], pixelSize[1], factor);
    const orientation = turns ? settings.orientation : 3;
    const { rows, columns } = reversedAxes({ orientation });
    const poniShift: Pair = [
      rows ? shape[0] * pixelSize[0] - total(heights) : 0,
      columns ? shape[1] * pixelSize[1] - total(widths) : 0,
    ];
    const isEven = heights.every((size) => size === pixelSize[0]) && widths.every((size) => size === pixelSize[1]);
    if (isEven) return { shape, pixelSize, orientation, poniShift: [0, 0], panels: [] };
    return { shape, pixelSize, orientation, poniShift, panels: [unevenPanel(heights, widths)] };
  };
}

const sizeOf = ({ pixelSize }: PyfaiDetector, { pixel1, pixel2 }: PyfaiSettings): Pair => [
  pixel1 ?? pixelSize[0],
  pixel2 ?? pixelSize[1],
];

const xpadFlat: Builder = (detector, settings) => {
  const [shape, [height, chip]] = [settings.shape ?? detector.shape, settings.moduleSize ?? [120, 80]];
  const pixelSize = sizeOf(detector, settings);
  const [gap, widths] = [3.57e-3, chipSizes(shape[1], chip, pixelSize[1], 2.5)];
  const panels = Array.from({ length: Math.floor(shape[0] / height) }, (_, index) =>
    unevenPanel(chipSizes(height, height, pixelSize[0], 1), widths, {
      top: index * height,
      frame: upright([index * (height * pixelSize[0] + gap), 0, 0]),
    }),
  );
  return { shape, pixelSize, orientation: 3, poniShift: [0, 0], panels };
};

/** Twenty modules, each of which starts where the last would end and is turned a little further. */
const cirpad: Builder = ({ shape, pixelSize }) => {
  const [turn, pitch] = [(6.74 * Math.PI) / 180, 598 * pixelSize[0]];
  const [heights, widths] = [chipSizes(560, 80, pixelSize[0], 2.5), chipSizes(120, 120, pixelSize[1], 1)];
  const angles = Array.from({ length: 20 }, (_, index) => index * turn);
  const panels = angles.map((angle, index) => {
    const reach = (part: (angle: number) => number): number => pitch * total(angles.slice(0, index).map(part));
    const origin: Vector = [reach(Math.cos), 0, reach(Math.sin)];
    const rowAxis: Vector = [Math.cos(angle), 0, Math.sin(angle)];
    return unevenPanel(heights, widths, { top: 560 * index, frame: { origin, rowAxis, columnAxis: [0, 1, 0] } });
  });
  return { shape, pixelSize, orientation: 3, poniShift: [0, 0], panels };
};

/** Reversed columns start at the far end of the arc, which is no mirror image of the near one. */
function cylinder(usualRadius: number): Builder {
  return (detector, settings) => {
    const [{ shape }, pixelSize, radius] = [detector, sizeOf(detector, settings), settings.radius ?? usualRadius];
    const { rows, columns } = reversedAxes(settings);
    const end = (shape[1] * pixelSize[1]) / radius;
    const fromFarEnd: DetectorPanel['frame'] = {
      origin: [0, radius * Math.sin(end), radius * (Math.cos(end) - 1)],
      rowAxis: [1, 0, 0],
      columnAxis: [0, -Math.cos(end), Math.sin(end)],
    };
    const panels = onePanel(shape, {
      pixels: { kind: 'cylinder', size: null, radius, along: 'columns' },
      frame: columns ? fromFarEnd : null,
    });
    return { shape, pixelSize, orientation: rows ? 2 : 3, poniShift: [0, 0], panels };
  };
}

/** pyFAI takes a pixel to lie amid four of its six corners, a quarter of a pitch from its middle, and so must we. */
export function hexagonLayout(shape: Shape, pitch: number): Layout {
  const height = (pitch * Math.sqrt(3)) / 2;
  const frame = upright([pitch / Math.sqrt(3) - height / 2, pitch / 4, 0]);
  const panels = onePanel(shape, { pixels: { kind: 'hexagons', size: null }, frame });
  return { shape, pixelSize: [height, pitch], orientation: 3, poniShift: [0, 0], panels };
}

const pixirad: Builder = (detector, { shape, pitch }) =>
  hexagonLayout(shape ?? detector.shape, pitch ?? detector.pixelSize[1]);

const imxpad = chips([120, 80], 2.5, false);
const jungfrau = chips([256, 256], 2, true);

const builders: Partial<Record<string, Builder>> = {
  ...{ ImXPadS10: imxpad, ImXPadS70: imxpad, ImXPadS140: imxpad, ImXPadS70V: chips([80, 120], 2.5, false) },
  ...{ Xpad_flat: xpadFlat, Cirpad: cirpad, Aarhus: cylinder(0.29989), Rapid: cylinder(0.12726) },
  ...{ Jungfrau: jungfrau, Jungfrau8M: jungfrau, Jungfrau_16M_cor: chips([514, 1030], 2, true) },
  ...{ Pixirad1: pixirad, Pixirad2: pixirad, Pixirad4: pixirad, Pixirad8: pixirad },
};

/** Undefined for a detector whose pixels are one flat, even grid. */
export function layoutOf(detector: PyfaiDetector, settings: PyfaiSettings): Layout | undefined {
  return builders[detector.name]?.(detector, settings);
}

/** Those of this shape that have a layout. */
export function unevenPyfaiDetectors([rows, columns]: Shape): PyfaiDetector[] {
  return Object.keys(builders)
    .flatMap((name) => pyfaiDetectorNamed(name) ?? [])
    .filter(({ shape }) => shape[0] === rows && shape[1] === columns);
}
