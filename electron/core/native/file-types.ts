import type { Dtype } from '../../contract/series.ts';

export const arrayTypes = {
  int8: Int8Array,
  uint8: Uint8Array,
  int16: Int16Array,
  uint16: Uint16Array,
  int32: Int32Array,
  uint32: Uint32Array,
  float32: Float32Array,
  int64: BigInt64Array,
  uint64: BigUint64Array,
  float64: Float64Array,
} satisfies Record<Dtype, unknown>;
export type Pixels = (typeof arrayTypes)[Dtype]['prototype'];

export interface FrameLayout {
  dtype: Dtype;
  rows: number;
  columns: number;
}

export type FrameSource =
  | { kind: 'raw'; offset: number; stride: number; bigEndian: boolean }
  | { kind: 'hdf5'; dataset: string }
  | { kind: 'tiff'; directoryOffset: number }
  | { kind: 'memory'; frames: Pixels };

/** Frames `first` to `first + count - 1` of one source. */
export interface FrameRun {
  file: string;
  source: FrameSource;
  first: number;
  count: number;
}

/** Where frames lie, without their pixels. Native code reads and decodes them. */
export interface FramePlan extends FrameLayout {
  runs: FrameRun[];
}

export interface Hdf5Location {
  file: string;
  dataset: string;
}

export interface Hdf5Node {
  isGroup: boolean;
  /** The same for every path to one object. */
  identity: string;
  shape: number[];
  /** Absent unless this is a dataset of plain numbers. */
  dtype?: Dtype;
  attributes: Partial<Record<string, (number | string)[]>>;
  /** Empty unless this is a dataset of a few values. */
  values: (number | string)[];
}

export interface VirtualSource extends Hdf5Location {
  firstFrame: number;
  lastFrame: number;
  /** Absent where the mapping is unlimited. */
  points?: number;
  sourceFramesNeeded: number;
}

export interface Hdf5File {
  links(group: string): { name: string; external?: Hdf5Location }[];
  node(path: string): Hdf5Node | undefined;
  storage(path: string): { undecodableFilters: number[]; unwrittenFrames: number[]; virtualSources?: VirtualSource[] };
  close(): void;
}

export type Hdf5Dataset = { path: string } & (
  { text: string } | { dtype: Dtype; shape: number[]; data?: Pixels; compress?: boolean }
);

/** Numbers are written as float64, or as `dtype`; one that is not in a list is a scalar. */
export type Hdf5Attribute = { path: string; name: string } & (
  { text: string | string[] } | { value: number | number[]; dtype?: Dtype }
);

/** Groups come into being with what is written in them or on them. A shape of [] is a scalar. */
export interface Hdf5Contents {
  file: string;
  datasets: Hdf5Dataset[];
  attributes: Hdf5Attribute[];
  /** Soft links. */
  links?: { path: string; target: string }[];
}

export interface TiffPage {
  directoryOffset: number;
  rows: number;
  columns: number;
  dtype?: Dtype;
  bitsPerSample: number;
  samplesPerPixel: number;
  compression: number;
  hasCodec: boolean;
  isPreview: boolean;
  /** The file must be at least this long. */
  dataEnd: number;
  /** Present where the pixels lie uncompressed in one piece. */
  plainOffset?: number;
  description: string;
  model: string;
}

export interface TiffContents {
  pages: TiffPage[];
  bigEndian: boolean;
  warnings: string[];
}
