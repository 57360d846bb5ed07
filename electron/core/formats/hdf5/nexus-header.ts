import type { Header, Quantity } from '../../../contract/series.ts';
import type { Hdf5File } from '../../native/file-types.ts';
import { childPaths, numberAt, textAttribute } from './access.ts';

const unitScales: [RegExp, Quantity['unit'], number][] = [
  [/^(m|met(er|re)s?)$/i, 'm', 1],
  [/^(cm|centimet(er|re)s?)$/i, 'm', 1e-2],
  [/^(mm|millimet(er|re)s?)$/i, 'm', 1e-3],
  [/^([uµμ]m|microns?|micromet(er|re)s?)$/i, 'm', 1e-6],
  [/^(nm|nanomet(er|re)s?)$/i, 'm', 1e-9],
  [/^([a\u00c5\u212b]|angstroms?)$/i, 'm', 1e-10],
  [/^(s|sec|seconds?)$/i, 's', 1],
  [/^(ms|milliseconds?)$/i, 's', 1e-3],
  [/^([uµμ]s|microseconds?)$/i, 's', 1e-6],
  [/^(px|pixels?)$/i, 'px', 1],
];

export interface NexusGroups {
  entry: string;
  detector: string;
}

/** The entry that holds `dataset`, and the detector that it comes from. */
export function groupsAround(opened: Hdf5File, dataset: string): NexusGroups {
  const entry = `/${dataset.split('/')[1] ?? ''}`;
  const isOfClass = (name: string) => (path: string) => textAttribute(opened, path, 'NX_class') === name;
  const instrument = childPaths(opened, entry).find(isOfClass('NXinstrument')) ?? `${entry}/instrument`;
  const detectors = childPaths(opened, instrument).filter(isOfClass('NXdetector'));
  const identity = opened.node(dataset)?.identity;
  // Among several detectors, only the one that holds these very frames may speak for them.
  const detector =
    detectors.length > 1
      ? detectors.find((path) => identity !== undefined && opened.node(`${path}/data`)?.identity === identity)
      : (detectors[0] ?? `${instrument}/detector`);
  return { entry, detector: detector ?? `${entry}/(no detector)` };
}

export function readNexusHeader(opened: Hdf5File, { entry, detector }: NexusGroups): Header {
  const firstOf = <T>(names: string[], read: (path: string) => T | undefined): T | undefined =>
    names.map((name) => read(name.startsWith('/') ? name : `${detector}/${name}`)).find((value) => value !== undefined);

  const text = (...names: string[]): Header['detector'] =>
    firstOf(names, (source) => {
      const value = opened.node(source)?.values[0];
      return typeof value === 'string' && value.trim() ? { value: value.trim(), source } : undefined;
    });

  // A number without a unit that we know is left out, not guessed at.
  const quantity = (unit: Quantity['unit'], ...names: string[]): Quantity | undefined =>
    firstOf(names, (source) => {
      const value = numberAt(opened, source);
      const written = textAttribute(opened, source, 'units')?.trim() ?? '';
      const scale = unit === 'counts' ? 1 : unitScales.find(([name, kind]) => kind === unit && name.test(written))?.[2];
      const isSet = value !== undefined && (unit === 'px' || value > 0);
      return isSet && scale ? { value: value * scale, unit, source } : undefined;
    });

  return {
    detector: text('description', 'model'),
    detectorType: text('type'),
    serialNumber: text('serial_number', 'detector_number'),
    pixelHeight: quantity('m', 'y_pixel_size'),
    pixelWidth: quantity('m', 'x_pixel_size'),
    wavelength: quantity(
      'm',
      `${entry}/instrument/beam/incident_wavelength`,
      `${entry}/sample/beam/incident_wavelength`,
    ),
    distance: quantity('m', 'distance', 'detector_distance'),
    beamRow: quantity('px', 'beam_center_y'),
    beamColumn: quantity('px', 'beam_center_x'),
    exposure: quantity('s', 'count_time'),
    sensorMaterial: text('sensor_material'),
    sensorThickness: quantity('m', 'sensor_thickness'),
    saturation: quantity('counts', 'detectorSpecific/countrate_correction_count_cutoff', 'saturation_value'),
    flatApplied: firstOf(['flatfield_applied', 'flatfield_correction_applied'], (source) => {
      const value = numberAt(opened, source);
      return value === undefined ? undefined : { value: value !== 0, source };
    }),
  };
}

/** The number of frames that an EIGER master was set to take. */
export function statedFrameCount(opened: Hdf5File, { detector }: NexusGroups): number | undefined {
  const images = numberAt(opened, `${detector}/detectorSpecific/nimages`);
  return images ? images * Math.max(1, numberAt(opened, `${detector}/detectorSpecific/ntrigger`) ?? 1) : undefined;
}

export function ownMaskPaths(opened: Hdf5File, { detector }: NexusGroups): string[] {
  return ['', '/detectorSpecific', '/threshold_1_channel']
    .flatMap((group) => childPaths(opened, detector + group))
    .filter((path) => /\/pixel_mask(_\d+)?$/.test(path));
}
