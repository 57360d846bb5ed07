<script lang="ts">
  import type { Feature } from '../workspace/feature.ts';
  import type { Work } from '../workspace/workspace.svelte.ts';

  const { plots, work }: { plots: NonNullable<Feature['plots']>; work: Work } = $props();

  let chosenTitle = $state<string>();
  const shown = $derived(plots.find(({ title }) => title === chosenTitle) ?? plots[0]);
</script>

{#if shown}
  <section aria-label="Plots">
    <div class="row">
      {#each plots as { title } (title)}
        <button class="quiet" aria-pressed={title === shown.title} onclick={() => (chosenTitle = title)}>
          {title}
        </button>
      {/each}
    </div>
    <div class="plot"><shown.component {...work} /></div>
  </section>
{/if}

<style>
  .plot {
    height: 24vh;
  }
</style>
