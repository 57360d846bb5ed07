import type { Database } from 'better-sqlite3';
import { FiducialError } from '../../model/errors.ts';
import { detectorLabel, type Facets, type RunFilter, type RunSummary } from '../../model/runs.ts';
import { summaryOf, type SummaryRow } from './contents.ts';

const allRuns = 'labelled_runs AS runs LEFT JOIN bin ON run_id = runs.id';
const newestFirst = 'ORDER BY created_at DESC, id DESC';
const tagsOfRun = `json_each(iif(json_valid(tags), tags, '[]'))`;
const label = 'detector_label(detector, serial_number, frame_rows, frame_columns)';
const serial = 'detector_serial(detector, serial_number, frame_rows, frame_columns)';
const searched = `concat_ws(' ', name, notes, operator, series, detector, serial_number, job,
  iif(tags = '[]', NULL, (SELECT group_concat(value, ' ') FROM ${tagsOfRun})))`;

/** SQLite's own LIKE knows the case of ASCII letters only. */
const fold = (text: string): string => text.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase();

type DetectorColumns = [detector: string | null, serialNumber: string | null, rows: number, columns: number];

/** A run with no serial number belongs to the one detector of its model that has one. Among several it stands apart. */
function defineLabel(database: Database): void {
  const modelOf = ([detector, , rows, columns]: DetectorColumns): string => JSON.stringify([detector, rows, columns]);
  const serials = new Map<string, (string | null)[]>();
  const query = `SELECT DISTINCT detector, serial_number, frame_rows, frame_columns FROM ${allRuns}
    WHERE serial_number IS NOT NULL AND deleted_at IS NULL`;
  for (const known of database.prepare<[], DetectorColumns>(query).raw().all())
    serials.set(modelOf(known), [...(serials.get(modelOf(known)) ?? []), known[1]]);

  function serialOf(...run: DetectorColumns): string | null {
    const [only = null, ...others] = run[1] === null ? (serials.get(modelOf(run)) ?? []) : [run[1]];
    return others.length === 0 ? only : null;
  }
  function labelOf(...run: DetectorColumns): string {
    const serialNumber = serialOf(...run);
    const text = detectorLabel({ detector: run[0], serialNumber, shape: [run[2], run[3]] });
    return serialNumber === null && serials.has(modelOf(run)) ? `${text}, no serial number` : text;
  }
  database.function('detector_serial', { varargs: true }, serialOf);
  database.function('detector_label', { varargs: true }, labelOf);
}

/** The condition's text is fixed: the user's values only ever reach SQLite as parameters. */
function conditionOf(database: Database, filter: RunFilter): { where: string; values: string[] } {
  const words = fold(filter.text ?? '').match(/\S+/g) ?? [];
  database.function('has_words', (text: string) => {
    const folded = fold(text);
    return Number(words.every((word) => folded.includes(word)));
  });
  defineLabel(database);
  const tests: [string, string | undefined][] = [
    ['created_at >= ?', filter.since && new Date(filter.since).toISOString()],
    ['created_at <= ?', filter.until && new Date(filter.until).toISOString()],
    ['operator = ?', filter.operator],
    ['job = ?', filter.job],
    [`? IN (serial_number, detector, ${label})`, filter.detector],
    ...(filter.tags ?? []).map((tag): [string, string] => [`? IN (SELECT value FROM ${tagsOfRun})`, tag]),
  ];
  const used = tests.filter((test): test is [string, string] => test[1] !== undefined);
  const where = [
    `deleted_at IS ${filter.inBin ? 'NOT NULL' : 'NULL'}`,
    ...used.map(([test]) => test),
    ...(filter.onlyInForce ? ["relation IS NOT 'rerun' AND withdrawn_at IS NULL"] : []),
    ...(words.length > 0 ? [`has_words(${searched})`] : []),
  ].join(' AND ');
  return { where, values: used.map(([, value]) => value) };
}

export function select(database: Database, where: string, ...values: unknown[]): RunSummary[] {
  const query = `SELECT runs.*, deleted_at FROM ${allRuns} WHERE ${where} ${newestFirst}`;
  return database
    .prepare<unknown[], SummaryRow>(query)
    .all(...values)
    .map(summaryOf);
}

/** Newest first. `total` counts those beyond the limit too. */
export function search(database: Database, filter: RunFilter): { runs: RunSummary[]; total: number } {
  const { where, values } = conditionOf(database, filter);
  const ids = database
    .prepare(`SELECT id FROM ${allRuns} WHERE ${where} ${newestFirst}`)
    .pluck()
    .all(...values);
  const shown = JSON.stringify(ids.slice(0, filter.limit));
  return { runs: select(database, 'id IN (SELECT value FROM json_each(?))', shown), total: ids.length };
}

/** By id or UUID or, failing that, by a name that only one run has. Names are looked for outside the bin first. */
export function lookUp(database: Database, wanted: number | string, file: string, preferBin = false): RunSummary {
  const text = String(wanted);
  const [exact] = select(database, 'id = ? OR uuid = ?', /^[1-9]\d{0,14}$/.test(text) ? Number(text) : 0, text);
  if (exact) return exact;
  const named = typeof wanted === 'string' ? select(database, 'name = ?', text) : [];
  const preferred = named.filter(({ deletedAt }) => (deletedAt !== null) === preferBin);
  const matches = preferred.length > 0 ? preferred : named;
  if (!matches[0]) throw new FiducialError('no-such-run', `${file}: has no run "${text}".`);
  if (matches.length === 1) return matches[0];
  const ids = matches
    .slice(0, 20)
    .map(({ id }) => id)
    .join(', ');
  throw new FiducialError('no-such-run', `${file}: several runs are named "${text}". Give an id: ${ids}.`);
}

function tally(database: Database, value: string, from: string, where: string, values: string[] = []): Facets['tags'] {
  const query = `SELECT ${value} AS value, count(*) AS runs FROM ${from} WHERE ${where} GROUP BY 1 ORDER BY 1`;
  return database.prepare<unknown[], Facets['tags'][number]>(query).all(...values);
}

export function facets(database: Database): Facets {
  defineLabel(database);
  const kept = 'deleted_at IS NULL';
  return {
    detectors: tally(database, label, allRuns, kept),
    operators: tally(database, 'operator', allRuns, `${kept} AND operator <> ''`),
    tags: tally(database, 'tag.value', `${allRuns}, ${tagsOfRun} AS tag`, kept),
    inBin: database.prepare('SELECT count(*) FROM bin').pluck().get() as number,
  };
}

/** Refuses to mix two detectors: their drift or their "current" run would mean nothing. */
export function requireOneDetector(database: Database, filter: RunFilter): void {
  const { where, values } = conditionOf(database, filter);
  const query = `SELECT ${label} FROM ${allRuns} WHERE ${where} GROUP BY coalesce(${serial}, ${label})`;
  const detectors = database
    .prepare<unknown[], string>(query)
    .pluck()
    .all(...values);
  if (detectors.length < 2) return;
  const listed = detectors
    .slice(0, 10)
    .map((detector) => `"${detector}"`)
    .join(', ');
  throw new FiducialError('bad-option', `The runs are of ${detectors.length} detectors. Choose one: ${listed}.`);
}
