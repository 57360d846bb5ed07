import Images from '@lucide/svelte/icons/images';
import type { Feature } from '../workspace/feature.ts';
import SeriesDialogs from './SeriesDialogs.svelte';
import SeriesPanel from './SeriesPanel.svelte';

export default {
  step: { name: 'Series', icon: Images, isDone: () => true, panel: SeriesPanel },
  dialogs: SeriesDialogs,
} satisfies Feature;
