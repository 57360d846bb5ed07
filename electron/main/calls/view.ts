import type { viewCalls } from '../../contract/calls/view.ts';
import type { MainContext, MainHandlers } from './context.ts';

export function viewHandlers(_context: MainContext): MainHandlers<typeof viewCalls> {
  return {};
}
