import { z } from 'zod';
import { beamPathSummarySchema } from '../beam-path.ts';
import { gridMeasurementSchema, gridScaleSchema } from '../hole-grid.ts';
import { warpSummarySchema } from '../warp.ts';
import { call, nothing, onDevice, texts, type CallGroup } from './call.ts';

export const warpCalls = {
  relayed: {
    describeWarp: call(onDevice, warpSummarySchema),
    /** Null while the beam path is off or empty. */
    describeBeamPath: call(onDevice, beamPathSummarySchema.nullable()),
    listMaterials: call(nothing, z.object({ elam: texts, pyfai: texts })),
    measureHoleGrid: call(onDevice.extend({ scale: gridScaleSchema }), gridMeasurementSchema),
  },
  engine: {},
  main: {},
} satisfies CallGroup;
