/** The filters that are registered with the HDF Group and that beamlines may use. */
const names: Partial<Record<number, string>> = {
  4: 'SZIP',
  305: 'LZO',
  32002: 'MAFISC',
  32003: 'Snappy',
  32005: 'APAX',
  32006: 'CBF',
  32007: 'JPEG-XR',
  32008: 'bitshuffle',
  32009: 'SPDP',
  32010: 'LPC-Rice',
  32011: 'CCSDS-123',
  32012: 'JPEG-LS',
  32013: 'ZFP',
  32014: 'fpzip',
  32016: 'B3D',
  32017: 'SZ',
  32018: 'FCIDECOMP',
  32020: 'VBZ',
  32021: 'FAPEC',
  32022: 'BitGroom',
  32023: 'Granular BitRound',
  32024: 'SZ3',
  32025: 'Delta-Rice',
  32026: 'Blosc2',
  32027: 'FLAC',
  32028: 'SPERR',
  32029: 'TERSE/PROLIX',
  32030: 'FFmpeg',
  32033: 'HTJ2K',
};
const blosc2 = 32026;

/** What follows a dataset's path in its refusal. */
export function undecodableFilter(id: number): string {
  const name = names[id];
  const filter = name ? `${name} (HDF5 filter ${id})` : `HDF5 filter ${id}`;
  const cause = id === blosc2 ? 'whose library this build of Fiducial lacks' : 'in a form that Fiducial cannot decode';
  return `is compressed with ${filter}, ${cause}. Where its plug-in is installed, convert it with "h5repack -f GZIP=1 FILE NEW.h5"`;
}
