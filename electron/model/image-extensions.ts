/** What image files are usually called, for file dialogs. Reading goes by content, so offer all files too. */
export const imageExtensions = [
  ...[
    'h5',
    'hdf5',
    'hdf',
    'nxs',
    'nx',
    'cxi',
    'tif',
    'tiff',
    'mccd',
    'png',
    'cbf',
    'edf',
    'img',
    'smv',
    'sfrm',
    'gfrm',
  ],
  ...['fits', 'fit', 'fts', 'spe', 'kcd', 'spr', 'rodhypix', 'rod_img'],
  ...['ge', 'ge1', 'ge2', 'ge3', 'ge4', 'ge5', 'npy', 'json', 'raw', 'bin', 'dat', 'msk', 'mask', 'gz', 'bz2'],
  ...[1200, 1600, 1800, 2000, 2300, 2400, 3000, 3450].map((size) => `mar${size}`),
];
