import type { Feature } from '../workspace/feature.ts';
import ExportDialogs from './ExportDialogs.svelte';
import { exporting } from './exports.svelte.ts';

export default {
  reset: () => exporting.close(),
  dialogs: ExportDialogs,
} satisfies Feature;
