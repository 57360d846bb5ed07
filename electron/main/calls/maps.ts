import type { mapsCalls } from '../../contract/calls/maps.ts';
import type { MainContext, MainHandlers } from './context.ts';

export function mapsHandlers(_context: MainContext): MainHandlers<typeof mapsCalls> {
  return {};
}
