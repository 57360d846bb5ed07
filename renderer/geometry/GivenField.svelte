<script lang="ts">
  import NumberField from '../common/NumberField.svelte';
  import type { Given } from './given.ts';

  interface Props {
    label: string;
    unit: string;
    given: Given;
    least: number;
    most: number;
    set: (value: number) => void;
  }
  const { label, unit, given, least, most, set }: Props = $props();
</script>

<div class="row">
  <span class="grow muted clip">{label} <span class="hint">({unit})</span></span>
  {#if given.isFromHeader}
    <button
      class="badge"
      title="From the header, which may be wrong. Click to confirm it."
      onclick={() => set(given.value ?? NaN)}
    >
      header
    </button>
  {/if}
  <NumberField bare {label} {unit} value={given.value && Number(given.value.toPrecision(7))} {least} {most} {set} />
</div>

<style>
  .row :global(.bare input) {
    width: 92px;
  }

  button {
    height: 20px;
    padding: 0 6px;
  }
</style>
