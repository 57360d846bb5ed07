<script lang="ts">
  import NumberField from '../common/NumberField.svelte';
  import Section from '../common/Section.svelte';
  import { workspace, type OpenRecipe } from '../workspace/workspace.svelte.ts';

  const { series, recipe }: OpenRecipe = $props();

  const first = $derived(recipe.series.frames?.start ?? 0);
  const last = $derived((recipe.series.frames?.end ?? series.frames) - 1);

  /** A range that reaches the last frame stays open, for a series that grows. */
  function set(start: number, through: number): void {
    const end = through === series.frames - 1 ? null : through + 1;
    const frames = start === 0 && end === null ? null : { start, end };
    workspace.edit({ series: { ...recipe.series, frames } }, 'frames');
  }
</script>

<Section title="Frames for jobs and exports" folded note={recipe.series.frames ? `${first} to ${last}` : 'all'}>
  <NumberField label="First frame" whole least={0} most={last} value={first} set={(n) => set(n, last)} />
  <NumberField
    label="Last frame"
    whole
    least={first}
    most={series.frames - 1}
    value={last}
    set={(n) => set(first, n)}
  />
</Section>
