// Free panels and pixels that are no even grid, calibrated from simulated rings and from a real image.
import { describe, expect, it } from 'vitest';
import { readFrame } from '../../electron/core/frames/read-frame.ts';
import { openSeries, planOfFrame } from '../../electron/core/frames/series/series.ts';
import { adjustmentSchema } from '../../electron/model/geometry/detector.ts';
import { real, realData } from '../support/paths.ts';
import {
  crestNear,
  degree,
  errorAtRings,
  fitOf,
  geometryWith,
  pixel,
  plantedPanels,
  scanFiles,
  threeBanks,
  twoThetasOf,
  windmill,
} from '../support/scans.ts';

const nominal = windmill();
const wavelength = 5e-11;
const poses = { start: nominal, modules: 'poses', fixedModule: 0, wavelength };
const offBy = (geometry, pose) => ({ ...geometry, pose: { ...geometry.pose, ...pose } });

/** Of each value that was fitted, in its σ. */
const deviationsOf = (reports, fitted, planted) =>
  reports.flatMap(({ sigma }, at) =>
    Object.entries(sigma).flatMap(([name, each]) =>
      each > 0 ? (fitted[at].adjustment[name] - planted[at].adjustment[name]) / each : [],
    ),
  );

describe('planted poses of panels', () => {
  const truth = offBy(plantedPanels(nominal, 1), { distance: 0.101, poni1: 4e-4, rot1: 0.004 });
  const files = scanFiles(truth);

  it('are recovered within their σ, and within 0.1 pixels at the rings', async () => {
    const deviations = [];
    for (const seed of [2, 3, 4]) {
      const planted = plantedPanels(nominal, seed);
      const own = scanFiles(planted, [{}], { seed });
      const { geometry, fit } = await fitOf(own, poses);
      expect(errorAtRings(geometry, planted, own)).toBeLessThan(0.1);
      expect(fit.modules.map(({ held }) => held)).toEqual(['the reference', ...Array(3).fill('rotation undetermined')]);
      deviations.push(...deviationsOf(fit.modules, geometry.detector.panels, planted.detector.panels));
    }
    expect(deviations).toHaveLength(45);
    expect(Math.max(...deviations.map(Math.abs))).toBeLessThan(3.5);
    const rms = Math.hypot(...deviations) / Math.sqrt(deviations.length);
    expect(rms).toBeGreaterThan(0.4);
    expect(rms).toBeLessThan(1.5);
  });

  it('are found from a layout whose pose is far off', async () => {
    const { geometry } = await fitOf(files, { ...poses, start: offBy(nominal, { distance: 0.112, poni2: 0.003 }) });
    expect(errorAtRings(geometry, truth, files)).toBeLessThan(0.1);
  });

  it('are not called good while the panels are held, or under another calibrant', async () => {
    const rigid = { start: nominal, wavelength };
    const slightly = await fitOf(scanFiles(plantedPanels(nominal, 1)), rigid);
    expect(slightly.fit.notices).toContainEqual(expect.objectContaining({ code: 'misfit', setting: 'modules' }));
    const refusal = await fitOf(scanFiles(plantedPanels(nominal, 1, 2.5)), rigid).catch((error) => error);
    expect([refusal.code, refusal.setting]).toEqual(['untrustworthy', 'modules']);
    expect((await fitOf(files, { ...poses, calibrant: 'CeO2' }).catch((error) => error)).code).toBe('untrustworthy');
  });
});

it('moves the panels of a group as one', async () => {
  const frame = { origin: [0, 0, 0], rowAxis: [1, 0, 0], columnAxis: [0, 1, 0] };
  const grouped = (adjustment) =>
    geometryWith(
      {
        ...nominal.detector,
        groups: [
          { name: 'left', frame },
          { name: 'right', frame, adjustment },
        ],
        panels: nominal.detector.panels.map((panel, at) => ({ ...panel, group: at < 2 ? 'left' : 'right' })),
      },
      nominal.pose,
      wavelength,
    );
  const truth = grouped({ shiftRow: 3, shiftColumn: -2, shiftNormal: 4e-4, tiltRows: 0.01, tiltColumns: -0.006 });
  const files = scanFiles(truth);
  const { geometry, fit } = await fitOf(files, { ...poses, start: grouped({}), modules: 'groups' });
  expect(errorAtRings(geometry, truth, files)).toBeLessThan(0.1);
  expect(geometry.detector.panels.map(({ adjustment }) => adjustment)).toEqual(
    Array(4).fill(adjustmentSchema.parse({})),
  );
  const deviations = deviationsOf(fit.groups, geometry.detector.groups, truth.detector.groups);
  expect(deviations).toHaveLength(5);
  expect(Math.max(...deviations.map(Math.abs))).toBeLessThan(3.5);
});

it.each([
  ['a cylinder', { kind: 'cylinder', radius: 0.06, along: 'columns' }, [200, 700]],
  [
    'chips with wide pixels at their edges',
    {
      kind: 'uneven',
      heights: Array(240).fill(pixel),
      widths: Array.from({ length: 320 }, (_, at) => ((at + 1) % 80 < 2 ? 2.5 * pixel : pixel)),
    },
    [240, 320],
  ],
])('fits the pose of %s', async (_, pixels, shape) => {
  const detector = { shape, panels: [{ top: 0, left: 0, height: shape[0], width: shape[1], pixels }] };
  const start = geometryWith(detector, { distance: 0.06, poni1: 0.017, poni2: 0.001 });
  const truth = offBy(start, { distance: 0.0605, poni1: 0.0174, poni2: 0.0013, rot1: 0.004, rot2: -0.003 });
  const files = scanFiles(truth);
  const { geometry, fit } = await fitOf(files, { start });
  expect(errorAtRings(geometry, truth, files)).toBeLessThan(0.1);
  expect(Math.abs(geometry.pose.distance - 0.0605)).toBeLessThan(4 * fit.sigma.distance);
});

describe.skipIf(!realData)('the three banks of a real PILATUS 900KW', () => {
  const file = real('more/hard-rings/smi-900kw-agbh.tif');
  const settings = { calibrant: 'AgBh', wavelength: 7.7012e-11, modules: 'poses' };

  it.each([
    ['their nominal layout', threeBanks()],
    ['nothing', null],
  ])('agree on the ring near 16.67°, refined from %s', async (_, start) => {
    const { geometry } = await fitOf({ file, table: null }, { ...settings, start });
    const [image, angles] = [await readFrame(planOfFrame(openSeries([{ file }]), 0)), twoThetasOf(geometry)];
    const crests = [0, 212, 424].map((top) => crestNear(image, angles, [top, top + 195], 1475, 16.62));
    expect(((Math.max(...crests) - Math.min(...crests)) * degree * 0.2817) / pixel).toBeLessThan(1.5);
  });
});
