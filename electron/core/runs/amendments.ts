// Approves, withdraws and relabels runs, with a record of when and by whom.
import type { Database } from 'better-sqlite3';
import { randomUUID } from 'node:crypto';
import { FiducialError } from '../../model/errors.ts';
import {
  amended,
  amendmentSchema,
  type Amendment,
  type AmendmentRequest,
  type Label,
  type LabelChange,
} from '../../model/run-amendments.ts';
import { approvedTag, isApproved, type RunSummary } from '../../model/runs.ts';
import { isSame } from '../../model/same.ts';
import { summaryOf, type SummaryRow } from './contents.ts';
import { lookUp } from './queries.ts';
import type { RunStore } from './store.ts';

function readAmendments(database: Database, id: number): Amendment[] {
  const rows = database
    .prepare<[number], { label: string }>(
      `SELECT uuid, made_at AS at, made_by AS "by", kind, reason, label
       FROM run_amendments WHERE run_id = ? ORDER BY made_at, uuid`,
    )
    .all(id);
  try {
    return rows.map((row) => amendmentSchema.parse({ ...row, label: JSON.parse(row.label) as unknown }));
  } catch {
    throw new FiducialError('store-unusable', `${database.name}, run ${id}: is damaged (its record is not valid).`);
  }
}

/** Oldest first. */
export const amendmentsOf = (store: RunStore, id: number): Promise<Amendment[]> =>
  store.database.read((database) => readAmendments(database, id));

/** What the sealed label and the record come to. */
function labelByRecord(database: Database, id: number): Label | undefined {
  const row = database
    .prepare<[number], SummaryRow>('SELECT *, NULL AS deleted_at, NULL AS withdrawn_at FROM runs WHERE id = ?')
    .get(id);
  if (!row) return undefined;
  const { name, operator, notes, tags, serialNumber, withdrawnAt } = summaryOf(row);
  return readAmendments(database, id).reduce<Label>(amended, {
    name,
    operator,
    notes,
    tags,
    serialNumber,
    withdrawnAt,
  });
}

/** Refuses a run whose label in force is not the one that its record gives. */
export function checkLabel(store: RunStore, id: number): Promise<void> {
  return store.database.read((database) => {
    const run = lookUp(database, id, store.file);
    if (isSame(run, { ...run, ...labelByRecord(database, id) })) return;
    throw new FiducialError('store-unusable', `${store.nameOf(run)}: is damaged (its label departs from its record).`);
  });
}

/** Those that the run has already are left as they are, so the records of two workstations merge. */
export function addAmendments(database: Database, id: number, amendments: Amendment[]): void {
  if (amendments.length === 0) return;
  const insert = database.prepare(
    'INSERT OR IGNORE INTO run_amendments VALUES (@uuid, @id, @at, @by, @kind, @reason, @label)',
  );
  for (const amendment of amendments) insert.run({ ...amendment, id, label: JSON.stringify(amendment.label) });
  const label = labelByRecord(database, id);
  database
    .prepare('REPLACE INTO run_labels VALUES (@id, @name, @operator, @notes, @tags, @serialNumber, @withdrawnAt)')
    .run({ ...label, id, tags: JSON.stringify(label?.tags) });
}

function changesTo(run: RunSummary, label: LabelChange): LabelChange {
  const plain = (tags: string[]): string[] => [...new Set(tags)].filter((tag) => tag !== approvedTag);
  const [now, wanted] = [
    { ...run, tags: plain(run.tags) },
    { ...label, tags: label.tags && plain(label.tags) },
  ];
  const fields = Object.keys(label) as (keyof LabelChange)[];
  const changed = fields.filter((field) => wanted[field] !== undefined && !isSame(wanted[field], now[field]));
  return Object.fromEntries(changed.map((field) => [field, wanted[field]]));
}

function objectionTo(run: RunSummary, { kind, label }: AmendmentRequest): string | false {
  if (kind === 'withdrawn') return false;
  if (kind === 'relabelled') {
    const approves = label.tags?.includes(approvedTag) === true && !isApproved(run);
    return approves && `gets the tag "${approvedTag}" only by being approved`;
  }
  if (run.deletedAt) return 'is in the bin. Restore it before you approve it';
  return run.relation === 'rerun' && 'is a rerun, which only checks another run. Save a branch of it, and approve that';
}

/** What would change nothing is not recorded. */
export function amend(store: RunStore, wanted: number | string, request: AmendmentRequest): Promise<RunSummary> {
  return store.database.write((database) => {
    const run = lookUp(database, wanted, store.file);
    const objection = objectionTo(run, request);
    if (objection) throw new FiducialError('bad-option', `Run ${run.id} ${objection}.`);
    const label = changesTo(run, request.label);
    const isIdle = {
      approved: isApproved(run),
      withdrawn: run.withdrawnAt !== null,
      relabelled: Object.keys(label).length === 0,
    }[request.kind];
    if (isIdle) return run;
    // Later than the last one, even if this machine's clock is behind another's.
    const last = Date.parse(readAmendments(database, run.id).at(-1)?.at ?? run.createdAt);
    const at = new Date(Math.max(Date.now(), last + 1)).toISOString();
    addAmendments(database, run.id, [amendmentSchema.parse({ ...request, label, at, uuid: randomUUID() })]);
    return lookUp(database, run.id, store.file);
  });
}
