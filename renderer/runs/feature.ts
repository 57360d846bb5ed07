import History from '@lucide/svelte/icons/history';
import type { Feature } from '../workspace/feature.ts';
import { workspace } from '../workspace/workspace.svelte.ts';
import HistoryPage from './HistoryPage.svelte';
import RunDialogs from './RunDialogs.svelte';
import { runs } from './runs.svelte.ts';
import RunsPanel from './RunsPanel.svelte';

export default {
  step: { name: 'Runs', icon: History, isDone: () => workspace.isSaved, panel: RunsPanel, page: HistoryPage },
  reset: () => (runs.isNaming = false),
  dialogs: RunDialogs,
} satisfies Feature;
