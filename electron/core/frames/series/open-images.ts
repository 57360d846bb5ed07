import { basename } from 'node:path';
import { FiducialError } from '../../../model/errors.ts';
import { formatInput, type Input } from '../../../model/input.ts';
import { bruker } from '../formats/bruker.ts';
import { cbf } from '../formats/cbf.ts';
import { selectComponent } from '../formats/components.ts';
import { edf } from '../formats/edf.ts';
import { withBytes, type FileBytes } from '../formats/file-bytes.ts';
import { fit2dMask } from '../formats/fit2d-mask.ts';
import { fit2dSpreadsheet } from '../formats/fit2d-spreadsheet.ts';
import { fits } from '../formats/fits.ts';
import { whyNotRead } from '../formats/foreign-formats.ts';
import type { Format, Found, Images, OpenOptions, Role } from '../formats/format.ts';
import { ge } from '../formats/ge.ts';
import { hdf5 } from '../formats/hdf5/hdf5.ts';
import { openHeaderless } from '../formats/headerless.ts';
import { kappaCcd } from '../formats/kappa-ccd.ts';
import { mar345 } from '../formats/mar345.ts';
import { npy } from '../formats/npy.ts';
import { oxford } from '../formats/oxford.ts';
import { png } from '../formats/png.ts';
import { unsupported } from '../formats/refusals.ts';
import { sls } from '../formats/sls/sls.ts';
import { smv } from '../formats/smv.ts';
import { spe } from '../formats/spe.ts';
import { tiff } from '../formats/tiff.ts';
import { withFacts } from './file-facts.ts';

/** In the order in which they are tried: those with the surest signs come first. */
const formats: Format[] = [
  ...[tiff, png, npy, cbf, fits, oxford, bruker, smv, mar345, fit2dMask, kappaCcd],
  ...[sls, hdf5, ge, edf, fit2dSpreadsheet, spe],
];
const formatNames = formats.map(({ name }) => name).join(', ');

/** Formats are recognised by content, never by the file's name. */
const formatOf = (bytes: FileBytes): Format | undefined => formats.find((format) => format.recognises(bytes));

/** Undefined for a folder, a pipe and the like. */
function ofPlainFile<T>(file: string, use: (bytes: FileBytes) => T): T | undefined {
  try {
    return withBytes(file, use);
  } catch (error) {
    if (error instanceof FiducialError && error.code === 'unsupported-file') return undefined;
    throw error;
  }
}

export const isImageFile = (file: string): boolean => ofPlainFile(file, formatOf) !== undefined;

/** The refusal of a folder, whose files are grouped by their kind of name. */
export function withoutImages(folder: string, groups: string[][]): FiducialError {
  for (const [file = ''] of groups.toSorted((a, b) => b.length - a.length)) {
    const cause = ofPlainFile(file, whyNotRead);
    if (cause) return unsupported(folder, `holds no image file that Fiducial reads. ${basename(file)} ${cause}`);
  }
  return unsupported(folder, 'holds no image file of a format that Fiducial knows');
}

function find(bytes: FileBytes, options: OpenOptions): Found {
  const { file } = bytes;
  if (bytes.start.length === 0) throw unsupported(file, 'is empty');
  if (options.shape ?? options.dtype) return openHeaderless(bytes, options);
  const format = formatOf(bytes);
  if (!format) {
    const cause = whyNotRead(bytes);
    if (cause) throw unsupported(file, cause);
    throw new FiducialError(
      'unsupported-file',
      `${file}: is in no format that Fiducial knows (${formatNames}). If it holds pixels without a header, ` +
        'give their shape and type, as in FILE::shape=512x1024,dtype=uint16.',
      // The window takes an empty list of choices as the cue to ask for those.
      { choices: [] },
    );
  }
  if (options.dataset !== undefined && ![hdf5, fits, spe].includes(format)) {
    throw new FiducialError(
      'bad-option',
      `${file}: is ${format.name}, and only HDF5, FITS and SPE files have datasets to pick.`,
    );
  }
  return { format: format.name, ...format.open(bytes, options) };
}

export function openImages(input: Input, role: Role, isOneOfMany = false, panel?: number): Images {
  const { file, dataset, read: given } = input;
  const options = { ...given, role, dataset, isOneOfMany, panel };
  const found = withBytes(file, (bytes) => find(bytes, options), isOneOfMany);
  const images = { format: '', header: {}, ownMasks: [], simulated: false, linkedFiles: [], notices: [], ...found };
  if (role === 'series' && given?.channel && !images.channels && (images.panelCount ?? 1) === 1) {
    throw new FiducialError('bad-option', `${file}: has only one channel.`);
  }
  return withFacts(selectComponent(formatInput(input), images, options));
}
