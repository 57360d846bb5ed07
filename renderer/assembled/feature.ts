import type { Feature } from '../workspace/feature.ts';
import AssembledOverlay from './AssembledOverlay.svelte';

export default { overAssembled: AssembledOverlay } satisfies Feature;
