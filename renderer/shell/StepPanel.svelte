<script lang="ts">
  import Section from '../common/Section.svelte';
  import UnfinishedJobs from '../long-jobs/UnfinishedJobs.svelte';
  import RunsPanel from '../runs/RunsPanel.svelte';
  import PixelPanel from '../viewer/PixelPanel.svelte';
  import { workspace } from '../workspace/workspace.svelte.ts';
  import Part from '../workspace/Part.svelte';
  import Notices from './Notices.svelte';
  import { features, partsIn, stepNamed } from './features.ts';

  const { showsPixel }: { showsPixel: boolean } = $props();

  const { step, work } = $derived(workspace);
  const { panel: Panel, emptyPanel: EmptyPanel } = $derived({ ...stepNamed(step) });
  const sections = $derived(partsIn(step, 'sections').toSorted((a, b) => a.order - b.order));
</script>

<aside aria-label={step}>
  {#key step}
    <div>
      <UnfinishedJobs />
      {#if work}
        {#each stepNamed(step)?.page ? [] : features as feature (feature)}
          {#if feature.banner}<Part component={feature.banner} {work} />{/if}
        {/each}
        {#if Panel}<Part component={Panel} {work} />{/if}
        {#each sections as section (section)}<Part component={section.component} {work} />{/each}
      {:else if EmptyPanel}
        <EmptyPanel />
      {:else}
        {#if step !== 'Series' && step !== 'Runs'}
          <Section title={step}><p class="hint">Open frames first, or reopen a run.</p></Section>
        {/if}
        <RunsPanel />
      {/if}
    </div>
  {/key}
  {#if showsPixel}<PixelPanel />{/if}
  <Notices />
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
  }
</style>
