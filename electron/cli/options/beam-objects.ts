import { InvalidArgumentError } from 'commander';
import { beamObjectSchema, type BeamObject } from '../../model/recipe/warp.ts';
import { numberFrom } from '../option-values.ts';

type Kind = BeamObject['kind'];
type Reader = (text: string) => unknown;

const inUnits =
  (perUnit: number): Reader =>
  (text) =>
    numberFrom()(text) / perUnit;
const [millimetres, micrometres, degrees, perCentimetre] = [
  inUnits(1e3),
  inUnits(1e6),
  inUnits(180 / Math.PI),
  inUnits(0.01),
];

/** Each kind's values: the first `required` of them go without their names. */
const syntax: Record<Kind, { required: number; values: Record<string, Reader> }> = {
  gas: { required: 1, values: { material: String, from: millimetres, to: millimetres, mu: perCentimetre } },
  window: {
    required: 2,
    values: {
      ...{ material: String, thickness: micrometres, distance: millimetres, tilt: degrees, azimuth: degrees },
      ...{ mu: perCentimetre, 'on-detector': (text) => text === '' || text },
    },
  },
  beamstop: {
    required: 2,
    values: {
      ...{ diameter: millimetres, distance: millimetres, up: millimetres, across: millimetres },
      ...{ 'arm-width': millimetres, 'arm-azimuth': degrees },
    },
  },
  sensor: { required: 2, values: { material: String, thickness: micrometres, mu: perCentimetre, table: String } },
};

/** Reads one more flag such as `--window Kapton,25,tilt=30`. */
export function beamObjects(kind: Kind): (text: string, before?: BeamObject[]) => BeamObject[] {
  const { required, values } = syntax[kind];
  const names = Object.keys(values);
  const usage = `Write ${names.slice(0, required).join(',').toUpperCase()}, then NAME=VALUE for any of ${names.slice(required).join(', ')}.`;
  return (text, before = []) => {
    const items = text.split(',').map((item) => item.trim());
    if (items.length < required) throw new InvalidArgumentError(usage);
    const fields = items.map((item, i) => {
      const [name = '', value = ''] = i < required && !item.includes('=') ? [names[i], item] : item.split(/=(.*)/s);
      const read = names.includes(name) && values[name];
      if (!read) throw new InvalidArgumentError(usage);
      return [name.replace(/-(.)/, (_, initial: string) => initial.toUpperCase()), read(value)];
    });
    const { data, error } = beamObjectSchema.safeParse({ kind, ...Object.fromEntries(fields) });
    if (data) return [...before, data];
    throw new InvalidArgumentError(`Its ${error.issues[0]?.path.join('')} is missing or out of range. ${usage}`);
  };
}
