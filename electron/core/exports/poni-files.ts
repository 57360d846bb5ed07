import { writeFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { hasFreePanels } from '../../model/geometry/detector.ts';
import type { Geometry } from '../../model/geometry/geometry.ts';
import { poniOf, type Poni } from '../../model/geometry/poni.ts';
import type { Vector } from '../../model/geometry/vector.ts';
import type { Notice } from '../../model/notice.ts';
import type { Shape } from '../../model/recipe.ts';
import type { Output } from '../base/files/publish.ts';
import { largeArray } from '../base/large-array.ts';
import { native } from '../base/native/addon.ts';
import type { Hdf5Contents } from '../base/native/file-types.ts';
import type { Distortion, Placement } from '../base/native/geometry.ts';
import { outsideOf } from '../correct/masks/panel-masks.ts';
import { reoriented } from '../instrument/distortion/frames-spline.ts';
import { formatSpline, type Spline } from '../instrument/distortion/spline-file.ts';
import {
  formatPoni,
  pyfaiDetectorEntry,
  type DetectorFile,
  type NamedDetector,
} from '../instrument/files/poni-writer.ts';
import { placementOf, placementOfPoni } from '../instrument/placement/placement.ts';
import { formatGoniometer } from './goniometer.ts';
import { Hdf5Tree } from './hdf5-tree.ts';
import { byPyfaiName } from './pyfai-names.ts';

export interface PoniExtras {
  comment?: string;
  caveats?: Notice[];
  distortion?: Distortion;
  /** In the frames' pixels and row order, where the distortion is that of a spline. */
  spline?: Spline;
  /** Puts the pixels in a detector file even if a PONI could place them. */
  needsCorners?: boolean;
  /** The whole geometry, where it has free panels. It must have no motions. */
  free?: Geometry;
  /** Stands for all of the pixels. */
  named?: NamedDetector;
}

/** For an array in that orientation. Receivers take the pixel size from the spline, so it is given the geometry's. */
export function splineText(spline: Spline, { pixel1, pixel2 }: Poni, orientation: Poni['orientation']): string {
  return formatSpline(reoriented({ ...spline, pixel1, pixel2 }, orientation));
}

/** As z, y, x in the detector's own frame, with the orientation already applied. `sample` is in that frame too. */
function pixelCorners(placement: Placement, sample: Vector = [0, 0, 0]): Float32Array {
  const corners = largeArray(Float32Array, placement.rows * placement.columns * 12);
  native.fillCorners({ placement, into: corners });
  for (let at = 0; at < corners.length; at += 3) {
    const along = corners[at + 2] ?? 0;
    corners[at + 2] = (corners[at + 1] ?? 0) + sample[1];
    corners[at + 1] = (corners[at] ?? 0) + sample[0];
    corners[at] = along + sample[2];
  }
  return corners;
}

interface Pixels {
  corners: Float32Array;
  isFlat: boolean;
  mask?: Uint8Array;
}

function pixelsNearPlane(geometry: Poni, shape: Shape, distortion?: Distortion): Pixels {
  const unplaced = { ...geometry, distance: 0, poni1: 0, poni2: 0, rot1: 0, rot2: 0, rot3: 0, parallax: false };
  return {
    corners: pixelCorners(placementOfPoni(unplaced, shape, distortion)),
    isFlat: !geometry.modules?.some(({ shiftNormal }) => shiftNormal !== 0),
  };
}

/** With any parallax in them, since pyFAI would take one normal for all panels. */
export function pixelsOfFreePanels(
  geometry: Geometry,
  shape: Shape,
  distortion?: Distortion,
  { placesGaps = true } = {},
): Pixels {
  const { pose, detector } = geometry;
  const unturned = placementOf({ ...geometry, pose: { ...pose, rot1: 0, rot2: 0, rot3: 0 } }, shape, distortion);
  return {
    // pyFAI needs numbers for the pixels in no panel as well, so they are put on the plane, and masked.
    corners: pixelCorners({ ...unturned, hasFreePanels: unturned.hasFreePanels && !placesGaps }, [
      pose.poni1,
      pose.poni2,
      -pose.distance,
    ]),
    isFlat: false,
    mask: outsideOf(detector.panels, shape),
  };
}

function detectorContents(file: string, geometry: Poni, shape: Shape, { corners, isFlat, mask }: Pixels): Hdf5Contents {
  const tree = new Hdf5Tree(file);
  const entry = tree.group('entry_0000', 'NXentry');
  // pyFAI passes over an entry that has no time. A fixed one lets an unchanged export leave the file alone.
  entry.texts({ start_time: '1970-01-01T00:00:00Z', program_name: 'Fiducial' });
  const detector = entry.group('pyFAI', 'NXinstrument').group('Detector', 'NXdetector');
  detector.numbers('pixel_size', [geometry.pixel1, geometry.pixel2], { units: 'm' });
  for (const [name, values] of Object.entries({ max_shape: shape, shape, binning: [1, 1], orientation: 3 })) {
    detector.integers(name, values);
  }
  detector.integers('IS_FLAT', isFlat ? 1 : 0);
  detector.integers('IS_CONTIGUOUS', 0);
  detector.texts({ sensor_material: geometry.sensor?.material });
  detector.numbers('sensor_thickness', geometry.sensor?.thickness ?? undefined, { units: 'm' });
  detector.array('mask', shape, mask && Uint32Array.from(mask));
  detector.array('pixel_corners', [...shape, 4, 3], corners, { interpretation: 'vertex' });
  return tree.contents;
}

interface Described {
  /** With the spline and the parallax that pyFAI is to apply. */
  poni: Poni;
  pixels?: DetectorFile | NamedDetector;
  ofSpline?: string;
  outputs: Record<string, Output>;
}

/**
 * What pyFAI's file names beside it: X.spline, or the detector file X.detector.h5 for panels, refined modules and a
 * distortion that is no spline. pyFAI needs their absolute paths.
 */
function described(
  geometry: Poni,
  shape: Shape,
  path: string,
  { distortion, spline, needsCorners = false, free, named }: PoniExtras,
): Described {
  if (named) return { poni: geometry, pixels: named, outputs: {} };
  const beside = (ending: string): string => resolve(path.replace(/(\.poni|\.json)?$/i, ending));
  const outputs: Record<string, Output> = {};
  const ofSpline = spline && splineText(spline, geometry, geometry.orientation);
  if (ofSpline) outputs.spline = { path: beside('.spline'), write: (file) => writeFile(file, ofSpline) };
  // pyFAI 2026.9 misplaces pixels by a spline in any orientation but 3.
  const poniHoldsDistortion = !distortion || (spline && geometry.orientation === 3);
  if (needsCorners || geometry.modules?.length || !poniHoldsDistortion) {
    outputs.detector = {
      path: beside('.detector.h5'),
      write: (file) => {
        const pixels = free
          ? pixelsOfFreePanels(free, shape, distortion)
          : pixelsNearPlane(geometry, shape, distortion);
        native.writeHdf5(detectorContents(file, geometry, shape, pixels));
      },
    };
  }
  const poni = {
    ...geometry,
    spline: distortion ? outputs.spline?.path : geometry.spline,
    parallax: geometry.parallax && !free,
  };
  const isRestated = !free && (!distortion || !!spline);
  return { poni, pixels: outputs.detector && { path: outputs.detector.path, isRestated }, ofSpline, outputs };
}

/** A PONI and the files that it names, by role. */
export function poniOutputs(
  geometry: Poni,
  shape: Shape,
  path: string,
  extras: PoniExtras = {},
): Record<string, Output> {
  const { poni, pixels, ofSpline, outputs } = described(geometry, shape, path, extras);
  const text = formatPoni(poni, shape, extras.comment, pixels, extras.caveats, ofSpline);
  return { geometry: { path, write: (file) => writeFile(file, text) }, ...outputs };
}

/** Free panels go by pyFAI's own name for them where that is exact, and otherwise by their corners. */
export function forPyfai(geometry: Geometry, shape: Shape, extras: PoniExtras): [Poni, PoniExtras] {
  const still = { ...geometry, pose: { ...geometry.pose, motions: [] } };
  const byName = extras.distortion || extras.needsCorners ? undefined : byPyfaiName(still, shape);
  if (byName) return [byName.poni, { ...extras, named: byName.named }];
  return [poniOf(still), { ...extras, free: hasFreePanels(still.detector) ? still : undefined }];
}

/** The same for any geometry that has no motions. */
export function pyfaiOutputs(
  geometry: Geometry,
  shape: Shape,
  path: string,
  given: PoniExtras,
): Record<string, Output> {
  const [poni, extras] = forPyfai(geometry, shape, given);
  return poniOutputs(poni, shape, path, extras);
}

/** A goniometer and the files that it names, by role. */
export function goniometerOutputs(
  geometry: Geometry,
  shape: Shape,
  path: string,
  given: PoniExtras,
): Record<string, Output> {
  const [view, extras] = forPyfai(geometry, shape, given);
  const { poni, pixels, outputs } = described(view, shape, path, extras);
  const pose = { ...geometry.pose, distance: poni.distance, poni1: poni.poni1, poni2: poni.poni2 };
  const text = formatGoniometer(pose, pyfaiDetectorEntry(poni, shape, pixels), poni.wavelength, extras.caveats ?? []);
  return { geometry: { path, write: (file) => writeFile(file, text) }, ...outputs };
}
