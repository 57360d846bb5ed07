import type { z } from 'zod';
import { FiducialError } from '../../contract/errors.ts';
import type { FrameRequest, MapSource } from '../../contract/view.ts';
import type { Pixels } from '../native/file-types.ts';
import { keyOf, Memo } from '../recipe/memo.ts';
import type { Prepared } from '../recipe/preparer.ts';
import { openSeries, planOfFirstFrame } from '../series/series.ts';
import { correctionMapsOf } from './correction-maps.ts';
import { readFrame } from './read-frame.ts';

export interface MapImage {
  rows: number;
  columns: number;
  /** NaN where there is no value. */
  values: Float32Array;
  /** Nonzero where there is no value. */
  flags?: Uint8Array;
}

interface MapMaker<Settings> {
  settings: z.ZodType<Settings>;
  /** Whether the map is made again for each frame and recipe, and not only for other settings. */
  followsFrame: boolean;
  compute: (settings: Settings, request: FrameRequest | undefined) => MapImage | Promise<MapImage>;
}

const makers = new Map<string, MapMaker<never>>();

/** Lets the window show the map as `{ kind: 'computed', name, settings }`. */
export function registerMap<Settings>(name: string, maker: MapMaker<Settings>): void {
  makers.set(name, maker as unknown as MapMaker<never>);
}

const asFloats = (pixels: Pixels): Float32Array =>
  pixels instanceof Float32Array ? pixels : Float32Array.from(pixels as ArrayLike<number | bigint>, Number);

async function readMapFile(input: string): Promise<MapImage> {
  const series = openSeries([input]);
  const { rows, columns, frames } = series;
  if (frames !== 1) {
    throw new FiducialError('unsupported-file', `${input}: holds ${frames} images, and a map is one image.`);
  }
  return { rows, columns, values: asFloats(await readFrame(planOfFirstFrame(series))) };
}

/** Keeps the map on show. */
export class MapLoader {
  private readonly map = new Memo<MapImage>();

  constructor(private readonly prepare: (request: FrameRequest) => Promise<Prepared>) {}

  async load(source: MapSource, request: FrameRequest | undefined): Promise<MapImage> {
    if (source.kind === 'file') return this.map.get([keyOf('file', source.input)], () => readMapFile(source.input));
    if (source.kind === 'correction') return this.correction(source.name, source.plane ?? 0, request);
    const maker = makers.get(source.name);
    if (!maker) throw new Error(`No map is called ${source.name}.`);
    const key = JSON.stringify([source, maker.followsFrame && request]);
    return this.map.get([key], () => maker.compute(maker.settings.parse(source.settings), request));
  }

  private async correction(name: string, plane: number, request: FrameRequest | undefined): Promise<MapImage> {
    const prepared = request && (await this.prepare(request));
    const planes = prepared && correctionMapsOf(prepared.maps).get(name);
    const { rows = 0, columns = 0 } = prepared?.series ?? {};
    const values = planes?.subarray(plane * rows * columns, (plane + 1) * rows * columns);
    if (!values?.length) throw new FiducialError('bad-option', 'This correction is switched off, so it has no map.');
    return this.map.get([planes, plane], () => ({ rows, columns, values }));
  }
}
