import { writeFile } from 'node:fs/promises';
import { basename } from 'node:path';
import { correctionsOn, noiseOf } from '../../../model/corrections.ts';
import { MaskLayer, maskLayerStyles, namesOfBits } from '../../../model/mask/pixel.ts';
import { noticesOf, sentenceOf } from '../../../model/notice.ts';
import { describeDerived } from '../../../model/results/derived-names.ts';
import { evidenceOf, standingNotices } from '../../../model/results/standing.ts';
import { fitOf, type Work } from '../../../model/results/work.ts';
import { describeAmendment } from '../../../model/run-amendments.ts';
import { figureNames, figureStyle, formatFigure } from '../../../model/run-figures.ts';
import { detectorLabel, isWhole, withdrawalNotice, type CheckedInput, type RunSummary } from '../../../model/runs.ts';
import { capitalised } from '../../../model/text/words.ts';
import { requireEnding } from '../../base/files/endings.ts';
import { requirePlaces, withInputs, type Guard } from '../../base/files/guard.ts';
import { publisher } from '../../base/files/publish.ts';
import { recipeToJson } from '../../base/files/recipe-file.ts';
import { countByLayer } from '../../correct/painting/compose.ts';
import { amendmentsOf } from '../amendments.ts';
import { maskOf, type Run } from '../contents.ts';
import { checkInputs, placeOf } from '../input-states.ts';
import { previewPicture } from '../preview.ts';
import type { RunStore } from '../store.ts';
import { Page } from './page.ts';

type Rows = [name: string, value: string][];

const margin = 42;
const width = Page.width - 2 * margin;
const half = (width - 20) / 2;
const right = margin + width - half;
const bottom = Page.height - margin - 14;
const rowHeight = 11.5;

function factsOf({ run, snapshot }: Run, parent?: RunSummary): Rows {
  const { frames, dtype, header, recipe } = snapshot;
  const range = recipe.series.frames;
  const rows: [string, string | false | null | undefined][] = [
    ['Saved', `${run.createdAt.slice(0, 19).replace('T', ' ')} UTC`],
    ['Operator', run.operator],
    ['Detector', detectorLabel(run)],
    ['Series', run.series],
    ['Frames', `${frames === null ? '' : `${frames} of `}${run.shape.join(' × ')} ${dtype ?? 'pixels'}`],
    ['Frames taken', range && `${range.start}:${range.end ?? ''}`],
    ['Exposure', header.exposure && `${Number(header.exposure.value.toPrecision(6))} s`],
    ['Calibrant', fitOf(snapshot)?.fitted.fit.calibrant],
    [
      'Orientation',
      recipe.geometry && `${recipe.geometry.detector.orientation} (${recipe.geometry.detector.orientationSource})`,
    ],
    ['Computed on', run.device],
    ['Program', `Fiducial ${run.appVersion}${run.job ? `, ${run.job}` : ''}`],
    [run.relation === 'rerun' ? 'Rerun of' : 'Branch of', parent?.name ?? run.parent],
    ['Tags', run.tags.join(', ')],
  ];
  return rows.filter((row): row is [string, string] => Boolean(row[1]));
}

const inWords = (key: string): string => key.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);

/** The corrections in the kernel's order, then the noise model and every other setting that is switched on. */
function correctionsOf({ recipe, results }: Work): Rows {
  const nameOf = (path: string): string => describeDerived(path, results) ?? basename(path);
  const describe = ([key, value]: [string, unknown]): string[] => {
    if (key === 'enabled' || value === null || value === false) return [];
    if (value === true) return [inWords(key)];
    if (Array.isArray(value)) return value.length > 0 ? [`${inWords(key)}: ${value.length}`] : [];
    if (typeof value === 'string')
      return [key === 'file' ? nameOf(value.split('::')[0] ?? '') : `${inWords(key)} ${nameOf(value)}`];
    return typeof value === 'number' ? [`${inWords(key)} ${Number(value.toPrecision(6))}`] : [];
  };
  const written = recipeToJson({ ...recipe, noise: noiseOf(recipe) }) as Record<string, { enabled?: unknown } | null>;
  const titles = new Map<string, string>(correctionsOn(recipe).map(({ key, title }) => [key, title]));
  const others = Object.keys(written).filter((key) => key === 'noise' || written[key]?.enabled === true);
  return [...new Set([...titles.keys(), ...others])].map((key) => [
    titles.get(key) ?? capitalised(inWords(key)),
    Object.entries(written[key] ?? {})
      .flatMap(describe)
      .join(', ') || 'on',
  ]);
}

function layersOf({ snapshot }: Run): Rows {
  const counts = countByLayer(maskOf(snapshot));
  const used = namesOfBits(MaskLayer, 0xff).filter((layer) => counts[layer] > 0);
  return used.length > 0
    ? used.map((layer) => [maskLayerStyles[layer].label, `${counts[layer]} pixels`])
    : [['None', '']];
}

/** Each ring's label and its mean and rms residual. */
function ringsOf({ snapshot }: Run): string | undefined {
  const rings = evidenceOf(snapshot).residuals?.rings ?? [];
  const texts = rings.map(
    ({ label, meanPixels, rmsPixels }) => `${label}:\u00a0${meanPixels.toFixed(3)},\u00a0${rmsPixels.toFixed(3)}`,
  );
  return texts.join('    ') || undefined;
}

