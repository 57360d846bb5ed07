<script lang="ts">
  import Section from '../common/Section.svelte';
  import { workspace } from '../workspace/workspace.svelte.ts';
  import { history } from './history.svelte.ts';
  import RunDetails from './RunDetails.svelte';
  import RunList from './RunList.svelte';
  import SelectedRuns from './SelectedRuns.svelte';

  const [first, second] = $derived(history.selected);
</script>

{#if workspace.step !== 'Runs'}
  <Section title="Recent runs">
    <RunList />
  </Section>
{:else if first === undefined}
  <Section title="Runs">
    <p class="hint">A run keeps a recipe with its results and maps, and the hash of each input.</p>
    <p class="hint">Choose one to see it, reopen it or rerun it. Tick two to compare them.</p>
  </Section>
{:else if second === undefined}
  {#key first}<RunDetails id={first} />{/key}
{:else}
  <SelectedRuns ids={history.selected} />
{/if}
