import { FiducialError } from '../../../model/errors.ts';
import { formatInput, type Input } from '../../../model/input.ts';
import { bruker } from '../formats/bruker.ts';
import { cbf } from '../formats/cbf.ts';
import { selectComponent } from '../formats/components.ts';
import { edf } from '../formats/edf.ts';
import { withBytes, type FileBytes } from '../formats/file-bytes.ts';
import { fit2dMask } from '../formats/fit2d-mask.ts';
import type { Format, Found, Images, OpenOptions, Role } from '../formats/format.ts';
import { ge } from '../formats/ge.ts';
import { hdf5 } from '../formats/hdf5/hdf5.ts';
import { openHeaderless } from '../formats/headerless.ts';
import { mar345 } from '../formats/mar345.ts';
import { npy } from '../formats/npy.ts';
import { png } from '../formats/png.ts';
import { unsupported } from '../formats/refusals.ts';
import { sls } from '../formats/sls/sls.ts';
import { smv } from '../formats/smv.ts';
import { tiff } from '../formats/tiff.ts';
import { withFacts } from './file-facts.ts';

/** In the order in which they are tried: those with the surest signs come first. */
const formats: Format[] = [tiff, png, npy, cbf, bruker, smv, mar345, fit2dMask, sls, hdf5, ge, edf];
const formatNames = formats.map(({ name }) => name).join(', ');

/** Formats are recognised by content, never by the file's name. */
const formatOf = (bytes: FileBytes): Format | undefined => formats.find((format) => format.recognises(bytes));

export function isImageFile(file: string): boolean {
  try {
    return withBytes(file, formatOf) !== undefined;
  } catch (error) {
    if (error instanceof FiducialError && error.code === 'unsupported-file') return false;
    throw error;
  }
}

function find(bytes: FileBytes, options: OpenOptions): Found {
  const { file } = bytes;
  if (bytes.start.length === 0) throw unsupported(file, 'is empty');
  if (options.shape ?? options.dtype) return openHeaderless(bytes, options);
  const format = formatOf(bytes);
  if (!format) {
    throw new FiducialError(
      'unsupported-file',
      `${file}: is in no format that Fiducial knows (${formatNames}). If it holds pixels without a header, ` +
        'give their shape and type, as in FILE::shape=512x1024,dtype=uint16.',
      // The window takes an empty list of choices as the cue to ask for those.
      { choices: [] },
    );
  }
  if (options.dataset !== undefined && format !== hdf5) {
    throw new FiducialError('bad-option', `${file}: is ${format.name}, and only HDF5 files have datasets to pick.`);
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
