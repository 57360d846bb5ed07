// What a geometry of one flat, even grid means for frames that are none.
import { flatOnJungfrau } from '../../../model/conflicts.ts';
import { hasFreePanels, reversedAxes, type DetectorPanel } from '../../../model/geometry/detector.ts';
import type { Geometry } from '../../../model/geometry/geometry.ts';
import { inOneArray } from '../../../model/geometry/parts.ts';
import { conflict, note, type Notice } from '../../../model/notice.ts';
import type { Recipe } from '../../../model/recipe.ts';
import { isSame } from '../../../model/same.ts';
import { shapeOf } from '../../frames/series/series.ts';
import { differ } from '../../instrument/placement/geometry-notices.ts';
import { forBinnedFrames } from './binned-geometry.ts';
import { frameAt, nominalLayout, type Frames, type NominalLayout } from './nominal-detector.ts';

/** The geometry of the assembled image, for the array that the image is assembled from. */
function onPanels(geometry: Geometry, { detector: nominal, assembledShape, placesInImage }: NominalLayout): Geometry {
  const { detector, pose } = geometry;
  const [rows, columns] = nominal.shape ?? assembledShape;
  const [height, width] = detector.pixelSize;
  // An orientation mirrors about the array's far edge, which was the assembled image's.
  const reversed = reversedAxes(detector);
  const poni1 = pose.poni1 + (reversed.rows ? (rows - assembledShape[0]) * height : 0);
  const poni2 = pose.poni2 + (reversed.columns ? (columns - assembledShape[1]) * width : 0);
  // The distance was fitted with the geometry's own pixel size, so the panels are scaled to that.
  const [down, across] = [height / nominal.pixelSize[0], width / nominal.pixelSize[1]];
  const scaled = ({ pixels, ...panel }: DetectorPanel, at: number): DetectorPanel => ({
    ...panel,
    frame: frameAt(placesInImage[at] ?? { row: NaN, column: NaN }, detector.pixelSize),
    pixels:
      pixels.kind === 'uneven'
        ? { ...pixels, heights: pixels.heights.map((h) => h * down), widths: pixels.widths.map((w) => w * across) }
        : pixels,
  });
  return {
    ...geometry,
    detector: { ...detector, name: null, shape: [rows, columns], panels: nominal.panels.map(scaled) },
    pose: { ...pose, poni1, poni2 },
  };
}

function forFrames(geometry: Geometry, frames: Frames): [Geometry, Notice?] {
  const { detector, source: file } = geometry;
  const parts = frames.series.header.panels?.value;
  const layout = hasFreePanels(detector) ? undefined : nominalLayout(frames);
  if (hasFreePanels(detector) || !(layout ?? parts)) return [geometry];
  const about = { file, setting: 'geometry' } as const;
  const isPlain =
    detector.panels.length === 0 && detector.spline === null && !detector.offsets && !detector.fittedField;
  const image = `the assembled image of ${layout?.assembledShape.join(' × ')} pixels`;
  if (layout && isPlain && isSame(detector.shape, layout.assembledShape)) {
    const text = `describes ${image}, so each ${layout.kind} module is placed where it lies in that image.`;
    return [onPanels(geometry, layout), note('not-flat', text, { file })];
  }
  if (layout?.kind === 'JUNGFRAU') return [geometry, conflict(flatOnJungfrau.code, flatOnJungfrau.text, about)];
  const hasItsPixels = layout?.detector.pixelSize.every(
    (size, axis) => !differ(size, detector.pixelSize[axis] ?? 0, 0.01),
  );
  if (layout && isPlain && hasItsPixels && detector.shape === null) {
    const text =
      `states no shape, so it may describe one module or ${image}. Calibrate these frames, state that shape as its ` +
      'max_shape, or allow this to take it for the assembled image.';
    return [onPanels(geometry, layout), conflict('not-flat', text, about)];
  }
  // Modules that were fitted or written one by one say where each panel lies.
  if (!layout && detector.panels.length > 0) return [geometry];
  const text =
    `describes one flat grid, but the frames are ${parts} panels that lie one below the other only in the array. ` +
    (layout ? `Calibrate these frames, or give a geometry of ${image}.` : 'Give a geometry that places each panel.');
  return [geometry, conflict('not-flat', text, about)];
}

/** A flat geometry of the assembled image gets the frames' panels. Any other flat one for such frames is a conflict. */
export function withFramesPanels(frames: Frames): { recipe: Recipe; notices: Notice[] } {
  const { recipe, series } = frames;
  if (!recipe.geometry) return { recipe, notices: [] };
  const binned = forBinnedFrames(recipe.geometry, series);
  const [geometry, notice] =
    binned ?? forFrames(inOneArray(recipe.geometry, shapeOf(series), series.header.panels?.value), frames);
  return { recipe: geometry === recipe.geometry ? recipe : { ...recipe, geometry }, notices: notice ? [notice] : [] };
}
