// What NeXus, DIALS, XDS, CrystFEL and HEXRD have in common: a detector of flat panels in a right-handed laboratory.
import { mostSkew, panelSchema } from '../../model/geometry/detector.ts';
import { withoutParallax, type Geometry } from '../../model/geometry/geometry.ts';
import { groupsAround } from '../../model/geometry/parts.ts';
import { dot, unit, type Vector } from '../../model/geometry/vector.ts';
import { isSame } from '../../model/same.ts';
import { native } from '../base/native/addon.ts';
import type { Panel } from '../base/native/geometry.ts';
import { outsideOf } from '../correct/masks/panel-masks.ts';
import { modulesOf } from '../instrument/catalogue/gaps.ts';
import { meanOf, middleOf } from '../instrument/files/geometry/described.ts';
import { panelsOf, placementOf } from '../instrument/placement/placement.ts';
import { modulesIn, wholePanel, withoutFeatures } from './closest-geometry.ts';
import { flatPanelsOf, squared } from './flat-panels.ts';
import { handNotices } from './hand.ts';
import type { Feature } from './losses.ts';
import type { PlannedExport } from './planned-export.ts';

/** Turns one of our vectors, which are up, across and along the beam, into a receiver's x, y and z. */
export type Frame = (vector: Vector) => Vector;

/** NeXus and CrystFEL: y is up and z runs with the beam. */
export const mcStas: Frame = ([up, across, along]) => [-across, up, along];
/** DIALS and HEXRD: y is up and z points at the source. */
export const imgCif: Frame = ([up, across, along]) => [across, up, -along];

export function haveOnePixelSize(panels: Panel[]): boolean {
  return panels.every(({ pixelSize }) => isSame(pixelSize, panels[0]?.pixelSize));
}

/** Twelve decimals and never an exponent, which not every receiver reads. */
export function decimal(value: number): string {
  return value
    .toFixed(12)
    .replace(/\.?0+$/, '')
    .replace(/^-0$/, '0');
}

function uncoveredPixels({ content: { shape, mask } }: PlannedExport, panels: Panel[]): number {
  const outside = outsideOf(panels, shape);
  if (!outside) return 0;
  let count = 0;
  for (let at = outside.indexOf(1); at >= 0; at = outside.indexOf(1, at + 1)) if (!mask?.[at]) count++;
  return count;
}

/** `groups` are those that it lies in, from the outermost inwards. */
export type ExportedPanel = Panel & { name: string | null; groups: string[] };

/** XDS has one pixel size. Panels whose own differ from the detector's by less than this get that one. */
const nearlyOneSize = 0.02;

/** Says by how much that moves the pixels. Only CrystFEL takes axes that are not at right angles. */
function flattened(planned: PlannedExport, geometry: Geometry): ExportedPanel[] {
  const { shape } = planned.content;
  const { detector } = geometry;
  const { format } = planned.settings;
  const placement = placementOf(withoutParallax(geometry), shape);
  const asWritten = (panel: Panel): Panel => {
    const isNear = panel.pixelSize.every(
      (size, axis) => Math.abs(size / (detector.pixelSize[axis] ?? 0) - 1) < nearlyOneSize,
    );
    const keepsSkew = format === 'crystfel' && Math.abs(dot(unit(panel.rowStep), unit(panel.columnStep))) < mostSkew;
    return keepsSkew ? panel : squared(panel, format === 'xds' && isNear ? detector.pixelSize : undefined);
  };
  const parts = panelsOf(placement).map((panel) => ({ panel, pieces: flatPanelsOf(panel).map(asWritten) }));
  const changed = parts.filter(({ panel, pieces }) => pieces[0] !== panel);
  if (changed.length > 0) {
    const other = { ...placement, modules: parts.flatMap(({ pieces }) => pieces) };
    const what = changed.some(({ panel }) => panel.surface)
      ? `the pixels that are no even grid: they are written as ${other.modules.length} flat, even panels`
      : `the panels' skew${format === 'xds' ? ' and own pixel sizes' : ''}`;
    planned.lose(what, native.largestShift({ placement, other }));
  }
  return parts.flatMap(({ pieces }, index) => {
    const source = detector.panels[index];
    const [name, groups] = [source?.name ?? null, source ? groupsAround(detector, source).reverse() : []];
    if (pieces.length === 1) return pieces.map((piece) => ({ ...piece, name, groups }));
    // The pieces of one panel move as one.
    const whole = name ?? `panel${index}`;
    const group = detector.groups.some((each) => each.name === whole) ? `${whole} panel` : whole;
    const around = parts.length > 1 ? [...groups, group] : groups;
    return pieces.map((piece, at) => ({ ...piece, name: `${whole}_${at}`, groups: around }));
  });
}

function choosePanels(
  planned: PlannedExport,
  geometry: Geometry,
  unrefined: 'one' | 'modules',
  lacks: Feature[],
): ExportedPanel[] {
  const { shape, model } = planned.content;
  const { detector } = geometry;
  const refined = detector.panels;
  if ((planned.settings.panels ?? (refined.length > 0 ? 'modules' : unrefined)) === 'one') {
    const whole = { ...wholePanel(geometry, shape), name: null, groups: [] };
    return withoutFeatures(planned, geometry, [whole], [modulesIn(geometry), ...lacks]).panels;
  }
  const modules = refined.length > 0 || !model ? refined : modulesOf(model).map((box) => panelSchema.parse(box));
  const panels = flattened(planned, { ...geometry, detector: { ...detector, panels: modules } });
  const uncovered = uncoveredPixels(planned, panels);
  if (uncovered > 0) planned.omit(`${uncovered} pixels that lie between the modules and are not masked`);
  return withoutFeatures(planned, geometry, panels, lacks).panels;
}

/** Each group after the one that holds it, with its origin amid its panels. */
export function groupTree(
  panels: ExportedPanel[],
): { name: string; parent?: string; origin: Vector; members: ExportedPanel[] }[] {
  const parents = new Map(
    panels.flatMap(({ groups }) => groups.map((name, depth) => [name, groups[depth - 1]] as const)),
  );
  return [...parents].map(([name, parent]) => {
    const members = panels.filter(({ groups }) => groups.includes(name));
    return { name, parent, members, origin: meanOf(members.map(middleOf)) };
  });
}

/**
 * Free panels and refined modules are panels unless the user asks for one. `unrefined` is the default for the
 * catalogue's. No receiver of panels takes a distortion, and `lacks` is what else this one does not.
 */
export function panelsFor(
  planned: PlannedExport,
  geometry: Geometry,
  unrefined: 'one' | 'modules',
  lacks: Feature[] = [],
): ExportedPanel[] {
  planned.warnOfNoWavelength();
  planned.notices.push(...handNotices(geometry, planned.content, planned.settings));
  return choosePanels(planned, geometry, unrefined, ['distortion', ...lacks]);
}

/** The share of the beam that is polarized in one plane, and the normal of that plane. */
export function polarizationOf({
  content: calibration,
  isMirrored,
}: PlannedExport): { fraction: number; normal: Vector } | undefined {
  const polarization = calibration.recipe?.polarization;
  if (!polarization?.enabled) return undefined;
  const axisOffset = isMirrored ? -polarization.axisOffset : polarization.axisOffset;
  return { fraction: (1 + polarization.factor) / 2, normal: [Math.cos(axisOffset), Math.sin(axisOffset), 0] };
}
