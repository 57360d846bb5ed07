import { unpositioned } from '../geometry/motions.ts';
import { formatInput, type Input } from '../input.ts';
import { products } from '../jobs.ts';
import { inputGroups, inputsIn } from '../map-inputs.ts';
import { note, noticesOf, type Notice, type Severity } from '../notice.ts';
import type { Recipe } from '../recipe.ts';
import { isSame } from '../same.ts';
import type { Setting } from '../settings.ts';
import type { Fit } from '../summaries/fit.ts';
import { capitalised, listed } from '../text/words.ts';
import { basisOf } from './basis.ts';
import { changesBetween, type Cause } from './causes.ts';
import type { Result } from './result.ts';
import { isInUse } from './use-maps.ts';
import { fitOf, hasMaps, type Work } from './work.ts';

/** The gravest first. */
export const markKinds = ['out-of-date', 'doubtful', 'edited', 'carried-over'] as const;
export type MarkKind = (typeof markKinds)[number];

export interface Mark {
  kind: MarkKind;
  /** Whole sentences. */
  text: string;
  /** Where the first cause is set. */
  setting?: Setting;
}

/** A result can have several marks, as when a doubtful fit is carried over. `kind` is the gravest. */
export interface Standing {
  kind: MarkKind | 'current';
  marks: Mark[];
}

export const standingTitles: Record<Standing['kind'], string> = {
  current: 'Current',
  'out-of-date': 'Out of date',
  doubtful: 'Doubtful',
  edited: 'Edited',
  'carried-over': 'Carried over',
};

export const hasMark = ({ marks }: Standing, kind: MarkKind): boolean => marks.some((mark) => mark.kind === kind);

const baseName = (file: string): string => file.slice(file.lastIndexOf('/') + 1);

export function nameOfInputs(inputs: Input[]): string {
  const [first] = inputs;
  const name = first ? formatInput({ ...first, file: baseName(first.file) }) : '';
  return inputs.length > 1 ? `${name} and ${inputs.length - 1} more` : name;
}

/** The inputs that a stamp's key names. */
export function inputsAt(recipe: Recipe, key: string): Input[] {
  return inputGroups(recipe).get(key) ?? [];
}

/** A calibration is meant to serve other frames. Every other result belongs to its own. */
function isCarriedOver({ fitted, basis }: Result, { series }: Recipe): boolean {
  return (
    fitted !== undefined && !(isSame(basis.series.files, series.files) && isSame(basis.series.frames, series.frames))
  );
}

/** Other frames have a mask and a dark of their own. Only what describes the instrument still bears on the fit. */
function withInstrumentOf(now: Recipe, then: Recipe): Recipe {
  const { calibrant, wavelength, pixelSize, orientation, sensor, parallax } = now.calibration;
  const calibration = { ...then.calibration, calibrant, wavelength, pixelSize, orientation, sensor, parallax };
  return { ...then, calibration, distortion: now.distortion };
}

function causesOf(result: Result, recipe: Recipe): { settings: Cause[]; files: string[] } {
  const { job, basis, inputs, fitted, maps } = result;
  const isCarried = isCarriedOver(result, recipe);
  const read = basisOf(job, recipe);
  const now = isCarried ? withInstrumentOf(read, basis) : read;
  // A fit's geometry is its start, and the series of maps is one of their sources: each is named once already.
  const repeated = fitted ? { geometry: basis.geometry } : {};
  const changes = changesBetween(basis, { ...now, ...repeated });
  const isOwnSeries = changes.length > 1 && maps !== undefined && job !== 'reduce';
  const changed = inputs.filter(({ key, isChanged }) => isChanged && (!isCarried || /spline|distortion/.test(key)));
  return {
    settings: changes.filter(({ setting }) => !(isOwnSeries && setting === 'frames')),
    files: [
      ...new Set(changed.map(({ key }) => nameOfInputs(inputsAt(basis, key)))),
      ...(maps?.stamp?.isChanged ? [baseName(maps.file)] : []),
    ],
  };
}

/** How a result stands to a recipe. The window, the command line, exports, reports and reruns all ask here. */
export function standingOf(result: Result, recipe: Recipe): Standing {
  const { fitted, basis, allowed = [] } = result;
  const { name, isPlural } = products[result.job];
  const subject = `${capitalised(name)} ${isPlural ? 'are' : 'is'}`;
  const { settings, files } = causesOf(result, recipe);
  const causes = [...settings.map(({ what }) => what), ...files.map((file) => `the content of ${file}`)];
  const { frames } = basis.series;
  const candidates: (Mark | false)[] = [
    causes.length > 0 && {
      kind: 'out-of-date',
      text: `${subject} out of date: ${listed(causes)} changed after ${isPlural ? 'they were' : 'it was'} made.`,
      setting: settings[0]?.setting,
    },
    fitted !== undefined &&
      fitted.fit.doubts.length > 0 && {
        kind: 'doubtful',
        text: `${subject} doubtful. Not trustworthy, and accepted on request: ${fitted.fit.doubts.join(' ')}`,
      },
    allowed.length > 0 && {
      kind: 'doubtful',
      text: `${subject} doubtful, for a conflict was allowed: ${allowed.map(({ code }) => code).join(', ')}.`,
    },
    fitted !== undefined &&
      !isSame(unpositioned(fitted.geometry), recipe.geometry && unpositioned(recipe.geometry)) && {
        kind: 'edited',
        text: 'The geometry was edited after its fit, so it has no σ and no residual.',
      },
    isCarriedOver(result, recipe) && {
      kind: 'carried-over',
      text:
        `The geometry is carried over: it was fitted on ${nameOfInputs(basis.series.files)}` +
        `${frames ? `, frames ${frames.start}:${frames.end ?? ''}` : ''}.`,
    },
  ];
  const marks = candidates.filter((mark) => mark !== false);
  return { kind: marks[0]?.kind ?? 'current', marks };
}

/** The fit's evidence, for as long as it describes the geometry in use: `residuals` only on its own frames. */
export function evidenceOf(work: Work): { errors?: Fit; residuals?: Fit } {
  const result = fitOf(work);
  const standing = result && standingOf(result, work.recipe);
  if (!standing || hasMark(standing, 'edited') || hasMark(standing, 'out-of-date')) return {};
  const { fit } = result.fitted;
  return { errors: fit, residuals: hasMark(standing, 'carried-over') ? undefined : fit };
}

/** The results that a recipe takes a geometry, a map or a gain from. `read` is the part of it that matters. */
export function resultsInUse(work: Work, read: Recipe): Result[] {
  const files = new Set(inputsIn(read).map(({ input }) => input.file));
  return work.results.filter((result) => {
    if (!hasMaps(result)) return read.geometry !== null && result === fitOf(work);
    return (
      files.has(result.maps.file) || files.has(result.maps.defects ?? '') || isInUse('response', read, result.maps)
    );
  });
}

/** What must be said wherever these results are used. `stale` is how grave it is to use one that is out of date. */
export function standingNotices(results: Result[], recipe: Recipe, stale: Severity = 'warning'): Notice[] {
  const severityOf = { 'out-of-date': stale, doubtful: 'warning', edited: 'note', 'carried-over': 'note' } as const;
  return results.flatMap((result) =>
    noticesOf(
      standingOf(result, recipe).marks.map(({ kind, text }) => ({ code: kind, severity: severityOf[kind], text })),
      result.isBasisAssumed &&
        note(
          'basis-unrecorded',
          `An earlier Fiducial kept ${products[result.job].name} with no record of the settings, so a change before then cannot be told.`,
        ),
    ),
  );
}
