// What tells two runs apart besides their figures and maps: their settings in force, their inputs and their outputs.
import { jobNames, products, type JobName } from '../../model/jobs.ts';
import { inputGroups, mapInputs } from '../../model/map-inputs.ts';
import { sentenceOf, warning, type Notice } from '../../model/notice.ts';
import { newRecipe, type Recipe } from '../../model/recipe.ts';
import { basisOf, inForce } from '../../model/results/basis.ts';
import { changesBetween } from '../../model/results/causes.ts';
import type { Result } from '../../model/results/result.ts';
import { inputsAt, nameOfInputs } from '../../model/results/standing.ts';
import { resultOf } from '../../model/results/work.ts';
import type { Comparison, StoredInput } from '../../model/runs.ts';
import { isSame } from '../../model/same.ts';
import { capitalised } from '../../model/text/words.ts';
import { isObject } from '../base/files/written-form.ts';
import type { Run } from './contents.ts';
import { hasRole, placeOf } from './input-states.ts';

type Saved = Run['snapshot'];

const mostNamed = 3;

const contentOf = ({ sha256, size, modifiedMs }: StoredInput): string => sha256 ?? `${size} bytes at ${modifiedMs}`;

/** The settings that decide its frames and patterns, with each file named by its content. */
function byContent({ recipe, inputs }: Saved): Recipe {
  const contents = new Map(inputs.map((input) => [input.path, contentOf(input)]));
  const read = { ...basisOf('integrate', recipe), warp: inForce(recipe).warp };
  return mapInputs(read, (input) => ({ ...input, file: contents.get(input.file) ?? input.file }));
}

/** The run holds these as maps, which are compared pixel by pixel. Its frames are compared file by file. */
function withoutStoredParts(recipe: Recipe): Recipe {
  const { dark, flat, mask, maps } = newRecipe(recipe.series.files);
  const files = recipe.series.files.slice(0, 1).map((input) => ({ ...input, file: '' }));
  const jungfrau = { ...recipe.jungfrau, pedestals: [] };
  return { ...recipe, dark, flat, mask, maps, jungfrau, series: { ...recipe.series, files } };
}

/** A spline is the distortion, whether the geometry names it or the settings do. */
function withSplineApart(recipe: Recipe): Recipe {
  const { geometry, distortion } = recipe;
  if (!geometry) return recipe;
  const { spline } = geometry.detector;
  return {
    ...recipe,
    geometry: { ...geometry, detector: { ...geometry.detector, spline: null } },
    distortion: distortion.enabled || !spline ? distortion : { ...distortion, enabled: true, spline },
  };
}

function settingDifferences(a: Saved, b: Saved): string[] {
  const compared = (saved: Saved): Recipe => withSplineApart(withoutStoredParts(byContent(saved)));
  return changesBetween(compared(a), compared(b)).map(({ what, setting }) =>
    setting === 'frames'
      ? 'The choice of frames differs.'
      : `${capitalised(what)} ${what.endsWith('s') ? 'differ' : 'differs'}.`,
  );
}

/** Without both hashes, a file with another time may or may not hold the same. */
function likeness(a: StoredInput, b?: StoredInput): 'same' | 'other' | 'unknown' {
  if (a.size !== b?.size) return 'other';
  if (a.sha256 && b.sha256) return a.sha256 === b.sha256 ? 'same' : 'other';
  return a.modifiedMs === b.modifiedMs ? 'same' : 'unknown';
}

function frameDifferences(a: Saved, b: Saved): string[] {
  const [first = [], second = []] = [a, b].map(({ inputs }) => inputs.filter((input) => hasRole(input, 'frames')));
  const found = new Set(first.map((input, index) => likeness(input, second[index])));
  if (first.length !== second.length || found.has('other')) return ['The frames differ in their content.'];
  return found.has('unknown') ? ['The frames may differ: their times do, and not all of them have a hash yet.'] : [];
}

/** The other files that both runs found in one place, with something else in them. */
function changedFiles(a: Saved, b: Saved, isWanted: (input: StoredInput) => boolean): string[] {
  const atPlace = new Map(b.inputs.map((input) => [placeOf(input), input]));
  const sentences = a.inputs.flatMap((input) => {
    const other = atPlace.get(placeOf(input));
    if (!other || hasRole(input, 'frames') || !isWanted(input)) return [];
    const found = likeness(input, other);
    return found === 'same' ? [] : `The content of ${placeOf(input)} ${found === 'other' ? 'differs' : 'may differ'}.`;
  });
  const more = sentences.length - mostNamed;
  return more > 0 ? [...sentences.slice(0, mostNamed), `So does that of ${more} more.`] : sentences;
}

export const isDigested = (result?: Result): boolean => Object.keys(result?.outputs ?? {}).length > 0;

