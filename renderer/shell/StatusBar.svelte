<script lang="ts">
  import Cpu from '@lucide/svelte/icons/cpu';
  import type { PixelReport } from '../../electron/contract/view.ts';
  import type { Device } from '../../electron/model/devices.ts';
  import { degrees, formatNumber } from '../common/format.ts';
  import { display } from '../viewer/display.svelte.ts';
  import { reasonsOf } from '../viewer/reasons.ts';
  import { compute } from '../workspace/compute.svelte.ts';
  import { jobs } from '../workspace/jobs.svelte.ts';
  import { notices } from '../workspace/notices.svelte.ts';
  import JobProgress from './JobProgress.svelte';

  function describe({ row, column, shown, ...pixel }: PixelReport): string {
    if (pixel.panel === null) return 'No pixel lies here';
    const chain = display.hasFramesPixels ? pixel.chain : undefined;
    const { twoTheta, q, d } = chain ?? {};
    return [
      pixel.panel,
      `row ${row}, column ${column}`,
      !Number.isNaN(shown) && `${display.title} ${formatNumber(shown, 6)} ${display.unit ?? ''}`.trim(),
      chain && reasonsOf(chain),
      twoTheta !== undefined && `2θ ${degrees(twoTheta).toFixed(3)}°`,
      q !== undefined && `q ${formatNumber(q / 1e10)} Å⁻¹`,
      d !== undefined && `d ${formatNumber(d * 1e10)} Å`,
    ]
      .filter(Boolean)
      .join('  ·  ');
  }

  const labelOf = ({ id, kind, name }: Device): string =>
    `${id === 'cpu' ? 'CPU' : kind === 'gpu' ? 'GPU' : 'OpenCL'}: ${name}`;
  const pixel = $derived(display.hoveredPixel.answer?.result);
  const notice = $derived(compute.device === 'cpu' ? compute.list?.notice : undefined);
</script>

<footer class="row">
  <span class="grow clip position">{pixel ? describe(pixel) : ''}</span>
  {#if jobs.list.length > 0}
    {#each jobs.list as job (job.call)}<JobProgress {...job} />{/each}
  {:else if notices.activity}
    <span role="status">{notices.activity}…</span>
  {:else if notice && !pixel}
    <span class="clip muted">{notice}</span>
  {/if}
  {#if compute.list}
    <label class="row" title={notice}>
      <Cpu size={14} />
      <select aria-label="Compute device" bind:value={() => compute.device, (id) => compute.resumeOn(id)}>
        {#each compute.list.devices as device (device.id)}<option value={device.id}>{labelOf(device)}</option>{/each}
      </select>
    </label>
  {/if}
</footer>

<style>
  footer {
    grid-column: 1 / -1;
    gap: 16px;
    height: 30px;
    padding: 0 8px 0 14px;
    border-top: 1px solid var(--line);
    background: var(--sunken);
    font-size: 12px;
    white-space: nowrap;
  }

  .position {
    white-space: pre;
  }

  label {
    gap: 2px;
  }

  select {
    max-width: 280px;
    height: 22px;
    border-color: transparent;
    background: var(--sunken);
    field-sizing: content;
  }
</style>
