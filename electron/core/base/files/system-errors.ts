import { getSystemErrorMap } from 'node:util';
import { FiducialError, type ErrorCode } from '../../../model/errors.ts';

/** Turns a failed system call into an error that names the file. Any other error is passed on. */
export function describeSystemError(error: unknown, code: ErrorCode, file: string, problem: string): unknown {
  const { errno } = error as NodeJS.ErrnoException;
  const cause = errno === undefined ? undefined : getSystemErrorMap().get(errno)?.[1];
  return cause ? new FiducialError(code, `${file}: ${problem} (${cause}).`) : error;
}

export function reading<T>(file: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw describeSystemError(error, 'unreadable-file', file, 'cannot be read');
  }
}

export function writing<T>(file: string, write: () => T): T {
  try {
    return write();
  } catch (error) {
    throw describeSystemError(error, 'cannot-write', file, 'cannot be written');
  }
}
