// Fiducial's own record of a geometry in a NeXus file, which holds what NXmx has no words for.
import { createHash } from 'node:crypto';
import { dirname } from 'node:path';
import { z } from 'zod';
import { geometrySchema, type Geometry } from '../../../../model/geometry/geometry.ts';
import { noticesSchema, sentenceOf, warning, type Notice } from '../../../../model/notice.ts';
import { marksOf } from '../../../base/files/comments.ts';
import { fromWritten, InvalidValue, toWritten } from '../../../base/files/written-form.ts';
import type { Hdf5File } from '../../../base/native/file-types.ts';
import { faultIn } from '../faults.ts';
import { withTableFiles } from '../../placement/corner-tables.ts';

/** Stands for the file that holds the record, so that it can be moved. */
export const thisFile = '/';

/** These make a dataset a transformation. */
export const sealedAttributes = ['vector', 'offset', 'depends_on', 'units'] as const;

const digestOf = (items: unknown[][]): string => createHash('sha256').update(JSON.stringify(items)).digest('hex');

const recordSchema = z.object({ geometry: z.unknown(), paths: z.array(z.string()), digest: z.string() });

/** The digest of what is sealed tells whether another program has changed the standard description since. */
export function formatRecord(geometry: Geometry, sealed: Map<string, unknown[]>): string {
  const seal = { paths: [...sealed.keys()], digest: digestOf([...sealed.values()]) };
  return JSON.stringify({ geometry: toWritten(geometrySchema, geometry), ...seal });
}

function noteIn(opened: Hdf5File, file: string, name: string): unknown {
  const [text] = opened.node(`/entry/process/${name}/data`)?.values ?? [];
  try {
    return typeof text === 'string' ? JSON.parse(text) : undefined;
  } catch {
    throw faultIn(file, `its record /entry/process/${name} is damaged`);
  }
}

/** Without a geometry if the file has no record, or if that no longer agrees with the rest. */
export function readRecord(opened: Hdf5File, file: string): { geometry?: Geometry; notices: Notice[] } {
  if (opened.node('/entry/process/program')?.values[0] !== 'Fiducial') return { notices: [] };
  const caveats = noticesSchema.safeParse(noteIn(opened, file, 'notices')).data ?? [];
  const notices = marksOf(
    (code) =>
      caveats
        .filter((each) => each.code === code)
        .map(sentenceOf)
        .join(' '),
    file,
  );
  const seal = recordSchema.safeParse(noteIn(opened, file, 'geometry_record')).data;
  if (!seal) return { notices };
  const now = seal.paths.map((path) => {
    const node = opened.node(path);
    return [node?.values, ...sealedAttributes.map((name) => node?.attributes[name])];
  });
  if (digestOf(now) !== seal.digest) {
    const text = 'has been changed since Fiducial wrote it, so only what NXmx itself says is read.';
    return { notices: [...notices, warning('geometry-read', text, { file })] };
  }
  try {
    const recorded = fromWritten(geometrySchema, seal.geometry, dirname(file));
    return {
      geometry: {
        ...withTableFiles(recorded, (rule) => (rule.file === thisFile ? { ...rule, file } : rule)),
        source: file,
      },
      notices,
    };
  } catch (error) {
    throw error instanceof InvalidValue
      ? faultIn(file, `its record of the geometry is damaged (${error.message})`)
      : error;
  }
}
