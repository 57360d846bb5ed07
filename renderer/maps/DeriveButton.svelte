<script lang="ts">
  import type { Recipe } from '../../electron/contract/recipe.ts';
  import type { Derivation } from '../../electron/contract/recipe/maps.ts';
  import { jobs } from '../workspace/jobs.svelte.ts';
  import { notices } from '../workspace/notices.svelte.ts';
  import { derive } from './maps.svelte.ts';
  import ResultView from './ResultView.svelte';

  interface Props {
    kind: Derivation;
    label: string;
    recipe: Recipe;
    /** What must be chosen first, if anything. */
    lacks?: string | false;
  }
  const { kind, label, recipe, lacks }: Props = $props();
  const file = $derived(recipe.maps.results[kind]);
</script>

<button
  class={{ primary: kind === 'maps' && file === null }}
  disabled={Boolean(lacks) || Boolean(notices.activity) || jobs.isRunning('deriveMaps')}
  onclick={() => derive(kind)}
>
  {label}
</button>
{#if lacks}<p class="hint">{lacks}</p>{/if}
{#if file !== null}<ResultView {file} {recipe} />{/if}
