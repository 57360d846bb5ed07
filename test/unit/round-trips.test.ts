// Whatever is exported is read back, and what a format cannot hold is approached as closely as it can be.
import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { formatSpline } from '../../electron/core/instrument/distortion/spline-file.ts';
import { exportFormats, formatsWith } from '../../electron/model/exports.ts';
import { panelSchema } from '../../electron/model/geometry/detector.ts';
import { withoutParallax } from '../../electron/model/geometry/geometry.ts';
import { warning } from '../../electron/model/notice.ts';
import {
  anglesOf,
  badIn,
  exported,
  gathered,
  imported,
  maskWhere,
  missBetween,
  oblong,
  shape,
} from '../support/exchange.ts';
import { textFile } from '../support/fixtures.ts';
import { read } from '../support/geometry-files.ts';

const formats = exportFormats.filter((format) => format !== 'jungfrau');
/** A ring, an L, a whole row, lone pixels and two corners. */
const mask = maskWhere(
  (row, column) =>
    Math.abs(Math.hypot(row - 50, column - 100) - 20) < 3 ||
    (column === 5 && row < 12) ||
    (row === 11 && column >= 5 && column < 10) ||
    row === 128 ||
    (row * shape[1] + column) % 997 === 0 ||
    (row === shape[0] - 1 && column === shape[1] - 1),
);
const bad = badIn({ mask });

const withModules = (geometry, adjustment) => {
  const panels = [0, 1, 2, 3].map((at) =>
    panelSchema.parse({
      top: 75 * (at >> 1),
      left: 106 * (at & 1),
      height: 75,
      width: 105,
      adjustment: adjustment(at),
    }),
  );
  return { ...geometry, detector: { ...geometry.detector, panels } };
};
const withGap = mask.map((value, at) => value | Number(at % shape[1] === 105));

describe.each(formats)('an export for %s', (format) => {
  const settings = [{}, ...(formatsWith.flipRows.includes(format) ? [{ flipRows: true }] : [])];

  it("gives back each pixel's 2θ, the wavelength and the mask, in every orientation", async () => {
    const poses = [{}, { Rot1: -0.9, Rot2: 0.5, Rot3: -2.6 }, { Rot1: 0, Rot2: 0, Rot3: 0 }];
    for (const geometry of [1, 2, 3, 4].flatMap((orientation) => poses.map((pose) => oblong({ orientation }, pose)))) {
      for (const chosen of settings) {
        const { files } = await exported({ geometry, mask }, format, chosen);
        const back = await imported(files.geometry, files.mask);
        expect(missBetween({ geometry }, back)).toBeLessThan(1e-3);
        expect(back.geometry.detector.pixelSize).toEqual([2e-4, 1.5e-4].map((size) => expect.closeTo(size, 12)));
        expect(back.geometry.beam.wavelength / 5e-11).toBeCloseTo(1, 9);
        expect(badIn(back)).toEqual(bad);
      }
    }
  });

  it('keeps the azimuth too, unless it declares that lost', async () => {
    const geometry = oblong({ orientation: { gsas2: 3, imaged11: 1 }[format] ?? 2 });
    const { files, lost } = await exported({ geometry }, format);
    const [ours, theirs] = [anglesOf({ geometry }), anglesOf(await imported(files.geometry))];
    const isKept = ours.azimuth.every((angle, at) => Math.cos(angle - theirs.azimuth[at]) > 1 - 1e-8);
    expect([isKept, lost.length]).toEqual(format === 'fit2d' ? [false, 1] : [true, 0]);
  });

  it('says again that it was doubtful', async () => {
    const notices = [warning('doubtful', 'Only one ring was found.')];
    const { files } = await exported({ geometry: oblong(), notices }, format);
    const said = read(files.geometry, shape).notices.find(({ code }) => code === 'doubtful');
    expect(said?.text).toContain('Only one ring was found.');
  });
});

