<script lang="ts">
  import type { Recipe } from '../../electron/model/recipe.ts';
  import { scaleLimits } from '../../electron/model/recipe/scaling.ts';
  import NumberField from '../common/NumberField.svelte';
  import Section from '../common/Section.svelte';
  import TypedField from '../common/TypedField.svelte';
  import { workspace } from '../workspace/workspace.svelte.ts';

  const { recipe }: { recipe: Recipe } = $props();
  const { enabled, factor, unit } = $derived(recipe.absoluteScale);
  const { least, most, unitLength } = scaleLimits;

  const change = (settings: Partial<Recipe['absoluteScale']>, control?: string): void =>
    workspace.edit({ absoluteScale: { ...recipe.absoluteScale, ...settings } }, control);
</script>

<Section title="Absolute scale" toggle={{ on: enabled, set: (enabled) => change({ enabled }) }}>
  {#if enabled}
    <NumberField
      label="Scale factor"
      {least}
      {most}
      value={factor}
      set={(factor) => change({ factor }, 'absolute scale')}
    />
    <TypedField
      label="Unit"
      shown={unit}
      placeholder="1/cm"
      read={(text) =>
        text.length <= unitLength ? { value: text.trim() } : { problem: `It may have ${unitLength} characters.` }}
      set={(unit) => change({ unit })}
    />
  {/if}
</Section>
