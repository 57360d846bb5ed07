<script lang="ts">
  import Section from '../common/Section.svelte';
  import RunsPanel from '../runs/RunsPanel.svelte';
  import PixelPanel from '../viewer/PixelPanel.svelte';
  import { workspace } from '../workspace/workspace.svelte.ts';
  import { partsIn, stepNamed } from './features.ts';

  const { step, work } = $derived(workspace);
  const Panel = $derived(stepNamed(step)?.panel);
  const sections = $derived(partsIn(step, 'sections').toSorted((a, b) => a.order - b.order));
</script>

<aside aria-label={step}>
  {#key step}
    <div>
      {#if !work}
        {#if step !== 'Series' && step !== 'Runs'}
          <Section title={step}><p class="hint">Open frames first, or reopen a run.</p></Section>
        {/if}
        <RunsPanel />
      {:else}
        <Panel {...work} />
        {#each sections as section (section)}<section.component {...work} />{/each}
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
