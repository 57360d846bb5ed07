import type { Header, Quantity } from '../../../../model/series.ts';
import type { Hdf5File } from '../../../base/native/file-types.ts';
import { stated } from '../text-header.ts';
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

export const metresIn = (unit: string): number | undefined =>
  unitScales.find(([pattern, base]) => base === 'm' && pattern.test(unit))?.[2];

/** Older releases of Lima write these without their units. */
const limaUnits: [RegExp, string][] = [
  [/detector_information\/pixel_size\/[xy]size$/, 'm'],
  [/acquisition\/exposure_time$/, 's'],
];

const electronvolts: Partial<Record<string, number>> = { ev: 1, kev: 1e3 };
/** In electronvolt metres. */
const planckTimesLight = 1.2398419843320026e-6;

/** areaDetector has no attribute for a unit, so beamlines end a value's description with it. */
function unitOf(opened: Hdf5File, path: string): string {
  const described = (): string | undefined =>
    /[,(]\s*(\S+?)\)?\s*$/.exec(textAttribute(opened, path, 'NDAttrDescription') ?? '')?.[1];
  return (textAttribute(opened, path, 'units') ?? described() ?? '').trim();
}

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

export function readNexusHeader(opened: Hdf5File, { entry, detector }: NexusGroups, channel: string): Header {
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
      const written = unitOf(opened, source) || (limaUnits.find(([name]) => name.test(source))?.[1] ?? '');
      const scale = unit === 'counts' ? 1 : unitScales.find(([name, kind]) => kind === unit && name.test(written))?.[2];
      const isSet = value !== undefined && (unit === 'px' || value > 0);
      return isSet && scale ? { value: value * scale, unit, source } : undefined;
    });

  // NXmx may give the pixel size only as the length of a module's steps.
  const module = childPaths(opened, detector).find(
    (path) => textAttribute(opened, path, 'NX_class') === 'NXdetector_module',
  );
  const step = (speed: string): string => `${module ?? 'module'}/${speed}_pixel_direction`;
  // Lima states the pixels of the sensor, and the binning of the frames as they are after any rotation.
  const isTurned = /_(90|270)$/.test(text('image_operation/rotation')?.value ?? '');
  const ofLima = (axis: 'x' | 'y'): Quantity | undefined => {
    const size = quantity('m', `detector_information/pixel_size/${(axis === 'x') === isTurned ? 'y' : 'x'}size`);
    return size && { ...size, value: size.value * (quantity('counts', `image_operation/binning/${axis}`)?.value ?? 1) };
  };
  const pixelHeight = quantity('m', 'y_pixel_size', step('slow')) ?? ofLima('y');
  const pixelWidth = quantity('m', 'x_pixel_size', step('fast')) ?? ofLima('x');

  const centre = (name: string, pixel?: Quantity): Quantity | undefined => {
    const length = quantity('m', name);
    return length && pixel ? { ...length, value: length.value / pixel.value, unit: 'px' } : quantity('px', name);
  };

  const beams = ['instrument/beam', 'sample/beam'].map((group) => `${entry}/${group}/incident_`);
  const sources = [...beams, `${entry}/instrument/monochromator/`];
  const fromEnergy = firstOf(
    sources.map((start) => `${start}energy`),
    (source) => {
      const scale = electronvolts[unitOf(opened, source).toLowerCase()];
      return stated(planckTimesLight / ((numberAt(opened, source) ?? 0) * (scale ?? 0)), 'm', source);
    },
  );

  return {
    detector: text('description', 'model', 'detector_information/model', `${entry}/instrument/NDAttributes/Model`),
    detectorType: text('type', 'detector_information/type'),
    serialNumber: text('serial_number', 'detector_number'),
    pixelHeight,
    pixelWidth,
    wavelength: quantity('m', ...sources.map((start) => `${start}wavelength`)) ?? fromEnergy,
    distance: quantity('m', 'distance', 'detector_distance'),
    beamRow: centre('beam_center_y', pixelHeight),
    beamColumn: centre('beam_center_x', pixelWidth),
    exposure: quantity('s', 'count_time', 'acquisition/exposure_time'),
    sensorMaterial: text('sensor_material'),
    sensorThickness: quantity('m', 'sensor_thickness'),
    saturation: quantity(
      'counts',
      `${channel}_channel/saturation_value`,
      'detectorSpecific/countrate_correction_count_cutoff',
      'saturation_value',
    ),
    underload: firstOf(['underload_value'], (source) => {
      const value = numberAt(opened, source);
      return value === undefined ? undefined : { value, unit: 'counts' as const, source };
    }),
    // `bit_depth_readout` will not do, since an EIGER sums its readouts into deeper frames.
    bitDepth: firstOf(['bit_depth_image'], (source) => {
      const value = numberAt(opened, source) ?? 0;
      return [8, 16].includes(value) ? { value, source } : undefined;
    }),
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
