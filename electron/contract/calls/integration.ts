import type { CallGroup } from './call.ts';

export const integrationCalls = {
  relayed: {},
  engine: {},
  main: {},
} satisfies CallGroup;
