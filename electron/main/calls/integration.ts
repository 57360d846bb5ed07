import type { integrationCalls } from '../../contract/calls/integration.ts';
import type { MainContext, MainHandlers } from './context.ts';

export function integrationHandlers(_context: MainContext): MainHandlers<typeof integrationCalls> {
  return {};
}
