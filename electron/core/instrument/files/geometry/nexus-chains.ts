// NeXus transformations: each moves a thing within the frame of the one that it depends on.
import { posix } from 'node:path';
import { turnedAbout } from '../../../../model/geometry/motions.ts';
import { lengthOf, scaled, stepped, unit, type Vector } from '../../../../model/geometry/vector.ts';
import type { Hdf5File } from '../../../base/native/file-types.ts';
import { textAttribute } from '../../../frames/formats/hdf5/access.ts';
import { metresIn } from '../../../frames/formats/hdf5/nexus-header.ts';
import { faultIn, quoted } from '../faults.ts';
import { fromMcStas } from './described.ts';

/** In our laboratory's axes. */
export interface Link {
  path: string;
  /** The name of the part of the instrument that it moves. */
  component?: string;
  isRotation: boolean;
  vector: Vector;
  offset: Vector;
  /** Radians or metres for each of its own units. */
  scale: number;
  /** For the first frame, in its own units. */
  value: number;
  /** Whether it has another value for another frame. */
  varies: boolean;
  outer?: Link;
}

const [longestChain, mostValues] = [64, 1 << 24];

const radiansIn = (unit: string): number | undefined =>
  /^(deg|degrees?|°)$/i.test(unit)
    ? Math.PI / 180
    : /^rad(ians?)?$/i.test(unit)
      ? 1
      : /^mrad$/i.test(unit)
        ? 1e-3
        : undefined;

export class Chains {
  private readonly links = new Map<string, Link>();

  constructor(
    private readonly opened: Hdf5File,
    private readonly file: string,
  ) {}

  private vector(path: string, name: string): Vector | undefined {
    const values = this.opened.node(path)?.attributes[name];
    if (!values) return undefined;
    const [x = NaN, y = NaN, z = NaN] = values.map(Number);
    if (values.length !== 3 || !Number.isFinite(x + y + z))
      throw faultIn(this.file, `the ${name} of ${path} is not three numbers`);
    return fromMcStas([x, y, z]);
  }

  private scaleOf(path: string, unit: string | undefined, isAngle: boolean): number {
    const scale = (isAngle ? radiansIn : metresIn)(unit?.trim() ?? '');
    if (scale !== undefined) return scale;
    throw faultIn(
      this.file,
      `${path} needs a unit of ${isAngle ? 'angle' : 'length'}, and has ${unit ? quoted(unit) : 'none'}`,
    );
  }

  at(path: string, depth = 0): Link {
    const { opened, file } = this;
    const node = opened.node(path);
    if (!node) throw faultIn(file, `its detector depends on ${path}, which is not there`);
    const known = this.links.get(node.identity);
    if (known) return known;
    if (depth > longestChain) throw faultIn(file, `its transformations depend on each other in a circle, at ${path}`);
    const text = (name: string): string | undefined => textAttribute(opened, path, name);
    const [values, vector, type] = [
      opened.numbers(path, mostValues),
      this.vector(path, 'vector'),
      text('transformation_type'),
    ];
    const [value = NaN] = values;
    if (!Number.isFinite(value)) throw faultIn(file, `${path} holds no number`);
    if (!vector || (type !== 'rotation' && type !== 'translation')) {
      throw faultIn(file, `${path} needs a vector, and a transformation_type of rotation or translation`);
    }
    const isRotation = type === 'rotation';
    const isStill = values.every((each) => each === 0);
    if (!isStill && lengthOf(vector) === 0) throw faultIn(file, `the vector of ${path} has no direction`);
    const scale = isStill ? 0 : this.scaleOf(path, text('units'), isRotation);
    const offset = this.vector(path, 'offset') ?? [0, 0, 0];
    const offsetUnit = text('offset_units') ?? (isRotation ? undefined : text('units'));
    const next = text('depends_on') ?? '.';
    const beside = posix.resolve(posix.dirname(path), next);
    const link: Link = {
      ...{ path, component: text('equipment_component'), isRotation, scale, value },
      vector: isRotation && !isStill ? unit(vector) : vector,
      offset:
        lengthOf(offset) === 0 ? offset : scaled(offset, this.scaleOf(`the offset of ${path}`, offsetUnit, false)),
      varies: values.some((each) => Math.abs((each - value) * scale) > 1e-7),
      // Some writers leave out the first slash.
      outer:
        next === '.' || next === ''
          ? undefined
          : this.at(opened.node(beside) ? beside : posix.resolve('/', next), depth + 1),
    };
    this.links.set(node.identity, link);
    return link;
  }
}

/** From the innermost to the outermost. */
export const chainFrom = (link: Link | undefined): Link[] => (link ? [link, ...chainFrom(link.outer)] : []);

/** `valueOf` gives where each link stands. */
export function carried(
  chain: Link[],
  start: Vector,
  isPoint: boolean,
  valueOf = (link: Link): number => link.value,
): Vector {
  return chain.reduce((vector, link) => {
    const amount = valueOf(link) * link.scale;
    const turned = link.isRotation ? turnedAbout(link.vector, amount, vector) : vector;
    return isPoint ? stepped(turned, link.offset, 1, link.vector, link.isRotation ? 0 : amount) : turned;
  }, start);
}
