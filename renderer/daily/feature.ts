import type { Feature } from '../workspace/feature.ts';
import DailyCard from './DailyCard.svelte';

export default {
  banner: DailyCard,
} satisfies Feature;
