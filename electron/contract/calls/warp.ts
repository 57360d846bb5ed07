import { z } from 'zod';
import { beamPathSummarySchema } from '../../model/summaries/beam-path.ts';
import { gridMeasurementSchema, gridScaleSchema } from '../../model/summaries/hole-grid.ts';
import { warpSummarySchema } from '../../model/summaries/warp.ts';
import { call, finishedSchema, jobRequestSchema, nothing, onDevice, texts, type CallGroup } from './call.ts';

export const warpCalls = {
  relayed: {
    describeWarp: call(onDevice, warpSummarySchema),
    /** Null while the beam path is off or empty. */
    describeBeamPath: call(onDevice, beamPathSummarySchema.nullable()),
    listMaterials: call(nothing, z.object({ elam: texts, pyfai: texts })),
    measureHoleGrid: call(
      jobRequestSchema.extend({ scale: gridScaleSchema }),
      finishedSchema.extend({ measurement: gridMeasurementSchema }),
    ),
  },
  engine: {},
  main: {},
} satisfies CallGroup;
