// A geometry against the frames' header. Headers are often wrong, but one that has changed tells that something moved.
import { beamCentreOf } from '../../../model/geometry/fit2d.ts';
import type { Geometry, Setup } from '../../../model/geometry/geometry.ts';
import { beyondPoni, poniOf } from '../../../model/geometry/poni.ts';
import { conflict, noticesOf, warning, type Notice } from '../../../model/notice.ts';
import type { Shape } from '../../../model/recipe.ts';
import type { CalibrationSettings } from '../../../model/recipe/geometry.ts';
import type { Header } from '../../../model/series.ts';
import { withUnit } from '../../../model/units/quantities.ts';
import { setupQuantities, setupQuantityNames, type SetupQuantity } from '../../frames/series/file-facts.ts';

/** People type a header's beam centre by eye, and again after a calibration. */
const leastBeamMove = 20;
/** A header's distance is a motor's reading, whose zero is seldom set with care. */
const mostDistanceOffset = 0.05;

function inHeader(header: Header): Setup {
  const stated = setupQuantityNames.flatMap((name) => {
    const [value = NaN, { unit }] = [header[name]?.value, setupQuantities[name]];
    // A header that nobody has filled in says 0, which only an arm can mean.
    const isStated = unit === '°' ? Number.isFinite(value) : value > 0 || (value < 0 && unit === 'px');
    return isStated ? [[name, value]] : [];
  });
  return Object.fromEntries(stated) as Setup;
}

function inGeometry(geometry: Geometry, shape: Shape): Setup {
  const { row, column } = beamCentreOf(poniOf(geometry), shape);
  const { wavelength } = geometry.beam;
  return {
    distance: geometry.pose.distance,
    ...(wavelength && { wavelength }),
    ...(Number.isFinite(row + column) && { beamRow: row, beamColumn: column }),
  };
}

/** A geometry that was just fitted, with the set-up that its frames' header gave. */
export function fittedAt(fitted: Geometry, header: Header, shape: Shape): Geometry {
  const geometry = { ...fitted };
  delete geometry.fittedAt;
  const stated = inHeader(header);
  return Object.keys(stated).length > 0
    ? { ...geometry, fittedAt: { header: stated, fit: inGeometry(geometry, shape) } }
    : geometry;
}

const differ = (name: SetupQuantity, a: number, b: number): boolean =>
  setupQuantities[name].unit === 'px' ? Math.abs(a - b) > leastBeamMove : setupQuantities[name].differ(a, b);

function changeOf(
  name: SetupQuantity,
  { header, fit }: NonNullable<Geometry['fittedAt']>,
  now: Setup,
  own: Setup,
): Notice | false {
  const [before, after, fitted, value] = [header[name], now[name], fit[name], own[name]];
  if (before === undefined || after === undefined || !differ(name, before, after)) return false;
  // The header may have been brought into line with the geometry, or the geometry moved by hand with the detector.
  const isSettled =
    value !== undefined &&
    [after, (fitted ?? NaN) + after - before].some((due) => Number.isFinite(due) && !differ(name, value, due));
  const { name: what, unit } = setupQuantities[name];
  const text =
    `The geometry was fitted on frames whose header gives the ${what} as ${withUnit(before, unit)}, ` +
    `but that of these frames gives ${withUnit(after, unit)}. Calibrate at this position.`;
  return !isSettled && conflict('setup-changed', text, { setting: 'geometry' });
}

function differenceIn(name: 'distance' | 'wavelength', geometry: Geometry, now: Setup, own: Setup): Notice | false {
  const [stated, value] = [now[name], own[name]];
  if (stated === undefined || value === undefined || geometry.fittedAt?.header[name] !== undefined) return false;
  const { rot1, rot2 } = geometry.pose;
  const isOff =
    name === 'wavelength'
      ? differ(name, stated, value)
      : [value, value / Math.cos(rot1) / Math.cos(rot2)].every(
          (each) => Math.abs(each / stated - 1) > mostDistanceOffset,
        );
  const [ours, theirs] = [value, stated].map((each) => withUnit(each, setupQuantities[name].unit));
  const text = `The geometry's ${name} of ${ours} is used, but the frames' header says ${theirs}.`;
  return isOff && warning('header-differs', text, { setting: 'geometry' });
}

export function setupNotices(geometry: Geometry, header: Header, shape: Shape): Notice[] {
  const [now, own, then] = [inHeader(header), inGeometry(geometry, shape), geometry.fittedAt];
  // A header's distance is that of one plane, and a geometry with motions expects the rest of the set-up to change.
  const compared = geometry.pose.motions.length > 0 ? (['wavelength'] as const) : setupQuantityNames;
  return noticesOf(
    then && compared.map((name) => changeOf(name, then, now, own)).find(Boolean),
    !beyondPoni(geometry) && differenceIn('distance', geometry, now, own),
    differenceIn('wavelength', geometry, now, own),
  );
}

/** The distance follows the wavelength, so a fit must not choose between two by itself. */
export function wavelengthConflict(
  { start, wavelength, wavelengthFrom, locks }: CalibrationSettings,
  header: Header,
): Notice | false {
  const stated = inHeader(header).wavelength;
  const isInherited = wavelength === null ? start !== null : wavelengthFrom === 'start';
  const used = wavelength ?? start?.beam.wavelength;
  if (!stated || !used || !isInherited || !locks.includes('wavelength') || !differ('wavelength', stated, used))
    return false;
  // It was settled for such a header when the start was fitted.
  const earlier = start?.fittedAt?.header.wavelength;
  if (earlier !== undefined && !differ('wavelength', earlier, stated)) return false;
  const text = `The starting geometry's wavelength is ${withUnit(used, 'Å')}, but the frames' header says ${withUnit(stated, 'Å')}.`;
  return conflict('wavelength-differs', `${text} Give the right one.`, { setting: 'wavelength' });
}
