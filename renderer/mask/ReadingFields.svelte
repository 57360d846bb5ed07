<script lang="ts">
  import type { MaskReading } from '../../electron/model/recipe/mask.ts';

  const { reading, set }: { reading: MaskReading; set: (reading: MaskReading) => void } = $props();

  const group = $props.id();
  const polarities = [
    ['nonzero', 'Nonzero is bad', 'pyFAI, Dioptas, FIT2D'],
    ['zero', 'Zero is bad', 'DIALS, if saved as an image'],
  ] as const;
  const flips = [
    ['flipRows', 'Flip the rows'],
    ['flipColumns', 'Flip the columns'],
  ] as const;
</script>

{#each polarities as [bad, label, asIn] (bad)}
  <label class="row">
    <input type="radio" name={group} checked={reading.bad === bad} onchange={() => set({ ...reading, bad })} />
    {label} <span class="hint">as in {asIn}</span>
  </label>
{/each}
{#each flips as [flip, label] (flip)}
  {#if reading[flip] === null}
    <div class="row">
      <button onclick={() => set({ ...reading, flipRows: true })}>Flip the rows</button>
      <button onclick={() => set({ ...reading, flipRows: false })}>Keep the rows</button>
    </div>
  {:else}
    <label class="row">
      <input type="checkbox" bind:checked={() => reading[flip] ?? false, (on) => set({ ...reading, [flip]: on })} />
      {label}
    </label>
  {/if}
{/each}
