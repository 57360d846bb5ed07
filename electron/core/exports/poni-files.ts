import { writeFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import type { Geometry, Shape } from '../../contract/recipe.ts';
import { reoriented } from '../distortion/frames-spline.ts';
import type { Output } from '../files/publish.ts';
import { formatPoni } from '../formats/poni-writer.ts';
import { formatSpline, type Spline } from '../formats/spline.ts';
import { placementOf } from '../geometry/placement.ts';
import type { Hdf5Contents } from '../native/file-types.ts';
import type { Distortion } from '../native/geometry.ts';
import { native } from '../native/module.ts';
import { Hdf5Tree } from './hdf5-tree.ts';

export interface PoniExtras {
  comment?: string;
  distortion?: Distortion;
  /** In the frames' pixels and row order, where the distortion is that of a spline. */
  spline?: Spline;
  /** Puts the pixels in a detector file even if a PONI could place them. */
  needsCorners?: boolean;
}

/** For an array in that orientation. Receivers take the pixel size from the spline, so it is given the geometry's. */
export function splineText(spline: Spline, { pixel1, pixel2 }: Geometry, orientation: Geometry['orientation']): string {
  return formatSpline(reoriented({ ...spline, pixel1, pixel2 }, orientation));
}

/** As z, y, x in the detector's own frame, with the orientation already applied. */
function pixelCorners(geometry: Geometry, shape: Shape, distortion?: Distortion): Float32Array {
  const unplaced = { ...geometry, distance: 0, poni1: 0, poni2: 0, rot1: 0, rot2: 0, rot3: 0, parallax: false };
  const corners = new Float32Array(shape[0] * shape[1] * 12);
  native.fillCorners({ placement: placementOf(unplaced, shape, distortion), into: corners });
  for (let at = 0; at < corners.length; at += 3) {
    const along = corners[at + 2] ?? 0;
    corners[at + 2] = corners[at + 1] ?? 0;
    corners[at + 1] = corners[at] ?? 0;
    corners[at] = along;
  }
  return corners;
}

function detectorContents(file: string, geometry: Geometry, shape: Shape, distortion?: Distortion): Hdf5Contents {
  const tree = new Hdf5Tree(file);
  const entry = tree.group('entry_0000', 'NXentry');
  // pyFAI passes over an entry that has no time. A fixed one lets an unchanged export leave the file alone.
  entry.texts({ start_time: '1970-01-01T00:00:00Z', program_name: 'Fiducial' });
  const detector = entry.group('pyFAI', 'NXinstrument').group('Detector', 'NXdetector');
  detector.numbers('pixel_size', [geometry.pixel1, geometry.pixel2], { units: 'm' });
  for (const [name, values] of Object.entries({ max_shape: shape, shape, binning: [1, 1], orientation: 3 })) {
    detector.integers(name, values);
  }
  detector.integers('IS_FLAT', geometry.modules?.some(({ shiftNormal }) => shiftNormal !== 0) ? 0 : 1);
  detector.integers('IS_CONTIGUOUS', 0);
  detector.texts({ sensor_material: geometry.sensor?.material });
  detector.numbers('sensor_thickness', geometry.sensor?.thickness ?? undefined, { units: 'm' });
  const corners = pixelCorners(geometry, shape, distortion);
  detector.array('pixel_corners', [...shape, 4, 3], corners, { interpretation: 'vertex' });
  return tree.contents;
}

/**
 * A PONI, by role, with what it names beside it: X.spline, or pyFAI's detector file X.detector.h5 for refined
 * modules and for a distortion that is no spline. pyFAI needs their absolute paths.
 */
export function poniOutputs(
  geometry: Geometry,
  shape: Shape,
  path: string,
  { comment, distortion, spline, needsCorners = false }: PoniExtras = {},
): Record<string, Output> {
  const beside = (ending: string): string => resolve(path.replace(/(\.poni)?$/i, ending));
  const outputs: Record<string, Output> = {};
  if (spline) {
    const text = splineText(spline, geometry, geometry.orientation);
    outputs.spline = { path: beside('.spline'), write: (file) => writeFile(file, text) };
  }
  // pyFAI 2026.9 misplaces pixels by a spline in any orientation but 3.
  const poniHoldsDistortion = !distortion || (spline && geometry.orientation === 3);
  if (needsCorners || geometry.modules?.length || !poniHoldsDistortion) {
    outputs.detector = {
      path: beside('.detector.h5'),
      write: (file) => {
        native.writeHdf5(detectorContents(file, geometry, shape, distortion));
      },
    };
  }
  const named = { ...geometry, spline: distortion ? outputs.spline?.path : geometry.spline };
  const detectorFile = outputs.detector && { path: outputs.detector.path, isRestated: !distortion || !!spline };
  const text = formatPoni(named, shape, comment, detectorFile);
  return { geometry: { path, write: (file) => writeFile(file, text) }, ...outputs };
}