function heading(page: Page, title: string, x: number, y: number, wide: number): number {
  page.text(title, x, y + 10, wide, { size: 9.5, bold: true });
  page.rule(x, y + 23, wide);
  return y + 27;
}

/** Gives the place below the table. */
function table(page: Page, title: string, rows: Rows, x: number, top: number, nameWidth: number, most: number): number {
  let y = heading(page, title, x, top, half);
  const shown: Rows = rows.length > most ? [...rows.slice(0, most - 1), [`${rows.length - most + 1} more`, '']] : rows;
  for (const [name, value] of shown) {
    page.text(name, x, y, nameWidth - 4, { muted: true });
    page.text(value, x + nameWidth, y, half - nameWidth);
    y += rowHeight;
  }
  return y;
}

function listInputs(page: Page, inputs: CheckedInput[], { results }: Work, top: number): void {
  let y = heading(page, 'Inputs, with the start of their SHA-256', margin, top, width);
  const room = Math.floor((bottom - y) / rowHeight);
  const rank = (input: CheckedInput): number => (isWhole(input) ? 2 : 0) + Number(input.roles === 'frames');
  const shown = [...inputs].sort((a, b) => rank(a) - rank(b)).slice(0, inputs.length > room ? room - 1 : room);
  const mostCharacters = 70;
  for (const input of shown) {
    const path = describeDerived(input.path, results) ?? placeOf(input);
    page.text(path.length > mostCharacters ? `…${path.slice(1 - mostCharacters)}` : path, margin, y, 300, { size: 7 });
    page.text(`${input.size} bytes`, margin + 300, y, 76, { size: 7, muted: true, align: 'right' });
    page.text(input.sha256?.slice(0, 16) ?? 'not hashed', margin + 386, y, 78, { size: 7, muted: true });
    if (!isWhole(input)) page.text(input.state, margin + width - 44, y, 44, { size: 7, bold: true, align: 'right' });
    y += rowHeight;
  }
  if (shown.length < inputs.length)
    page.text(`${inputs.length - shown.length} more files`, margin, y, width, { size: 7, muted: true });
}

/** One page whatever the run holds: what is too long is cut short, and says so. */
export async function writeReport(
  store: RunStore,
  wanted: number | string,
  file: string,
  given: Guard,
): Promise<RunSummary> {
  const found = await store.find(wanted);
  const { run, snapshot } = found;
  const guard = withInputs(given, () => [store.file, ...snapshot.inputs.map(placeOf)]);
  requirePlaces([file], guard);
  requireEnding(file, 'pdf');
  const page = await Page.create(run.name);
  const kind = `Detector calibration, run ${run.id}${run.simulated ? '. Simulated data' : ''}${run.withdrawnAt ? '. Withdrawn' : ''}${run.deletedAt ? '. In the bin' : ''}`;
  page.text(kind, margin, margin, width, { size: 9, muted: true });
  let y = margin + 14 + page.text(run.name, margin, margin + 14, width, { size: 15, bold: true, lines: 2 });

  // Above all else, so that a page which is cut short never loses it.
  const caveats = noticesOf(
    withdrawalNotice(run),
    standingNotices(snapshot.results, snapshot.recipe),
    snapshot.notices,
  );
  if (caveats.length > 0)
    y += 4 + page.text(caveats.map(sentenceOf).join('\n'), margin, y + 4, width, { bold: true, lines: 8 });

  const facts = table(page, 'Run', factsOf(found, await store.parentOf(run)), margin, y, 68, 13);
  const preview = await previewPicture(store, found);
  if (preview)
    page.picture(
      preview,
      right,
      heading(page, 'First frame, corrected, with the mask in blue', right, y, half),
      half,
      200,
    );
  y = Math.max(facts, preview ? y + 229 : 0);

  const figures = figureNames([run.figures]).map((name): Rows[number] => {
    const { value = NaN, sigma, unit } = run.figures[name] ?? {};
    return [figureStyle(name).label, formatFigure(name, value, sigma, unit)];
  });
  const corrections = table(page, 'Corrections', correctionsOf(snapshot), right, y, 70, 9);
  y = Math.max(
    table(page, 'Results', figures, margin, y, 110, 18),
    table(page, 'Mask', layersOf(found), right, corrections, 130, 8),
  );

  const rings = ringsOf(found);
  if (rings) {
    y = heading(page, 'Rings, with their mean and rms residual in pixels', margin, y, width);
    y += page.text(rings, margin, y, width, { size: 7, lines: 3 });
  }
  const amendments = await amendmentsOf(store, run.id);
  const notes = [
    ...amendments.map((each) => `${each.at.slice(0, 16).replace('T', ' ')} UTC: ${describeAmendment(each)}`),
    run.notes,
    ...(fitOf(snapshot)?.fitted.fit.notices ?? []).map((notice) => `Warning of the fit: ${sentenceOf(notice)}`),
  ]
    .join('\n')
    .trim();
  if (notes) {
    y = heading(page, 'Notes', margin, y, width);
    y += page.text(notes, margin, y, width, { lines: Math.max(2, Math.floor((bottom - y - 90) / 10)) });
  }
  listInputs(page, await checkInputs(snapshot.inputs), snapshot, y);
  page.text(`Run ${run.uuid}. Uncertainties are one σ.`, margin, bottom + 8, width, { size: 7, muted: true });

  const pdf = await page.finish();
  await publisher(guard)([{ path: file, write: (temporary) => writeFile(temporary, pdf) }]);
  return run;
}
