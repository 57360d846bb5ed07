import type { mapsCalls } from '../../contract/calls/maps.ts';
import { type EngineHandlers } from './context.ts';

export const mapsHandlers: EngineHandlers<typeof mapsCalls> = {};
