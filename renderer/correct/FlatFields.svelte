<script lang="ts">
  import type { Input } from '../../electron/model/input.ts';
  import type { Recipe } from '../../electron/model/recipe.ts';
  import FileField from '../common/FileField.svelte';
  import { chooseInput } from '../workspace/choose-input.svelte.ts';
  import { workspace } from '../workspace/workspace.svelte.ts';
  import { tune } from './edit.ts';

  const { recipe }: { recipe: Recipe } = $props();
  const { flat, dark, distortion, geometry } = $derived(recipe);

  const takeOff = (file: Input): Promise<void> =>
    workspace.editIfUsable((now) => ({ flat: { ...now.flat, dark: file } }));
</script>

<label class="row">
  <span class="grow muted">The flat is</span>
  <select bind:value={() => flat.sense, (sense) => tune('flat', 'sense', sense)}>
    <option value="auto">As its file means it</option>
    <option value="divisor">A divisor</option>
    <option value="factor">A factor</option>
  </select>
</label>
<div class="row">
  <div class="grow">
    <FileField
      noun="dark for the flat"
      file={flat.dark}
      choose={() => chooseInput('dark', takeOff)}
      remove={() => tune('flat', 'dark', null)}
    />
  </div>
  {#if flat.dark === null && dark.file}
    {const { file } = $derived(dark)}
    <button title="Takes the frames' dark off the flat too" onclick={() => tune('flat', 'dark', file)}>
      Same dark
    </button>
  {/if}
</div>
{#if distortion.enabled || geometry?.detector.spline || geometry?.detector.offsets}
  <label
    class="row muted"
    title="A flood lights larger pixels more. Neither the solid angle nor the warp then counts their area."
  >
    <input type="checkbox" bind:checked={() => flat.holdsArea, (on) => tune('flat', 'holdsArea', on)} />
    It evens out the distortion's areas
  </label>
{/if}
