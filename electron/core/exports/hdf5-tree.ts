import type { Hdf5Contents } from '../base/native/file-types.ts';

type Attributes = Record<string, string | number[]>;

const dtypes = {
  Float32Array: 'float32',
  Float64Array: 'float64',
  Uint32Array: 'uint32',
  BigInt64Array: 'int64',
} as const;
type Values = Float32Array | Float64Array | Uint32Array | BigInt64Array;
const shapeOf = (values: number | number[]): number[] => (Array.isArray(values) ? [values.length] : []);

/** Builds the contents of a NeXus file group by group. What is undefined is left out. */
export class Hdf5Tree {
  readonly contents: Hdf5Contents;

  constructor(
    file: string | Hdf5Contents,
    readonly path = '',
  ) {
    this.contents = typeof file === 'string' ? { file, datasets: [], attributes: [] } : file;
  }

  /** Gives the path of the member. */
  annotate(member: string, attributes: Attributes): string {
    const path = `${this.path}/${member}`;
    for (const [name, value] of Object.entries(attributes)) {
      this.contents.attributes.push(typeof value === 'string' ? { path, name, text: value } : { path, name, value });
    }
    return path;
  }

  group(name: string, nxClass: string, attributes: Attributes = {}): Hdf5Tree {
    return new Hdf5Tree(this.contents, this.annotate(name, { NX_class: nxClass, ...attributes }));
  }

  texts(members: Record<string, string | null | undefined>): void {
    for (const [name, text] of Object.entries(members)) {
      if (text) this.contents.datasets.push({ path: `${this.path}/${name}`, text });
    }
  }

  numbers(name: string, values: number | number[] | undefined, attributes: Attributes = {}): void {
    if (values === undefined) return;
    const [path, data] = [this.annotate(name, attributes), Float64Array.from([values].flat())];
    this.contents.datasets.push({ path, dtype: 'float64', shape: shapeOf(values), data });
  }

  integers(name: string, values: number | number[] | undefined): void {
    if (values === undefined) return;
    const data = BigInt64Array.from([values].flat(), BigInt);
    this.contents.datasets.push({ path: `${this.path}/${name}`, dtype: 'int64', shape: shapeOf(values), data });
  }

  array(name: string, shape: number[], data: Values | undefined, attributes: Attributes = {}): void {
    if (data === undefined) return;
    this.contents.datasets.push({
      path: this.annotate(name, attributes),
      dtype: dtypes[data[Symbol.toStringTag]],
      shape,
      data,
      compress: true,
    });
  }
}
