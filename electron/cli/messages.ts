import { noticesOf, sentenceOf, type Notice } from '../model/notice.ts';
import type { Setting } from '../model/settings.ts';

/** What is said of each setting after a message that points to it. */
const flags: Partial<Record<Setting, string>> = {
  frames: '--frames',
  component: '--component red, green or blue, or as FILE::component=green',
  channel: '--channel',
  panelFiles: '--panel-files',
  detector: '--detector',
  darks: '--darks',
  flats: '--flats',
  leftOutDarks: '--leave-out-darks',
  leftOutFlats: '--leave-out-flats',
  exposures: '--exposures',
  partial: 'reduce --partial',
  pedestals: '--pedestals',
  gainOrder: '--gains-in-order',
  doublePixels: '--double-pixels keep',
  flatDark: '--flat-dark',
  flatSense: '--flat-is',
  noise: '--gain',
  binning: '--binning',
  gridScale: '--pitch or --pixel-size',
  keepFlux: 'see --no-keep-flux',
  int32: '--int32',
  warpedPoni: '--out-poni',
  sectors: '--no-azimuth-bins',
  beamPath: '--gas, --window, --beamstop or --sensor-efficiency',
  geometry: '--poni',
  flipPoniRows: '--poni-flip-rows or --no-poni-flip-rows',
  calibrant: '--calibrant',
  wavelength: '--wavelength, in Å',
  pixelSize: '--pixel-size, in µm',
  sensor: '--sensor Si,450',
  lockedDistance: '--poni or --distance',
  anyPyfai: '--any-pyfai',
  mirror: '--mirror or --no-mirror',
  flipRows: '--flip-rows or --no-flip-rows',
  maskRows: '--mask-flip-rows or --no-mask-flip-rows',
  overwrite: '--overwrite',
  refineDistortion: '--refine-distortion',
  picks: '--pick ROW,COL,RING',
  values: '--values TABLE',
  position: '--values, --arm, --stage or --position',
  scan: '--arm or --stage',
  modules: '--refine-modules poses',
  backgroundValues: '--background-values TABLE',
  incidence: '--incidence, in degrees',
  sampleOrientation: '--sample-orientation',
  resume: '--resume',
  roughDistance: '--distance, in mm',
};

/** Where a message has the setting's own name as its subject. */
const subjects: Partial<Record<Setting, RegExp>> = { int32: /(?<=^|: )int32(?= )/ };

/** Names the flag as the subject, or else at the end of the last sentence. */
export function withFlag(text: string, { setting, value }: Pick<Notice, 'setting' | 'value'>): string {
  const flag = setting && flags[setting];
  const subject = setting && subjects[setting];
  if (flag && subject?.test(text)) return text.replace(subject, flag);
  return flag ? `${text.replace(/\.$/, '')} (${flag}${value === undefined ? '' : ` ${value}`}).` : text;
}

export const textOf = (notice: Notice): string => withFlag(sentenceOf(notice), notice);

/** As scripts get them. */
export function noticesAsJson(notices: Notice[]): { notices: Notice[]; warnings: string[] } {
  const worded = noticesOf(notices).map((notice) => ({ ...notice, text: textOf(notice) }));
  return { notices: worded, warnings: worded.filter(({ severity }) => severity !== 'note').map(({ text }) => text) };
}
