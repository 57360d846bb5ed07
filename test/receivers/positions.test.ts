import { describe, expect, it } from 'vitest';
import { planExport, writeExport } from '../../electron/core/exports/export.ts';
import { fromFiles } from '../../electron/core/exports/sources.ts';
import { formatSpline } from '../../electron/core/instrument/distortion/spline-file.ts';
import { parsePoni } from '../../electron/core/instrument/files/poni-reader.ts';
import { panelsOf, placementOf } from '../../electron/core/instrument/placement/placement.ts';
import { holds, positionAt, twoThetaOf } from '../../electron/core/instrument/placement/positions.ts';
import { formatsWith } from '../../electron/model/exports.ts';
import { newMap } from '../../electron/model/recipe/maps.ts';
import { geometryOf, moduleSchema, poniOf } from '../../electron/model/geometry/poni.ts';
import { recipeSchema } from '../../electron/model/recipe.ts';
import { imageFile, poniG, textFile } from '../support/fixtures.ts';
import { scratch } from '../support/paths.ts';
import { wholeFile } from '../../electron/model/input.ts';
import { acrossRay, digestOf, distanceBetween, receive, receivers, type Receiver } from './receivers.ts';

const tolerance = 0.01;
const orientations = [1, 2, 3, 4];
// No length is a multiple of 32, which FIT2D's rows are padded to.
const small = [150, 211];
const tilted = { Distance: 0.05, Poni1: 0.008, Poni2: 0.023, Rot1: 0.1, Rot2: -0.2, Rot3: 0.3 };
const poniWith = (config, values = {}) =>
  parsePoni(poniG({ config: { pixel2: 1.5e-4, ...config }, ...tilted, ...values }), 'g.poni').geometry;

/** Twelve, so that their names must sort as numbers do. */
const modules = [0, 1, 2].flatMap((down) =>
  [0, 1, 2, 3].map((across) => ({
    ...{ top: 52 * down, left: 54 * across, height: 46, width: 49 },
    ...{ shiftRow: 0.7 * across - 1, shiftColumn: 0.4 - 0.9 * down, rotation: 0.002 * (across - 2 * down) },
    shiftNormal: 1e-4 * down * across,
  })),
);

function wavySpline([bottom, right]) {
  const knots = (end) => [0, 0, 0, 0, end / 2, end, end, end, end];
  const surface = (phase) => ({
    ...{ xKnots: knots(right), yKnots: knots(bottom) },
    coefficients: Array.from({ length: 25 }, (_, index) => 2 * Math.sin(index + phase)),
  });
  const layout = { region: { left: 0, top: 0, right, bottom }, holePitch: 2e-3, pixel1: 2e-4, pixel2: 1.5e-4 };
  return textFile('wavy.spline', formatSpline({ ...layout, rowShift: surface(0), columnShift: surface(2) }));
}

const noDistortion = recipeSchema.shape.distortion.parse(undefined);
const displacement = imageFile('float32', small, (i) => Math.sin((i % small[1]) / 40) + i / 20_000);
const sensor = { material: 'Si', thickness: 4.5e-4 };

/** For each kind of detector, one scene in each orientation. */
const kinds = {
  'one panel': (orientation) => ({ geometry: poniWith({ orientation }) }),
  'a steep tilt': (orientation) => ({ geometry: poniWith({ orientation }, { Rot1: -0.9, Rot2: 0.5, Rot3: -2.6 }) }),
  "the catalogue's modules": (orientation) => ({
    shape: [407, 487],
    boxes: [0, 212].map((top) => moduleSchema.parse({ top, left: 0, height: 195, width: 487 })),
    geometry: poniWith({ orientation, pixel1: 1.72e-4, pixel2: 1.72e-4 }, { Detector: 'Pilatus200k' }),
  }),
  'refined modules': (orientation) => ({ geometry: { ...poniWith({ orientation }), modules }, boxes: modules }),
  'a spline': (orientation) => ({
    geometry: poniWith({ orientation }),
    distortion: { ...noDistortion, enabled: true, spline: wavySpline(small) },
  }),
  'a displacement map': (orientation) => ({
    geometry: poniWith({ orientation }),
    distortion: { ...noDistortion, enabled: true, rowDisplacement: wholeFile(displacement) },
  }),
  parallax: (orientation) => ({ geometry: poniWith({ orientation, sensor }, { version: 3, Parallax: 'True' }) }),
};

