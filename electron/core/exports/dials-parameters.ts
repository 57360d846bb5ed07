// Parameters for dials.import. A reference geometry replaces whole models, but these change only what they name,
// so DIALS keeps its goniometer, its overload limit and its sensor.
import type { Geometry } from '../../model/geometry/geometry.ts';
import { scaled, unit } from '../../model/geometry/vector.ts';
import type { Panel } from '../base/native/geometry.ts';
import { gainOf, largestValid } from './detector-facts.ts';
import { decimal, imgCif, polarizationOf } from './panels.ts';
import type { PlannedExport } from './planned-export.ts';

type Values = Record<string, number | number[] | string | false | undefined>;

function scope(name: string, values: Values): string[] {
  const written = (value: number | string): string => (typeof value === 'string' ? value : decimal(value));
  const lines = Object.entries(values).flatMap(([key, value]) =>
    value === undefined || value === false ? [] : `  ${key} = ${[value].flat().map(written).join(',')}`,
  );
  return [`geometry.${name} {`, ...lines, '}'];
}

/** For a detector of one panel. The panels of any other lie in groups of which only DIALS knows. */
export function importParameters(planned: PlannedExport, geometry: Geometry, panel: Panel): string[] {
  const { content } = planned;
  const { beam, detector } = geometry;
  const polarization = polarizationOf(planned);
  const { material = '', thickness } = detector.sensor ?? {};
  const hasSensor = /^\w+$/.test(material) && typeof thickness === 'number';
  const isLimitChosen = content.recipe?.saturation.enabled === true || detector.markers.saturation !== null;
  const [most, gain] = [isLimitChosen ? largestValid(content) : undefined, gainOf(content)];
  return [
    `# ${planned.credit}, for dials.import`,
    ...planned.comments('#'),
    ...scope('beam', {
      direction: [0, 0, 1],
      wavelength: beam.wavelength !== null && beam.wavelength * 1e10,
      polarization_normal: polarization && imgCif(polarization.normal),
      polarization_fraction: polarization?.fraction,
    }),
    ...scope('detector.hierarchy', { fast_axis: [1, 0, 0], slow_axis: [0, 1, 0], origin: [0, 0, 0] }),
    ...scope('detector.panel', {
      id: 0,
      fast_axis: imgCif(unit(panel.columnStep)),
      slow_axis: imgCif(unit(panel.rowStep)),
      origin: imgCif(scaled(panel.corner, 1000)),
      pixel_size: [panel.pixelSize[1] * 1000, panel.pixelSize[0] * 1000],
      image_size: [panel.width, panel.height],
      trusted_range: most !== undefined && [0, most],
      gain: gain !== 1 && gain,
      ...(hasSensor && detector.parallax && { material, thickness: thickness * 1000 }),
      // A geometry that was fitted without parallax has it in its distance already.
      parallax_correction: hasSensor && detector.parallax ? 'True' : 'False',
    }),
  ];
}
