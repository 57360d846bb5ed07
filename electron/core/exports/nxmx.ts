import { beamCentreOf } from '../../model/geometry/fit2d.ts';
import { geometrySchema, type Geometry } from '../../model/geometry/geometry.ts';
import { withoutMotions } from '../../model/geometry/motions.ts';
import { poniOf } from '../../model/geometry/poni.ts';
import { dot } from '../../model/geometry/vector.ts';
import { warning } from '../../model/notice.ts';
import { statFileSync } from '../base/files/hashing.ts';
import { formatWork } from '../base/files/recipe-file.ts';
import { toWritten } from '../base/files/written-form.ts';
import { native } from '../base/native/addon.ts';
import { appVersion } from '../base/version.ts';
import { placementOf } from '../instrument/placement/placement.ts';
import { largestValid, sensorOf, type Sensor } from './detector-facts.ts';
import { lackedWith, loseToDialsParallax } from './dials.ts';
import { Hdf5Tree } from './hdf5-tree.ts';
import { loseMaps } from './losses.ts';
import { nxmxMask } from './nxmx-mask.ts';
import { addModules } from './nxmx-modules.ts';
import { recordOf } from './nxmx-record.ts';
import { haveOnePixelSize, panelsFor, polarizationOf, type ExportedPanel } from './panels.ts';
import type { PlannedExport } from './planned-export.ts';

/** NXmx demands a sensor, and dxtbx one that it knows. It refuses a thickness of 0, and this moves no pixel. */
const unknownSensor: Sensor = { material: 'Si', thickness: 1e-9 };

const atZero = (geometry: Geometry): Geometry => ({ ...geometry, pose: { ...geometry.pose, motions: [] } });

async function addDetector(
  detector: Hdf5Tree,
  planned: PlannedExport,
  geometry: Geometry,
  panels: ExportedPanel[],
): Promise<void> {
  const { content: calibration } = planned;
  const { shape, mask, flat, header } = calibration;
  const { plane, hasFreePanels } = placementOf(geometry, shape);
  const pixelSize = haveOnePixelSize(panels) ? panels[0]?.pixelSize : undefined;
  const sensor = sensorOf(calibration, geometry) ?? unknownSensor;
  detector.texts({
    description: calibration.detector ?? geometry.detector.name,
    serial_number: header?.serialNumber?.value,
    sensor_material: sensor.material,
  });
  detector.numbers('sensor_thickness', sensor.thickness, { units: 'm' });
  detector.numbers('x_pixel_size', pixelSize?.[1], { units: 'm' });
  detector.numbers('y_pixel_size', pixelSize?.[0], { units: 'm' });
  detector.numbers('count_time', header?.exposure?.value, { units: 's' });
  detector.integers('saturation_value', largestValid(calibration));
  const facing = dot(plane.normal, [0, 0, 1]);
  const { row, column } = beamCentreOf(poniOf(withoutMotions(geometry)), shape);
  // These describe one plane, and the modules say all without them.
  if (facing > 1e-6 && !hasFreePanels) {
    detector.numbers('distance', plane.distance / facing, { units: 'm' });
    detector.numbers('beam_center_x', column, { units: 'pixel' });
    detector.numbers('beam_center_y', row, { units: 'pixel' });
  }
  detector.array('pixel_mask', shape, mask && (await nxmxMask(mask, calibration.reasons)));
  detector.integers('pixel_mask_applied', mask && 0);
  // NXmx leaves the sense open, and its readers are used to DECTRIS's.
  const factors = flat?.map((divisor) => (divisor === 0 ? 0 : 1 / divisor));
  detector.array('flatfield', shape, factors, { description: 'A factor: corrected = raw * flatfield' });
  detector.integers('flatfield_applied', flat && 0);
  addModules(detector, panels, placementOf(atZero(geometry), shape).plane, geometry.pose.motions);
}

