import type { geometryCalls } from '../../contract/calls/geometry.ts';
import type { MainContext, MainHandlers } from './context.ts';

export function geometryHandlers(_context: MainContext): MainHandlers<typeof geometryCalls> {
  return {};
}
