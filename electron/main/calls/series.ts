import { join } from 'node:path';
import type { seriesCalls } from '../../contract/calls/series.ts';
import { fiducialHome } from '../../core/base/home.ts';
import type { MainContext, MainHandlers } from './context.ts';

export function seriesHandlers({ engine }: MainContext): MainHandlers<typeof seriesCalls> {
  return {
    openDemo: () => engine.call('writeDemo', join(fiducialHome(), 'demo')),
  };
}
