// A file for each frame or pattern, written part by part. All take their places at the end.
import type { Output, Publish } from '../base/files/publish.ts';
import type { Control } from '../base/native/run-native.ts';
import { inOneGo, type Divisible, type Parts, type Span } from './course.ts';

/**
 * Every unit has as many `outputs`. `write` is given a span, and the means to write its files in order. `hasWrittenAll`
 * is false where an earlier run or other processes have written some.
 */
export async function writeManyFiles<Note>(
  output: Control & { publish: Publish; parts?: Parts },
  work: Divisible & { heading: object },
  outputs: Output[],
  write: (span: Span, writeFiles: () => Promise<void>) => Promise<Note>,
): Promise<{ notes: Note[]; hasWrittenAll: boolean }> {
  const course = (output.parts ?? inOneGo).begin<Note>(work);
  const filesEach = outputs.length / work.units;
  const made = course.madeElsewhere?.flatMap(({ files = [] }) => files);
  const kept = outputs.map((each, at) => ({ ...each, keptAs: made?.[at] ?? course.placeOf(String(at)) }));
  const earlier = kept
    .slice(0, made?.length ?? course.done * filesEach)
    .map((each) => ({ ...each, write: () => undefined }));
  const madeFrom = work.prepared.files;
  if (earlier.length > 0) await output.publish(earlier, madeFrom);
  if (made) return { notes: course.notes, hasWrittenAll: false };
  const notes = await course.run(output, async (span) => {
    const first = span.start * filesEach;
    const own = kept.slice(first, span.end * filesEach);
    const note = await write(span, () => output.publish(own, madeFrom));
    return { note, files: own.map((_, at) => String(first + at)) };
  });
  return { notes, hasWrittenAll: course.done === 0 };
}
