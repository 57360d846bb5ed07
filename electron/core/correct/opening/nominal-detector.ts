// Where the panels lie by the frames' own account, before any geometry file or fit.
import { detectorSchema, type Detector, type LocalFrame } from '../../../model/geometry/detector.ts';
import type { Point, Recipe, Shape } from '../../../model/recipe.ts';
import type { JungfrauSettings } from '../../../model/recipe/maps.ts';
import type { History } from '../../frames/formats/history.ts';
import type { Series } from '../../frames/series/series.ts';
import { assembledModules, moduleShape, moduleSizes, pixelSide } from '../../instrument/jungfrau-assembly.ts';

/** A `Prepared` is one, and a saved run has enough to make one. */
export interface Frames {
  recipe: Recipe;
  series: Pick<Series, 'rows' | 'columns' | 'header'> & { history?: History };
  recognised: { model?: { name: string } };
}

export interface NominalLayout {
  kind: 'Lambda' | 'JUNGFRAU';
  detector: Detector;
  /** Of the image that other programs assemble. Its first corner is the origin of the detector's frame. */
  assembledShape: Shape;
  /** Of each panel's first corner in that image, in whole pixels. */
  placesInImage: Point[];
}

const lambdaPixel = 55e-6;

export const frameAt = ({ row, column }: Point, [height, width]: [number, number]): LocalFrame => ({
  origin: [row * height, column * width, 0],
  rowAxis: [1, 0, 0],
  columnAxis: [0, 1, 0],
});

function lambdaLayout({ header, rows, columns }: Frames['series']): NominalLayout | undefined {
  const { names = [], places } = header.panels ?? {};
  if (!places) return undefined;
  const height = rows / places.length;
  const overlap = (a: Point, b: Point): boolean =>
    Math.abs(a.row - b.row) < height && Math.abs(a.column - b.column) < columns;
  // A detector that nobody has told where its modules are puts them all at 0.
  if (places.some((place, at) => places.slice(0, at).some((other) => overlap(place, other)))) return undefined;
  // Dioptas cuts each place to whole pixels, and starts its image at the least of those.
  const span = (axis: keyof Point): [first: number, last: number] => {
    const whole = places.map((place) => Math.trunc(place[axis]));
    return [Math.min(...whole), Math.max(...whole)];
  };
  const [[top, bottom], [left, right]] = [span('row'), span('column')];
  const pixelSize: [number, number] = [
    header.pixelHeight?.value ?? lambdaPixel,
    header.pixelWidth?.value ?? lambdaPixel,
  ];
  const panels = places.map(({ row, column }, at) => ({
    ...{ name: names[at], top: at * height, left: 0, height, width: columns },
    frame: frameAt({ row: row - top, column: column - left }, pixelSize),
  }));
  return {
    kind: 'Lambda',
    detector: detectorSchema.parse({ shape: [rows, columns], pixelSize, panels }),
    assembledShape: [bottom - top + height, right - left + columns],
    placesInImage: places.map(({ row, column }) => ({ row: Math.trunc(row) - top, column: Math.trunc(column) - left })),
  };
}

/** Undefined unless the frames are a JUNGFRAU's modules as they are read out. */
function arrangementOf({ series, recognised, recipe }: Frames): JungfrauSettings['assembly'] | undefined {
  const { rows, columns, header, history } = series;
  if (rows % moduleShape[0] !== 0 || columns % moduleShape[1] !== 0 || history?.warpedFrom) return undefined;
  const earlier = history?.corrections.find(({ key }) => key === 'jungfrau')?.recipe.jungfrau;
  if (earlier) return earlier.assembly.enabled || earlier.doublePixels === 'share' ? undefined : earlier.assembly;
  const { detector } = recipe.series;
  const name = detector === undefined ? header.detector?.value : recognised.model?.name;
  return recipe.jungfrau.enabled || /jungfrau/i.test(name ?? '') ? recipe.jungfrau.assembly : undefined;
}

function jungfrauLayout(frames: Frames): NominalLayout | undefined {
  const arrangement = arrangementOf(frames);
  if (!arrangement) return undefined;
  const shape: Shape = [frames.series.rows, frames.series.columns];
  // A grid that is left over from other frames is refused only once they are assembled.
  const fits = arrangement.grid?.reduce((a, b) => a * b) === (shape[0] * shape[1]) / (moduleShape[0] * moduleShape[1]);
  const { modules, shape: assembledShape } = assembledModules(
    fits ? arrangement : { ...arrangement, grid: null },
    shape,
  );
  const pixelSize: [number, number] = [pixelSide, pixelSide];
  const [heights, widths] = moduleShape.map(moduleSizes);
  const panels = modules.map(({ top, left, place }, at) => ({
    ...{ name: `module ${at + 1}`, top, left, height: moduleShape[0], width: moduleShape[1] },
    frame: frameAt(place, pixelSize),
    pixels: { kind: 'uneven', heights, widths },
  }));
  return {
    kind: 'JUNGFRAU',
    detector: detectorSchema.parse({ shape, pixelSize, panels }),
    assembledShape,
    placesInImage: modules.map(({ place }) => place),
  };
}

export const nominalLayout = (frames: Frames): NominalLayout | undefined =>
  lambdaLayout(frames.series) ?? jungfrauLayout(frames);

/** Undefined for one flat, even grid, and for panels whose files do not say where they lie. */
export const nominalDetector = (frames: Frames): Detector | undefined => nominalLayout(frames)?.detector;
