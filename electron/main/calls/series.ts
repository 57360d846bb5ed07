import { join } from 'node:path';
import { fiducialHome } from '../../core/runs/home.ts';
import type { seriesCalls } from '../../contract/calls/series.ts';
import type { MainContext, MainHandlers } from './context.ts';

export function seriesHandlers({ engine }: MainContext): MainHandlers<typeof seriesCalls> {
  return {
    openDemo: () => engine.call('writeDemo', join(fiducialHome(), 'demo')),
  };
}
