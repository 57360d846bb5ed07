// pyFAI's detectors and goniometers, NXmx and HEXRD, against pyFAI and NumPy. Python starts once for all of them.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { stringify } from 'yaml';
import table from '../../resources/pyfai-detectors.json' with { type: 'json' };
import { planExport, writeExport } from '../../electron/core/exports/export.ts';
import { geometryOutputs } from '../../electron/core/exports/geometry-outputs.ts';
import { pyfaiDetectorNamed } from '../../electron/core/instrument/catalogue/pyfai-detectors.ts';
import { placementOf, twoThetaAt } from '../../electron/core/instrument/placement/placement.ts';
import { hasFreePanels } from '../../electron/model/geometry/detector.ts';
import { geometrySchema } from '../../electron/model/geometry/geometry.ts';
import { atPositions } from '../../electron/model/geometry/motions.ts';
import { poniG, textFile } from '../support/fixtures.ts';
import { hexrdInstrument, missOf, read, readText, shiftBetween } from '../support/geometry-files.ts';
import { everything, worstError } from '../support/panels.ts';
import { real, realData, scratch } from '../support/paths.ts';
import { python } from '../support/python.ts';

const questions = [];
const answers = [];
/** Gives a function for the answer, which is there once all questions have been put. */
function asked(...question) {
  const at = questions.push(question) - 1;
  return () => answers[at];
}

const folder = scratch();
const tilted = { Distance: 0.15, Rot1: 0.1, Rot2: -0.2, Rot3: 0.3 };
const poniOfDetector = (Detector, config = {}) =>
  textFile('g.poni', poniG({ Detector, Detector_config: JSON.stringify({ orientation: 3, ...config }), ...tilted }));
const exported = async (geometry, shape) =>
  writeExport(planExport({ geometry, shape }, { format: 'pyfai' }, scratch()), {});
const withPoni = (name, config) => {
  const file = poniOfDetector(name, config);
  return { name, config, file, answer: asked('poni', file) };
};

const aliases = asked('names');
const all = table.map(({ name }) => withPoni(name));
const turned = [
  ...['ImXPadS140', 'Xpad_flat', 'Jungfrau', 'Jungfrau_16M_cor', 'Rapid'].flatMap((name) =>
    [1, 2, 4].map((orientation) => withPoni(name, { orientation })),
  ),
  withPoni('Cirpad', { orientation: 2 }),
  withPoni('Rapid', { radius: 0.2, pixel1: 2e-4, pixel2: 1.5e-4 }),
  withPoni('ImXPadS10', { max_shape: [250, 170], module_size: [60, 40] }),
];
const again = await Promise.all(
  [...all, ...turned]
    .filter(({ name, config }) =>
      /^(ImXPadS70V|Xpad_flat|Cirpad|Pixirad1)$/.test(name)
        ? !config
        : name === 'Jungfrau' || (name === 'Rapid' && (config?.orientation ?? 1) === 1 && !!config),
    )
    .map(async ({ name, file, answer: original }) => {
      const { geometry } = read(file);
      const path = join(scratch(), 'again.poni');
      const outputs = geometryOutputs(geometry, geometry.detector.shape, path);
      await outputs.geometry.write(path);
      return { name, path, outputs, original, answer: asked('poni', path) };
    }),
);

const saved = [
  ['ImXPadS70', 3],
  ['ImXPadS70', 1],
  ['Jungfrau', 2],
  ['Xpad_flat', 3],
  ['Pixirad1', 3],
  ['Pilatus200k', 4],
].map(([name, orientation]) => {
  const filename = join(folder, `${name}-${orientation}.h5`);
  // pyFAI packs the corners slowly, so these are cut down to their first joints.
  const max_shape = { Jungfrau: [512, 16], Xpad_flat: [240, 160], Pixirad1: [40, 50], ImXPadS70: [12, 160] }[name];
  asked('save_detector', name, { orientation, max_shape }, filename);
  return { ...withPoni('NexusDetector', { filename, orientation }), name, filename };
});

