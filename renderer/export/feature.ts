import type { Feature } from '../workspace/feature.ts';
import ExportDialogs from './ExportDialogs.svelte';

export default {
  dialogs: ExportDialogs,
} satisfies Feature;
