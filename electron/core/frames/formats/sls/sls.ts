import { resolve } from 'node:path';
import { warning, type Notice } from '../../../../model/notice.ts';
import { existsSync } from '../../../base/files/on-disk.ts';
import type { FrameStretch, Tile } from '../../../base/native/file-types.ts';
import { withBytes } from '../file-bytes.ts';
import { frameBytes, madeMask, type Format, type OwnMask, type Stretch } from '../format.ts';
import { damaged } from '../refusals.ts';
import { stretchesByReason } from '../stretches.ts';
import { masterBeside, readSlsMaster, type SlsMaster } from './master.ts';

const frameHeaderBytes = 112;
const jungfrau = { rows: 512, packets: 128 };
const mostDataFiles = 1_000_000;

const strideOf = (master: SlsMaster): number => frameHeaderBytes + master.portBytes;

function portFiles(master: SlsMaster, number: number): string[] {
  return Array.from({ length: master.portRows * master.portColumns }, (_, port) => master.dataFile(port, number));
}

/** What the receiver wrote before each frame of one port. */
function readFrameHeaders(master: SlsMaster, file: string, count: number): { tile: Tile; headers: Buffer[] } {
  const stride = strideOf(master);
  const headers = withBytes(file, (bytes) => {
    bytes.requireLength(count * stride);
    return Array.from({ length: count }, (_, frame) => Buffer.from(bytes.at(frame * stride, 38)));
  });
  const isOnly = master.portRows * master.portColumns === 1;
  const [row = 0, column = 0] = isOnly ? [] : [34, 36].map((offset) => headers[0]?.readUInt16LE(offset));
  if (row >= master.portRows || column >= master.portColumns) {
    throw damaged(file, `places its port at row ${row}, column ${column}, outside the detector`);
  }
  const { rows, columns } = master.port;
  // The two halves of an EIGER module are read out towards each other.
  const flipRows = master.detector === 'eiger' && row % 2 === 0;
  return { headers, tile: { file, top: row * rows, left: column * columns, rows, columns, flipRows } };
}

/** The receiver pads lost packets, so each frame's header is checked. */
function checkedStretches(
  master: SlsMaster,
  number: number,
  count: number,
): { stretches: Stretch[]; notices: Notice[] } {
  const ports = portFiles(master, number).map((file) => readFrameHeaders(master, file, count));
  const tiles = ports.map(({ tile }) => tile);
  const file = master.dataFile(0, number);
  if (new Set(tiles.map(({ top, left }) => `${top} ${left}`)).size < tiles.length) {
    throw damaged(master.file, 'two of its ports claim the same place in the detector');
  }
  const packetsOf = (header: Buffer): number => header.readUInt32LE(12);
  const wholePorts = master.port.columns === 1024 && jungfrau.rows % master.port.rows === 0;
  const expected =
    master.detector === 'jungfrau' && wholePorts
      ? (jungfrau.packets * master.port.rows * (master.rowsRead ?? jungfrau.rows)) / jungfrau.rows ** 2
      : 0;
  // Other detectors' packets vary with the link, so the fullest frame sets the standard. Converters write none.
  const fullest = ports
    .flatMap(({ headers }) => headers)
    .reduce((most, header) => Math.max(most, packetsOf(header)), 0);
  const needed = fullest > 0 ? expected || fullest : 0;

  const reasons = new Map<number, string>();
  for (const { tile, headers } of ports) {
    headers.forEach((header, frame) => {
      if (packetsOf(header) < needed) reasons.set(frame, `${tile.file}: packets were lost`);
      else if (header.readBigUInt64LE() !== ports[0]?.headers[frame]?.readBigUInt64LE()) {
        reasons.set(frame, `${tile.file}: its frame numbers differ from those of the first port`);
      }
    });
  }
  const place = { offset: frameHeaderBytes, stride: strideOf(master) };
  const hasTwelveBits = master.portBytes < frameBytes(master.port);
  const source: FrameStretch['source'] =
    tiles.length === 1 && !tiles[0]?.flipRows && !hasTwelveBits
      ? { kind: 'raw', ...place, bigEndian: false }
      : { kind: 'tiles', ...place, tiles, hasTwelveBits };
  const numbers = ports[0]?.headers.map((header) => Number(header.readBigUInt64LE())) ?? [];
  const dropped = (numbers.at(-1) ?? 0) - (numbers[0] ?? 0) + 1 - count;
  return {
    stretches: stretchesByReason({ file, source, first: 0, count }, reasons),
    notices:
      dropped > 0
        ? [
            warning('frames-dropped', `its frame numbers skip ${dropped} frames, which the receiver did not write.`, {
              file,
            }),
          ]
        : [],
  };
}

function stretchOfFile(master: SlsMaster, number: number): Stretch {
  const count = Math.min(master.framesPerFile, master.frames - number * master.framesPerFile);
  if (count < 1) throw damaged(master.dataFile(0, number), `lies beyond the ${master.frames} frames of ${master.file}`);
  const absent = portFiles(master, number).find((file) => !existsSync(file));
  if (absent) return { count, missing: `${absent}: this data file is missing` };
  return { count, check: () => checkedStretches(master, number, count) };
}

/** A JUNGFRAU that reads fewer rows takes those in the middle of each module. */
function unreadRows({ detector, rowsRead = jungfrau.rows }: SlsMaster, rows: number, columns: number): OwnMask[] {
  if (detector !== 'jungfrau' || rowsRead >= jungfrau.rows || rows % jungfrau.rows !== 0) return [];
  const pixels = new Uint8Array(rows * columns).fill(1);
  for (let middle = jungfrau.rows / 2; middle < rows; middle += jungfrau.rows) {
    pixels.fill(0, (middle - rowsRead / 2) * columns, (middle + rowsRead / 2) * columns);
  }
  return [madeMask(rows, columns, pixels, 'the rows that were not read out')];
}

export const sls: Format = {
  name: 'slsDetector',
  recognises: (bytes) =>
    masterBeside(bytes.file) !== undefined || /^(\xef\xbb\xbf)?\s*\{[^]*"Detector Type"/.test(bytes.text(0, 8192)),

  open({ file }) {
    const beside = masterBeside(file);
    const master = readSlsMaster(beside?.master ?? file);
    const files = Math.ceil(master.frames / master.framesPerFile);
    if (files * master.portRows * master.portColumns > mostDataFiles) {
      throw damaged(master.file, `claims more than ${mostDataFiles} data files`);
    }
    const numbers = beside ? [beside.number] : Array.from({ length: files }, (_, number) => number);
    const stretches = numbers.map((number) => stretchOfFile(master, number));
    const [first] = stretches;
    if (first && 'missing' in first && stretches.every((stretch) => 'missing' in stretch)) {
      throw damaged(master.file, `has no frames (${first.missing})`);
    }
    const [rows, columns] = [master.port.rows * master.portRows, master.port.columns * master.portColumns];
    // The first port's file stands for the others, so that choosing them all gives each frame once.
    const linked = numbers.flatMap((number) => portFiles(master, number)).filter((other) => existsSync(other));
    const standsForOthers = !beside || resolve(file) === linked[0];
    return {
      dtype: master.port.dtype,
      rows,
      columns,
      stretches,
      header: master.header,
      ownMasks: unreadRows(master, rows, columns),
      linkedFiles: standsForOthers ? linked.filter((other) => other !== resolve(file)) : [],
    };
  },
};
