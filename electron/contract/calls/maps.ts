import type { CallGroup } from './call.ts';

export const mapsCalls = {
  relayed: {},
  engine: {},
  main: {},
} satisfies CallGroup;
