<script lang="ts">
  import { standingOf } from '../../electron/model/results/standing.ts';
  import NoticeList from '../common/NoticeList.svelte';
  import NumberField from '../common/NumberField.svelte';
  import { formatNumber } from '../common/format.ts';
  import StandingNote from '../results/StandingNote.svelte';
  import { jobs } from '../workspace/jobs.svelte.ts';
  import type { OpenRecipe } from '../workspace/workspace.svelte.ts';
  import Disclosure from './Disclosure.svelte';
  import { holeGrid } from './hole-grid.svelte.ts';

  const { recipe, series }: OpenRecipe = $props();
  const { measurement, result } = $derived(holeGrid);
  const isStale = $derived(result !== undefined && standingOf(result, recipe).kind === 'out-of-date');

  const { known, pitch } = $derived(holeGrid.choice);
  const pixelSize = $derived(holeGrid.pixelSize ?? series.header.pixelWidth?.value ?? 50e-6);
  void holeGrid.recallChoice();

  const measure = (): Promise<void> =>
    holeGrid.measure({ holePitch: known === 'pixel' ? null : pitch, pixelSize: known === 'pitch' ? null : pixelSize });
</script>

<Disclosure summary="Measure it from a hole grid" open={measurement !== undefined}>
  {#if measurement}
    {const { holes, rejected, lattice, holePitch, pixel1, largestShift, rmsPixels, notices } = $derived(measurement)}
    {#if result}<StandingNote {result} {recipe} again={{ label: 'Measure again', act: measure }} />{/if}
    <dl>
      <dt>Holes</dt>
      <dd>{formatNumber(holes.length)}, {lattice}{rejected.length > 0 ? `; ${rejected.length} left out` : ''}</dd>
      <dt>Pitch, pixel</dt>
      <dd>{formatNumber(holePitch * 1e3)} mm, {formatNumber(pixel1 * 1e6)} µm</dd>
      <dt>Largest shift</dt>
      <dd>{largestShift.toFixed(2)} px</dd>
      <dt>Residuals</dt>
      <dd>{rmsPixels.toFixed(3)} px RMS</dd>
    </dl>
    <NoticeList {notices} />
    <div class="row">
      <select class="grow" aria-label="Arrows" bind:value={holeGrid.arrows}>
        <option value="shift">Arrows show the shifts</option>
        <option value="residual">Arrows show the residuals</option>
      </select>
      <span class="hint">× {formatNumber(holeGrid.magnification)}</span>
    </div>
    <div class="row">
      <button class="primary grow" disabled={isStale} onclick={() => holeGrid.saveAndUse()}>
        Save the spline and use it…
      </button>
      <button onclick={() => holeGrid.dismiss()}>Close</button>
    </div>
  {:else}
    <p class="hint">
      The open frames have to show a square or hexagonal grid. Their mean is used, after dark, flat and mask.
    </p>
    <select aria-label="What is known" bind:value={() => known, (known) => holeGrid.choose({ known })}>
      <option value="pitch">I know the holes' pitch</option>
      <option value="pixel">I know the pixel size</option>
      <option value="both">I know both: hold the scale</option>
    </select>
    {#if known !== 'pixel'}
      <NumberField
        label="Hole pitch"
        unit="mm"
        least={0.001}
        value={pitch * 1e3}
        set={(value) => holeGrid.choose({ pitch: value / 1e3 })}
      />
    {/if}
    {#if known !== 'pitch'}
      <NumberField
        label="Pixel size"
        unit="µm"
        least={0.001}
        value={pixelSize * 1e6}
        set={(value) => (holeGrid.pixelSize = value / 1e6)}
      />
    {/if}
    <button disabled={jobs.isRunning('measureHoleGrid')} onclick={measure}>Find the holes and fit</button>
  {/if}
</Disclosure>
