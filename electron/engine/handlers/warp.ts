import type { warpCalls } from '../../contract/calls/warp.ts';
import { type EngineHandlers } from './context.ts';

export const warpHandlers: EngineHandlers<typeof warpCalls> = {};
