<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import { shortNameOf } from '../../electron/model/frame-values.ts';
  import type { Recipe } from '../../electron/model/recipe.ts';
  import IconButton from '../common/IconButton.svelte';
  import Section from '../common/Section.svelte';
  import { display } from '../viewer/display.svelte.ts';
  import { notices } from '../workspace/notices.svelte.ts';
  import { workspace } from '../workspace/workspace.svelte.ts';
  import TableField from './TableField.svelte';
  import { FrameValues } from './frame-values.svelte.ts';

  const { recipe }: { recipe: Recipe } = $props();
  const { by, enabled } = $derived(recipe.normalize);
  const values = new FrameValues();
  const offered = $derived([...new Set(values.all.map(({ name }) => name))].filter((name) => !by.includes(name)));

  async function divideBy(list: HTMLSelectElement): Promise<void> {
    const normalize = { enabled: true, by: [...by, list.value] };
    list.value = '';
    await notices.attempt('Normalising', () => workspace.editIfUsable(() => ({ normalize })));
    display.showCorrections();
  }

  const dropFactor = (at: number): void =>
    workspace.edit({ normalize: { enabled: enabled && by.length > 1, by: by.toSpliced(at, 1) } });
</script>

<Section title="Frame values" note={values.problem ? undefined : `${values.all.length} known`}>
  <TableField {recipe} />
  {#if values.problem}<p class="hint">{values.problem}</p>{/if}
</Section>

<Section
  title="Normalise"
  toggle={{ on: enabled, disabled: by.length === 0, set: (enabled) => workspace.edit({ normalize: { enabled, by } }) }}
>
  {#each by as name, at (at)}
    <div class="row">
      <span class="grow clip" title={name}>÷ {shortNameOf(name)}</span>
      <IconButton label="Do not divide by {shortNameOf(name)}" icon={X} onclick={() => dropFactor(at)} />
    </div>
  {/each}
  {#if offered.length > 0}
    <select aria-label="Divide by" onchange={({ currentTarget }) => divideBy(currentTarget)}>
      <option value="">Divide by a frame value…</option>
      {#each offered as name (name)}<option value={name} title={name}>{shortNameOf(name)}</option>{/each}
    </select>
  {:else if by.length === 0}
    <p class="hint">These frames state no values. Load a table of them.</p>
  {/if}
</Section>