const linear = {
  dist_expr: 'd + z*pos2',
  poni1_expr: 'p',
  poni2_expr: '0.02 - 1e-5*pos2',
  rot3_expr: '-pi/2 + 1e-3*pos',
};
const goniometers = Object.entries({
  'an arm that is linear in all three angles, and a stage': {
    ...linear,
    rot1_expr: 'r*pos/50 + .1',
    rot2_expr: '(pos - 2) * r',
  },
  'a stage that reads 0 beyond the sample': {
    ...linear,
    dist_expr: 'z*pos2 - 0.01',
    rot1_expr: '0.0',
    rot2_expr: 'r*pos',
  },
  'an arm by way of its sine and cosine, and a fitted wavelength': {
    ...{
      ...linear,
      rot1_expr: 'arctan2(sin(r*pos), cos(r*pos))',
      rot2_expr: '0.0',
      rot3_expr: '0.2',
      wavelength_expr: 'hc/12*1e-10',
    },
  },
}).map(([name, formulas], at) => {
  const file = join(folder, `goniometer-${at}.json`);
  asked('save_goniometer', file, 'Jungfrau', { d: 0.3, z: 1e-3, p: 0.01, r: 0.0174 }, ['pos', 'pos2'], formulas);
  const positions = [
    [0, 40],
    [35, 120],
    [140, 500],
  ];
  return { name, file, positions, answer: asked('goniometer', file, positions) };
});
const owner = realData && real('more/arm-scan/owner-goniometer.json');
const scanned =
  owner &&
  readFileSync(real('more/arm-scan/scan.csv'), 'utf8')
    .trim()
    .split('\n')
    .slice(1)
    .map((line) => [Number(line.split(',')[2])]);
const ofOwner = owner && asked('goniometer', owner, scanned);

const arm = (value, axis) => ({ kind: 'arm', value, axis, scale: Math.PI / 180 });
const stage = { kind: 'stage', value: '/entry/instrument/z', axis: [0.1, 0, 2], scale: 1e-3, zero: 50 };
const moving = await Promise.all(
  [
    [[arm('tth', [0, 1, 0])], { groups: [], panels: [] }],
    [[stage, arm('2 theta', [0.2, 2, 0.1])], {}],
    [
      [
        arm('lambda', [1, 0.1, 0]),
        { ...stage, zero: undefined },
        arm('nu', [0.1, 1, 0.2]),
        arm('roll', [0, 0.1, 1]),
        arm('delta', [1, 1, 0.3]),
      ],
      { groups: [], panels: [] },
    ],
  ].map(async ([motions, detector], at) => {
    const given = everything(2, detector);
    const pose = { ...given.pose, ...(at === 0 && { rot1: 0, rot2: 0, rot3: 0 }), motions };
    const geometry = geometrySchema.parse({ ...given, pose });
    const { files, lost, notices } = await exported(geometry, given.detector.shape);
    const positions = [0, 33, 90, 150, -120].map((angle) =>
      motions.map(({ kind }, index) =>
        kind === 'arm' ? angle / (motions.length > 2 ? 5 - index : index + 1) : 70 + angle / 10,
      ),
    );
    return { geometry, files, lost, notices, positions, answer: asked('goniometer', files.goniometer, positions) };
  }),
);

const nexus = join(folder, 'banks.nxs');
const ofNexus = asked('save_nxmx', nexus);

const bent = { ...hexrdInstrument.detectors.ff1_0, detector_type: 'cylindrical', radius: 60 };
const probes = [
  [0, 0],
  [99, 0],
  [40, 77],
  [99, 159],
];
const ofHexrd = [hexrdInstrument, { ...hexrdInstrument, detectors: { ff1_0: bent } }].map((instrument) => ({
  instrument,
  panels: Object.keys(instrument.detectors).map((name) => asked('hexrd_two_theta', instrument, name, probes)),
}));

answers.push(...python('oracle/geometry_files.py', textFile('questions.json', JSON.stringify(questions))));

