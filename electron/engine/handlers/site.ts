import type { siteCalls } from '../../contract/calls/site.ts';
import { siteCalibrantNamed } from '../../core/site/site-calibrants.ts';
import { siteOffer } from '../../core/site/site-file.ts';
import { FiducialError } from '../../model/errors.ts';
import type { EngineHandlers } from './context.ts';

export const siteHandlers: EngineHandlers<typeof siteCalls> = {
  siteOffer: () => siteOffer(),

  siteCalibrant(name) {
    const phase = siteCalibrantNamed(name);
    if (phase) return phase;
    throw new FiducialError('bad-option', `The site file no longer has the calibrant "${name}".`);
  },
};
