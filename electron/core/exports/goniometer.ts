// pyFAI's goniometer file, which gives a PONI for any position of the arms and stages.
import type { Pose } from '../../model/geometry/geometry.ts';
import type { Notice } from '../../model/notice.ts';
import { noticeComments } from '../base/files/comments.ts';
import { asciiJson, type PyfaiDetectorEntry } from '../instrument/files/poni-writer.ts';
import { goniometerFormulas } from './goniometer-formulas.ts';

/** The formulas grow threefold with each arm, and pyFAI's calculator has room for no more. */
export const mostArms = 4;

const reserved = new Set(
  (
    'dist poni1 poni2 rot1 rot2 rot3 pi sin cos tan sqrt abs exp log arctan2 where sum prod min max real imag complex copy ' +
    'ceil floor round sign and as assert async await break class continue def del elif else except finally for from global ' +
    'if import in is lambda nonlocal not or pass raise return try while with yield False None True'
  ).split(' '),
);

/** A name in Python for each frame value, such as tth for /entry/instrument/tth. */
function positionNames(values: string[]): Map<string, string> {
  const names = new Map<string, string>();
  for (const value of new Set(values)) {
    const word = /[a-z]\w*(?=\W*$)/i.exec(value.replace(/[^\w/]+|_+/g, '_').replace(/_+$/, ''))?.[0] ?? 'pos';
    const isTaken = reserved.has(word) || /^scale\d/.test(word) || [...names.values()].includes(word);
    names.set(value, isTaken ? `pos${names.size + 1}_${word}` : word);
  }
  return names;
}

/** `pose` has the values that pyFAI needs for this detector. */
export function formatGoniometer(
  pose: Pose,
  detector: PyfaiDetectorEntry,
  wavelength: number | null,
  caveats: Notice[],
): string {
  const names = positionNames(pose.motions.map(({ value }) => value));
  const motions = pose.motions.map((motion) => ({ ...motion, value: names.get(motion.value) ?? '', position: null }));
  const amounts = motions.map(({ value, zero }, index) => `scale${index + 1}*${zero ? `(${value} - ${zero})` : value}`);
  const { distance, poni1, poni2, rot1, rot2, rot3 } = pose;
  const parameters = {
    ...{ dist: distance, poni1, poni2 },
    ...(motions.every(({ kind }) => kind === 'stage') && { rot1, rot2, rot3 }),
    ...Object.fromEntries(motions.map(({ scale }, index) => [`scale${index + 1}`, scale])),
  };
  const lists = { param_names: Object.keys(parameters), pos_names: [...names.values()] };
  const json = {
    content: 'Goniometer calibration v2',
    fiducial: {
      comments: noticeComments(caveats, '#'),
      values: Object.fromEntries([...names].map(([value, name]) => [name, value])),
      pose: { ...pose, motions },
    },
    ...{ detector: detector.name, detector_config: detector.config, wavelength: wavelength ?? undefined },
    ...{ param: Object.values(parameters), ...lists },
    trans_function: {
      content: 'GeometryTransformation',
      ...lists,
      ...goniometerFormulas(pose, amounts),
      constants: { pi: Math.PI },
    },
  };
  return `${asciiJson(json, 2)}\n`;
}
