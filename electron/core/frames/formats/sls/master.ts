import { basename, resolve } from 'node:path';
import { z } from 'zod';
import type { Dtype, Header } from '../../../../model/series.ts';
import { parseDecimal } from '../../../../model/text/decimal.ts';
import { existsSync } from '../../../base/files/on-disk.ts';
import { readJson } from '../../../base/files/text.ts';
import type { FrameLayout } from '../../../base/native/file-types.ts';
import { checkLimits, frameBytes } from '../format.ts';
import { damaged, unsupported } from '../refusals.ts';
import { stated } from '../text-header.ts';

const count = z.int().nonnegative();
const pair = z.object({ x: count.positive(), y: count.positive() });
const region = z.object({ xmin: z.number(), xmax: z.number(), ymin: z.number(), ymax: z.number() });
const masterSchema = z.object({
  'Detector Type': z.string(),
  Geometry: pair,
  Pixels: pair,
  'Frames in File': count.optional(),
  'Total Frames': count.optional(),
  'Max Frames Per File': count,
  'Image Size in bytes': count.optional(),
  'Image Size': count.optional(),
  'Dynamic Range': count.default(16),
  'Number of rows': count.optional(),
  'Receiver Roi': region.optional(),
  'Receiver Rois': z.array(region).optional(),
  Exptime: z.string().optional(),
  'Exposure Time': z.string().optional(),
});

const types: Partial<Record<number, Dtype>> = { 8: 'uint8', 12: 'uint16', 16: 'uint16', 24: 'uint32', 32: 'uint32' };
const secondsIn: Partial<Record<string, number>> = { ns: 1e-9, us: 1e-6, ms: 1e-3, s: 1 };

/** What an slsDetector master file says about an acquisition. */
export interface SlsMaster {
  file: string;
  /** In lower case. */
  detector: string;
  /** Of the part of a frame that one port writes. */
  port: FrameLayout;
  /** Of each frame in a port's file. At 12 bits, two pixels share three bytes. */
  portBytes: number;
  portRows: number;
  portColumns: number;
  frames: number;
  framesPerFile: number;
  /** The rows of a module that were read out, where the master says. */
  rowsRead?: number;
  header: Header;
  dataFile(port: number, number: number): string;
}

const dataName = /^(.*)_d(\d+)_f(\d+)_(\d+)\.raw$/;

/** The master that a data file's name points to, if it is there, and that file's number. */
export function masterBeside(file: string): { master: string; number: number } | undefined {
  const [, stem, , number, index] = dataName.exec(file) ?? [];
  const master = `${stem ?? ''}_master_${index ?? ''}.json`;
  return stem !== undefined && existsSync(master) ? { master, number: Number(number) } : undefined;
}

function exposureOf(text = ''): Header['exposure'] {
  const [, value = '', unit = ''] = /^\s*([\d.,e+-]+)\s*(\w+)\s*$/i.exec(text) ?? [];
  return stated((parseDecimal(value) ?? 0) * (secondsIn[unit] ?? 0), 's', 'slsDetector master, exposure time');
}

export function readSlsMaster(file: string): SlsMaster {
  const { data: keys, error } = masterSchema.safeParse(readJson(file, 'an slsDetector master'));
  if (!keys) throw damaged(file, `this slsDetector master has no usable "${error.issues[0]?.path.join('.') ?? ''}"`);
  const [, stem, index] = /^(.*)_master_(\d+)\.json$/.exec(resolve(file)) ?? [];
  if (stem === undefined || index === undefined) {
    throw unsupported(file, `its data files cannot be found, because ${basename(file)} is not NAME_master_N.json`);
  }
  const name = keys['Detector Type'];
  const dtype = types[keys['Dynamic Range']];
  if (!dtype || !/^(jungfrau|eiger|moench|gotthard2|mythen3)$/i.test(name)) {
    throw unsupported(file, `holds ${keys['Dynamic Range']}-bit ${name} data, which are not read`);
  }

  const { Geometry: ports, Pixels: pixels } = keys;
  const [roi] = keys['Receiver Rois'] ?? [keys['Receiver Roi']];
  // A region that is not set holds -1, or that as an unsigned number.
  const length = (whole: number, least = -1, most = -1): number =>
    least >= 0 && most < whole && most >= least ? most - least + 1 : whole;
  const [rows, columns] = [
    length(pixels.y * ports.y, roi?.ymin, roi?.ymax),
    length(pixels.x * ports.x, roi?.xmin, roi?.xmax),
  ];
  checkLimits(file, rows, columns, 1);
  const isCropped = rows * columns < pixels.x * pixels.y * ports.x * ports.y;
  if (isCropped && ports.x * ports.y > 1)
    throw unsupported(file, 'has a receiver region over several ports, which is not read');
  const port = { dtype, rows: rows / ports.y, columns: columns / ports.x };
  const bits = keys['Dynamic Range'];
  if (bits === 12 && port.columns % 2 !== 0) throw damaged(file, `claims ${port.columns} columns of 12-bit pixels`);
  const portBytes = frameBytes(port) * (bits === 12 ? 3 / 4 : 1);
  const size = keys['Image Size in bytes'] ?? keys['Image Size'] ?? portBytes;
  if (!isCropped && size !== portBytes) {
    throw damaged(
      file,
      `gives images of ${size} bytes, which does not fit ${pixels.y} × ${pixels.x} pixels of ${bits} bits`,
    );
  }

  const frames = keys['Frames in File'] ?? keys['Total Frames'] ?? 0;
  checkLimits(file, rows, columns, frames);
  const named = (at: number, number: string): string => `${stem}_d${at}_f${number}_${index}.raw`;
  const framesPerFile = keys['Max Frames Per File'] || frames;
  // Older receivers wrote 12 digits.
  const digits = existsSync(named(0, '0'.repeat(12))) ? 12 : 1;
  return {
    file,
    detector: name.toLowerCase(),
    port,
    portBytes,
    portRows: ports.y,
    portColumns: ports.x,
    frames,
    framesPerFile,
    rowsRead: keys['Number of rows'],
    header: {
      detector: { value: name, source: 'slsDetector master, Detector Type' },
      exposure: exposureOf(keys.Exptime ?? keys['Exposure Time']),
      bitDepth: bits === 12 ? { value: bits, source: 'slsDetector master, Dynamic Range' } : undefined,
    },
    dataFile: (at, number) => named(at, String(number).padStart(digits, '0')),
  };
}
