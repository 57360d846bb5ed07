import { copyFile } from 'node:fs/promises';
import type { mapsCalls } from '../../contract/calls/maps.ts';
import { publish } from '../../core/files/publish.ts';
import type { MainContext, MainHandlers } from './context.ts';

export function mapsHandlers({ engine, dialogs }: MainContext): MainHandlers<typeof mapsCalls> {
  return {
    async saveMaps(file) {
      const { kind } = await engine.call('readMapsReport', file);
      const path = await dialogs.chooseName('Save the maps', `${kind}.h5`, [{ name: 'HDF5', extensions: ['h5'] }]);
      if (path === undefined) return null;
      await publish([{ path, write: (temporary) => copyFile(file, temporary) }], { overwrite: true, inputs: [file] });
      return path;
    },
  };
}
