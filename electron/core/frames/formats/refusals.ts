import { FiducialError } from '../../../model/errors.ts';

export const unsupported = (file: string, cause: string): FiducialError =>
  new FiducialError('unsupported-file', `${file}: ${cause}.`);
export const damaged = (file: string, cause: string): FiducialError =>
  new FiducialError('unreadable-file', `${file}: ${cause}.`);
