import type { CallGroup } from './call.ts';

export const warpCalls = {
  relayed: {},
  engine: {},
  main: {},
} satisfies CallGroup;
