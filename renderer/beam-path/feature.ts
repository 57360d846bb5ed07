import type { Feature } from '../workspace/feature.ts';
import BeamPathSection from './BeamPathSection.svelte';

export default { sections: [{ steps: ['Correct'], order: 21, component: BeamPathSection }] } satisfies Feature;
