import type { warpCalls } from '../../contract/calls/warp.ts';
import type { MainContext, MainHandlers } from './context.ts';

export function warpHandlers(_context: MainContext): MainHandlers<typeof warpCalls> {
  return {};
}
