<script lang="ts">
  import type { JungfrauSettings } from '../../electron/model/recipe/maps.ts';
  import { fileName } from '../common/format.ts';
  import OrderButtons from './OrderButtons.svelte';

  interface Props {
    jungfrau: JungfrauSettings;
    set: (change: Partial<JungfrauSettings>) => void;
  }
  const { jungfrau, set }: Props = $props();
  const { gains } = $derived(jungfrau);
</script>

<ol aria-label="Gain files by module">
  {#each gains as file, place (place)}
    {const name = $derived(fileName(file))}
    <li class="row tight">
      <span class="muted">Module {place + 1}</span>
      <span class="grow clip" title={file.file}>{name}</span>
      <OrderButtons {name} {place} count={gains.length} reorder={(swapped) => set({ gains: swapped(gains) })} />
    </li>
  {/each}
</ol>
<label class="row muted">
  <input
    type="checkbox"
    bind:checked={() => jungfrau.isGainOrderStated, (isGainOrderStated) => set({ isGainOrderStated })}
  />
  This is their order in the raw frame, row by row
</label>

<style>
  ol {
    max-height: 200px;
    margin: 0;
    padding: 0;
    overflow-y: auto;
  }

  li .muted {
    flex: none;
    width: 66px;
  }
</style>
