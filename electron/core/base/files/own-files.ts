// Tells a job's earlier output by its content, which holds for release 0.1.0, for a copy, and on every file system.
import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { toFailure } from '../../../model/errors.ts';
import { native } from '../native/addon.ts';
import { ifPossible } from './if-possible.ts';

const mostReadBytes = 4 << 20;

/** Empty if the file cannot be read. */
function partOf(file: string, fromEnd: boolean, most = mostReadBytes): string {
  const read = (): string => {
    const [bytes, descriptor] = [Buffer.allocUnsafe(most), openSync(file, 'r')];
    try {
      const position = fromEnd ? Math.max(0, fstatSync(descriptor).size - most) : 0;
      return bytes.toString('latin1', 0, readSync(descriptor, bytes, { position }));
    } finally {
      closeSync(descriptor);
    }
  };
  return ifPossible(read) ?? '';
}

export const startOf = (file: string, most?: number): string => partOf(file, false, most);

/** An entry that another program has added makes it that program's file too. */
function isOwnHdf5(file: string): boolean {
  try {
    const opened = native.openHdf5(file);
    try {
      const namesUs = (path: string): boolean => opened.node(path)?.values[0] === 'Fiducial';
      return opened.links('/').length === 1 && ['/entry/process/program', '/entry_0000/program_name'].some(namesUs);
    } finally {
      opened.close();
    }
  } catch (error) {
    if (toFailure(error).code === 'fault') throw error;
    return false;
  }
}

/** pyFAI saves a geometry by adding it to the end of the file. */
const isOwnPoni = (text: string): boolean =>
  /^# (Calibrated|Written) by Fiducial\b/.test(text) && text.match(/^poni_version:/gm)?.length === 1;

/** pyFAI drops this key when it saves a goniometer. */
const isOwnGoniometer = (text: string): boolean => /^\{\s*"content": "Goniometer[^"]*",\s*"fiducial":/.test(text);

const isOwnPattern = (text: string): boolean =>
  /^((# )?Integrated by Fiducial |(2th_|q\w*_|r_|d_)[^,\n]+,intensity,sigma,count\b)/.test(text);

/** A frame's record of its corrections lies in an EDF's header, and may follow a TIFF's pixels. */
const isOwnFrame = (file: string, start: string): boolean =>
  /^(\{|II\*)/.test(start) && (start + partOf(file, true)).includes('FiducialHistory = ');

export function isOwnOutput(file: string): boolean {
  const start = startOf(file);
  return start.startsWith('\x89HDF')
    ? isOwnHdf5(file)
    : isOwnPoni(start) || isOwnGoniometer(start) || isOwnPattern(start) || isOwnFrame(file, start);
}
