import type { Geometry, Shape } from '../../contract/recipe.ts';
import { modelNamedByPyfai } from '../detectors/catalogue.ts';

/** pyFAI's own class for the detector, where it certainly describes these pixels. It brings the gaps with it. */
export function pyfaiDetectorName({ detector, pixel1, pixel2 }: Geometry, [rows, columns]: Shape): string | undefined {
  const model = detector ? modelNamedByPyfai(detector) : undefined;
  const fits = model?.shape[0] === rows && model.shape[1] === columns;
  return fits && [pixel1, pixel2].every((size) => Math.abs(size / model.pixelSize - 1) < 1e-12)
    ? model.pyfaiName
    : undefined;
}

/** Version 2.1, which more releases of pyFAI read, unless parallax needs version 3. Numbers keep every digit. */
export function formatPoni(geometry: Geometry, shape: Shape, comment = 'Written by Fiducial'): string {
  const { pixel1, pixel2, orientation, sensor, parallax, wavelength } = geometry;
  const name = pyfaiDetectorName(geometry, shape);
  const config = {
    pixel1,
    pixel2,
    orientation,
    ...(name ? {} : { max_shape: shape }),
    ...(sensor ? { sensor: { material: sensor.material, thickness: sensor.thickness ?? undefined } } : {}),
  };
  return [
    `# ${comment}. Axis 1 is rows and axis 2 is columns; units are metres and radians.`,
    `poni_version: ${parallax ? 3 : 2.1}`,
    `Detector: ${name ?? 'Detector'}`,
    `Detector_config: ${JSON.stringify(config)}`,
    `Distance: ${geometry.distance}`,
    `Poni1: ${geometry.poni1}`,
    `Poni2: ${geometry.poni2}`,
    `Rot1: ${geometry.rot1}`,
    `Rot2: ${geometry.rot2}`,
    `Rot3: ${geometry.rot3}`,
    ...(wavelength === null ? [] : [`Wavelength: ${wavelength}`]),
    ...(parallax ? ['Parallax: True'] : []),
    '',
  ].join('\n');
}
