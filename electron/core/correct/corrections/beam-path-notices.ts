import type { Geometry } from '../../../model/geometry/geometry.ts';
import { warning, type Notice } from '../../../model/notice.ts';
import type { BeamObject } from '../../../model/recipe/warp.ts';
import { materialsOf } from '../../instrument/attenuation.ts';
import { coefficientOf, type Rays } from './ray-objects.ts';

type Sensor = Extract<BeamObject, { kind: 'sensor' }>;

const notableDifference = 0.01;
const isSame = (a: string, b: string): boolean => a.toLowerCase() === b.toLowerCase();

function coarseTableNotices(sensor: Sensor, geometry: Geometry, secant: number): Notice | false {
  if (sensor.table !== 'pyfai' || !materialsOf('elam').some((name) => isSame(name, sensor.material))) return false;
  const efficiency = (table: Sensor['table']): number => {
    const depth = (coefficientOf({ ...sensor, table }, geometry) ?? NaN) * sensor.thickness;
    return Math.expm1(-depth * secant) / Math.expm1(-depth);
  };
  const difference = Math.abs(efficiency('pyfai') / efficiency('elam') - 1);
  return (
    difference > notableDifference &&
    warning(
      'coarse-table',
      `pyFAI's table of ${sensor.material} is coarse at this energy: Elam's finer one (table=elam) ` +
        `changes the sensor's efficiency by up to ${(100 * difference).toFixed(1)}%.`,
    )
  );
}

export function beamPathNotices(objects: BeamObject[], rays: Rays, geometry: Geometry): Notice[] {
  const gases = objects.filter((object) => object.kind === 'gas').sort((a, b) => a.from - b.from);
  const overlapping = gases.slice(1).filter(({ from }, i) => from < (gases[i]?.to ?? Infinity));
  const unseen = objects.filter((_, i) => rays.transmissions[i] === null);
  const sensor = objects.find((object) => object.kind === 'sensor');
  const { material = '', thickness } = geometry.detector.sensor ?? {};
  const isOther =
    sensor && thickness && (!isSame(sensor.material, material) || Math.abs(sensor.thickness - thickness) > 1e-6);
  return [
    ...overlapping.map((gas) =>
      warning('beam-path', `The ${gas.material} of the beam path overlaps the gas before it. Both absorb there.`),
    ),
    ...unseen.map(({ kind }) =>
      warning('beam-path', `A ${kind} of the beam path lies behind the sensor, so it changes no pixel.`),
    ),
    Boolean(isOther) && warning('beam-path', `names another sensor than the beam path has.`, { file: geometry.source }),
    sensor && coarseTableNotices(sensor, geometry, rays.largestSecant),
  ].filter((notice) => typeof notice === 'object');
}
