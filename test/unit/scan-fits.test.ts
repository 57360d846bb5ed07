// Arms and stages, calibrated from simulated scans.
import { describe, expect, it } from 'vitest';
import { degree, errorAtRings, fitOf, geometryWith, pixel, positionsOf, scanFiles } from '../support/scans.ts';

const strip = { shape: [100, 300] };
const pose = { distance: 0.3, poni1: 40 * pixel, poni2: 190 * pixel, rot1: 0.008, rot2: -0.005 };
const armAbout = (axis, scale = 1.0004) => ({ kind: 'arm', value: 'tth', axis, scale: scale * degree });
const onArm = (axis, scale?) => geometryWith(strip, { ...pose, motions: [armAbout(axis, scale)] });
const angles = positionsOf('tth', 6, 1.9, 18);
const lifted = onArm([0.01, 1, 0.002]);
const scan = scanFiles(lifted, angles);
const settings = { arm: 'tth', roughDistance: 0.325 };
const codesOf = ({ notices }) => notices.map(({ code }) => code);

describe('an arm', () => {
  it('is calibrated from frames that each show one short arc, with honest σ', async () => {
    const { geometry, fit } = await fitOf(scan, settings);
    expect(errorAtRings(geometry, lifted, scan, angles)).toBeLessThan(0.05);
    const [{ scale, position }] = geometry.pose.motions;
    expect(position).toBeNull();
    expect(Math.abs(scale - 1.0004 * degree)).toBeLessThan(4 * fit.motions[0].sigma.scale);
    expect(fit.motions[0].sigma.scale).toBeLessThan(1e-4 * degree);
    expect(Math.abs(geometry.pose.distance - 0.3)).toBeLessThan(4 * fit.sigma.distance);
    expect(fit.frames.map(({ positions }) => positions[0])).toEqual(angles.map(({ tth }) => tth));
    expect(Math.max(...fit.frames.map(({ meanPixels }) => Math.abs(meanPixels)))).toBeLessThan(0.05);
    expect(codesOf(fit)).not.toContain('motion-scale');
  });

  it.each([
    ['turns the other way, along the columns', onArm([1, 0.01, 0]), positionsOf('tth', -40, 2.5, 14), {}],
    ['runs obliquely, at a distance that nobody gave', onArm([0.5, 0.8, 0]), angles, { roughDistance: null }],
    ['is read as θ', onArm([0, -1, 0], 2), positionsOf('tth', 3, 1, 18), {}],
    ['goes beyond 90°', onArm([0, 1, 0]), positionsOf('tth', 70, 2, 18), {}],
  ])('is found where it %s', async (_, truth, rows, more) => {
    const files = scanFiles(truth, rows);
    const { geometry } = await fitOf(files, { ...settings, ...more });
    expect(errorAtRings(geometry, truth, files, rows)).toBeLessThan(0.05);
  });

  it('is found where its zero is far from the beam', async () => {
    const truth = geometryWith(strip, { ...pose, motions: [{ ...armAbout([0, 1, 0]), zero: 90 }] });
    const rows = positionsOf('tth', 96, 1.9, 18);
    const files = scanFiles(truth, rows);
    expect(errorAtRings((await fitOf(files, settings)).geometry, truth, files, rows)).toBeLessThan(0.05);
  });

  it('says that its scale has taken up a wrong wavelength', async () => {
    const { fit } = await fitOf(scan, { ...settings, wavelength: 8.03e-11 });
    expect(fit.notices.find(({ code }) => code === 'motion-scale').text).toMatch(/off by about 0\.[34]\d%/);
  });

  it('names a frame whose motor was elsewhere', async () => {
    const files = scanFiles(lifted, angles, { actual: ({ tth }, frame) => ({ tth: frame === 7 ? tth - 0.4 : tth }) });
    const { geometry, fit } = await fitOf(files, settings);
    expect(errorAtRings(geometry, lifted, files, angles)).toBeLessThan(0.05);
    expect(fit.notices.find(({ code }) => code === 'misfit').text).toMatch(/rings of frame 7 are not where/);
  });

  it.each([
    ['another calibrant', scan, { calibrant: 'CeO2' }, /no trustworthy geometry/],
    ['a wavelength that is 20% off', scan, { wavelength: 9.6e-11 }, /no trustworthy geometry/],
    [
      'positions that belong to other frames',
      scanFiles(lifted, angles, { actual: (_, frame) => angles[(7 * frame) % 18] }),
      {},
      /no trustworthy geometry/,
    ],
    ['a scan over two lines', scanFiles(lifted, positionsOf('tth', 10, 1, 7)), {}, /too few rings to tell/],
    ['a motor that stood still', scanFiles(lifted, positionsOf('tth', 11, 0, 3)), {}, /axis of the arm undetermined/],
  ])('is refused with %s', async (_, files, more, message) => {
    await expect(fitOf(files, { ...settings, ...more })).rejects.toThrow(message);
  });
});

