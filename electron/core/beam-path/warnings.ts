import type { Geometry } from '../../contract/recipe.ts';
import type { BeamObject } from '../../contract/recipe/warp.ts';
import { materialsOf } from './attenuation.ts';
import { coefficientOf, type Rays } from './ray-objects.ts';

type Sensor = Extract<BeamObject, { kind: 'sensor' }>;

const notableDifference = 0.01;
const isSame = (a: string, b: string): boolean => a.toLowerCase() === b.toLowerCase();

function coarseTableWarning(sensor: Sensor, geometry: Geometry, secant: number): string | false {
  if (sensor.table !== 'pyfai' || !materialsOf('elam').some((name) => isSame(name, sensor.material))) return false;
  const efficiency = (table: Sensor['table']): number => {
    const depth = (coefficientOf({ ...sensor, table }, geometry) ?? NaN) * sensor.thickness;
    return Math.expm1(-depth * secant) / Math.expm1(-depth);
  };
  const difference = Math.abs(efficiency('pyfai') / efficiency('elam') - 1);
  return (
    difference > notableDifference &&
    `pyFAI's table of ${sensor.material} is coarse at this energy: Elam's finer one (table=elam) ` +
      `changes the sensor's efficiency by up to ${(100 * difference).toFixed(1)}%.`
  );
}

export function beamPathWarnings(objects: BeamObject[], rays: Rays, geometry: Geometry): string[] {
  const gases = objects.filter((object) => object.kind === 'gas').sort((a, b) => a.from - b.from);
  const overlapping = gases.slice(1).filter(({ from }, i) => from < (gases[i]?.to ?? Infinity));
  const unseen = objects.filter((_, i) => rays.transmissions[i] === null);
  const sensor = objects.find((object) => object.kind === 'sensor');
  const { material = '', thickness } = geometry.sensor ?? {};
  const isOther =
    sensor && thickness && (!isSame(sensor.material, material) || Math.abs(sensor.thickness - thickness) > 1e-6);
  return [
    ...overlapping.map((gas) => `The ${gas.material} of the beam path overlaps the gas before it. Both absorb there.`),
    ...unseen.map(({ kind }) => `A ${kind} of the beam path lies behind the sensor, so it changes no pixel.`),
    isOther && `${geometry.source}: names another sensor than the beam path has.`,
    sensor && coarseTableWarning(sensor, geometry, rays.largestSecant),
  ].filter((warning) => typeof warning === 'string');
}
