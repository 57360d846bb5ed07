<script lang="ts">
  import ChevronDown from '@lucide/svelte/icons/chevron-down';
  import ChevronUp from '@lucide/svelte/icons/chevron-up';
  import IconButton from '../common/IconButton.svelte';
  import type { Feature } from '../workspace/feature.ts';
  import type { OpenWork } from '../workspace/workspace.svelte.ts';
  import Part from '../workspace/Part.svelte';

  const { plots, work }: { plots: NonNullable<Feature['plots']>; work: OpenWork } = $props();

  let chosenTitle = $state<string>();
  let size = $state<'folded' | 'usual' | 'large'>('usual');
  const shown = $derived(plots.find(({ title }) => title === chosenTitle) ?? plots[0]);

  function choose(title: string): void {
    chosenTitle = title;
    if (size === 'folded') size = 'usual';
  }
</script>

{#if shown}
  <section aria-label="Plots" class={size}>
    <div class="tabs">
      {#each plots.length > 1 || size === 'folded' ? plots : [] as { title } (title)}
        <button class="quiet" aria-pressed={size !== 'folded' && title === shown.title} onclick={() => choose(title)}>
          {title}
        </button>
      {/each}
      <div class="row tight sizes">
        <IconButton
          label="More room for the plot"
          icon={ChevronUp}
          disabled={size === 'large'}
          onclick={() => (size = size === 'folded' ? 'usual' : 'large')}
        />
        <IconButton
          label="More room for the image"
          icon={ChevronDown}
          disabled={size === 'folded'}
          onclick={() => (size = size === 'large' ? 'usual' : 'folded')}
        />
      </div>
    </div>
    {#if size !== 'folded'}<div class="plot"><Part component={shown.component} {work} /></div>{/if}
  </section>
{/if}

<style>
  section {
    display: flex;
    flex: none;
    border-top: 1px solid var(--line);
  }

  .usual {
    height: var(--dock);
  }

  .large {
    height: 50vh;
  }

  /* A plot with nothing to show needs only the line that says why. */
  section:has(:global(figure.idle)) {
    height: auto;
  }

  section:has(:global(figure.idle)) .sizes {
    display: none;
  }

  .tabs {
    display: flex;
    flex-direction: column;
    gap: 2px;
    padding: 4px 0 4px 8px;
    font-size: 12px;
  }

  .tabs > button {
    justify-content: start;
    height: 24px;
    padding: 0 8px;
  }

  .sizes {
    margin-top: auto;
    color: var(--muted);
  }

  .folded .tabs {
    flex-direction: row;
    align-items: center;
    padding-block: 0;
  }

  .plot {
    display: flex;
    flex: 1;
    flex-direction: column;
    min-width: 0;
  }
</style>
