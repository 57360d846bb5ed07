import { InvalidArgumentError, type Command } from 'commander';
import { FiducialError } from '../../model/errors.ts';
import type { Geometry } from '../../model/geometry/geometry.ts';
import { atPositions, drivenBy } from '../../model/geometry/motions.ts';
import { parseDecimal } from '../../model/text/decimal.ts';
import { listed } from '../../model/text/words.ts';
import { needs, type RecipeFlags } from './flags.ts';

type Position = [name: string | undefined, position: number];

export interface MotionOptions {
  arm?: string;
  stage?: string;
  position?: Position[];
  /** Not a flag: the command makes such motions, so the geometry need not have them. */
  fitsMotions?: boolean;
}

function positionFrom(text: string, before: Position[] = []): Position[] {
  const [, name, number = ''] = /^(?:(.+)=)?(.*)$/s.exec(text) ?? [];
  const position = parseDecimal(number.trim());
  if (position === undefined) throw new InvalidArgumentError('Give a number, or NAME=NUMBER.');
  return [...before, [name?.trim(), position]];
}

function nameFrom(text: string): string {
  if (text.trim() !== '' && text.length <= 200) return text.trim();
  throw new InvalidArgumentError('Name a frame value.');
}

export function addMotionOptions(command: Command): Command {
  return command
    .option('--arm <value>', 'the frame value by which the detector turns about the sample, in degrees', nameFrom)
    .option('--stage <value>', 'the frame value by which it moves along a line, in mm', nameFrom)
    .option('--position <[name=]number>', 'where that stands for all frames; may be repeated', positionFrom);
}

function withPositions(geometry: Geometry | null, positions: Position[]): Geometry {
  const names = [...new Set(geometry?.pose.motions.map(({ value }) => value))];
  if (!geometry || names.length === 0) throw needs('--position', 'a geometry with an arm or a stage');
  const named = positions.map(([name, position]): [string, number] => {
    const [meant, other] = names.filter((each) => name === undefined || each.toLowerCase() === name.toLowerCase());
    if (meant !== undefined && other === undefined) return [meant, position];
    throw new FiducialError('bad-option', `--position: the geometry follows ${listed(names)}. Give NAME=NUMBER.`);
  });
  return atPositions(geometry, new Map(named));
}

export function withMotionFlags(given: Geometry | null, options: MotionOptions): Geometry | null {
  let geometry = given;
  for (const kind of ['arm', 'stage'] as const) {
    const name = options[kind];
    if (name === undefined) continue;
    const driven = geometry && drivenBy(geometry, kind, name);
    if (!driven && !options.fitsMotions) throw needs(`--${kind}`, `a geometry with one ${kind}`);
    geometry = driven ?? geometry;
  }
  return options.position ? withPositions(geometry, options.position) : geometry;
}

export const motionFlags: RecipeFlags<MotionOptions> = {
  add: (command) => void addMotionOptions(command),
  apply: ({ geometry }, options) => ({ geometry: withMotionFlags(geometry, options) }),
};
