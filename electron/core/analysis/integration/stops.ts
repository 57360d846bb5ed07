import type { Travel } from '../../correct/prepared.ts';
import type { Group } from './groups.ts';

/** The runs of frames that were taken at one position. */
export function stopsOf({ values }: Pick<Travel, 'values'>, frames: number[]): Group[] {
  const stops: Group[] = [];
  for (const frame of frames) {
    const last = stops.at(-1);
    if (last && values.every((value) => value.values[frame] === value.values[last[0]])) last.push(frame);
    else stops.push([frame]);
  }
  return stops;
}