const at = (geometry, positions) => {
  const names = [...new Set(geometry.pose.motions.map(({ value }) => value))];
  return atPositions(geometry, new Map(names.map((name, index) => [name, positions[index]])));
};

describe("pyFAI's detectors", () => {
  it("all have pyFAI's places and 2θ within 0.01 px, by name alone", () => {
    expect(all.map(({ name }) => name).sort()).toEqual(Object.keys(aliases()).sort());
    expect(all).toHaveLength(109);
    const misses = all.map(({ name, file, answer }) => {
      const [{ geometry }, theirs] = [read(file), answer()];
      expect(geometry.detector.shape, name).toEqual(theirs.shape);
      const placement = placementOf(geometry, theirs.shape);
      const twoTheta = theirs.probes.map(([row, column]) => twoThetaAt(placement, row, column));
      const inPixels = (worstError(twoTheta, theirs.twoTheta) * 0.15) / theirs.pixel;
      expect(Math.max(missOf(geometry, theirs), inPixels), name).toBeLessThan(0.01);
      return inPixels;
    });
    console.log(`109 detectors: 2θ at most ${Math.max(...misses).toPrecision(2)} px off`);
  });

  it('are known by every alias', () => {
    for (const [name, own] of Object.entries(aliases())) {
      expect(own.map((alias) => pyfaiDetectorNamed(alias)?.name)).toEqual(own.map(() => name));
    }
  });

  it.for(turned)('$name has its places with $config', ({ file, answer }) => {
    expect(missOf(read(file).geometry, answer())).toBeLessThan(0.01);
  });

  it('say so where pyFAI passes over the orientation, or takes it in two ways', () => {
    expect(read(poniOfDetector('Imxpad S70', { orientation: 2 })).notices[0].text).toMatch(
      /alike in every orientation/,
    );
    expect(() => read(poniOfDetector('Pixirad-1', { orientation: 2 }))).toThrow(/orientation 2 is ambiguous/);
  });

  it.for(again)(
    '$name is written by its name, which pyFAI and Fiducial read as before: %#',
    ({ name, path, outputs, original, answer }) => {
      expect([Object.keys(outputs), readFileSync(path, 'utf8')]).toEqual([
        ['geometry'],
        expect.stringContaining(`Detector: ${name}\n`),
      ]);
      expect(worstError(answer().positions.flat(), original().positions.flat())).toBeLessThan(1e-12);
      expect(missOf(read(path).geometry, original())).toBeLessThan(0.01);
    },
  );

  it.for(saved)(
    '$name is read from the file that pyFAI saves, with $config.orientation as its orientation',
    ({ name, file, filename, answer }) => {
      const { geometry } = read(file);
      expect(missOf(geometry, answer())).toBeLessThan(0.01);
      const kind = { ImXPadS70: 'uneven', Jungfrau: 'uneven', Xpad_flat: 'corners', Pixirad1: 'hexagons' }[name];
      expect(geometry.detector.panels[0]?.pixels.kind).toBe(kind);
      expect(geometry.detector.masks?.length).toBe(['Jungfrau', 'Pixirad1'].includes(name) ? undefined : 1);
      expect(() => read(filename)).toThrow(/does not say where that stood. Give a PONI file .*NexusDetector/);
    },
  );
});

