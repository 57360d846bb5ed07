// The HDF5 file in which pyFAI keeps a detector. It has no pose.
import { panelSchema, reversedAxes, type Detector } from '../../../model/geometry/detector.ts';
import type { Shape } from '../../../model/recipe.ts';
import { native } from '../../base/native/addon.ts';
import type { Hdf5File } from '../../base/native/file-types.ts';
import { at } from '../../base/typical.ts';
import { groupsOfClass, numberAt, withHdf5 } from '../../frames/formats/hdf5/access.ts';
import { hexagonLayout, unevenPanel, type Layout } from '../catalogue/pyfai-detectors.ts';
import { cornerTableOf } from '../placement/corner-tables.ts';
import { faultIn } from './faults.ts';

type Pair = [number, number];
/** In pixels. The corners are stored with seven digits. */
const rounding = 2e-3;

/** pyFAI adds an entry each time that it saves, and takes the latest. */
export function pyfaiDetectorIn(opened: Hdf5File): string | undefined {
  const timeOf = (entry: string): number => Date.parse(String(opened.node(`${entry}/start_time`)?.values[0])) || 0;
  const entries = groupsOfClass(opened, ['/'], 'NXentry')
    .reverse()
    .sort((a, b) => timeOf(b) - timeOf(a));
  const detectors = groupsOfClass(opened, groupsOfClass(opened, entries, 'NXsubentry', 'NXinstrument'), 'NXdetector');
  return detectors.find((path) => opened.node(`${path}/pixel_size`) ?? opened.node(`${path}/pixel_corners`));
}

/** The sizes between edges, each as the multiple of half a pixel that it was before it was rounded, if it was one. */
function sizesBetween(edges: number[], pixel: number): number[] {
  const sizes = edges.slice(1).map((edge, index) => Math.abs(edge - at(edges, index)));
  const tidy = sizes.map((size) => (Math.round((2 * size) / pixel) * pixel) / 2);
  let drift = 0;
  return tidy.every((size, index) => Math.abs((drift += size - at(sizes, index))) < rounding * pixel) ? tidy : sizes;
}

/** A table in which the rows and the columns each have one profile says no more than those. */
function fromProfiles(
  corners: Float32Array,
  shape: Shape,
  pixelSize: Pair,
  orientation: Detector['orientation'],
): Layout {
  const reversed = reversedAxes({ orientation });
  const axisOf = (axis: 0 | 1): { sizes: number[]; isReversed: boolean; shift: number } => {
    const [count, stride, lastCorner] = axis === 0 ? [shape[0], 12 * shape[1], 3] : [shape[1], 12, 9];
    const edges = Array.from({ length: count }, (_, index) => at(corners, index * stride + 1 + axis));
    edges.push(at(corners, (count - 1) * stride + lastCorner + 1 + axis));
    // In another orientation, pyFAI looks each pixel up from the other end.
    if (axis === 0 ? reversed.rows : reversed.columns) edges.reverse();
    const [first, isReversed] = [at(edges, 0), at(edges, count) < at(edges, 0)];
    return {
      sizes: sizesBetween(edges, pixelSize[axis]),
      isReversed,
      shift: (isReversed ? count * pixelSize[axis] : 0) - first,
    };
  };
  const [rows, columns] = [axisOf(0), axisOf(1)];
  const isEven =
    rows.sizes.every((size) => size === pixelSize[0]) && columns.sizes.every((size) => size === pixelSize[1]);
  return {
    ...{ shape, pixelSize, poniShift: [rows.shift, columns.shift] },
    orientation: rows.isReversed ? (columns.isReversed ? 1 : 2) : columns.isReversed ? 4 : 3,
    panels: isEven ? [] : [unevenPanel(rows.sizes, columns.sizes)],
  };
}

