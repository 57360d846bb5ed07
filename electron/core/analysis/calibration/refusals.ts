// What every kind of fit says when it gives no geometry, or had to choose its calibrant.
import { FiducialError } from '../../../model/errors.ts';
import { note, warning, type Notice } from '../../../model/notice.ts';
import type { Calibrant } from '../../../model/recipe/calibrant.ts';
import type { Doubt } from './search/verdict.ts';

/** With `canBeAccepted`, the failure lists the doubts, for which the user may still ask for the geometry. */
export function untrustworthy(name: string, doubts: Doubt[], canBeAccepted = false): FiducialError {
  const notices = canBeAccepted ? doubts.map(({ text }) => warning('doubtful', text)) : undefined;
  const { advice = '', setting, choices } = doubts[0] ?? {};
  const value = choices?.join(' or ');
  const message = `${name}: no trustworthy geometry. ${doubts.map(({ text }) => text).join(' ')} ${advice}`;
  return new FiducialError('untrustworthy', message, { file: name, notices, setting, value });
}

/** Five more than a pose has unknowns. */
export const fewestPoints = 10;

export const tooFewPoints = (count: number): Doubt => ({
  text: `Only ${count} points on the rings could be measured.`,
  advice: 'Unmask more of the rings, take back excluded ones, or use a longer exposure.',
  setting: 'mask',
});

export const recognisedNotice = ({ name }: Calibrant): Notice =>
  note('calibrant-chosen', `The rings were recognised as those of ${name}.`, { setting: 'calibrant' });