function addBeam(beam: Hdf5Tree, planned: PlannedExport, { beam: { wavelength } }: Geometry): void {
  beam.numbers('incident_wavelength', wavelength === null ? undefined : wavelength * 1e10, { units: 'angstrom' });
  const polarization = polarizationOf(planned);
  if (!polarization) return;
  const [factor, [cosine, sine]] = [2 * polarization.fraction - 1, polarization.normal];
  const stokes = Float64Array.of(1, factor * (cosine ** 2 - sine ** 2), factor * 2 * sine * cosine, 0);
  // NXbeam has a row for each point of a scan.
  beam.array('incident_polarization_stokes', [1, 4], stokes);
}

function addProvenance(process: Hdf5Tree, { content, caveats }: PlannedExport, geometry: Geometry): void {
  const { recipe, results = [], provenance, inputs } = content;
  process.texts({ program: 'Fiducial', version: appVersion, date: provenance?.savedAt });
  const notes = {
    geometry: JSON.stringify(toWritten(geometrySchema, geometry)),
    geometry_record: content.geometry && recordOf(process, content.geometry, content),
    recipe: recipe && formatWork({ recipe, results }),
    notices: caveats.length > 0 && JSON.stringify(caveats),
    run: provenance && JSON.stringify({ ...provenance, inputs: undefined }),
    inputs: JSON.stringify(provenance?.inputs ?? inputs?.map((file) => ({ file })) ?? []),
  };
  for (const [name, data] of Object.entries(notes)) {
    if (data) process.group(name, 'NXnote').texts({ type: 'application/json', data });
  }
}

async function writeNxmx(
  file: string,
  planned: PlannedExport,
  geometry: Geometry,
  panels: ExportedPanel[],
): Promise<void> {
  const { content: calibration } = planned;
  const { shape, provenance, simulated, results = [] } = calibration;
  const tree = new Hdf5Tree(file);
  const entry = tree.group('entry', 'NXentry', simulated ? { simulated: 'true' } : {});
  // The frames' own time, so that the same work gives the same file.
  const frames = statFileSync(calibration.recipe?.series.files[0]?.file ?? calibration.inputs?.[0] ?? '');
  const time = provenance?.savedAt ?? new Date(frames?.mtimeMs ?? Date.now()).toISOString();
  entry.texts({
    definition: 'NXmx',
    title: provenance?.name ?? planned.credit,
    start_time: time,
    end_time_estimated: time,
  });
  // NXmx demands these names, and a calibration does not know them.
  entry
    .group('sample', 'NXsample')
    .texts({ name: results.find(({ fitted }) => fitted)?.fitted?.fit.calibrant ?? 'unknown', depends_on: '.' });
  entry.group('source', 'NXsource').texts({ name: 'unknown' });
  const instrument = entry.group('instrument', 'NXinstrument');
  instrument.texts({ name: 'unknown' });
  addBeam(instrument.group('beam', 'NXbeam'), planned, geometry);
  await addDetector(instrument.group('detector', 'NXdetector'), planned, geometry, panels);
  addProvenance(entry.group('process', 'NXprocess'), planned, geometry);
  // DIALS opens no file that has no frame. This one is never written, and takes no room.
  const data = entry.group('data', 'NXdata', { signal: 'data' });
  const path = data.annotate('data', { long_name: 'A placeholder: this file holds a calibration and no frames' });
  tree.contents.datasets.push({ path, dtype: 'int32', shape: [1, ...shape] });
  native.writeHdf5(tree.contents);
}

export function planNxmx(planned: PlannedExport): void {
  const geometry = planned.requireMovingGeometry();
  planned.warnOfOpenPositions(geometry, 'the NeXus file');
  const sensor = sensorOf(planned.content, geometry);
  const panels = panelsFor(planned, atZero(geometry), 'modules', lackedWith(sensor));
  loseToDialsParallax(planned, geometry, sensor);
  loseMaps(planned, 'dark');
  if (!sensor)
    planned.notices.push(
      warning('export-incomplete', 'The sensor is not known. NXmx needs one, so the file says silicon 1 nm thick.'),
    );
  planned.add('geometry', 'calibration.nxs', (file) => writeNxmx(file, planned, geometry, panels));
}
