<script lang="ts">
  import { products } from '../../electron/model/jobs.ts';
  import type { Recipe } from '../../electron/model/recipe.ts';
  import type { Result } from '../../electron/model/results/result.ts';
  import { hasMark, standingNotices, standingOf } from '../../electron/model/results/standing.ts';
  import NoticeList from '../common/NoticeList.svelte';
  import type { Action } from '../workspace/notices.svelte.ts';

  interface Props {
    result: Result;
    recipe: Recipe;
    /** Makes the result again. It is offered while the result is out of date. */
    again?: Action & { disabled?: boolean };
  }
  const { result, recipe, again }: Props = $props();

  const standing = $derived(standingOf(result, recipe));
  const notices = $derived(standingNotices([result], recipe));
</script>

{#if notices.length > 0}
  <div role="group" aria-label="Standing of {products[result.job].name}">
    <NoticeList {notices} />
    {#if again && hasMark(standing, 'out-of-date')}
      <p><button disabled={again.disabled} onclick={again.act}>{again.label}</button></p>
    {/if}
  </div>
{/if}

<style>
  p {
    padding: 0 14px 8px 35px;
    background: var(--warning-wash);
  }
</style>