describe('a stage', () => {
  const square = { shape: [300, 320] };
  const onStage = (axis, zero = 0) =>
    geometryWith(
      square,
      { ...pose, distance: 0.05, poni1: 0.02, motions: [{ kind: 'stage', value: 'z', axis, scale: 1e-3, zero }] },
      4e-11,
    );
  const truth = onStage([0.01, -0.02, 1]);
  const rows = positionsOf('z', 0, 30, 3);
  const files = scanFiles(truth, rows);

  it('gives its axis, the beam at each distance, and the wavelength that its readings imply', async () => {
    const { geometry, fit } = await fitOf(files, { stage: 'z', wavelength: 4e-11 });
    expect(errorAtRings(geometry, truth, files, rows)).toBeLessThan(0.05);
    const [first, , last] = fit.frames;
    expect(1000 * (last.distance - first.distance)).toBeCloseTo(60, 1);
    expect(last.beam.row - first.beam.row).toBeCloseTo((-0.01 * 0.06) / pixel, 1);
    expect(last.beam.column - first.beam.column).toBeCloseTo((0.02 * 0.06) / pixel, 1);
    expect(Math.abs(fit.wavelengthByStage.value - 4e-11)).toBeLessThan(3 * fit.wavelengthByStage.sigma);
  });

  it('corrects a wavelength that is 2% off', async () => {
    const { geometry, fit } = await fitOf(files, { stage: 'z', wavelength: 4.08e-11, locks: [] });
    expect(Math.abs(geometry.beam.wavelength - 4e-11)).toBeLessThan(3 * fit.sigma.wavelength);
    expect(fit.sigma.wavelength).toBeLessThan(4e-11 * 4e-4);
    expect(errorAtRings(geometry, truth, files, rows)).toBeLessThan(0.1);
  });

  it.each([
    ['reads the distance itself', onStage([0, 0.01, 1], 50), positionsOf('z', 50, 40, 2)],
    ['runs sideways', onStage([0.02, 1, 0]), positionsOf('z', 0, 6, 3)],
  ])('is found where it %s', async (_, other, positions) => {
    const own = scanFiles(other, positions);
    const { geometry } = await fitOf(own, { stage: 'z', wavelength: 4e-11 });
    expect(errorAtRings(geometry, other, own, positions)).toBeLessThan(0.05);
  });

  it('is fitted together with the arm that carries it', async () => {
    const stage = { kind: 'stage', value: 'z', axis: [0.01, 0, 1], scale: 1e-3 };
    const both = geometryWith(strip, { ...pose, motions: [stage, armAbout([0, 1, 0])] });
    const positions = angles.map((row, at) => ({ ...row, z: 30 * (at % 3) }));
    const own = scanFiles(both, positions);
    const { geometry } = await fitOf(own, { ...settings, stage: 'z' });
    expect(errorAtRings(geometry, both, own, positions)).toBeLessThan(0.05);
  });
});
