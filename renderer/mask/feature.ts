import Shapes from '@lucide/svelte/icons/shapes';
import type { Feature } from '../workspace/feature.ts';
import { maskImport } from './mask-import.svelte.ts';
import { maskTool } from './mask-tool.svelte.ts';
import MaskOverlay from './MaskOverlay.svelte';
import MaskPanel from './MaskPanel.svelte';

export default {
  step: {
    name: 'Mask',
    icon: Shapes,
    isDone: ({ mask }) => mask.shapes.length + mask.rules.length > 0 || mask.file !== null || mask.defects !== null,
    panel: MaskPanel,
  },
  overlays: [{ steps: ['Mask'], component: MaskOverlay }],
  reset: () => maskTool.reset(),
  tool: (step) => (step === 'Mask' && !maskImport.pending ? maskTool : undefined),
} satisfies Feature;
