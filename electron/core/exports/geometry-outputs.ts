// A fitted geometry as one file, in the format that the file's name asks for.
import { writeFile } from 'node:fs/promises';
import { dirname, extname, resolve } from 'node:path';
import { FiducialError } from '../../model/errors.ts';
import { withField, type Geometry } from '../../model/geometry/geometry.ts';
import { beyondPoni, poniOf } from '../../model/geometry/poni.ts';
import { recipeSchema, type Shape } from '../../model/recipe.ts';
import { isSame } from '../../model/same.ts';
import { hasEnding } from '../base/files/endings.ts';
import type { Output } from '../base/files/publish.ts';
import { splineForFrames } from '../instrument/distortion/frames-spline.ts';
import { mostArms } from './goniometer.ts';
import { planNxmx } from './nxmx.ts';
import { PlannedExport } from './planned-export.ts';
import { goniometerOutputs, pyfaiOutputs, splineText, type PoniExtras } from './poni-files.ts';
import { byPyfaiName } from './pyfai-names.ts';

export type GeometryExtras = Pick<PoniExtras, 'comment' | 'caveats' | 'distortion' | 'spline'>;

export function geometryFormatOf(path: string): 'hdf5' | 'goniometer' | 'poni' {
  return (['hdf5', 'goniometer'] as const).find((format) => hasEnding(path, format)) ?? 'poni';
}

/** Why a file of this name cannot hold the geometry, if it cannot. Only its kind matters, so a fit's start will do. */
export function geometryFileFault(geometry: Geometry, shape: Shape, path: string): string | undefined {
  const format = geometryFormatOf(path);
  const { motions } = geometry.pose;
  const nexus = `${path.slice(0, path.length - extname(path).length)}.nxs`;
  if (format === 'goniometer') {
    if (motions.length === 0)
      return `a goniometer needs an arm or a stage, and this geometry has none. Write ${nexus}, or a PONI`;
    const arms = motions.filter(({ kind }) => kind === 'arm').length;
    return arms > mostArms ? `pyFAI's goniometer holds at most ${mostArms} arms. Write ${nexus}` : undefined;
  }
  if (format === 'hdf5') return undefined;
  if (motions.length > 0) return `a PONI cannot hold an arm or a stage. Write ${nexus}, or pyFAI's goniometer as .json`;
  const beyond = beyondPoni(geometry);
  return beyond === undefined || byPyfaiName(geometry, shape)
    ? undefined
    : `a PONI cannot hold ${beyond}. Write ${nexus}`;
}

export function requireGeometryFile(geometry: Geometry, shape: Shape, path: string): void {
  const fault = geometryFileFault(geometry, shape, path);
  if (fault) throw new FiducialError('bad-option', `${path}: ${fault}.`);
}

function nexusOutputs(
  given: Geometry,
  shape: Shape,
  path: string,
  { caveats, distortion, spline }: GeometryExtras,
): Record<string, Output> {
  const own = splineForFrames(
    { geometry: given, distortion: recipeSchema.shape.distortion.parse(undefined) },
    shape,
  )?.spline;
  const outputs: Record<string, Output> = {};
  let geometry = given;
  // A spline that the recipe chose becomes the geometry's own, as beside a PONI.
  if (spline && !isSame(spline, own)) {
    const text = splineText(spline, poniOf(given), given.detector.orientation);
    outputs.spline = {
      path: resolve(`${path.slice(0, path.length - extname(path).length)}.spline`),
      write: (file) => writeFile(file, text),
    };
    geometry = withField(
      { ...given, detector: { ...given.detector, spline: outputs.spline.path, offsets: undefined } },
      undefined,
    );
  }
  const planned = new PlannedExport(
    { shape, geometry, distortion, spline, keepsDisplacements: true, notices: caveats },
    { format: 'nxmx', mirror: false },
    dirname(path),
  );
  planNxmx(planned);
  const { write } = planned.outputs.geometry ?? {};
  if (!write) throw new Error('An NXmx export has a geometry.');
  return { geometry: { path, write }, ...outputs };
}

/** By role: the file itself as `geometry`, and any that it names beside it. */
export function geometryOutputs(
  geometry: Geometry,
  shape: Shape,
  path: string,
  extras: GeometryExtras = {},
): Record<string, Output> {
  requireGeometryFile(geometry, shape, path);
  const format = geometryFormatOf(path);
  if (format === 'hdf5') return nexusOutputs(geometry, shape, path, extras);
  return (format === 'goniometer' ? goniometerOutputs : pyfaiOutputs)(geometry, shape, path, extras);
}
