import { z } from 'zod';
import { inputSchema, type Input } from '../../model/input.ts';
import { visitParts, type KeyPath } from '../../model/map-inputs.ts';
import { workSchema, type Work } from '../../model/results/work.ts';
import { listFiles } from '../frames/series/list-files.ts';

/** The work with a folder's present files in place of that folder, so that an output written there is no frame. */
export function withFolderPinned(work: Work, folder: string): Work {
  const pin = (inputs: unknown, path: KeyPath): unknown => {
    // There each input is one level, which its files would not be.
    if (path.includes('darkCurrent') || path.includes('transfer')) return inputs;
    return (inputs as Input[]).flatMap((input) => (input.file === folder ? listFiles([input]) : input));
  };
  const isList = (part: z.core.$ZodType): boolean => part instanceof z.ZodArray && part.element === inputSchema;
  return visitParts(workSchema, work, (part) => (isList(part) ? pin : undefined)) as Work;
}
