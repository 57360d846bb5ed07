// Formats that are known by their first bytes but are not read, each with a way to convert it.
import type { FileBytes } from './file-bytes.ts';

const withFabio = 'Convert it with "fabio-convert -F edf FILE", which comes with fabio';
const withImageJ = 'Open it in Fiji, and save it as TIFF';
const unpackFirst = (command: string): string =>
  `Unpack it with "${command} FILE". Only gzip and bzip2 need no unpacking`;

/* eslint-disable no-control-regex */
const foreignFormats: [name: string, start: RegExp, way: string][] = [
  ['an HDF4 file', /^\x0e\x03\x13\x01/, 'Convert it to HDF5 with "h4toh5 FILE"'],
  ['a Gatan DM3 file', /^\0\0\0\x03[^]{4}\0\0\0[\0\x01]{3}/, withFabio],
  ['a Gatan DM4 file', /^\0\0\0\x04[^]{8}\0\0\0[\0\x01]{3}/, withImageJ],
  [
    'a JPEG picture',
    /^\xff\xd8\xff[\xc0-\xfe]/,
    'Its compression has changed the counts, so take the original frames if you have them. Otherwise save it as PNG',
  ],
  [
    'a JPEG 2000 picture',
    /^(\0\0\0\x0cjP {2}\r\n\x87\n|\xff\x4f\xff\x51)/,
    'Convert it with "opj_decompress -i FILE -o FILE.tif"',
  ],
  ['a GIF picture', /^GIF8[79]a/, withImageJ],
  ['a BMP picture', /^BM[^]{4}\0{4}[^]{4}[\x0c\x28\x6c\x7c]\0{3}/, withImageJ],
  ['a PGM or PPM picture', /^P[1-6]\s+(#.*\s+)?\d+\s+\d+\s/, withImageJ],
  ['a DICOM file', /^[^]{128}DICM/, withImageJ],
  ['an MRC file', /^[^]{208}MAP[ \0]/, withImageJ],
  ["in Rigaku's R-AXIS format", /^R-?AXIS/, withFabio],
  ["in CrysAlis's Esperanto format", /^ESPERANTO FORMAT/, withFabio],
  ["in FIT2D's own binary format", /^\\\$FFF_START/, withFabio],
  ['a netCDF-3 file', /^CDF[\x01\x02\x05]/, 'Convert it to HDF5 with "nccopy -k nc4 FILE FILE.h5"'],
  [
    'a MATLAB file older than version 7.3',
    /^MATLAB 5\.0 MAT-file/,
    'Save it again with "save -v7.3", which writes HDF5',
  ],
  ['a ZIP archive or a NumPy .npz', /^PK\x03\x04/, unpackFirst('unzip')],
  ['a tar archive', /^[^]{257}ustar/, unpackFirst('tar -xf')],
  ['packed with xz', /^\xfd7zXZ\0/, unpackFirst('unxz')],
  ['packed with Zstandard', /^\x28\xb5\x2f\xfd/, unpackFirst('unzstd')],
];
/* eslint-enable no-control-regex */

/** What follows the file's name in its refusal. Undefined if it is none of these. */
export function whyNotRead(bytes: FileBytes): string | undefined {
  const text = bytes.text(0, 512);
  const [name, , way] = foreignFormats.find(([, start]) => start.test(text)) ?? [];
  return name && `is ${name}, which Fiducial does not read. ${way ?? ''}`;
}
