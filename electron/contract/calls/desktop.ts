import { z } from 'zod';
import { inputSchema } from '../../model/input.ts';
import { commandNames } from '../commands.ts';
import { call, chosenFile, nothing, texts, type CallGroup } from './call.ts';

const filePurposes = ['series', 'folder', 'dark', 'flat', 'variance', 'mask', 'poni', 'recipe'] as const;

const fileQuestionSchema = z.union([
  z.enum(filePurposes),
  z.object({
    title: z.string(),
    /** Without them, every image format. */
    extensions: texts.optional(),
    multiple: z.boolean().optional(),
    folder: z.boolean().optional(),
  }),
]);
export type FileQuestion = z.infer<typeof fileQuestionSchema>;

export const recentSchema = z.object({ name: z.string(), files: z.array(inputSchema).min(1) });
export type Recent = z.infer<typeof recentSchema>;

/** What the user knows of their grid of holes. The pitch is in metres. */
export const holeGridChoiceSchema = z.object({
  known: z.enum(['pitch', 'pixel', 'both']),
  pitch: z.number().positive(),
});
export type HoleGridChoice = z.infer<typeof holeGridChoiceSchema>;

const bytes = z.instanceof(Uint8Array);
/** What the page makes by itself. Each is also its own ending. */
export const savedFormatSchema = z.enum(['png', 'csv', 'spline']);
const length = z.number().min(0).max(1e5);

export const desktopCalls = {
  relayed: {},
  engine: {
    writeBytes: call(z.object({ ...chosenFile, format: savedFormatSchema, bytes }), nothing),
  },
  main: {
    /** What the command line named. A page that is loaded again after a crash gets none. */
    namedFiles: call(nothing, z.array(inputSchema)),
    recentFiles: call(nothing, z.array(recentSchema)),
    lastHoleGrid: call(nothing, holeGridChoiceSchema.nullable()),
    keepHoleGrid: call(holeGridChoiceSchema, nothing),
    chooseFiles: call(fileQuestionSchema, texts),
    /** `name` is a suggestion. Gives the file that was written. */
    saveFile: call(z.object({ name: z.string(), bytes }), z.string().nullable()),
    /** A part of the page, in CSS pixels, as a PNG. */
    capturePage: call(z.object({ x: length, y: length, width: length, height: length }), bytes),
  },
} satisfies CallGroup;

/** What the desktop tells the window unasked. */
export const desktopEvents = [
  z.object({ kind: z.literal('menu'), command: z.enum(commandNames) }),
  z.object({ kind: z.literal('open-recent'), files: z.array(inputSchema) }),
] as const;
