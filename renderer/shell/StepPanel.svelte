<script lang="ts">
  import Section from '../common/Section.svelte';
  import CorrectPanel from '../correct/CorrectPanel.svelte';
  import GeometryPanel from '../geometry/GeometryPanel.svelte';
  import MaskPanel from '../mask/MaskPanel.svelte';
  import RunsPanel from '../runs/RunsPanel.svelte';
  import SeriesPanel from '../series/SeriesPanel.svelte';
  import PixelPanel from '../viewer/PixelPanel.svelte';
  import { workspace } from '../workspace/workspace.svelte.ts';

  const { step, work } = $derived(workspace);
</script>

<aside aria-label={step}>
  {#key step}
    <div>
      {#if !work}
        {#if step !== 'Series' && step !== 'Runs'}
          <Section title={step}><p class="hint">Open frames first, or reopen a run.</p></Section>
        {/if}
        <RunsPanel />
      {:else if step === 'Series'}
        <SeriesPanel {...work} />
      {:else if step === 'Mask'}
        <MaskPanel recipe={work.recipe} />
      {:else if step === 'Correct'}
        <CorrectPanel recipe={work.recipe} />
      {:else if step === 'Geometry'}
        <GeometryPanel recipe={work.recipe} />
      {:else}
        <RunsPanel />
      {/if}
    </div>
  {/key}
  {#if work}<PixelPanel />{/if}
</aside>

<style>
  aside {
    display: flex;
    flex-direction: column;
    min-height: 0;
    border-left: 1px solid var(--line);
  }

  div {
    flex: 1;
    overflow-y: auto;
    scrollbar-width: thin;
  }
</style>
