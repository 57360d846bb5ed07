import { toFailure } from '../../model/errors.ts';

export interface Finding {
  /** A warning names something that works, but not as well as it could. */
  state: 'ok' | 'warning' | 'fault';
  text: string;
  /** What to do about a warning or a fault. */
  advice?: string;
}

export const ok = (text: string): Finding => ({ state: 'ok', text });
export const weakness = (text: string, advice: string): Finding => ({ state: 'warning', text, advice });
export const fault = (text: string, advice: string): Finding => ({ state: 'fault', text, advice });

/** A fault of the program is none of the machine's, and is passed on. */
export function faultFrom(error: unknown, advice: string): Finding {
  const { code, message } = toFailure(error);
  if (code === 'fault') throw error;
  return fault(message, advice);
}

/** For a path in a command that the reader may paste. */
export const forShell = (path: string): string =>
  /^[\w./-]+$/.test(path) ? path : `'${path.replaceAll("'", "'\\''")}'`;
