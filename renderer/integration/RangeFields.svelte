<script lang="ts">
  import type { Interval } from '../../electron/model/recipe/integration.ts';
  import NumberField from '../common/NumberField.svelte';
  import { above, below } from '../common/ordered.ts';

  interface Props {
    label: string;
    unit: string;
    /** Null is the whole range. */
    range: Interval | null;
    /** What the fields start from. */
    suggestion: Interval;
    /** Goes round a circle, so that its end may be the smaller number. */
    wraps?: boolean;
    least?: number;
    most?: number;
    set: (range: Interval | null) => void;
  }
  const { label, unit, range, suggestion, wraps = false, set, ...bounds }: Props = $props();
</script>

<label class="row muted">
  <input type="checkbox" bind:checked={() => range !== null, (on) => set(on ? suggestion : null)} />
  Limit the {label}
</label>
{#if range}
  <div class="row">
    <span class="grow"></span>
    <NumberField
      bare
      label="Start of the {label}"
      {unit}
      objection={wraps ? undefined : below(range[1], 'end')}
      value={range[0]}
      set={(low) => set([low, range[1]])}
      {...bounds}
    />
    <span class="muted">to</span>
    <NumberField
      bare
      label="End of the {label}"
      {unit}
      objection={wraps ? undefined : above(range[0], 'start')}
      value={range[1]}
      set={(high) => set([range[0], high])}
      {...bounds}
    />
    <span class="unit hint">{unit}</span>
  </div>
{/if}

<style>
  .unit {
    width: 72px;
  }
</style>
