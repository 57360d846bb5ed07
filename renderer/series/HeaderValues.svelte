<script lang="ts">
  import type { Header } from '../../electron/model/series.ts';
  import { formatNumber } from '../common/format.ts';

  const { header }: { header: Header } = $props();

  /** A name, and for a quantity the unit that people use with its factor from the header's. */
  const shown: Record<keyof Header, [string, string?, number?]> = {
    detector: ['Detector'],
    detectorType: ['Type'],
    serialNumber: ['Serial number'],
    pixelHeight: ['Pixel height', 'µm', 1e6],
    pixelWidth: ['Pixel width', 'µm', 1e6],
    wavelength: ['Wavelength', 'Å', 1e10],
    distance: ['Distance', 'mm', 1e3],
    beamRow: ['Beam row', 'px'],
    beamColumn: ['Beam column', 'px'],
    exposure: ['Exposure', 's'],
    sensorMaterial: ['Sensor'],
    armAngle: ['Arm angle', '°', 180 / Math.PI],
    sensorThickness: ['Thickness', 'µm', 1e6],
    saturation: ['Saturation', 'ADU'],
    underload: ['Underload', 'ADU'],
    bitDepth: ['Depth', 'bits'],
    dummy: ['Dummy', 'ADU'],
    flatApplied: ['Flat applied'],
    panels: ['Panels'],
  };

  const rows = $derived(
    (Object.keys(shown) as (keyof Header)[]).flatMap((key) => {
      const [name, unit = '', factor = 1] = shown[key];
      const { value, source } = header[key] ?? {};
      if (value === undefined) return [];
      if (typeof value === 'number') return { name, source, text: `${formatNumber(value * factor, 6)} ${unit}` };
      return { name, source, text: value === true ? 'yes' : value === false ? 'no' : value };
    }),
  );
</script>

{#if rows.length > 0}
  <dl>
    {#each rows as { name, source, text } (name)}<dt>{name}</dt>
      <dd>{text}</dd>
      <dd class="source hint clip" title={source}>{source}</dd>{/each}
  </dl>
{:else}
  <p class="hint">The file says nothing about its detector.</p>
{/if}

<style>
  .source {
    grid-column: 1 / -1;
    margin-top: -4px;
    font-size: 11px;
  }
</style>
