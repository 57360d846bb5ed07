import type { Dtype } from '../../../model/series.ts';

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

/** How one frame is stored in a stretch of a file. native/binding/frame_decoders.cpp has the decoders. */
export type Encoding =
  | { codec: 'byteOffset'; md5?: Uint8Array }
  | ({ codec: 'packedCbf'; md5?: Uint8Array; layerRows: number } & Record<
      'isVersion2' | 'isFlat' | 'areLayersIndependent',
      boolean
    >)
  | { codec: 'oxford'; version: number; shortCount: number }
  | { codec: 'readouts' }
  | { codec: 'fits'; stored: Dtype; scale: number; zero: number; blank?: number }
  | { codec: 'spreadsheet'; headerLines: number; characterBytes: number; commaSeparates: boolean }
  | { codec: 'mar345'; overflows: number; packedOffset: number; bigEndian: boolean }
  | ({ codec: 'bruker86' } & Record<'pixelBytes' | 'overflows' | 'slope' | 'intercept', number>)
  | ({ codec: 'bruker100'; pixelBytes: number; underflowBytes: number; baseline: number } & Record<
      'underflows' | 'shortOverflows' | 'longOverflows',
      number
    >)
  | { codec: 'stream'; bigEndian: boolean }
  | { codec: 'bits'; rowBytes: number }
  | { codec: 'columnMajor'; frames: number; bigEndian: boolean }
  | { codec: 'png' };

/** A part of every frame that lies in a file of its own. */
export interface Tile {
  file: string;
  top: number;
  left: number;
  rows: number;
  columns: number;
  flipRows: boolean;
}

export type FrameSource =
  | { kind: 'encoded'; offset: number; length: number; encoding: Encoding }
  | { kind: 'tiles'; offset: number; stride: number; tiles: Tile[]; hasTwelveBits: boolean }
  | { kind: 'raw'; offset: number; stride: number; bigEndian: boolean }
  /** The last `frameAxes` axes make an image. Frame n is image `start + n * step`, counted through the other axes. */
  | { kind: 'hdf5'; dataset: string; frameAxes: number; start: number; step: number }
  /** Panels of equal height, from the top down. Each counts its frames from its own `first`, and null is all zeros. */
  | { kind: 'stack'; panels: (FrameStretch | null)[] }
  | { kind: 'tiff'; directoryOffset: number }
  | { kind: 'memory'; frames: Pixels };

/** What a file says of its frames that may differ from file to file in a series. */
export interface FileFacts {
  exposure?: number;
  distance?: number;
  wavelength?: number;
  beamRow?: number;
  beamColumn?: number;
  armAngle?: number;
  /** What Fiducial has done to them, in words. */
  applied?: string;
  /** The dataset beside the frames that holds their variance. */
  variance?: string;
}

/** Frame n of a source is frame t = n + `shift` of its file. That has image t / `repeat`, or the only one. */
export interface FrameMask {
  images: FramePlan;
  shift: number;
  repeat: number;
  /** The mask is only for those frames where t % `repeat` is this. */
  channel?: number;
}

/** Frames are delivered as `dtype`, with `marker` wherever one of their masks has any of its low 16 bits set. */
export interface Marking {
  storedType: Dtype;
  dtype: Dtype;
  marker: number;
}

/** Frames `first` to `first + count - 1` of one source. */
export interface FrameStretch {
  file: string;
  source: FrameSource;
  /** Native code does not read it. */
  facts?: FileFacts;
  first: number;
  count: number;
  /** Where the source holds `samples` bytes a pixel, of which the one at `index` is wanted. */
  component?: { samples: number; index: number };
  /** Those of its file. They apply only in a plan with a `marking`. */
  masks?: FrameMask[];
}

/** Where frames lie, without their pixels. Native code reads and decodes them. */
export interface FramePlan extends FrameLayout {
  stretches: FrameStretch[];
  marking?: Marking;
}

export interface Hdf5Location {
  file: string;
  dataset: string;
}

export interface Hdf5Node {
  /** That of a dataset to which a link has led out of this one. */
  otherFile?: string;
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

/** `count` blocks along one axis. Either that or `block` may be Infinity. */
export type AxisSelection = Record<'start' | 'stride' | 'count' | 'block', number>;
export type Slab = AxisSelection[];

/** One mapping of a virtual dataset. A selection is the union of its slabs, and no slab means everything. */
export interface Mapping extends Hdf5Location {
  target: Slab[];
  source: Slab[];
}

export interface Hdf5Storage {
  undecodableFilters: number[];
  unwritten: { first: number; count: number }[];
  mappings?: Mapping[];
  /** Plain files that hold its bytes, by names from the working directory. */
  rawFiles: string[];
  /** Where other frames may have their room in the file without ever having been written. */
  spareRoom?: 'anywhere' | 'at the end';
  fillsWithZeros: boolean;
}

export interface Hdf5File {
  links(group: string): { name: string; external?: Hdf5Location }[];
  node(path: string): Hdf5Node | undefined;
  /** All of a dataset. Empty if it is absent, holds no plain numbers or holds more than `most`. */
  numbers(path: string, most: number): Float64Array;
  /** All of a dataset that has as many numbers as `into`. */
  readFloats(path: string, into: Float32Array): void;
  storage(
    path: string,
    frameAxes: number,
    /** Later frames may be absent from `unwritten`. */
    mostFrames: number,
  ): Hdf5Storage;
  /** For `count` images, the samples that differ from the fill value, counted until there are `enough`. Empty if damaged. */
  countWritten(
    images: { dataset: string } & Record<'frameAxes' | 'first' | 'step' | 'count' | 'enough', number>,
  ): Uint32Array;
  close(): void;
}

export interface Hdf5Array {
  path: string;
  dtype: Dtype;
  shape: number[];
  data?: Pixels;
  compress?: boolean;
  /** Makes it a virtual dataset of these, one after the other. */
  sources?: { file: string; dataset: string; frames: number }[];
}

export type Hdf5Dataset = Hdf5Array | { path: string; text: string };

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
  /** The file and its datasets exist, and frames are counted from these on. See native/io/hdf5_output_driver.hpp. */
  continues?: { framesBefore: number; undoLog?: string };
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
  /** Whether the samples of a pixel are red, green and blue. */
  isColour: boolean;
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
  /** Of the whole file. */
  pageCount: number;
  bigEndian: boolean;
  warnings: string[];
}
