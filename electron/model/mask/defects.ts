import { z } from 'zod';
import { thresholdsSchema } from '../recipe/maps.ts';

/** The bits of an NXmx pixel mask. native/maps/defects.hpp has the same. NXmx leaves bits 5 and 7 free. */
export const Defect = {
  gap: 1 << 0,
  dead: 1 << 1,
  weak: 1 << 2,
  hot: 1 << 3,
  noisy: 1 << 4,
  stuck: 1 << 5,
  cluster: 1 << 6,
  badLine: 1 << 7,
  masked: 1 << 8,
} as const;

export const defectReasons = ['dead', 'weak', 'hot', 'noisy', 'stuck', 'cluster', 'badLine'] as const;

/** A pixel counts once in `total`, and under each of its reasons. */
export const defectCountsSchema = z.object({
  thresholds: thresholdsSchema,
  total: z.int(),
  reasons: z.record(z.enum(defectReasons), z.int()),
  badRows: z.array(z.int()),
  badColumns: z.array(z.int()),
});
export type DefectCounts = z.infer<typeof defectCountsSchema>;