it.each([
  ['dials', 'maskPickle'],
  ['dials', 'mask'],
  ['dials', 'geometry'],
  ['xds', 'geometry'],
])("%s's %s file serves as a mask alone, for one panel or four", async (format, role) => {
  for (const geometry of [oblong(), withModules(oblong(), (at) => ({ shiftRow: at }))]) {
    const { files } = await exported({ geometry, mask: withGap }, format);
    expect(badIn(await gathered(geometry, { file: files[role] }))).toEqual(badIn({ mask: withGap }));
  }
});

it.each(['hexrd', 'xds'])('%s gives back moved and tilted modules, each with its mask', async (format) => {
  const geometry = withModules(oblong({ orientation: 2 }), (at) => ({
    shiftRow: at,
    rotation: at / 99,
    tiltRows: at / 50,
  }));
  const { files, lost } = await exported({ geometry, mask: withGap }, format);
  const back = await imported(files.geometry);
  expect([lost, badIn(back)]).toEqual([[], badIn({ mask: withGap })]);
  expect(missBetween({ geometry }, back, withGap)).toBeLessThan(1e-3);
  expect(anglesOf(back).azimuth[0]).toBeCloseTo(anglesOf({ geometry }).azimuth[0], 6);
});

describe('what a format cannot hold', () => {
  const knots = (end: number) => [0, 0, 0, 0, end, end, end, end];
  /** Mostly a shift and a stretch, which a plain geometry can follow. */
  const surface = (along: (x: number, y: number) => number) => ({
    ...{ xKnots: knots(shape[1]), yKnots: knots(shape[0]) },
    coefficients: Array.from({ length: 16 }, (_, at) => 3 + along(at >> 2, at & 3) + 0.3 * Math.sin(5 * at)),
  });
  const spline = textFile(
    'wavy.spline',
    formatSpline({
      ...{ region: { left: 0, top: 0, right: shape[1], bottom: shape[0] }, holePitch: 0, pixel1: 2e-4, pixel2: 1.5e-4 },
      ...{ rowShift: surface((_, y) => y / 2), columnShift: surface((x) => 0.7 * x) },
    }),
  );
  const plain = oblong({ orientation: 2 });
  const sensor = { material: 'Si', thickness: 1e-3 };
  const kinds = {
    parallax: [
      oblong({ orientation: 2, sensor }, { version: 3, Parallax: 'True' }),
      ['dioptas', 'crystfel', 'fit2d', 'gsas2', 'hexrd', 'imaged11'],
    ],
    distortion: [
      { ...plain, detector: { ...plain.detector, spline } },
      ['dials', 'xds', 'crystfel', 'gsas2', 'hexrd', 'imaged11'],
    ],
    modules: [
      withModules(plain, (at) => ({ shiftRow: 2 + at / 9, shiftColumn: -1 })),
      ['dioptas', 'fit2d', 'gsas2', 'imaged11'],
    ],
    poses: [withModules(plain, (at) => ({ shiftRow: 2 + at / 9, tiltRows: at / 500 })), ['dioptas', 'gsas2']],
  };
  const cases = Object.entries(kinds).flatMap(([kind, [, lacking]]) => lacking.map((format) => [kind, format]));

  it.each(cases)('%s in %s: the closest plain geometry is written, and the rest declared', async (kind, format) => {
    const ours = { ...(await gathered(kinds[kind][0])), mask: withGap };
    const { files, lost } = await exported(ours, format);
    const { maxErrorPixels: declared } = lost.find(({ what }) => what.includes(kind));
    const left = missBetween(ours, await imported(files.geometry), withGap);
    expect(left).toBeLessThan(missBetween(ours, { geometry: plain }, withGap) / 3);
    expect(declared).toBeGreaterThanOrEqual(left);
    expect(declared).toBeLessThan(3 * left);
  });

  it('masked pixels have no say, in the geometry or in what is declared', async () => {
    const geometry = withModules(plain, (at) => ({ shiftRow: at === 3 ? -9 : 2 }));
    const hidden = maskWhere((row, column) => column === 105 || (row >= 75 && column > 105));
    const { files, lost } = await exported({ geometry, mask: hidden }, 'imaged11');
    expect(lost).toEqual([]);
    expect(missBetween({ geometry }, await imported(files.geometry), hidden)).toBeLessThan(1e-3);
  });

  it.each(['dioptas', 'fit2d'])('%s brings its spline back', async (format) => {
    const ours = await gathered(kinds.distortion[0]);
    expect(missBetween(ours, await imported((await exported(ours, format)).files.geometry))).toBeLessThan(1e-3);
  });

  it('XDS has a parallax of its own, and one that was off stays off', async () => {
    for (const geometry of [kinds.parallax[0], withoutParallax(kinds.parallax[0])]) {
      const back = await imported((await exported({ geometry }, 'xds')).files.geometry);
      expect(missBetween({ geometry }, back)).toBeLessThan(1e-3);
    }
  });

  it('panels that no plane comes near are refused', async () => {
    const geometry = withModules(plain, (at) => ({ tiltRows: at === 0 ? 0.8 : 0, shiftRow: 30 * at }));
    await expect(exported({ geometry }, 'gsas2')).rejects.toThrow(/needs one flat detector, and none comes within 10/);
  });
});

