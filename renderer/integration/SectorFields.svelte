<script lang="ts">
  import Plus from '@lucide/svelte/icons/plus';
  import X from '@lucide/svelte/icons/x';
  import { integrationLimits, type Integration, type Interval } from '../../electron/model/recipe/integration.ts';
  import IconButton from '../common/IconButton.svelte';
  import NumberField from '../common/NumberField.svelte';
  import OptionalNumber from '../maps/OptionalNumber.svelte';
  import RangeFields from './RangeFields.svelte';

  interface Props {
    integration: Integration;
    change: (settings: Partial<Integration>) => void;
  }
  const { integration, change }: Props = $props();
  const { sectors, azimuthRange, azimuthBins } = $derived(integration);
  const bounds = { unit: '°', least: -360, most: 360 };

  /** The next one starts a quarter turn after the last. */
  function addSector(): void {
    const from = sectors.at(-1)?.[0];
    const start = from === undefined ? -15 : ((from + 270) % 360) - 180;
    const next: Interval = (from === undefined && azimuthRange) || [start, start + 30];
    change({ sectors: [...sectors, next], azimuthRange: null, azimuthBins: null });
  }
  const setSector = (at: number, sector: Interval): void => change({ sectors: sectors.with(at, sector) });
</script>

{#if sectors.length === 0}
  <RangeFields
    label="azimuth"
    wraps
    range={azimuthRange}
    suggestion={[-180, 180]}
    {...bounds}
    set={(azimuthRange) => change({ azimuthRange })}
  />
  <OptionalNumber
    question="Save the series in 2D, by sector"
    label="Sectors"
    whole
    least={1}
    most={integrationLimits.azimuthBins}
    value={azimuthBins}
    usual={36}
    set={(azimuthBins) => change({ azimuthBins })}
  />
{/if}
{#each sectors as [from, to], at (at)}
  <div class="row">
    <span class="grow muted">Sector {at}</span>
    <NumberField bare label="Start of sector {at}" value={from} set={(from) => setSector(at, [from, to])} {...bounds} />
    <NumberField bare label="End of sector {at}" value={to} set={(to) => setSector(at, [from, to])} {...bounds} />
    <span class="hint">°</span>
    <IconButton label="Remove sector {at}" icon={X} onclick={() => change({ sectors: sectors.toSpliced(at, 1) })} />
  </div>
{/each}
<div class="row">
  <button disabled={sectors.length >= integrationLimits.sectors} onclick={addSector}><Plus /> Add a sector</button>
</div>
