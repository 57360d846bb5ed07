// What is said of a run after it was saved. Its results stay as they were sealed.
import { z } from 'zod';
import { approvedTag, runLabelSchema, type RunSummary } from './runs.ts';
import { listed } from './text/words.ts';

/** Only what changes. A serial number of null takes it away. */
export const labelChangeSchema = runLabelSchema
  .extend({ serialNumber: runLabelSchema.shape.serialNumber.nullable() })
  .partial();
export type LabelChange = z.infer<typeof labelChangeSchema>;

export const amendmentRequestSchema = z.object({
  kind: z.enum(['approved', 'withdrawn', 'relabelled']),
  by: z.string().trim().max(200),
  reason: z.string().trim().max(2000),
  label: labelChangeSchema,
});
export type AmendmentRequest = z.infer<typeof amendmentRequestSchema>;

export const amendmentSchema = amendmentRequestSchema.extend({ uuid: z.uuid(), at: z.iso.datetime({ precision: 3 }) });
export type Amendment = z.infer<typeof amendmentSchema>;

export type Label = Pick<RunSummary, 'name' | 'operator' | 'notes' | 'tags' | 'serialNumber' | 'withdrawnAt'>;

/** Only an approval or a withdrawal changes the tag that marks an approved run. */
export function amended(before: Label, { kind, at, label }: Amendment): Label {
  const { name = before.name, operator = before.operator, notes = before.notes } = label;
  const { tags = before.tags, serialNumber = before.serialNumber } = label;
  const isApproved = kind === 'relabelled' ? before.tags.includes(approvedTag) : kind === 'approved';
  return {
    ...{ name, operator, notes, serialNumber },
    tags: [...new Set([...(isApproved ? [approvedTag] : []), ...tags.filter((tag) => tag !== approvedTag)])],
    withdrawnAt: kind === 'relabelled' ? before.withdrawnAt : kind === 'withdrawn' ? at : null,
  };
}

const fieldNames = { name: 'name', operator: 'operator', serialNumber: 'serial number', tags: 'tags', notes: 'notes' };

/** "Relabelled by the night shift: name “A”. It was mistyped." */
export function describeAmendment({ kind, by, reason, label }: Amendment): string {
  const changes = (Object.keys(fieldNames) as (keyof LabelChange)[]).flatMap((field) => {
    if (label[field] === undefined) return [];
    const text = [label[field] ?? []].flat().join(', ');
    return text === '' ? `no ${fieldNames[field]}` : field === 'notes' ? 'new notes' : `${fieldNames[field]} “${text}”`;
  });
  const verb = { approved: 'Approved', withdrawn: 'Withdrawn', relabelled: 'Relabelled' }[kind];
  return `${verb}${by && ` by ${by}`}${changes.length > 0 ? `: ${listed(changes)}` : ''}. ${reason}`.trim();
}
