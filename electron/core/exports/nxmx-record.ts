// What lets Fiducial read its own NeXus file back exactly.
import { panelSchema } from '../../model/geometry/detector.ts';
import { withField, withoutParallax, type Geometry } from '../../model/geometry/geometry.ts';
import type { Hdf5Contents } from '../base/native/file-types.ts';
import { formatRecord, sealedAttributes, thisFile } from '../instrument/files/geometry/nexus-record.ts';
import { cornerTableOf, withTableFiles } from '../instrument/placement/corner-tables.ts';
import type { Exportable } from './exportable.ts';
import type { Hdf5Tree } from './hdf5-tree.ts';
import { pixelsOfFreePanels } from './poni-files.ts';

/** The numbers of the instrument, as they will be read. */
function sealedIn({ datasets, attributes }: Hdf5Contents): Map<string, unknown[]> {
  const values = new Map(
    attributes.map((each) => [`${each.path}@${each.name}`, ['text' in each ? each.text : each.value].flat()]),
  );
  return new Map(
    datasets.flatMap((dataset) => {
      const { path } = dataset;
      if (!('data' in dataset) || !dataset.data || dataset.shape.length > 1 || !path.startsWith('/entry/instrument/'))
        return [];
      const numbers = Array.from<number | bigint, number>(dataset.data, Number);
      return [[path, [numbers, ...sealedAttributes.map((name) => values.get(`${path}@${name}`))]]];
    }),
  );
}

/** Tables of corners go into the file. So do displacement maps, as such a table, since a geometry cannot name them. */
function withTablesIn(
  process: Hdf5Tree,
  geometry: Geometry,
  { shape, distortion, spline, keepsDisplacements }: Exportable,
): Geometry {
  const added = (
    name: string,
    [height, width]: number[],
    corners: Float32Array,
  ): { kind: 'corners'; file: string; dataset: string } => {
    process.array(name, [height ?? 0, width ?? 0, 4, 3], corners);
    return { kind: 'corners', file: thisFile, dataset: `${process.path}/${name}` };
  };
  if (!distortion || spline || !keepsDisplacements) {
    return withTableFiles(geometry, (rule, panel, index) =>
      added(`pixel_corners_${index + 1}`, [panel.height, panel.width], cornerTableOf(rule, panel).corners),
    );
  }
  const still = withoutParallax({ ...geometry, pose: { ...geometry.pose, motions: [] } });
  const pixels = added(
    'pixel_corners',
    shape,
    pixelsOfFreePanels(still, shape, distortion, { placesGaps: false }).corners,
  );
  const panels = [panelSchema.parse({ top: 0, left: 0, height: shape[0], width: shape[1], pixels })];
  return withField(
    {
      ...geometry,
      detector: { ...geometry.detector, orientation: 3, spline: null, offsets: undefined, panels, groups: [] },
    },
    undefined,
  );
}

/** Once the instrument is described. */
export const recordOf = (process: Hdf5Tree, geometry: Geometry, content: Exportable): string =>
  formatRecord(withTablesIn(process, geometry, content), sealedIn(process.contents));
