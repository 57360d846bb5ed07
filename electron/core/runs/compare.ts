import { sentenceOf, warning, type Notice } from '../../model/notice.ts';
import type { Recipe } from '../../model/recipe.ts';
import { evidenceOf, standingNotices } from '../../model/results/standing.ts';
import { fitOf, withLastingResults, type Work } from '../../model/results/work.ts';
import { figureNames, figureStyle, type Figures } from '../../model/run-figures.ts';
import { detectorLabel, maybeSameDetector, type Changes, type Comparison } from '../../model/runs.ts';
import { listed } from '../../model/text/words.ts';
import { recipeToJson } from '../base/files/recipe-file.ts';
import { badPixels } from './bad-pixels.ts';
import { maskOf, type Run, type Snapshot } from './contents.ts';
import { changedContents, recordedDifferences, uncomparedNotices } from './differences.ts';
import { takeSnapshot } from './snapshot.ts';
import type { RunStore } from './store.ts';

const mostPixelsListed = 1000;
const longestSetting = 120;

/** b minus a. `mask` is +1 where a pixel is newly bad and -1 where it has recovered; others are NaN where either masks. */
export type DifferenceMaps = Record<string, Float32Array>;

function compareFigures(first: Figures, second: Figures): Comparison['figures'] {
  return figureNames([first, second]).map((name) => {
    const [a, b] = [first, second].map((figures) => (Object.hasOwn(figures, name) ? figures[name] : undefined));
    let difference = a && b ? b.value - a.value : null;
    if (difference !== null && name.startsWith('rot'))
      difference -= 2 * Math.PI * Math.round(difference / (2 * Math.PI));
    // A value without a σ, such as an imported one, counts as exact.
    const sigma = (difference !== null && Math.hypot(a?.sigma ?? 0, b?.sigma ?? 0)) || null;
    const sigmas = difference !== null && sigma ? difference / sigma : null;
    return { name, a: a?.value ?? null, b: b?.value ?? null, difference, sigma, sigmas };
  });
}

/** Release 0.1 stored a fit's residual even beside other frames, where it describes nothing. */
function claimedFigures({ run, snapshot }: Run): Figures {
  const isUnclaimed = fitOf(snapshot) !== undefined && !evidenceOf(snapshot).residuals;
  return Object.fromEntries(Object.entries(run.figures).filter(([name]) => !(isUnclaimed && name === 'rmsPixels')));
}

type Pair = [Uint8Array, Uint8Array];

function compareMasks(
  [maskA, maskB]: Pair,
  [badA, badB]: Pair,
  columns: number,
  into: Float32Array,
): Comparison['pixels'] {
  const none = (): { count: number; first: [number, number][] } => ({ count: 0, first: [] });
  const pixels = { newlyBad: none(), recovered: none(), newlyMasked: 0, unmasked: 0 };
  for (let i = 0; i < into.length; i++) {
    if (!maskA[i] && maskB[i]) pixels.newlyMasked++;
    if (maskA[i] && !maskB[i]) pixels.unmasked++;
    if (badA[i] === badB[i]) continue;
    into[i] = badB[i] ? 1 : -1;
    const list = badB[i] ? pixels.newlyBad : pixels.recovered;
    if (list.count++ < mostPixelsListed) list.first.push([Math.floor(i / columns), i % columns]);
  }
  return pixels;
}

function subtract(
  a: Float32Array,
  b: Float32Array,
  masks: Pair,
  into: Float32Array,
): Omit<Comparison['maps'][number], 'name'> {
  const [maskA, maskB] = masks;
  let [compared, differing, sum, squares, largest] = [0, 0, 0, 0, 0];
  for (let i = 0; i < into.length; i++) {
    const difference = maskA[i] || maskB[i] ? NaN : (b[i] ?? NaN) - (a[i] ?? NaN);
    into[i] = Number.isFinite(difference) ? difference : NaN;
    if (!Number.isFinite(difference)) continue;
    compared++;
    if (difference !== 0) differing++;
    sum += difference;
    squares += difference * difference;
    if (Math.abs(difference) > Math.abs(largest)) largest = difference;
  }
  return { compared, differing, mean: sum / (compared || 1), rms: Math.sqrt(squares / (compared || 1)), largest };
}

function describe(value: unknown): string {
  if (value === undefined || value === null) return 'none';
  const texts = [value].flat();
  if (texts.length > 0 && texts.length <= 3 && texts.every((text) => typeof text === 'string')) return texts.join(', ');
  if (JSON.stringify(value).length <= longestSetting) return JSON.stringify(value);
  return Array.isArray(value) ? `a list of ${value.length}` : 'set';
}

function changedSettings(a: unknown, b: unknown, key = ''): Comparison['settings'] {
  if (JSON.stringify(a) === JSON.stringify(b)) return [];
  const isGroup = (value: unknown): value is Record<string, unknown> =>
    typeof value === 'object' && value !== null && !Array.isArray(value);
  if (isGroup(a) && isGroup(b)) {
    return Object.keys({ ...a, ...b }).flatMap((name) =>
      changedSettings(a[name], b[name], key ? `${key}.${name}` : name),
    );
  }
  return [{ key, a: describe(a), b: describe(a) === describe(b) ? `${describe(b)}, with other values` : describe(b) }];
}

function geometryNotices(a: Recipe['geometry'], b: Recipe['geometry'], figures: Figures[]): Notice[] {
  if (!a || !b) return [];
  const withSigma = figures.filter((each) => Object.values(each).some(({ sigma }) => sigma)).length;
  return [
    a.detector.orientation !== b.detector.orientation &&
      warning(
        'not-comparable',
        `The orientations are ${a.detector.orientation} and ${b.detector.orientation}, so PONI values and rotations cannot be compared. The beam's row and column can.`,
      ),
    withSigma === 0 && warning('not-comparable', 'Neither geometry was fitted here, so their differences have no σ.'),
    withSigma === 1 && warning('not-comparable', 'Only one geometry has a σ. The other counts as exact.'),
  ].filter((notice) => typeof notice === 'object');
}