/** An L, a disc, a corner pixel, a piece of the far edge, and whatever lies between the modules. */
function isMasked([rows, columns], boxes, row: number, column: number) {
  const isInL = (column === 5 && row >= 2 && row < 12) || (row === 11 && column >= 5 && column < 10);
  const isOnEdge = (row === rows - 1 && column === 0) || (column === columns - 1 && row < 7);
  const isInGap = boxes && !boxes.some((box) => holds(box, { row, column }));
  return isInL || isOnEdge || isInGap || Math.hypot(row - 50, column - 100) < 13;
}

async function sceneOf({ shape = small, boxes = undefined, geometry, distortion = noDistortion }) {
  const bad = (i: number) => Number(Boolean(isMasked(shape, boxes, Math.floor(i / shape[1]), i % shape[1])));
  const calibration = await fromFiles({
    shape,
    geometry: geometryOf(geometry),
    distortion,
    mask: wholeFile(imageFile('uint8', shape, bad)),
    flat: newMap.flat(null),
  });
  const placement = placementOf(calibration.geometry, shape, calibration.distortion);
  const corners = (boxes ?? panelsOf(placement)).flatMap(({ top, left, height, width }) =>
    [top, top + height - 1].flatMap((row) => [left, left + width - 1].map((column) => [row, column])),
  );
  const probes = [...corners, [2, 5], [11, 5], [11, 9], [70, 120]];
  return { calibration, shape, probes, ours: probes.map(([row, column]) => positionAt(placement, row, column)) };
}

async function compare(receiver: Receiver, scenes, settings = {}) {
  const exports = [];
  for (const { calibration, shape, probes } of scenes) {
    const draft = planExport(calibration, { format: receivers[receiver].format, ...settings }, scratch());
    exports.push({
      ...(await writeExport(draft, {})),
      shape,
      probes,
      settings,
      pixelSize: calibration.geometry.detector.pixelSize,
    });
  }
  return (await receive(receiver, exports)).map((answer, index) => {
    const { calibration, shape } = scenes[index];
    const { pixel2, distance, wavelength, orientation } = poniOf(calibration.geometry);
    const { format } = receivers[receiver];
    const mayMirror = formatsWith.mirror.includes(format) && (format !== 'imaged11' || calibration.model);
    const getsUsualHand = settings.mirror === undefined && (mayMirror || format === 'hexrd');
    const upward = settings.mirror || (getsUsualHand && orientation === 3) ? -1 : 1;
    const sideways = getsUsualHand && orientation === 1 && (calibration.model || format === 'hexrd') ? -1 : 1;
    const ours = scenes[index].ours.map(([up, across, along]) => [upward * up, sideways * across, along]);
    const isClosest = exports[index].lost.some(({ what }) => what.includes('closest'));
    // The closest geometry is that for the unmasked pixels.
    const counts = ([row, column]) => !isClosest || !calibration.mask[row * shape[1] + column];
    const largest = (error) =>
      Math.max(
        ...ours.map((position, at) => (counts(scenes[index].probes[at]) ? error(position, answer.positions[at]) : 0)),
      ) / pixel2;
    expect(answer.mask).toMatchObject(digestOf(calibration.mask, shape));
    expect(answer.wavelength / wavelength).toBeCloseTo(1, 9);
    const lost = exports[index].lost.filter(({ maxErrorPixels }) => maxErrorPixels > 0);
    return {
      orientation,
      lost: lost.map(({ what }) => what).join('\n'),
      declared: lost.reduce((sum, { maxErrorPixels }) => sum + maxErrorPixels, 0),
      error: largest(isClosest ? acrossRay : distanceBetween),
      angleError: largest((a, b) => Math.abs(twoThetaOf(a) - twoThetaOf(b)) * distance),
    };
  });
}

const scenes = [];
for (const [kind, make] of Object.entries(kinds)) {
  for (const orientation of orientations) scenes.push({ kind, ...(await sceneOf(make(orientation))) });
}

