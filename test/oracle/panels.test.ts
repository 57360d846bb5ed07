import { readFileSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { formatRecipe, parseWork } from '../../electron/core/base/files/recipe-file.ts';
import { native } from '../../electron/core/base/native/addon.ts';
import { countLayers } from '../../electron/core/correct/masks/layers.ts';
import { Preparer } from '../../electron/core/correct/preparer.ts';
import { openSeries } from '../../electron/core/frames/series/series.ts';
import { polarizationMap, solidAngleMap } from '../../electron/core/instrument/placement/angle-maps.ts';
import { arcsOf, traceGuides } from '../../electron/core/instrument/placement/guides.ts';
import { placementOf } from '../../electron/core/instrument/placement/placement.ts';
import {
  pointOfRay,
  pointOnPanel,
  positionAt,
  positionOf,
  twoThetaAt,
} from '../../electron/core/instrument/placement/positions.ts';
import { binCentres } from '../../electron/model/units/radial-units.ts';
import { fiducial, fiducialJson } from '../support/cli.ts';
import { imageFile, textFile } from '../support/fixtures.ts';
import { readAll } from '../support/frames.ts';
import {
  centroidNear,
  everything,
  modelOf,
  relative,
  rightAngle,
  shaped,
  cornerTable,
  thickSensor,
  worstError,
} from '../support/panels.ts';
import { root, scratch } from '../support/paths.ts';
import { inputs, recipeFrom } from '../support/series.ts';

const model = modelOf(rightAngle);
const { shape, panels } = rightAngle.detector;
const [roof, front] = panels;
const radians = (degrees) => (degrees * Math.PI) / 180;

const sizes = (count) => Array(count).fill(2e-4);
const written = (geometry, settings = {}) => ({ series: { files: [model.frames] }, geometry, ...settings });
const parsed = (geometry) => recipeFrom(written(geometry)).geometry;
const prepare = (geometry, settings = {}) => new Preparer().prepare(recipeFrom(written(geometry, settings)));
const withDetector = (changes) => ({ ...rightAngle, detector: { ...rightAngle.detector, ...changes } });
const withFront = (changes) => withDetector({ panels: [roof, { ...front, ...changes }] });
const recipeFile = (...parts) => textFile('recipe.json', JSON.stringify({ version: 2, ...written(...parts) }));

function positionsOf(geometry) {
  const [rows, columns] = geometry.detector.shape;
  const placement = placementOf(parsed(geometry), [rows, columns]);
  const pixels = Array.from({ length: rows * columns }, (_, at) => [Math.floor(at / columns), at % columns]);
  return pixels.flatMap(([row, column]) => positionAt(placement, row, column));
}

describe('the example in the manual', () => {
  const page = readFileSync(join(root, 'docs/detectors.md'), 'utf8');
  const cwd = dirname(model.frames);
  const recipe = /```json\n([^`]*)```/.exec(page)[1];
  const [integrate, forDials] = [...page.matchAll(/^\$ fiducial (.*)$/gm)].map(([, line]) => line.split(' '));
  textFile('two-panels.json', recipe, cwd);

  it('integrates simulated rings on two panels at right angles to their 2θ', async () => {
    expect(JSON.parse(recipe).geometry).toEqual(rightAngle);
    const { out } = fiducialJson([...integrate, '--device', 'cpu'], { cwd });
    const intensity = await readAll(openSeries(inputs(`${out}::/entry/data/intensity`)));
    const rings = model.rings.filter((angle) => angle < 108);
    const found = rings.map((angle) => centroidNear(angle, intensity, binCentres([5, 110], 2100), model.background));
    expect(worstError(found, rings)).toBeLessThan(0.01);
    expect(rings.at(-1)).toBe(106);
  });

  it('exports the same from the recipe and from a saved run, whose beam is on the front panel', () => {
    const { files, lost } = fiducialJson(forDials, { cwd });
    const expt = readFileSync(files.geometry, 'utf8');
    expect(lost).toEqual([]);
    expect(JSON.parse(expt).detector[0].panels.map(({ name }) => name)).toEqual(['roof', 'front']);

    fiducialJson([...integrate.with(-1, 'saved.h5'), '--device', 'cpu', '--save', 'corner'], { cwd });
    const ofRun = fiducialJson(['export', 'corner', '--format', 'dials', '--out', scratch()]);
    expect(readFileSync(ofRun.files.geometry, 'utf8')).toBe(expt);
    expect(fiducialJson(['runs', 'show', 'corner']).figures).toMatchObject({
      beamRow: { value: expect.closeTo(264 + 150, 9) },
      beamColumn: { value: expect.closeTo(128, 9) },
    });
  });
});

describe.each([
  ...[1, 2, 3, 4].map((orientation) => [`in orientation ${orientation}`, everything(orientation)]),
  ['with parallax', everything(4, thickSensor)],
  ['with every pixel rule', shaped()],
  ['with every pixel rule, mirrored and with parallax', shaped(2, thickSensor)],
])('nested and adjusted panels on an arm, %s', (_, given) => {
  const { map, polarization } = modelOf(given);
  const [geometry, { shape }] = [parsed(given), given.detector];
  const placement = placementOf(geometry, shape);

  it('lie where NumPy has them, and what is between them lies nowhere', () => {
    // The reference has six digits of the sensor's attenuation.
    expect(worstError(positionsOf(given), map('position'))).toBeLessThan(given.detector.parallax ? 1e-8 : 1e-14);
    const twoTheta = new Float32Array(shape[0] * shape[1]);
    native.fillAngles({ placement, twoTheta });
    expect(worstError(twoTheta, map('twoTheta'))).toBeLessThan(3e-7);
    expect(twoTheta.some((angle) => angle > radians(120))).toBe(true);
  });

  it("have each pixel's own solid angle and polarization", () => {
    const absolute = solidAngleMap(geometry, shape, true);
    // A pixel's centre stands for all of it, which is right to the square of its angle.
    expect(worstError(absolute, map('solidAngle'), relative)).toBeLessThan(3e-5);
    const reference = (2e-4 * 1.5e-4) / placement.distance ** 2;
    const scaled = solidAngleMap(geometry, shape, false).map((value) => value * reference);
    expect(worstError(scaled, absolute, relative)).toBeLessThan(1e-6);
    const divisors = polarizationMap(geometry, shape, { factor: polarization, axisOffset: 0 });
    expect(worstError(divisors, map('polarization'))).toBeLessThan(3e-7);
  });

  it('record a ray in the pixel that has its angles, or in a panel that hides it', () => {
    const [twoTheta, azimuth, position] = ['twoTheta', 'azimuth', 'position'].map(map);
    const shares = given.detector.panels.map(({ top, left }) => {
      const at = (top + 30) * shape[1] + left + 40;
      const { row, column } = pointOfRay(placement, twoTheta[at], azimuth[at]);
      const [met, meant] = [positionAt(placement, row - 0.5, column - 0.5), position.subarray(3 * at, 3 * at + 3)];
      const share = Math.hypot(...met) / Math.hypot(...meant);
      expect(
        worstError(
          met.map((part) => part / share),
          meant,
        ),
      ).toBeLessThan(1e-7);
      return share;
    });
    expect(Math.max(...shares)).toBeLessThan(1 + 1e-5);
    expect(shares.filter((share) => share > 1 - 1e-5).length).toBeGreaterThanOrEqual(3);
  });
});

describe('pixels that are no even grid', () => {
  it.for([{}, thickSensor])('give each ray back to its pixel, and go on beyond their panel: %#', (sensor) => {
    const placement = placementOf(parsed(shaped(4, sensor)), [190, 143]);
    for (const panel of placement.modules) {
      for (const [down, along] of [
        [0.3, 0.4],
        [18.6, 39.2],
        [29.5, 1.5],
        [31.5, 68.7],
        [59.7, 69.6],
        [-2, 20.5],
        [10.5, 72],
      ]) {
        const point = { row: panel.top + down, column: panel.left + along };
        const found = pointOnPanel(placement, panel, positionOf(placement, point, panel));
        expect(found).toEqual({ row: expect.closeTo(point.row, 3), column: expect.closeTo(point.column, 3) });
      }
    }
  });

  it('count the area of larger pixels once, whether or not a flat has evened them out', async () => {
    const widths = sizes(256).with(100, 4e-4);
    const geometry = withFront({ pixels: { kind: 'uneven', heights: sizes(256), widths } });
    const flat = { enabled: true, file: imageFile('float32', shape, (at) => (at % 256 === 100 ? 2 : 1)) };
    for (const settings of [{}, { flat }]) {
      const { maps } = await prepare(geometry, { solidAngle: { enabled: true }, ...settings });
      const divisor = (column) => maps.divisors.reduce((all, { values }) => all * values[400 * 256 + column], 1);
      expect(divisor(100) / Math.sqrt(divisor(99) * divisor(101))).toBeCloseTo(2, 3);
    }
  });

  it('read a table again when its file has been replaced', async () => {
    const pixels = cornerTable([256, 256]);
    const [preparer, recipe] = [new Preparer(), recipeFrom(written(withFront({ pixels })))];
    expect((await preparer.prepare(recipe)).maps.mask[267 * 256 + 4]).not.toBe(0);
    rmSync(pixels.file);
    cornerTable([6, 7], pixels.file);
    await expect(preparer.prepare(recipe)).rejects.toThrow(/is 6 × 7 × 4 × 3/);
  });
});

it.for([1, 2, 3, 4])('a frame that restates a rectangle moves no pixel in orientation %i', (orientation) => {
  const box = { top: 3, left: 5, height: 4, width: 6, adjustment: { shiftRow: 1, rotation: 0.1, shiftNormal: 1e-3 } };
  const frame = { origin: [3 * 2e-4, 5 * 1.5e-4, 0], rowAxis: [1, 0, 0], columnAxis: [0, 1, 0] };
  const [onPlane, framed] = [box, { ...box, frame }].map((panel) =>
    placementOf(parsed(everything(orientation, { panels: [panel] })), [125, 143]),
  );
  expect(worstError(positionAt(framed, 6, 9), positionAt(onPlane, 6, 9))).toBeLessThan(1e-15);
  expect([onPlane, framed].map((placement) => Number.isNaN(twoThetaAt(placement, 0, 0)))).toEqual([false, true]);
});

it.for([90, -90, 150])('an arm at %i° lifts the pixel that was in the beam to that angle', (position) => {
  const motions = [{ kind: 'arm', value: 'tth', axis: [0, 1, 0], scale: Math.PI / 180, position }];
  const pose = { ...rightAngle.pose, poni1: 1e-4, poni2: 1e-4, motions };
  const placement = placementOf(parsed({ ...withDetector({ panels: [] }), pose }), shape);
  const [sine, cosine] = [Math.sin(radians(position)), Math.cos(radians(position))];
  expect(worstError(positionAt(placement, 0, 10), [0.04 * sine, 0.002, 0.04 * cosine])).toBeLessThan(1e-15);
});

describe('rays and rings', () => {
  const placement = placementOf(parsed(rightAngle), shape);

  it('meet the nearer of two panels, or none', () => {
    const nearer = { ...roof, frame: { ...front.frame, origin: [0.01, -0.0256, -0.01] } };
    for (const both of [
      [nearer, front],
      [front, nearer],
    ]) {
      expect(pointOfRay(placementOf(parsed(withDetector({ panels: both })), shape), 0, 0).row).toBeCloseTo(50, 9);
    }
    expect(pointOfRay(placement, radians(60), radians(-90))).toBeUndefined();
  });

  it('are drawn as an arc on each panel, with no line from one to the other', () => {
    const arcs = arcsOf(placement, radians(40));
    expect(new Set(arcs.map((arc) => [...new Set(arc.map(({ row }) => row < 260))].join()))).toEqual(
      new Set(['true', 'false']),
    );
    const angles = arcs.flat().map(({ row, column }) => twoThetaAt(placement, row - 0.5, column - 0.5));
    expect(Math.max(...angles.map((angle) => Math.abs(angle - radians(40))))).toBeLessThan(1e-12);
  });

  it('guide the eye to the geometry that fits', () => {
    const wrong = withFront({ adjustment: { shiftRow: 10 } });
    const [right, other] = traceGuides([rightAngle, wrong].map(parsed), shape, Float32Array.from(model.map('counts')));
    expect(right.ringShare).toBeGreaterThan(other.ringShare + 0.1);
    expect(right.rings).toHaveLength(6);
    for (const [[{ row, column }]] of right.rings) {
      const angle = twoThetaAt(placement, row - 0.5, column - 0.5);
      expect(Math.min(...model.rings.map((ring) => Math.abs(radians(ring) - angle)))).toBeLessThan(radians(0.2));
    }
  });
});

describe('masks', () => {
  const setIn = (mask, isSet = Boolean) => [...mask.keys()].filter((at) => isSet(mask[at]));
  const isGap = (at) => at >= 256 * 256 && at < 264 * 256;
  const beyondGaps = ({ maps }) => setIn(maps.mask).filter((at) => !isGap(at));

  it('have the pixels in no panel as gaps, which nothing frees', async () => {
    const shapes = [{ kind: 'rectangle', top: 0, left: 0, height: 520, width: 256, unmask: true }];
    const { maps, rules } = await prepare(rightAngle, { mask: { shapes } });
    expect(setIn(maps.mask)).toEqual(setIn(model.map('twoTheta'), Number.isNaN));
    expect(countLayers(maps.mask)).toContainEqual({ layer: 'gaps', pixels: 8 * 256 });
    expect(rules.masked).toEqual(['the pixels that lie in no panel', 'the drawn shapes']);
  });

  it.for([
    ['2th_deg', 35, 95, (angle) => (angle * 180) / Math.PI],
    ['q_A^-1', 8, 9.5, (angle) => 4 * Math.PI * Math.sin(angle / 2)],
  ])('take a range of %s on both sides of 90°', async ([unit, from, to, measure]) => {
    const prepared = await prepare(rightAngle, { mask: { rules: [{ kind: 'range', unit, from, to }] } });
    const expected = setIn(model.map('twoTheta').map(measure), (value) => value >= from && value <= to);
    expect(beyondGaps(prepared)).toEqual(expected);
  });

  it('find a spot on each panel among the rings, and the edges of each panel', async () => {
    const [counts, spots] = [model.map('counts'), [40 * 256 + 100, 300 * 256 + 30]];
    const series = { files: [imageFile('float32', shape, (at) => counts[at] + (spots.includes(at) ? 5000 : 0))] };
    const corrections = { solidAngle: { enabled: true }, polarization: { enabled: true, factor: model.polarization } };
    const outliers = await prepare(rightAngle, { series, ...corrections, mask: { rules: [{ kind: 'outliers' }] } });
    expect(beyondGaps(outliers)).toEqual(spots);
    const edges = await prepare(rightAngle, { mask: { rules: [{ kind: 'moduleEdges', width: 1 }] } });
    expect(beyondGaps(edges)).toHaveLength(2 * (256 ** 2 - 254 ** 2));
  });

  it("take each panel's own, and follow its file", async () => {
    const file = join(scratch(), 'front.h5');
    const [preparer, geometry] = [new Preparer(), withFront({ left: 6, width: 250, mask: file })];
    for (const row of [2, 7]) {
      rmSync(file, { force: true });
      imageFile('uint8', [256, 250], (at) => Number(at === row * 250 + 5), file);
      const prepared = await preparer.prepare(recipeFrom(written(geometry)));
      expect(beyondGaps(prepared).filter((at) => at % 256 >= 6)).toEqual([(264 + row) * 256 + 11]);
      expect(prepared.files).toContain(file);
    }
  });
});

it("takes a detector's markers after the recipe's own, and before the header's", async () => {
  const keys = '{\nHeaderID = EH:1 ;\nDataType = UnsignedByte ;\nDim_1 = 4 ;\nDim_2 = 1 ;\nDummy = 7 ;\n';
  const series = { files: [textFile('frame.edf', `${keys.padEnd(510)}}\n0123`)] };
  const boundsOf = async (markers, settings = {}) => {
    const geometry = withDetector({ shape: null, panels: [], markers });
    const { errorRanges, validHigh } = (await prepare(geometry, { series, ...settings })).validity;
    return [errorRanges.map(({ low }) => low), validHigh];
  };
  const markers = { dummy: 0, saturation: 100 };
  const own = { dummy: { enabled: true, value: 9, delta: 0 }, saturation: { enabled: true, value: 200 } };
  expect(await boundsOf({})).toEqual([[7], 254]);
  expect(await boundsOf(markers)).toEqual([[0], 100]);
  expect(await boundsOf(markers, own)).toEqual([[9], 200]);
  expect(await boundsOf(markers, { markers: 'none' })).toEqual([[], 100]);
});

const stored = [
  withFront({ pixels: { kind: 'uneven', heights: sizes(256), widths: sizes(256) } }),
  withFront({ pixels: { kind: 'cylinder', radius: 0.1, along: 'rows' } }),
  withFront({ pixels: { kind: 'corners', file: model.frames, dataset: '/c' } }),
  withFront({ top: 0, part: 1 }),
];

it('stores and reads back every kind of panel', () => {
  for (const geometry of [everything(2, thickSensor), ...stored]) {
    const recipe = recipeFrom(written(geometry));
    const text = formatRecipe(recipe);
    expect(JSON.parse(text).geometry).toMatchObject(geometry);
    expect(parseWork(text, 'recipe.json').recipe).toEqual(recipe);
  }
});

describe('what cannot be right is refused with the reason', () => {
  const group = (name, parent) => ({ name, group: parent, frame: front.frame });
  const stage = { kind: 'stage', value: 'z', axis: [0, 0, 1], scale: 1e-3, position: -50 };
  function expectRefusal(geometry, reason, command = 'integrate', ...flags) {
    const args = [command, '--recipe', recipeFile(geometry), '--out', join(scratch(), 'out'), ...flags];
    const { status, stderr } = fiducial(command === 'export' ? args : [...args, '--device', 'cpu']);
    expect([status, stderr]).toEqual([2, expect.stringMatching(reason)]);
  }

  it.for([
    [withFront({ top: 0, part: 1 }), /2 images of 256 × 256 pixels \(roof and front\), but the frames are one image/],
    [withFront({ pixels: cornerTable([6, 7]) }), /corners is 6 × 7 × 4 × 3, but its panel needs 256 × 256 × 4 × 3/],
    [
      withFront({ pixels: { kind: 'cylinder', radius: 0.005, along: 'rows' } }),
      /goes round its cylinder more than once/,
    ],
    [withFront({ top: 250 }), /panel “roof” and panel “front” overlap in the array, from row 250, column 0/],
    [withFront({ top: 265, name: null }), /panel 2 lies outside the frames/],
    [withFront({ group: 'bank' }), /“front” is in the group “bank”, which the detector does not have/],
    [withDetector({ groups: [group('a', 'b'), group('b', 'c'), group('c', 'b')] }), /group “b” lies within itself/],
    [withDetector({ groups: [group('a'), group('a')] }), /two groups named “a”/],
    [withFront({ frame: { ...roof.frame, origin: [0, 0.01, 0] } }), /“front” lies in a plane through the sample/],
    [withFront({ adjustment: { shiftNormal: -0.05 } }), /“front” .* has been moved past it/],
    [withFront({ frame: { ...roof.frame, rowAxis: [0, 0.1, 1] } }), /panels:1:frame: has axes that are not at right/],
    [
      withFront({ pixels: { kind: 'uneven', heights: sizes(3), widths: sizes(256) } }),
      /256 × 256 pixels, but 3 heights/,
    ],
    [withFront({ mask: model.frames }), /mask is 520 × 256 pixels, but its panel is 256 × 256/],
    [{ ...rightAngle, pose: { ...rightAngle.pose, motions: [stage] } }, /stage takes the detector's plane/],
  ])('in a detector: %#', ([geometry, reason]) => expectRefusal(geometry, reason));

  it.for([
    [/has free panels, on which a ring has no one radius/, 'integrate', '--unit', 'r_mm'],
    [/poses of their own\. The warp needs one flat detector/, 'warp', '--project'],
    [/poses of their own\. Dioptas needs one flat detector/, 'export', '--format', 'dioptas'],
    [/poses of their own\. FIT2D needs one flat detector/, 'export', '--format', 'fit2d'],
  ])('by a job: %s', ([reason, ...command]) => expectRefusal(rightAngle, reason, ...command));

  it('by XDS, for two sizes of pixel', () => {
    const geometry = withFront({ pixels: { kind: 'grid', size: [1e-4, 1e-4] } });
    expectRefusal(geometry, /XDS has one size for all its segments/, 'export', '--format', 'xds');
  });
});
