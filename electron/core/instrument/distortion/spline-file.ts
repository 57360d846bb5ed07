import { FiducialError } from '../../../model/errors.ts';
import { readText } from '../../base/files/text.ts';
import { splineOrder, type Surface } from './b-spline.ts';

/** A FIT2D spline. Its surfaces give, in pixels, what is added to a position counted from the first pixel's corner. */
export interface Spline {
  region: { left: number; top: number; right: number; bottom: number };
  /** Of the grid that it was measured with, in metres. */
  holePitch: number;
  /** In metres. Axis 1 is rows. */
  pixel1: number;
  pixel2: number;
  columnShift: Surface;
  rowShift: Surface;
}

const title = 'SPATIAL DISTORTION SPLINE INTERPOLATION COEFFICIENTS';
const headings = {
  region: 'VALID REGION',
  sizes: 'GRID SPACING, X-PIXEL SIZE, Y-PIXEL SIZE',
  columnShift: 'X-DISTORTION',
  rowShift: 'Y-DISTORTION',
};
const micrometres = 1e6;

/** Numbers are 14 characters wide, so a negative one touches the one before it. Its sign is enough to part them. */
const fieldsOf = (line: string): string[] => line.split(/\s+|(?<=\d)(?=[+-])/).filter((field) => field !== '');

class SplineSections {
  private readonly lines: string[];

  constructor(
    private readonly file: string,
    text: string,
  ) {
    this.lines = text.split(/\r\n|\r|\n/).map((line) => line.replace(/#.*/s, '').trim().toUpperCase());
  }

  refuse(cause: string, line?: number): FiducialError {
    return new FiducialError('unsupported-file', `${this.file}${line ? `, line ${line}` : ''}: ${cause}.`);
  }

  /** The numbers from a heading to the next one. */
  numbers(heading: string): number[] {
    const start = this.lines.indexOf(heading);
    if (start < 0) throw this.refuse(`has no section ${heading}, so it is not a complete FIT2D spline`);
    if (this.lines.includes(heading, start + 1)) throw this.refuse(`has the section ${heading} twice`);
    const end = this.lines.findIndex((line, at) => at > start && Object.values(headings).includes(line));
    return this.lines.slice(start + 1, end < 0 ? undefined : end).flatMap((line, offset) =>
      fieldsOf(line).map((field, _, fields) => {
        const value = Number(field.replace('D', 'E'));
        // Without its exponent, a number that was cut short would pass for another.
        const isCut = /[ED]/.test(fields[0] ?? '') && !/[ED][+-]?\d\d/.test(field);
        if (/^[+-]?[\d.]+([ED][+-]?\d+)?$/.test(field) && Number.isFinite(value) && !isCut) return value;
        throw this.refuse(`"${field.slice(0, 40)}" in ${heading} is not a complete number`, start + offset + 2);
      }),
    );
  }

  surface(heading: string): Surface {
    const [xCount = 0, yCount = 0, ...values] = this.numbers(heading);
    if (![xCount, yCount].every((count) => Number.isInteger(count) && count >= 2 * splineOrder)) {
      throw this.refuse(`${heading} should start with two counts of knots, each ${2 * splineOrder} or more`);
    }
    const expected = xCount + yCount + (xCount - splineOrder) * (yCount - splineOrder);
    if (values.length !== expected) {
      throw this.refuse(`${heading} holds ${values.length} numbers, but ${xCount} × ${yCount} knots need ${expected}`);
    }
    const [xKnots, yKnots] = [values.slice(0, xCount), values.slice(xCount, xCount + yCount)];
    const rises = (knots: number[]): boolean =>
      knots.every((knot, i) => knot >= (knots[i - 1] ?? knot)) && knots[splineOrder - 1] !== knots.at(-splineOrder);
    if (!rises(xKnots) || !rises(yKnots)) throw this.refuse(`the knots of ${heading} do not rise`);
    return { xKnots, yKnots, coefficients: values.slice(xCount + yCount) };
  }
}

export function parseSpline(text: string, file: string): Spline {
  const sections = new SplineSections(file, text);
  const [left = NaN, top = NaN, right = NaN, bottom = NaN, ...more] = sections.numbers(headings.region);
  if (!(right > left && bottom > top) || more.length > 0) {
    throw sections.refuse(`${headings.region} should be xmin, ymin, xmax and ymax`);
  }
  const sizes = sections.numbers(headings.sizes).map((size) => size / micrometres);
  const [holePitch = NaN, pixel2 = NaN, pixel1 = NaN] = sizes;
  if (!(pixel1 > 0 && pixel2 > 0) || sizes.length !== 3) {
    throw sections.refuse(`${headings.sizes} should be three numbers, with pixel sizes above zero`);
  }
  return {
    region: { left, top, right, bottom },
    ...{ holePitch, pixel1, pixel2 },
    columnShift: sections.surface(headings.columnShift),
    rowShift: sections.surface(headings.rowShift),
  };
}

export function readSpline(file: string): Spline {
  return parseSpline(readText(file, 'a FIT2D spline'), file);
}

/** Five numbers a line, each 14 characters wide, since other programs slice by width. */
function linesOf(values: number[]): string[] {
  const fields = values.map((value) =>
    (Math.abs(value) < 1e-30 ? 0 : value)
      .toExponential(7)
      .replace(/e([+-])(\d+)/, (_, sign: string, digits: string) => `E${sign}${digits.padStart(2, '0')}`)
      .padStart(14),
  );
  return Array.from({ length: Math.ceil(fields.length / 5) }, (_, i) => fields.slice(5 * i, 5 * i + 5).join(''));
}

export function formatSpline({ region, holePitch, pixel1, pixel2, columnShift, rowShift }: Spline): string {
  const section = (heading: string, lines: string[]): string[] => ['', `  ${heading}`, ...lines];
  const surface = ({ xKnots, yKnots, coefficients }: Surface): string[] => [
    [xKnots, yKnots].map(({ length }) => String(length).padStart(6)).join(''),
    ...[xKnots, yKnots, coefficients].flatMap(linesOf),
  ];
  return [
    title,
    ...section(headings.region, linesOf([region.left, region.top, region.right, region.bottom])),
    ...section(headings.sizes, linesOf([holePitch, pixel2, pixel1].map((size) => size * micrometres))),
    ...section(headings.columnShift, surface(columnShift)),
    ...section(headings.rowShift, surface(rowShift)),
    '',
  ].join('\n');
}
