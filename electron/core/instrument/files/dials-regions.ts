// The untrusted regions of dials.generate_mask's parameters. Each counts pixels from the corner of its own panel.
import { warning, type Notice } from '../../../model/notice.ts';
import type { MaskShape } from '../../../model/recipe/mask.ts';
import { parseDecimal } from '../../../model/text/decimal.ts';
import { listed } from '../../../model/text/words.ts';
import type { PixelBox } from '../../base/native/distortion.ts';
import { faultAt, faultIn, quoted } from './faults.ts';

export interface UntrustedRegion {
  panel: number;
  /** With none, it is the whole panel. */
  shapes: MaskShape[];
}

const panelKey = 'Fiducial_panel';
/** A comment that says where a panel lies in the frames' array. */
export const panelRemark = ({ top, left, height, width }: PixelBox): string =>
  `# ${panelKey} ${top} ${left} ${height} ${width}`;

export const remarkedPanels = (text: string): PixelBox[] =>
  [...text.matchAll(new RegExp(`${panelKey} (\\d+) (\\d+) (\\d+) (\\d+)`, 'gi'))].map((found) => {
    const [, top = 0, left = 0, height = 0, width = 0] = found.map(Number);
    return { top, left, height, width };
  });

/** Undefined if the numbers do not suit the key. */
function shapeOf(key: string, values: number[]): MaskShape | undefined {
  const [a = 0, b = 0, c = 0, d = 0] = values;
  if (key === 'rectangle' && values.length === 4)
    return { kind: 'rectangle', left: a, width: Math.max(0, b - a), top: c, height: d - c };
  if (key === 'circle' && values.length === 3) {
    // DIALS measures from a pixel's first corner, and leaves out one that lies on the circle.
    const radius = c - 1e-6;
    return { kind: 'ellipse', left: a + 0.5 - radius, top: b + 0.5 - radius, height: 2 * radius, width: 2 * radius };
  }
  if (key === 'pixel' && values.length === 2) return { kind: 'rectangle', top: a, left: b, height: 1, width: 1 };
  if (key !== 'polygon' || values.length < 6 || values.length % 2 !== 0) return undefined;
  return {
    kind: 'polygon',
    points: values.flatMap((column, at) => (at % 2 === 0 ? { column, row: values[at + 1] ?? 0 } : [])),
  };
}

export function readUntrusted(text: string, file: string): { regions: UntrustedRegion[]; notices: Notice[] } {
  const [regions, scopes, unused]: [UntrustedRegion[], string[], Set<string>] = [[], [], new Set<string>()];
  const isUntrusted = (scope?: string): boolean => /(^|\.)untrusted$/.test(scope ?? '');
  const plain = text.replace(/#.*/g, '').toLowerCase();
  const statement = /(!?[\w.]+)\s*\{|(\})|(!?[\w.]+)[ \t]*=((?:\\\n|[^\n;{}])*)|[^\s;]+/g;
  for (const { 0: all, 1: opened, 2: closed, 3: name, 4: value = '', index } of plain.matchAll(statement)) {
    const refuse = (cause: string): Error => faultAt(file, plain.slice(0, index).split('\n').length, cause);
    const isOff = [...scopes, opened, name].some((each) => each?.startsWith('!'));
    if (opened !== undefined) {
      scopes.push(opened);
      if (isUntrusted(opened) && !isOff) regions.push({ panel: 0, shapes: [] });
      continue;
    }
    if (closed !== undefined && scopes.pop() !== undefined) continue;
    if (name === undefined) throw refuse(`${quoted(all)} is not of the form name = value`);
    const [key = '', scope = scopes.at(-1)] = name.split('.').reverse();
    const words = value.split(/[\s,\\"']+/).filter(Boolean);
    if (isOff || words.join() === 'none') continue;
    if (!isUntrusted(scope)) {
      if (/^(border|d_min|d_max|resolution_range|filter)$/.test(key) && !/^(0|false)$/.test(words.join()))
        unused.add(name);
      continue;
    }
    // With its scope in its name, each line is a region of its own.
    if (name.includes('.')) regions.push({ panel: 0, shapes: [] });
    const [region, values] = [regions.at(-1), words.map((word) => parseDecimal(word) ?? NaN)];
    const shape = values.every((each) => Math.abs(each) < 1e9) ? shapeOf(key, values) : undefined;
    if (region && shape) region.shapes.push(shape);
    else if (region && key === 'panel' && /^\d+$/.test(words.join())) region.panel = Number(words[0]);
    else throw refuse(`${quoted(all)} is no panel, rectangle, circle, polygon or pixel as DIALS takes them`);
  }
  if (scopes.length > 0) throw faultIn(file, 'is cut short: a brace is never closed');
  const said = `is used only for its untrusted regions, and not for ${listed([...unused])}.`;
  return { regions, notices: unused.size > 0 ? [warning('own-mask-unused', said, { file, setting: 'mask' })] : [] };
}
