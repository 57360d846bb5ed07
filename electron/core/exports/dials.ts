import { writeFile } from 'node:fs/promises';
import type { Geometry } from '../../model/geometry/geometry.ts';
import { dot, scaled, stepped, unit, type Vector } from '../../model/geometry/vector.ts';
import { warning } from '../../model/notice.ts';
import type { Panel } from '../base/native/geometry.ts';
import { panelRemark } from '../instrument/files/dials-regions.ts';
import { placementOf } from '../instrument/placement/placement.ts';
import { panelAt, positionAt } from '../instrument/placement/positions.ts';
import { facetOf } from '../instrument/placement/shaped-panels.ts';
import { gainOf, largestValid, sensorOf, type Sensor } from './detector-facts.ts';
import { importParameters } from './dials-parameters.ts';
import { pickledMask } from './flex-pickle.ts';
import { largestError, loseMaps, type Feature } from './losses.ts';
import { groupTree, imgCif, panelsFor, polarizationOf, type ExportedPanel } from './panels.ts';
import type { PlannedExport } from './planned-export.ts';
import { maskedRectangles } from './rectangles.ts';

/** DIALS has a parallax of its own only for a sensor whose attenuation is known. */
export const lackedWith = (sensor: Sensor | undefined): Feature[] =>
  sensor?.attenuation === undefined ? ['parallax'] : [];

/**
 * DIALS corrects for parallax by a formula of its own, whose mean depth counts the photons that pass right through
 * as if they stopped at the surface.
 */
export function loseToDialsParallax(planned: PlannedExport, geometry: Geometry, sensor: Sensor | undefined): void {
  if (sensor?.attenuation === undefined) {
    return;
  }
  const { attenuation, thickness } = sensor;
  const ours = placementOf(geometry, planned.content.shape);
  const error = largestError(ours, (row, column) => {
    const recorded = positionAt({ ...ours, parallax: undefined }, row, column);
    const { normal } = facetOf(panelAt(ours, { row, column }), { row, column });
    const ray = unit(recorded);
    const cosine = dot(ray, normal);
    const path = thickness / cosine;
    const depth = 1 / attenuation - (path + 1 / attenuation) * Math.exp(-attenuation * path);
    return stepped(recorded, ray, -depth, normal, depth * cosine);
  });
  const what = geometry.detector.parallax ? 'the parallax correction' : 'that parallax is not corrected';
  planned.lose(`${what}: DIALS applies its own formula to the sensor`, error);
}

/** For each panel, as x0, y0, x1, y1 within it, the upper bounds excluded. */
function untrusted(planned: PlannedExport, panels: Panel[]): number[][][] {
  const { mask, shape } = planned.content;
  if (!mask) return [];
  const { rectangles, leftOut } = maskedRectangles(mask, shape[1], panels);
  if (leftOut > 0) {
    const text = `Only pixels.mask holds the whole mask. The rectangles of mask.phil and geometry.expt leave out ${leftOut} pixels in the smallest patches.`;
    planned.notices.push(warning('receiver', text));
  }
  return rectangles.map((own) => own.map(({ top, left, height, width }) => [left, top, left + width, top + height]));
}

/** A reference replaces DIALS's whole detector, so it must not pass for complete where it is not. */
function warnOfReference(planned: PlannedExport, sensor: Sensor | undefined, hasParameters: boolean): void {
  const unknown = [largestValid(planned.content) === undefined && 'overload limit', !sensor && 'sensor'].filter(
    (each) => each !== false,
  );
  if (unknown.length === 0) return;
  const remedy = hasParameters
    ? 'Give dials.import geometry.phil, which keeps'
    : 'Frames whose header states it, exported as a recipe or a run, keep';
  const text = `geometry.expt lacks the ${unknown.join(' and the ')}, and as a reference it replaces what DIALS reads from the frames. ${remedy} that.`;
  planned.notices.push(warning('receiver', text));
}

/** The groups and the loose panels at one depth of the hierarchy, each with its panels. */
function branchesOf(panels: ExportedPanel[], depth: number): [string | ExportedPanel, ExportedPanel[]][] {
  const branchOf = (panel: ExportedPanel): string | ExportedPanel => panel.groups[depth] ?? panel;
  return [...new Set(panels.map(branchOf))].map((branch) => [
    branch,
    panels.filter((panel) => branchOf(panel) === branch),
  ]);
}

