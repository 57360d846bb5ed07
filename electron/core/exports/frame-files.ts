// A TIFF or an EDF file for each corrected frame.
import { createHash } from 'node:crypto';
import type { Device } from '../../model/devices.ts';
import { FiducialError } from '../../model/errors.ts';
import { plainNameOf } from '../../model/frame-values.ts';
import type { FrameFormat } from '../../model/jobs.ts';
import type { FrameStatistics } from '../../model/series.ts';
import { withWarpsMaps, type PlannedWarp } from '../analysis/warp/plan-warp.ts';
import { frameWork, requireOneMove, treatmentOf, type CorrectedSeries } from '../analysis/write-corrected.ts';
import { addToHash } from '../base/files/hashing.ts';
import { filledIn, requireDistinct } from '../base/files/name-template.ts';
import type { Output, Publish } from '../base/files/publish.ts';
import { native } from '../base/native/addon.ts';
import { runNative, type Control } from '../base/native/run-native.ts';
import type { Prepared } from '../correct/prepared.ts';
import { historyOf } from '../correct/record-history.ts';
import { correctionOf } from '../correct/request.ts';
import { historyAsText, historyKey, type History } from '../frames/formats/history.ts';
import { headerOfFrames, planOfFrames, selectFrames, shapeOf } from '../frames/series/series.ts';
import { assemblePlane } from '../instrument/jungfrau-assembly.ts';
import type { Parts, Span } from '../parts/course.ts';
import type { Sharing } from '../parts/job-parts.ts';
import { writeManyFiles } from '../parts/many-files.ts';
import { imageFiles } from './image-files.ts';

interface FrameFiles extends Control {
  /** A name, or a template of names. */
  file: string;
  format: FrameFormat;
  int32: boolean;
  devices: Device[];
  warp?: PlannedWarp;
  publish: Publish;
  parts?: Parts;
  whole?: Sharing['whole'];
  checkPlaces(paths: string[]): void;
}

const pixelsAtOnce = 2 ** 25;

export async function writeFrameFiles(
  prepared: Prepared,
  output: FrameFiles,
): Promise<CorrectedSeries & { files: string[]; digests: Record<string, string> }> {
  const { series, recipe, assembly } = prepared;
  const { warp, int32, signal } = output;
  requireOneMove(prepared, warp);
  if (assembly && int32) throw new FiducialError('bad-option', 'Assembled raw counts are written only to HDF5.');
  const { plan, indices, missing } = selectFrames(series, recipe.series.frames);
  const sources = plan.stretches.flatMap(({ file, count }) => Array<string>(count).fill(file));
  const files = indices.map((index, at) => filledIn(output.file, { file: sources[at] ?? '', index }));
  requireDistinct(output.file, files, 'frames', '{index}');
  output.checkPlaces(files);

  const pixels = series.rows * series.columns;
  const step = Math.min(indices.length, Math.ceil(pixelsAtOnce / pixels));
  const room = new ArrayBuffer(4 * step * pixels);
  const planeOf = (first: number, frames: number): Int32Array | Float32Array =>
    new (int32 ? Int32Array : Float32Array)(room, 4 * first * pixels, frames * pixels);
  let span: Span = { start: 0, end: 0 };
  const statistics: FrameStatistics[] = [];
  const correctFrom = async (start: number): Promise<void> => {
    const frames = indices.slice(start, Math.min(start + step, span.end));
    const plane = planeOf(0, frames.length);
    const request = {
      ...correctionOf(warp ? withWarpsMaps(prepared, warp) : prepared, output.devices, frames),
      ...{ plan: planOfFrames(series, frames), warp: warp?.table },
      outputs: plane instanceof Int32Array ? { counts: plane } : { value: plane },
    };
    statistics.push(...(await runNative(native.correct, request, { signal })).statistics);
  };

  const history = (output.whole?.heading as History | undefined) ?? historyOf(prepared, treatmentOf(int32, warp));
  const [values, hash] = [prepared.frameValues(), createHash('sha256')];
  const keysOf = (index: number): Record<string, string> => {
    const { exposure } = headerOfFrames(series, { start: index, end: index + 1 });
    const numbers = values.filter(({ values }) => Number.isFinite(values[index]));
    return {
      ...Object.fromEntries(numbers.map(({ name, values }) => [plainNameOf(name), String(values[index])])),
      [historyKey]: historyAsText({ ...history, header: { ...history.header, exposure } }),
    };
  };
  const outputs = files.map((path, at): Output => ({
    path,
    async write(temporary) {
      const place = (at - span.start) % step;
      if (place === 0) await correctFrom(at);
      const own = planeOf(place, 1);
      const image = assembly && own instanceof Float32Array ? assemblePlane(own, assembly, 1) : own;
      addToHash(hash, image);
      await imageFiles[output.format].write(
        temporary,
        assembly?.shape ?? shapeOf(series),
        image,
        keysOf(indices[at] ?? 0),
      );
      span.onProgress?.(at + 1 - span.start, files.length);
    },
  }));
  const work = frameWork(prepared, indices, output, {
    bytesWritten: 4 * pixels * files.length,
    filesWritten: files.length,
  });
  const { notes, hasWrittenAll } = await writeManyFiles(
    output,
    { ...work, heading: history },
    outputs,
    async (next, writeFiles) => {
      span = next;
      await writeFiles();
      return statistics.splice(0);
    },
  );
  const frames = notes.flat().map((frame, at) => ({ index: indices[at] ?? at, ...frame }));
  return { frames, missingFrames: missing, files, digests: hasWrittenAll ? { data: hash.digest('hex') } : {} };
}
