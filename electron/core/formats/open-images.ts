import { closeSync, openSync, readSync, statSync } from 'node:fs';
import { FiducialError } from '../../contract/errors.ts';
import { splitInput } from '../files/inputs.ts';
import { reading } from '../files/system-errors.ts';
import type { Format, Images, Role } from './format.ts';
import { hdf5 } from './hdf5/hdf5.ts';
import { tiff } from './tiff.ts';

const formats: Format[] = [tiff, hdf5];
export const formatNames = formats.map(({ name }) => name).join(' or ');

/** Formats are recognised by content, never by the file's name. */
export function formatOf(file: string): Format | undefined {
  return reading(file, () => {
    // Opening a pipe or a terminal would wait for ever.
    if (!statSync(file).isFile()) return undefined;
    const descriptor = openSync(file, 'r');
    try {
      return formats.find((format) =>
        format.recognises((offset, length) => {
          const bytes = Buffer.alloc(length);
          return bytes.subarray(0, readSync(descriptor, bytes, 0, length, offset));
        }),
      );
    } finally {
      closeSync(descriptor);
    }
  });
}

export function openImages(input: string, role: Role): Images {
  const { file, dataset } = splitInput(input);
  const format = formatOf(file);
  if (!format) {
    const cause = statSync(file).size === 0 ? 'is empty' : `is not a ${formatNames} file, which is what Fiducial reads`;
    throw new FiducialError('unsupported-file', `${file}: ${cause}.`);
  }
  if (dataset !== undefined && format !== hdf5) {
    throw new FiducialError('bad-option', `${file}: is ${format.name}, and only HDF5 files have datasets to pick.`);
  }
  return format.open(file, { role, dataset });
}
