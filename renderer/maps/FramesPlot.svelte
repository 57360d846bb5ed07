<script lang="ts">
  import * as ranges from '../../electron/model/frame-ranges.ts';
  import type { FrameRange } from '../../electron/model/recipe/maps.ts';
  import TypedField from '../common/TypedField.svelte';
  import { counted } from '../common/format.ts';
  import Plot from '../plot/Plot.svelte';
  import type { PlotSeries } from '../plot/model.ts';
  import { jobs } from '../workspace/jobs.svelte.ts';
  import { workspace, type OpenRecipe } from '../workspace/workspace.svelte.ts';
  import { filesOf, intensities, leaveOut, leftOutOf, type Role } from './intensities.svelte.ts';

  const { recipe, series }: OpenRecipe = $props();

  const names: Record<Role, string> = { series: 'This series', darks: 'Darks', flats: 'Flats' };
  const roles = $derived(
    (['series', 'darks', 'flats'] as const).filter(
      (one) => filesOf(one, recipe).length > 0 && (one !== 'series' || series.frames > 1),
    ),
  );
  let chosen = $state<Role>('series');
  const role = $derived(roles.includes(chosen) ? chosen : (roles[0] ?? 'series'));
  const measured = $derived(intensities.of(role, { recipe, series }));
  const leftOut = $derived(leftOutOf(role, recipe));
  const suspects = $derived(ranges.withoutRanges(measured?.outliers ?? [], leftOut));
  $effect(() => intensities.measureIfShort(role, { recipe, series }));

  const curves: PlotSeries[] = $derived.by(() => {
    if (!measured) return [];
    const { frames: x, means } = measured;
    const part = (isLeftOut: boolean): number[] =>
      x.map((frame, i) => (ranges.holdsFrame(leftOut, frame) === isLeftOut ? (means[i] ?? NaN) : NaN));
    const kept: PlotSeries = { name: 'Kept', x, y: part(false), kind: x.length > 300 ? 'line' : 'points' };
    return leftOut.length > 0 ? [kept, { name: 'Left out', x, y: part(true), kind: 'points' }] : [kept];
  });

  function readRanges(text: string): { value: FrameRange[] } | { problem: string } {
    const value = ranges.parseRanges(text);
    return value ? { value } : { problem: ranges.rangesAdvice };
  }

  function toggle(place: number): void {
    const frame = Math.round(place);
    if (!measured?.frames.includes(frame)) return;
    const one = ranges.rangesOf([frame]);
    const isOut = ranges.holdsFrame(leftOut, frame);
    leaveOut(role, recipe, isOut ? ranges.withoutRanges(leftOut, one) : ranges.joinRanges([...leftOut, ...one]));
    if (role === 'series') workspace.showFrame(frame);
  }
</script>

<Plot
  title="Intensity"
  x={{ label: 'Frame', whole: true }}
  y={{ label: 'Mean', unit: 'ADU' }}
  series={curves}
  empty="Measure the frames to see their intensities."
  onpick={toggle}
>
  <select aria-label="Frames of" bind:value={() => role, (one) => (chosen = one)}>
    {#each roles as one (one)}<option value={one}>{names[one]}</option>{/each}
  </select>
  <div class="row left-out">
    <span class="muted">Left out</span>
    <TypedField
      bare
      label="Left out"
      placeholder="click a frame"
      shown={ranges.formatRanges(leftOut)}
      read={readRanges}
      set={(frames) => leaveOut(role, recipe, frames)}
    />
  </div>
  {#if !measured}
    <button disabled={jobs.isRunning('measureFrames')} onclick={() => intensities.measure(role, { recipe, series })}>
      Measure
    </button>
  {:else if suspects.length > 0}
    <button onclick={() => leaveOut(role, recipe, ranges.joinRanges([...leftOut, ...suspects]))}>
      Leave out {counted(ranges.framesIn(suspects), 'outlier')}
    </button>
  {/if}
</Plot>

<style>
  select,
  button {
    height: 24px;
  }

  .left-out {
    white-space: nowrap;
  }

  .left-out :global(.bare input) {
    width: 110px;
    height: 24px;
    text-align: left;
  }
</style>
