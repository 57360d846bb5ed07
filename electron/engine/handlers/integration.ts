import type { integrationCalls } from '../../contract/calls/integration.ts';
import { type EngineHandlers } from './context.ts';

export const integrationHandlers: EngineHandlers<typeof integrationCalls> = {};