function compareMaps(
  a: Run,
  b: Run,
  maps: [Snapshot['maps'], Snapshot['maps']],
): Pick<Comparison, 'pixels' | 'maps'> & { differences: DifferenceMaps } {
  const masks: Pair = [maskOf(a.snapshot), maskOf(b.snapshot)];
  const mask = new Float32Array(masks[0].length);
  const differences: DifferenceMaps = { mask };
  const pixels = compareMasks(
    masks,
    [badPixels(masks[0], maps[0].errors), badPixels(masks[1], maps[1].errors)],
    a.snapshot.shape[1],
    mask,
  );
  const statistics = Object.entries(maps[0]).flatMap(([name, first]) => {
    const second = maps[1][name];
    if (!(first instanceof Float32Array && second instanceof Float32Array) || name === 'mask') return [];
    return { name, ...subtract(first, second, masks, (differences[name] = new Float32Array(mask.length))) };
  });
  return { pixels, maps: statistics, differences };
}

export async function compareRuns(
  store: RunStore,
  first: number | string,
  second: number | string,
): Promise<{ comparison: Comparison; differences: DifferenceMaps }> {
  const [a, b] = [await store.find(first), await store.find(second)];
  const isSameShape = a.run.shape.join() === b.run.shape.join();
  const namesOf = ({ objects }: Run): string[] =>
    objects.filter(({ kind, name }) => kind === 'float32' && !/variance$/i.test(name)).map(({ name }) => name);
  const hashOf = ({ objects }: Run, map: string): unknown => objects.find(({ name }) => name === map)?.sha256;
  const shared = namesOf(a).filter((name) => namesOf(b).includes(name));
  const compared = [...shared, 'errors'];
  const allMaps = [...compared, ...shared.map((name) => `${name}Variance`)];
  const { differences, ...perPixel } = isSameShape
    ? compareMaps(a, b, [await store.mapsOf(a, compared), await store.mapsOf(b, compared)])
    : { pixels: null, maps: [], differences: {} };
  const figures = compareFigures(claimedFigures(a), claimedFigures(b));
  const uncompared = uncomparedNotices(a, b);
  const alone = [a, b].flatMap((each) =>
    namesOf(each).flatMap((name) =>
      shared.includes(name) ? [] : warning('not-comparable', `Only “${each.run.name}” has the map ${name}.`),
    ),
  );
  const [labelA, labelB] = [detectorLabel(a.run), detectorLabel(b.run)];
  const differing = (things: string[]): string[] => (things.length > 0 ? [`These differ: ${listed(things)}.`] : []);
  const reasons = [
    ...recordedDifferences(a, b),
    ...(isSameShape ? alone.map(sentenceOf) : ['The frames differ in shape.']),
    ...differing([
      ...figures.filter(({ difference }) => difference !== 0).map(({ name }) => figureStyle(name).label.toLowerCase()),
      ...(Buffer.compare(maskOf(a.snapshot), maskOf(b.snapshot)) === 0 ? [] : ['the mask']),
      ...allMaps.filter((name) => hashOf(a, name) !== hashOf(b, name)).map((name) => `the map ${name}`),
    ]),
  ];
  const standings = [a, b].flatMap(({ run, snapshot }) =>
    standingNotices(snapshot.results, snapshot.recipe).map((notice) => ({
      ...notice,
      text: `“${run.name}”: ${notice.text}`,
    })),
  );
  const settings = changedSettings(recipeToJson(a.snapshot.recipe), recipeToJson(b.snapshot.recipe));
  const comparison = {
    a: a.run,
    b: b.run,
    same: reasons.length === 0,
    differences: reasons,
    uncompared: uncompared.jobs,
    figures,
    ...perPixel,
    settings: [
      ...settings.filter(({ key }) => !figures.some(({ name }) => key === `geometry.${name}`)),
      ...changedContents(a.snapshot, b.snapshot).filter(({ key }) => !settings.some((other) => other.key === key)),
    ],
    notices: [
      ...standings,
      ...uncompared.notices,
      ...(labelA === labelB || maybeSameDetector(a.run, b.run)
        ? []
        : [warning('not-comparable', `The runs are of different detectors: ${labelA} and ${labelB}.`)]),
      ...(isSameShape
        ? alone
        : [warning('not-comparable', 'Their frames differ in shape, so masks and maps cannot be compared.')]),
      ...geometryNotices(a.snapshot.recipe.geometry, b.snapshot.recipe.geometry, [a.run.figures, b.run.figures]),
    ],
  };
  return { comparison, differences };
}

/** The figures and bad pixels of work as it would be saved now, minus those of a run. */
export async function changesSince(store: RunStore, id: number, work: Work): Promise<Changes> {
  const [then, now] = [await store.find(id), await takeSnapshot(withLastingResults(work))];
  const figures = compareFigures(claimedFigures(then), now.figures);
  const notices = geometryNotices(then.snapshot.recipe.geometry, now.recipe.geometry, [then.run.figures, now.figures]);
  if (then.run.shape.join() !== now.shape.join()) return { figures, pixels: null, notices };
  const masks: Pair = [maskOf(then.snapshot), maskOf(now)];
  const { errors } = await store.mapsOf(then, ['errors']);
  const bad: Pair = [badPixels(masks[0], errors), badPixels(masks[1], now.maps.errors)];
  return { figures, notices, pixels: compareMasks(masks, bad, now.shape[1], new Float32Array(masks[0].length)) };
}
