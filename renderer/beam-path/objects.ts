import type { Geometry } from '../../electron/model/geometry/geometry.ts';
import { beamObjectSchema, type BeamObject } from '../../electron/model/recipe/warp.ts';
import type { Header } from '../../electron/model/series.ts';
import { formatNumber } from '../common/format.ts';

type Kind = BeamObject['kind'];

export const kindNames: Record<Kind, string> = {
  gas: 'Gas',
  window: 'Window or filter',
  beamstop: 'Beamstop',
  sensor: 'Sensor',
};

/** `per` is how many of the unit make a metre or a radian. */
export interface Field {
  key: string;
  label: string;
  unit: string;
  per: number;
  least?: number;
  most?: number;
}
const millimetres = { unit: 'mm', per: 1e3, most: 1e6 };
const degrees = { unit: '°', per: 180 / Math.PI };
const thickness = { key: 'thickness', label: 'Thickness', unit: 'µm', per: 1e6, least: 0.001, most: 1e6 };

export function fieldsOf(object: BeamObject): Field[] {
  switch (object.kind) {
    case 'gas':
      return [
        { key: 'from', label: 'From', ...millimetres, least: 0 },
        ...(object.to === null ? [] : [{ key: 'to', label: 'To', ...millimetres, least: 0.001 }]),
      ];
    case 'window':
      if (object.onDetector) return [thickness];
      return [
        thickness,
        { key: 'distance', label: 'Distance', ...millimetres, least: 0 },
        { key: 'tilt', label: 'Tilt', ...degrees, least: -89, most: 89 },
        { key: 'azimuth', label: 'Tilt towards χ', ...degrees },
      ];
    case 'beamstop':
      return [
        { key: 'diameter', label: 'Diameter', ...millimetres, least: 0.001 },
        { key: 'distance', label: 'Distance', ...millimetres, least: 0.001 },
        { key: 'up', label: 'Offset to χ = 90°', ...millimetres, least: -1e6 },
        { key: 'across', label: 'Offset to χ = 0°', ...millimetres, least: -1e6 },
        { key: 'armWidth', label: 'Arm width', ...millimetres, least: 0 },
        { key: 'armAzimuth', label: 'Arm towards χ', ...degrees },
      ];
    case 'sensor':
      return [thickness];
  }
}

export function titleOf(object: BeamObject): string {
  if (object.kind === 'beamstop') return `Beamstop, ${formatNumber(object.diameter * 1e3)} mm`;
  if (object.kind === 'gas') return `Gas: ${object.material}`;
  return `${object.kind === 'sensor' ? 'Sensor' : 'Window'}: ${object.material}, ${formatNumber(object.thickness * 1e6)} µm`;
}

/** The sensor starts as the PONI or the header has it. */
export function newObject(
  kind: Kind,
  { detector: { sensor }, pose: { distance } }: Geometry,
  header: Header,
): BeamObject {
  const named = sensor?.material ?? header.sensorMaterial?.value ?? '';
  const start = {
    gas: { material: 'air' },
    window: { material: 'Kapton', thickness: 25e-6 },
    beamstop: { diameter: 0.003, distance: Number((distance / 2).toPrecision(2)), armWidth: 0.001 },
    sensor: {
      material:
        sensor?.material ?? ['CdTe', 'GaAs'].find((name) => named.toLowerCase().includes(name.toLowerCase())) ?? 'Si',
      thickness: sensor?.thickness ?? header.sensorThickness?.value ?? 450e-6,
    },
  };
  return beamObjectSchema.parse({ kind, ...start[kind] });
}