describe("pyFAI's goniometers", () => {
  it.for(goniometers)('are read with $name', ({ file, positions, answer }) => {
    const { geometry } = read(file);
    expect(geometry.pose.motions.every(({ position }) => position === null)).toBe(true);
    positions.forEach(([pos, pos2], index) => {
      const placed = atPositions(geometry, new Map(Object.entries({ pos, pos2 })));
      expect(missOf(placed, answer()[index])).toBeLessThan(1e-6);
    });
    expect(geometry.beam.wavelength * 1e10).toBeCloseTo(file.endsWith('2.json') ? 1.0332 : 1, 4);
  });

  it.skipIf(!realData)("give the real scan pyFAI's places at each of its 51 positions", () => {
    const { geometry } = read(owner);
    const misses = scanned.map((position, index) => missOf(at(geometry, position), ofOwner()[index]));
    expect([misses.length, hasFreePanels(geometry.detector)]).toEqual([51, false]);
    expect(Math.max(...misses)).toBeLessThan(1e-6);
  });

  it.for(moving)(
    'are written for any arms and stages, and hold beyond 90°: %#',
    ({ geometry, files, lost, notices, positions, answer }) => {
      const { shape, panels } = geometry.detector;
      const asPyfaiSaves = { ...JSON.parse(readFileSync(files.goniometer, 'utf8')), fiducial: undefined };
      const readBack = [read(files.goniometer), readText('g.json', JSON.stringify(asPyfaiSaves))].map(
        (each) => each.geometry,
      );
      expect(readBack[0].pose.motions.map(({ value }) => value)).toEqual(
        geometry.pose.motions.map(({ value }) => value),
      );
      positions.forEach((position, index) => {
        const [ours, theirs] = [at(geometry, position), answer()[index]];
        const isPlaced = theirs.probes.map(
          ([row, column]) => !Number.isNaN(twoThetaAt(placementOf(ours, shape), row, column)),
        );
        const placed = (list) => list.filter((_, probe) => isPlaced[probe]);
        // pyFAI keeps corners in single precision.
        const tolerance = panels.length > 0 ? 1e-3 : 1e-6;
        expect(
          missOf(ours, { ...theirs, probes: placed(theirs.probes), positions: placed(theirs.positions) }),
        ).toBeLessThan(tolerance);
        for (const each of readBack) expect(shiftBetween(ours, at(each, position), shape)).toBeLessThan(tolerance);
      });
      expect(lost.filter(({ what }) => /motion/.test(what))).toEqual([]);
      expect(notices.map(({ text }) => text).join()).toMatch(/moves with the frames, but the PONI has it with/);
    },
  );

  it.for([
    [{ rot1_expr: '1e-4*pos**2' }, /in a way that up to 8 arms about the sample and straight stages cannot/],
    [
      { rot1_expr: 'process.exit(1)' },
      /rot1_expr uses "process.exit\(1\)", which is neither defined nor plain arithmetic/,
    ],
    [{ rot1_expr: 'pos // 2' }, /rot1_expr is not arithmetic that can be read/],
    [{ rot1_expr: 'offset + pos' }, /uses "offset"/],
    [{ wavelength_expr: '1e-10*pos' }, /wavelength changes with a position/],
  ])('are refused for %o', ([change, reason]) => {
    const json = JSON.parse(readFileSync(goniometers[0].file, 'utf8'));
    const text = JSON.stringify({ ...json, trans_function: { ...json.trans_function, ...change } });
    expect(() => readText('g.json', text)).toThrow(reason);
  });
});

it('NXmx is read through its chains, with its units, its groups and its arm', () => {
  const { geometry } = read(nexus);
  const path = '/entry/instrument/detector/transformations/two_theta';
  expect(geometry.pose.motions).toMatchObject([{ kind: 'arm', value: path, zero: 10, position: null }]);
  expect(missOf(at(geometry, [100]), ofNexus())).toBeLessThan(1e-8);
  expect(geometry.detector.panels.map(({ group }) => group)).toEqual(['bank_0', 'bank_0', 'bank_1', 'bank_1']);
  expect(geometry.beam.wavelength).toBeCloseTo(1.2e-10, 20);
});

it.for(ofHexrd)("HEXRD's panels have the 2θ of its definitions: %#", ({ instrument, panels }) => {
  Object.values(instrument.detectors).forEach(({ group, pixels, radius }, index) => {
    const { geometry } = readText('i.yml', stringify(instrument), undefined, radius ? undefined : group);
    const placement = placementOf(geometry, geometry.detector.shape);
    const twoTheta = probes.map(([row, column]) => twoThetaAt(placement, pixels.roi[0] + row, column));
    // A bent pixel is flat here, so its centre lies on the chord.
    expect(worstError(twoTheta, panels[index]())).toBeLessThan(radius ? 3e-6 : 1e-10);
  });
});
