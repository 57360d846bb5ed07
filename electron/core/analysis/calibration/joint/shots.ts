// The images of a joint fit, and the motions between them.
import { FiducialError } from '../../../../model/errors.ts';
import type { FrameValue } from '../../../../model/frame-values.ts';
import type { Detector } from '../../../../model/geometry/detector.ts';
import { motionUnits } from '../../../../model/geometry/figures.ts';
import type { Geometry, Motion } from '../../../../model/geometry/geometry.ts';
import type { Shape } from '../../../../model/recipe.ts';
import type { Context } from '../../../base/context.ts';
import { clamp, meanOf, middleOf } from '../../../base/numbers.ts';
import { positionIn } from '../../../correct/frame-positions.ts';
import type { Prepared } from '../../../correct/prepared.ts';
import { selectFrames } from '../../../frames/series/series.ts';
import { stopsOf } from '../../integration/stops.ts';
import { cleanImageOf } from '../ring-image.ts';
import type { RingImage } from '../rings/probes.ts';
import type { Narrow } from '../rings/ring-points.ts';
import { everyFew } from './marks.ts';
import type { Shot } from './rig.ts';

/** Of a longer scan, positions are taken evenly. */
const most = { shots: 120, pixels: 2 ** 27 };
const fewestShots = 6;
/** A scan's shots share the points of so many single images. */
const imagesWorth = 4;

export function narrowOf({ detector: { panels } }: Geometry, shape: Shape, shots = 1): Narrow {
  const side = Math.min(...shape, ...panels.flatMap(({ height, width }) => [height, width]));
  return { side, share: Math.min(1, imagesWorth / shots) * clamp(panels.length / 8, 1, 3) };
}

/** A row or a column of larger pixels counts more than its neighbours, which would pass for a ring, and shift one. */
export function withoutLargePixels(ringImage: RingImage, { panels }: Detector): RingImage {
  if (panels.every(({ pixels }) => pixels.kind !== 'uneven')) return ringImage;
  const [image, columns] = [ringImage.image.slice(), ringImage.shape[1]];
  const largeIn = (sizes: number[]): number[] => {
    const usual = middleOf(sizes, Number);
    return sizes.flatMap((size, at) => (size > 1.2 * usual ? at : []));
  };
  for (const { top, left, height, width, pixels } of panels) {
    if (pixels.kind !== 'uneven') continue;
    for (const row of largeIn(pixels.heights))
      image.fill(NaN, (top + row) * columns + left, (top + row) * columns + left + width);
    for (const column of largeIn(pixels.widths))
      for (let row = top; row < top + height; row++) image[row * columns + left + column] = NaN;
  }
  return { ...ringImage, image, upright: image };
}

/** `named` has the frame values of the recipe's arm and stage. The motions' axes are yet to be found. */
export async function scanOf(
  prepared: Prepared,
  named: { kind: Motion['kind']; name: string; value: FrameValue }[],
  context: Context,
): Promise<{ shots: Shot[]; motions: Motion[] }> {
  const { series, recipe } = prepared;
  const all = stopsOf({ values: named.map(({ value }) => value) }, selectFrames(series, recipe.series.frames).indices);
  for (const { kind, name, value } of named) {
    const positions = new Set(all.map(([frame]) => positionIn(value, frame)));
    if (positions.size > 1) continue;
    const cause = `every frame has ${name} = ${[...positions].join()}, which leaves the axis of the ${kind} undetermined`;
    throw new FiducialError('bad-option', `${series.source}: ${cause}. Take frames at several positions.`, {
      setting: 'scan',
    });
  }
  const count = Math.min(most.shots, Math.max(fewestShots, most.pixels / (series.rows * series.columns)));
  const shots: Shot[] = [];
  for (const stop of all.length > count ? [...everyFew(all.slice(0, -1), count - 1), ...all.slice(-1)] : all) {
    const [frame] = stop;
    const positions = new Map(named.map(({ name, value }) => [name, positionIn(value, frame)]));
    const frames = { start: frame, end: (stop.at(-1) ?? frame) + 1 };
    shots.push({
      frame,
      positions,
      ringImage: await cleanImageOf(prepared, { ...context, onProgress: undefined }, frames),
    });
  }
  const motions = named.map(({ kind, name }): Motion => {
    const zero = meanOf(shots, ({ positions }) => positions.get(name) ?? 0);
    return kind === 'arm'
      ? { kind, value: name, axis: [0, 1, 0], scale: motionUnits.arm.size, position: null }
      : { kind, value: name, axis: [0, 0, 1], scale: motionUnits.stage.size, zero, position: null };
  });
  return { shots, motions };
}