function experimentList(
  planned: PlannedExport,
  geometry: Geometry,
  panels: ExportedPanel[],
  sensor: Sensor | undefined,
  rectangles: number[][][],
): object {
  const { content: calibration } = planned;
  const polarization = polarizationOf(planned);
  const correctsParallax = geometry.detector.parallax && sensor?.attenuation !== undefined;
  const groups = groupTree(panels);
  // A group is only moved, so the panels' axes stay those of the laboratory.
  const within = (group: string | undefined, point: Vector): Vector =>
    imgCif(scaled(stepped(point, groups.find(({ name }) => name === group)?.origin ?? [0, 0, 0], -1, point, 0), 1000));
  const described = panels.map((panel, index) => ({
    name: panels.length > 1 ? (panel.name ?? `module${index}`) : 'Panel',
    type: 'SENSOR_PAD',
    fast_axis: imgCif(unit(panel.columnStep)),
    slow_axis: imgCif(unit(panel.rowStep)),
    origin: within(panel.groups.at(-1), panel.corner),
    raw_image_offset: [panel.left, panel.top],
    image_size: [panel.width, panel.height],
    pixel_size: [panel.pixelSize[1] * 1000, panel.pixelSize[0] * 1000],
    trusted_range: [0, largestValid(calibration) ?? 2 ** 31 - 1],
    thickness: (sensor?.thickness ?? 0) * 1000,
    material: sensor?.material ?? '',
    mu: (sensor?.attenuation ?? 0) / 1000,
    identifier: calibration.header?.serialNumber?.value ?? '',
    mask: rectangles[index] ?? [],
    gain: gainOf(calibration),
    pedestal: 0,
    px_mm_strategy: { type: correctsParallax ? 'ParallaxCorrectedPxMmStrategy' : 'SimplePxMmStrategy' },
  }));
  const beam = geometry.beam.wavelength !== null && {
    direction: [0, 0, 1],
    wavelength: geometry.beam.wavelength * 1e10,
    divergence: 0,
    sigma_divergence: 0,
    polarization_normal: imgCif(polarization?.normal ?? [1, 0, 0]),
    // DIALS's own default.
    polarization_fraction: polarization?.fraction ?? 0.999,
  };
  const root = { name: '', type: '', fast_axis: [1, 0, 0], slow_axis: [0, 1, 0], origin: [0, 0, 0] };
  const childrenOf = (members: ExportedPanel[], depth: number): object[] =>
    branchesOf(members, depth).map(([branch, own]) => {
      if (typeof branch !== 'string') return { panel: panels.indexOf(branch) };
      const { parent, origin = [0, 0, 0] } = groups.find(({ name }) => name === branch) ?? {};
      return { ...root, name: branch, origin: within(parent, origin), children: childrenOf(own, depth + 1) };
    });
  return {
    __id__: 'ExperimentList',
    // JSON has no comments, and dxtbx passes over a key that it does not know.
    ...(planned.caveats.length > 0 && { comments: planned.comments('#') }),
    experiment: [{ __id__: 'Experiment', identifier: '', detector: 0, ...(beam && { beam: 0 }) }],
    beam: beam ? [beam] : [],
    detector: [{ panels: described, hierarchy: { ...root, children: childrenOf(panels, 0) } }],
    ...{ imageset: [], goniometer: [], scan: [], crystal: [], profile: [], scaling_model: [] },
  };
}

/** DIALS numbers the panels as it meets them in the hierarchy, so a group's must follow one another. */
function inTreeOrder(panels: ExportedPanel[], depth = 0): ExportedPanel[] {
  return branchesOf(panels, depth).flatMap(([branch, members]) =>
    typeof branch === 'string' ? inTreeOrder(members, depth + 1) : members,
  );
}

export function planDials(planned: PlannedExport): void {
  const geometry = planned.requireGeometry();
  const { mask, shape } = planned.content;
  const sensor = sensorOf(planned.content, geometry);
  // A reference geometry must have the panels that DIALS finds in the frames, which is one for most detectors.
  const panels = inTreeOrder(panelsFor(planned, geometry, 'one', lackedWith(sensor)));
  if (geometry.detector.parallax) loseToDialsParallax(planned, geometry, sensor);
  loseMaps(planned, 'dark', 'flat');
  const rectangles = untrusted(planned, panels);
  const whole = panels.find(({ height, width }) => height === shape[0] && width === shape[1]);
  warnOfReference(planned, sensor, whole !== undefined);

  planned.addText('geometry', 'geometry.expt', () => [
    JSON.stringify(experimentList(planned, geometry, panels, sensor, rectangles)),
  ]);
  if (whole) planned.addText('parameters', 'geometry.phil', () => importParameters(planned, geometry, whole));
  if (!mask) return;
  planned.addText('mask', 'mask.phil', () => [
    `# ${planned.credit}, for dials.generate_mask`,
    ...planned.comments('#'),
    ...panels.map(panelRemark),
    ...rectangles.flatMap((own, index) =>
      own.map(([x0, y0, x1, y1]) => `untrusted {\n  panel = ${index}\n  rectangle = ${x0},${x1},${y0},${y1}\n}`),
    ),
  ]);
  planned.add('maskPickle', 'pixels.mask', (file) => writeFile(file, pickledMask(mask, shape[1], panels)));
}