/** Whether both hold a number at some place, and not the same one. */
function differingNumbers(a: unknown, b: unknown): boolean {
  if (typeof a === 'number' && typeof b === 'number') return a !== b;
  if (Array.isArray(a) && Array.isArray(b)) return a.some((item, index) => differingNumbers(item, b[index]));
  return isObject(a) && isObject(b) && Object.keys(a).some((key) => differingNumbers(a[key], b[key]));
}

/** Without digests, there are the job's switches and its main figures to go by. */
function differingParts(a: Result, b: Result): string[] {
  const keysOf = (part: 'outputs' | 'params' | 'summary'): string[] => Object.keys({ ...a[part], ...b[part] });
  if (isDigested(a) && isDigested(b)) return keysOf('outputs').filter((key) => a.outputs[key] !== b.outputs[key]);
  return [
    ...keysOf('params').filter((key) => (a.params[key] === true) !== (b.params[key] === true)),
    ...keysOf('summary').filter((key) => differingNumbers(a.summary[key], b.summary[key])),
  ];
}

function outputDifferences(a: Run, b: Run): string[] {
  return jobNames.flatMap((job) => {
    const [first, second] = [resultOf(a.snapshot, job), resultOf(b.snapshot, job)];
    const { name, isPlural } = products[job];
    if (!first || !second) {
      // A fit or a map that only one has shows in the figures and the maps, if it is in use.
      const only = first ?? second;
      return only && !only.maps && !only.fitted ? `Only “${(first ? a : b).run.name}” has ${name}.` : [];
    }
    const parts = differingParts(first, second);
    return parts.length > 0 ? `${capitalised(name)} ${isPlural ? 'differ' : 'differs'} (${parts.join(', ')}).` : [];
  });
}

/** The jobs of both runs whose outputs one of them has no digests of. A fit is stored whole, and needs none. */
function uncomparedJobs(a: Saved, b: Saved): JobName[] {
  return jobNames.filter((job) => {
    const pair = [resultOf(a, job), resultOf(b, job)];
    return pair.every((result) => result && !result.fitted) && !pair.every(isDigested);
  });
}

export function uncomparedNotices(a: Run, b: Run): { jobs: JobName[]; notices: Notice[] } {
  const jobs = uncomparedJobs(a.snapshot, b.snapshot);
  return { jobs, notices: jobs.map((job) => undigestedNotice(isDigested(resultOf(a.snapshot, job)) ? b : a, job)) };
}

export function undigestedNotice({ run }: Run, job: JobName): Notice {
  const { name, isPlural } = products[job];
  const cause = `“${run.name}” holds no digest of ${isPlural ? 'them' : 'it'}`;
  return warning('not-comparable', `${capitalised(name)} could not be compared, because ${cause}.`);
}

/** A rerun that had to leave a job out has not shown that it comes to the same. */
function unrepeated(rerun: Run, original: Run): string[] {
  const notices = rerun.run.parent === original.run.uuid ? rerun.snapshot.notices : [];
  return notices.filter(({ code }) => code === 'not-repeated').map(sentenceOf);
}

/** Whether a job made something of all the frames in force, and digested it. */
function vouchesForFrames(result: Result, { series }: Recipe): boolean {
  const { job, basis } = result;
  return job !== 'merge' && job !== 'beam-path' && isSame(basis.series, series) && isDigested(result);
}

export function recordedDifferences(a: Run, b: Run): string[] {
  const [first, second] = [a.snapshot, b.snapshot];
  const outputs = outputDifferences(a, b);
  // Where the job that saved both runs made the same of their frames, a file that was only rewritten is no difference.
  const isVouchedFor = ({ results, recipe }: Saved): boolean =>
    results.some((result) => result.job === a.run.job && vouchesForFrames(result, recipe));
  const areFramesSettled = outputs.length === 0 && isVouchedFor(first) && isVouchedFor(second);
  const isUncompared = uncomparedJobs(first, second).length > 0;
  return [
    ...outputs,
    ...unrepeated(a, b),
    ...unrepeated(b, a),
    ...settingDifferences(first, second),
    ...(areFramesSettled ? [] : frameDifferences(first, second)),
    ...changedFiles(first, second, (input) => outputs.length > 0 || (isUncompared && hasRole(input, 'source'))),
  ];
}

/** The files that two recipes name alike, but that held something else. */
export function changedContents(a: Saved, b: Saved): Comparison['settings'] {
  const [first, second] = [inputGroups(byContent(a)), inputGroups(byContent(b))];
  return [...first].flatMap(([key, contents]) => {
    const [name, other] = [nameOfInputs(inputsAt(a.recipe, key)), nameOfInputs(inputsAt(b.recipe, key))];
    const isChanged = name === other && second.has(key) && !isSame(contents, second.get(key)) && key !== 'series.files';
    return isChanged ? { key, a: name, b: `${name}, with other content` } : [];
  });
}