describe('a mask of more shapes than a program can use', () => {
  const large: [number, number] = [600, 700];
  const isBlock = (row: number, column: number) => row > 500 && column > 600;
  const speckled = maskWhere((row, column) => isBlock(row, column) || (row + column) % 2 === 0, large);
  const content = { shape: large, geometry: oblong(), mask: speckled };

  it.each(['xds', 'gsas2'])('keeps its largest patches for %s, and declares the others', async (format) => {
    const { files, lost } = await exported(content, format);
    expect(statSync(files.mask ?? files.geometry).size).toBeLessThan(1e6);
    const back = await imported(files.geometry, files.mask, large);
    const missing = badIn(content).length - badIn(back).length;
    expect(lost.map(({ what }) => what)).toContainEqual(expect.stringMatching(`^${missing} masked pixels`));
    expect(
      back.mask.every((value, at) => (value ? speckled[at] : !isBlock(Math.floor(at / 700) - 1, (at % 700) - 1))),
    ).toBe(true);
    expect(badIn(await gathered(null, { file: files.wholeMask }, large))).toEqual(badIn(content));
  });

  it("is whole in DIALS's pickle, and short in its text files", async () => {
    const { files, notices } = await exported(content, 'dials');
    expect(statSync(files.mask).size + statSync(files.geometry).size).toBeLessThan(2e6);
    expect(notices.map(({ text }) => text).join()).toContain('Only pixels.mask holds the whole mask');
    expect(badIn(await gathered(null, { file: files.maskPickle }, large))).toEqual(badIn(content));
  });
});

describe('the text files work as people save them', () => {
  const ways = {
    'Windows line ends and a byte-order mark': (text: string) => `\ufeff${text.replaceAll('\n', '\r\n')}`,
    'old Mac line ends': (text: string) => text.replaceAll('\n', '\r'),
    'UTF-16': (text: string) => Buffer.from(`\ufeff${text}`, 'utf16le'),
    'blank lines and trailing spaces': (text: string) => `\n\n${text.replaceAll('\n', '  \n\n')}`,
    capitals: (text: string) => text.toUpperCase(),
    'small letters': (text: string) => text.toLowerCase(),
  };
  const texts = {
    gsas2: ['geometry', 'mask'],
    imaged11: ['geometry'],
    xds: ['geometry'],
    fit2d: ['geometry'],
    hexrd: ['geometry'],
    dials: ['mask'],
  };

  it.each(Object.entries(texts))('%s', async (format, roles) => {
    const geometry = oblong();
    const { files } = await exported({ geometry, mask }, format, { flipRows: true });
    const clean = roles.map((role) => readFileSync(files[role], 'utf8'));
    for (const [way, save] of Object.entries(ways)) {
      // YAML's names have their case, in HEXRD too.
      if (format === 'hexrd' && way === 'capitals') continue;
      roles.forEach((role, at) => writeFileSync(files[role], save(clean[at])));
      const back = await imported(files.geometry, files.mask);
      expect(missBetween({ geometry }, back), way).toBeLessThan(1e-3);
      expect(badIn(files.mask ? await gathered(geometry, { file: files.mask }) : back), way).toEqual(bad);
    }
  });
});
