import { z } from 'zod';
import { deviceIdSchema } from '../../model/devices.ts';
import { noticesSchema } from '../../model/notice.ts';
import { workSchema } from '../../model/results/work.ts';
import { amendmentRequestSchema, amendmentSchema } from '../../model/run-amendments.ts';
import {
  changesSchema,
  checkedInputSchema,
  comparisonSchema,
  detectorIdentitySchema,
  facetsSchema,
  inputStateSchema,
  runFilterSchema,
  runLabelSchema,
  runSummarySchema,
} from '../../model/runs.ts';
import { call, chosenFile, jobRequestSchema, nothing, texts, type CallGroup } from './call.ts';

const id = z.int();
const ids = z.array(id);
const runs = z.array(runSummarySchema);
const saving = jobRequestSchema.extend({ label: runLabelSchema, branchOf: z.uuid().nullable() });
const rerunning = z.object({ id, device: deviceIdSchema });
const saved = z.object({ run: runSummarySchema, notices: noticesSchema });
const imported = z.object({ added: runs, present: runs });

export const runDetailsSchema = z.object({
  run: runSummarySchema,
  parent: runSummarySchema.optional(),
  /** Oldest first. */
  amendments: z.array(amendmentSchema),
  /** The first few, with those that are missing or changed in front. */
  inputs: z.array(checkedInputSchema),
  inputCount: z.int(),
  unhashed: z.int(),
  maps: texts,
  /** The standing of its results, and what was doubtful about its recipe. */
  notices: noticesSchema,
});
export type RunDetails = z.infer<typeof runDetailsSchema>;

/** A run's own map or, with `minus`, its difference from that run's. */
export const runMapSchema = z.object({ id, name: z.string(), minus: id.optional() });
export type RunMap = z.infer<typeof runMapSchema>;

export const runsCalls = {
  relayed: {
    openRun: call(
      id,
      z.object({ run: runSummarySchema, work: workSchema, notices: noticesSchema, hasFrames: z.boolean() }),
    ),
    compareRuns: call(z.tuple([id, id]), comparisonSchema),
    /** The work as it stands, minus the run. */
    changesSince: call(z.object({ id, work: workSchema }), changesSchema),
    verifyRuns: call(nothing, z.object({ runs: z.int(), objects: z.int(), problems: texts, notices: noticesSchema })),
  },
  engine: {
    storeRun: call(saving, saved),
    storeRerun: call(rerunning, saved),
    writeBundle: call(z.object({ ids, ...chosenFile }), nothing),
    readBundle: call(z.string(), imported),
    writeReport: call(z.object({ id, ...chosenFile }), nothing),
  },
  main: {
    saveRun: call(saving.extend({ approves: z.boolean().optional() }), saved),
    amendRun: call(amendmentRequestSchema.extend({ id }), runSummarySchema),
    rerun: call(rerunning, saved),
    /** Who last worked here, and the serial number that this detector was last given. */
    labelDefaults: call(
      detectorIdentitySchema.nullable(),
      z.object({ operator: z.string(), serialNumber: z.string().nullable() }),
    ),
    /** The last approved calibration of each detector that this may be. */
    approvedRuns: call(detectorIdentitySchema, runs),
    searchRuns: call(runFilterSchema, z.object({ runs, total: z.int() })),
    runFacets: call(nothing, facetsSchema),
    /** One detector's runs, newest first. */
    runHistory: call(runFilterSchema, runs),
    describeRun: call(id, runDetailsSchema),
    /** A quick look at the inputs of each. */
    markRuns: call(ids, z.array(z.tuple([id, z.union([inputStateSchema, z.literal('damaged')])]))),
    relinkRun: call(id, z.object({ relinked: z.int(), notFound: z.int() }).nullable()),
    setRunsDeleted: call(z.object({ ids, isDeleted: z.boolean() }), runs),
    emptyBin: call(ids, z.int()),
    /** These two give the file that was written. */
    exportBundle: call(ids.min(1), z.string().nullable()),
    printReport: call(id, z.string().nullable()),
    /** Asks for the file unless it is given. */
    importBundle: call(z.string().nullable(), imported.nullable()),
  },
} satisfies CallGroup;
