import { z } from 'zod';
import { call, nothing, texts, type CallGroup } from './call.ts';

export const filePurposes = ['series', 'folder', 'dark', 'flat', 'variance', 'mask', 'poni', 'recipe'] as const;
export type FilePurpose = (typeof filePurposes)[number];

export const desktopCalls = {
  relayed: {},
  engine: {},
  main: {
    startupFiles: call(nothing, texts),
    chooseFiles: call(z.enum(filePurposes), texts),
  },
} satisfies CallGroup;

export const menuCommands = [
  'open',
  'openFolder',
  'openRecipe',
  'openDemo',
  'saveRun',
  'export',
  'undo',
  'redo',
] as const;
export type MenuCommand = (typeof menuCommands)[number];

/** What the desktop tells the window unasked. */
export const desktopEvents = [z.object({ kind: z.literal('menu'), command: z.enum(menuCommands) })] as const;
