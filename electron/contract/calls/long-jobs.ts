import { z } from 'zod';
import { slurmChoiceSchema, unfinishedSchema } from '../../model/cluster.ts';
import { deviceIdSchema } from '../../model/devices.ts';
import { pathSchema } from '../../model/input.ts';
import { noticesSchema } from '../../model/notice.ts';
import { workSchema } from '../../model/results/work.ts';
import { call, chosenFile, nothing, type CallGroup } from './call.ts';

export const clusterJobs = ['integrate', 'correct', 'reduce'] as const;
export type ClusterJob = (typeof clusterJobs)[number];

const submissionSchema = z.object({ job: z.enum(clusterJobs), work: workSchema, slurm: slurmChoiceSchema });
const carryingOnSchema = z.object({ file: pathSchema, devices: z.array(deviceIdSchema).min(1) });

export const longJobsCalls = {
  relayed: {
    hasSlurm: call(nothing, z.boolean()),
  },
  engine: {
    writeOnCluster: call(submissionSchema.extend(chosenFile), noticesSchema),
    unfinishedAt: call(pathSchema, unfinishedSchema.nullable()),
    writeRest: call(carryingOnSchema.extend(chosenFile), noticesSchema),
    removeUnfinished: call(pathSchema, nothing),
  },
  main: {
    runOnCluster: call(submissionSchema, z.object({ file: z.string(), notices: noticesSchema }).nullable()),
    /** The jobs of any window that were interrupted, or that a cluster may still have. */
    unfinishedJobs: call(nothing, z.array(unfinishedSchema)),
    /** In these two, the file only says which of those is meant. */
    carryOn: call(carryingOnSchema, noticesSchema),
    discardUnfinished: call(pathSchema, nothing),
  },
} satisfies CallGroup;
