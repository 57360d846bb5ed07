import { z } from 'zod';
import { inputSchema } from '../../model/input.ts';
import { noticesSchema } from '../../model/notice.ts';
import { stampSchema } from '../../model/results/result.ts';
import { workSchema } from '../../model/results/work.ts';
import { seriesSummarySchema } from '../../model/series.ts';
import { call, nothing, texts, type CallGroup } from './call.ts';

/** The fields of the dialog that saves a run, as they were typed. */
export const labelDraftSchema = z.object({
  name: z.string(),
  operator: z.string(),
  serial: z.string(),
  tags: z.string(),
  notes: z.string(),
});
export type LabelDraft = z.infer<typeof labelDraftSchema>;

/** A piece of work, as it is kept on disk. A new one starts whenever something is opened. */
export const keptWorkSchema = workSchema.extend({
  id: z.uuid(),
  /** In milliseconds since 1970. Looking at the work is no edit. */
  editedAt: z.number(),
  /** Whether it holds edits that no run does. Such work goes only on the user's word. */
  isUnsaved: z.boolean(),
  /** Whether it was in its window at the last. */
  isOpen: z.boolean(),
  /** The identity of the recipe's inputs, as the user last saw them. */
  seen: z.array(stampSchema),
  /** Lets the edits live on when the files have been moved. */
  series: seriesSummarySchema,
  step: z.string(),
  frame: z.int().nonnegative(),
  /** The run that holds this very recipe. */
  run: z.object({ id: z.int(), name: z.string() }).optional(),
  /** The approved run that it was started from, to be fitted again. */
  refitOf: z.int().optional(),
  draft: labelDraftSchema.partial().optional(),
  /** What each step changes, nearest first. Only the page reads these. */
  undo: texts,
  redo: texts,
});
export type KeptWork = z.infer<typeof keptWorkSchema>;

export const keptSummarySchema = keptWorkSchema.pick({ id: true, editedAt: true, isUnsaved: true, run: true }).extend({
  name: z.string(),
  firstFile: z.string(),
  /** Such as "a mask" and "a geometry". */
  contents: texts,
  /** Another window has it open. */
  isElsewhere: z.boolean(),
});
export type KeptSummary = z.infer<typeof keptSummarySchema>;

export const keptWorkCalls = {
  relayed: {},
  engine: {},
  main: {
    /** The work that a window left open, unless another window has it. */
    lastWork: call(nothing, z.object({ kept: keptWorkSchema.nullable(), notices: noticesSchema })),
    keepWork: call(keptWorkSchema, nothing),
    /** All of it, or that on these frames. The last that was edited comes first. */
    listKeptWork: call(z.array(inputSchema).nullable(), z.array(keptSummarySchema)),
    /** Work that another window has open comes as a copy. */
    takeUpWork: call(z.uuid(), keptWorkSchema),
    discardWork: call(z.uuid(), nothing),
  },
} satisfies CallGroup;