const flatPanels = { 'a spline': /distortion/, 'a displacement map': /distortion/, parallax: /parallax/ };
const onePlane = { 'refined modules': /modules/, 'a displacement map': /distortion/, parallax: /parallax/ };
const plainPlane = { ...onePlane, ...flatPanels };
/** What each cannot hold. `turns` says in which orientations it keeps 2θ but not the azimuth. */
const expectations: [Receiver, { settings?: object; loses?: object; turns?: number[]; skips?: string[] }][] = [
  ['pyFAI', {}],
  ['pyFAI', { settings: { anyPyfai: true, imageFormat: 'edf' } }],
  ['pyFAI 2026.5', { settings: { anyPyfai: true, imageFormat: 'npy' } }],
  ['Dioptas', { loses: onePlane, turns: [1, 3] }],
  ['Dioptas 0.7', { loses: onePlane, turns: [1, 3] }],
  ['FIT2D by pyFAI and fabio', { loses: onePlane, turns: orientations }],
  ['FIT2D by pyFAI and fabio', { settings: { flipRows: true }, loses: onePlane, turns: orientations }],
  ["GSAS-II's formulas", { loses: plainPlane, turns: [2, 4] }],
  ["GSAS-II's formulas", { settings: { flipRows: true }, loses: plainPlane, turns: [1, 3] }],
  ['ImageD11', { loses: plainPlane }],
  ['ImageD11', { settings: { mirror: true }, loses: plainPlane }],
  ["HEXRD's formulas", { loses: flatPanels }],
  ["HEXRD's formulas", { settings: { panels: 'modules' }, loses: flatPanels }],
  ['cfelpyutils', { loses: flatPanels }],
  // The declared error is that of dxtbx's own correction, which the nxmx package does not apply.
  ['nxmx', { loses: flatPanels, skips: ['parallax'] }],
  ['dxtbx for NXmx', { loses: flatPanels }],
  ['dxtbx for DIALS', { loses: flatPanels }],
  ['dxtbx for DIALS', { settings: { panels: 'modules', mirror: true }, loses: flatPanels }],
  ['dxtbx for DIALS', { settings: { panels: 'one' }, loses: { ...flatPanels, 'refined modules': /modules/ } }],
  ['dxtbx for XDS', { settings: { mirror: false }, loses: flatPanels }],
  ['dxtbx for XDS', { loses: flatPanels }],
  ['dxtbx for XDS', { settings: { panels: 'modules' }, loses: flatPanels }],
];

describe('a tilted, rotated, oblong, off-centre detector, in every orientation', () => {
  for (const [receiver, { settings, loses = {}, turns = [], skips = [] }] of expectations) {
    it(`${receiver} ${JSON.stringify(settings ?? {})} has our pixels and mask, or differs as declared`, async () => {
      const chosen = scenes.filter(({ kind }) => !skips.includes(kind));
      const results = await compare(receiver, chosen, settings);
      let worst = 0;
      results.forEach(({ orientation, lost, declared, error, angleError }, index) => {
        const { kind } = chosen[index];
        const label = `${kind} in orientation ${orientation}: ${lost}`;
        const isTurned = turns.includes(orientation);
        if (kind in loses) expect.soft(lost, label).toMatch(loses[kind]);
        else if (isTurned) expect.soft(lost, label).toMatch(/^.*2θ is kept$/);
        else expect.soft(lost, label).toBe('');

        if (!(kind in loses)) worst = Math.max(worst, isTurned ? angleError : error);
        // No pixel is further off than declared, but for the 2% by which the attenuation tables differ.
        const allowance = kind === 'parallax' ? 0.02 * declared : 0;
        expect.soft(error, label).toBeLessThan(declared + allowance + tolerance);
        // Nor is the declared error inflated. What the closest geometry leaves is largest between the probes.
        if (!lost.includes('\n') && !/closest/.test(lost)) {
          expect.soft(error, label).toBeGreaterThan(declared - allowance - tolerance);
        }
      });
      console.log(`${receiver}: largest error ${worst.toPrecision(2)} px`);
      expect(worst).toBeLessThan(tolerance);
    });
  }
});
