import { z } from 'zod';
import { phaseSchema } from '../../model/recipe/calibrant.ts';
import { siteOfferSchema } from '../../model/site.ts';
import { call, nothing, type CallGroup } from './call.ts';

export const siteCalls = {
  relayed: {
    siteOffer: call(nothing, siteOfferSchema),
    siteCalibrant: call(z.string(), phaseSchema),
  },
  engine: {},
  main: {},
} satisfies CallGroup;
