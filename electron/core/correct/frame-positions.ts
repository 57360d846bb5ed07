// Where the arms and stages of a geometry stand for each frame.
import { FiducialError, toFailure } from '../../model/errors.ts';
import type { FrameValue } from '../../model/frame-values.ts';
import type { Geometry, Motion } from '../../model/geometry/geometry.ts';
import { atPositions, drivingValues } from '../../model/geometry/motions.ts';
import { conflict, noticesOf, type Notice } from '../../model/notice.ts';
import type { Recipe } from '../../model/recipe.ts';
import { needsGeometry } from '../../model/recipe/mask.ts';
import { listed } from '../../model/text/words.ts';
import { valuesNamed, type ValueSources } from '../frames/values/frame-values.ts';

/** By the names that the motions give them. A name that the frames lack has the reason in its place. */
export type MotionValues = Map<string, FrameValue | string>;

export interface Positioned {
  recipe: Recipe;
  /** Those that drive the motions. */
  values: FrameValue[];
  /** Whether the frames were taken at several positions, so that the geometry is left without one. */
  moves: boolean;
  notices: Notice[];
}

/** In radians and in metres. An encoder's reading wanders by less, and it moves no pixel noticeably. */
const stillness = { arm: 2e-6, stage: 1e-6 };
/** A position that somebody typed may be rounded by this many times as much. */
const rounding = 50;

export function motionValuesIn(sources: ValueSources, { pose }: Geometry): MotionValues {
  const read = (name: string): FrameValue | string => {
    try {
      return valuesNamed(sources, [name])[0] ?? '';
    } catch (error) {
      const { setting, message } = toFailure(error);
      if (setting !== 'values') throw error;
      return message;
    }
  };
  return new Map([...new Set(pose.motions.map(({ value }) => value))].map((name) => [name, read(name)]));
}

function travelOf({ scale, kind }: Motion, positions: Iterable<number>, from: number): number {
  let most = 0;
  for (const position of positions) most = Math.max(most, Math.abs(position - from) || 0);
  return (most * Math.abs(scale)) / stillness[kind];
}

export function positionIn({ name, values }: FrameValue, frame: number): number {
  const position = values[frame] ?? NaN;
  if (Number.isFinite(position)) return position;
  const message = `Frame ${frame} has no number for ${name}, so it is not known where the detector stood.`;
  throw new FiducialError('bad-option', `${message} Correct that value, or take other frames.`, { setting: 'values' });
}

/**
 * With a `frame`, the motions stand where they did for it. Otherwise they have a position only if the recipe's frames
 * agree on one, and no more are to come.
 */
export function positioned(recipe: Recipe, known: MotionValues, frame?: number, isGrowing = false): Positioned {
  const { geometry, series } = recipe;
  if (!geometry || known.size === 0) return { recipe, values: [], moves: false, notices: [] };
  const [start, end] = frame === undefined ? [series.frames?.start ?? 0, series.frames?.end] : [frame, frame + 1];
  const [positions, notices] = [new Map<string, number>(), [] as Notice[]];
  let moves = false;
  for (const motion of geometry.pose.motions) {
    const { kind, value: name, position } = motion;
    const value = known.get(name) ?? '';
    if (typeof value === 'string') {
      const text = `The geometry's ${kind} follows “${name}”, so its position is not known. ${value}`;
      if (position === null) notices.push(conflict('position-unknown', text, { setting: 'position' }));
      continue;
    }
    const taken = value.values.subarray(start, end ?? undefined);
    if (position === null) {
      const differs = taken.some(Number.isNaN) || travelOf(motion, taken, taken[0] ?? 0) > 1;
      moves ||= frame === undefined && (isGrowing || differs);
      if (!moves) positions.set(name, positionIn(value, start));
    } else if (travelOf(motion, taken, position) > rounding) {
      const text = `The geometry's ${kind} is set to ${name} = ${position}, but these frames were taken elsewhere. That serves an export. For the frames, let it follow them.`;
      notices.push(conflict('position-differs', text, { setting: 'position' }));
    }
  }
  return {
    recipe: moves ? recipe : { ...recipe, geometry: atPositions(geometry, positions) },
    values: drivingValues(geometry).flatMap((name) => [known.get(name) ?? ''].filter((v) => typeof v !== 'string')),
    ...{ moves, notices: noticesOf(notices) },
  };
}

/** For work that has one set of maps for all of its frames. An arm changes no pixel's solid angle. */
export function movingConflict(recipe: Recipe, only?: 'mask'): Notice | false {
  const { geometry, mask, solidAngle, polarization, beamPath, warp } = recipe;
  const hasStage = geometry?.pose.motions.some(({ kind, position }) => kind === 'stage' && position === null);
  const others = {
    'the solid angle': solidAngle.enabled && hasStage,
    'the polarization': polarization.enabled,
    'the beam path': beamPath.enabled,
    'the warp': warp.enabled,
  };
  const changing = Object.entries({
    'a mask by angle': mask.rules.some((rule) => rule.enabled && needsGeometry(rule)),
    ...(only ? {} : others),
  }).flatMap(([what, isOn]) => (isOn ? what : []));
  const text =
    `The detector moves from frame to frame, and ${listed(changing)} with it, which only patterns can follow. ` +
    'Take the frames of one position at a time.';
  return changing.length > 0 && conflict('detector-moved', text, { setting: 'frames' });
}