/** Only pyFAI's own honeycomb is read, which its first two rows and its last pixel tell. */
function fromHexagons(opened: Hdf5File, dataset: string, shape: Shape, pitch: number, file: string): Layout {
  const corners = opened.numbers(dataset, 1 << 26);
  const isInPlace = ([row, column]: Pair): boolean => {
    const first = (row * shape[1] + column) * 18;
    const expected = [0, (row * Math.sqrt(3)) / 2, column + 0.5 + (row % 2) / 2];
    return expected.every((pixels, axis) => Math.abs(at(corners, first + axis) / pitch - pixels) < rounding);
  };
  const probes: Pair[] = [
    [0, 0],
    [1, 0],
    [shape[0] >> 1, shape[1] >> 1],
    [shape[0] - 1, shape[1] - 1],
  ];
  if (!probes.every(isInPlace))
    throw faultIn(file, 'has pixels of six corners that are not the even honeycomb of a Pixirad');
  return hexagonLayout(shape, pitch);
}

/** `stated` is the orientation that the file which names this one gives, which outranks its own. */
export function readDetectorFile(
  file: string,
  stated?: Detector['orientation'],
): Layout & Pick<Detector, 'sensor' | 'masks'> {
  return withHdf5(file, (opened) => {
    const group = pyfaiDetectorIn(opened);
    if (group === undefined) throw faultIn(file, 'holds no detector as pyFAI saves one');
    const pair = (name: string): Pair | undefined => {
      const [first, second] = opened.numbers(`${group}/${name}`, 2);
      return first && second && first > 0 && second > 0 ? [first, second] : undefined;
    };
    const dataset = `${group}/pixel_corners`;
    const [table, mask] = [opened.node(dataset)?.shape, opened.node(`${group}/mask`)?.shape];
    const [pixelSize, shape = (table ?? mask)?.slice(0, 2) as Shape | undefined] = [
      pair('pixel_size'),
      pair('shape') ?? pair('max_shape'),
    ];
    if (!pixelSize || !shape) throw faultIn(file, `its detector has no ${shape ? 'pixel_size' : 'shape'}`);
    const orientation =
      stated ?? ([1, 2, 4] as const).find((each) => each === numberAt(opened, `${group}/orientation`)) ?? 3;
    const [material] = opened.node(`${group}/sensor_material`)?.values ?? [];
    const image = { file, dataset: `${group}/mask` };
    const rest: Pick<Detector, 'sensor' | 'masks'> = {
      sensor:
        typeof material === 'string'
          ? { material, thickness: numberAt(opened, `${group}/sensor_thickness`) ?? null }
          : null,
      ...(mask && { masks: [{ kind: 'image', image, goodBits: 0, badBits: null }] }),
    };
    const plain: Layout = { shape, pixelSize, orientation, poniShift: [0, 0], panels: [] };
    if (!table) return { ...plain, ...rest };

    const requireUnturned = (): void => {
      if (orientation === 3) return;
      const cause = "pyFAI then takes a pixel's centre and its corners from different ends of the table";
      throw faultIn(
        file,
        `has a table of corners and orientation ${orientation}, which is ambiguous: ${cause}. Save it in orientation 3`,
      );
    };
    if (table.join() === [...shape, 6, 3].join()) {
      requireUnturned();
      return { ...fromHexagons(opened, dataset, shape, pixelSize[1], file), ...rest };
    }
    const pixels = { kind: 'corners', file, dataset } as const;
    const panel = panelSchema.parse({ top: 0, left: 0, height: shape[0], width: shape[1], pixels });
    const { corners, middle } = cornerTableOf(pixels, panel);
    const tolerance = rounding * Math.min(...pixelSize);
    if (native.hasProfiles({ corners, width: shape[1], tolerance })) {
      return { ...fromProfiles(corners, shape, pixelSize, orientation), ...rest };
    }
    requireUnturned();
    if (numberAt(opened, `${group}/IS_FLAT`) === 1 && Math.abs(middle[2]) > tolerance) {
      throw faultIn(
        file,
        'is said to be flat, but its corners leave the plane, so that pyFAI itself places its pixels in two ways',
      );
    }
    return { ...plain, panels: [panel], ...rest };
  });
}
