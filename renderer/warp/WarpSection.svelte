<script lang="ts">
  import type { Recipe } from '../../electron/model/recipe.ts';
  import { flagKernels, largestGridPitch, warpKernels } from '../../electron/model/recipe/warp.ts';
  import { api } from '../bridge/api.ts';
  import { Latest } from '../bridge/latest.svelte.ts';
  import NumberField from '../common/NumberField.svelte';
  import Section from '../common/Section.svelte';
  import NoticeList from '../common/NoticeList.svelte';
  import { formatNumber } from '../common/format.ts';
  import ViewMapButton from '../viewer/ViewMapButton.svelte';
  import { display, type ShownMap } from '../viewer/display.svelte.ts';
  import { compute } from '../workspace/compute.svelte.ts';
  import { workspace } from '../workspace/workspace.svelte.ts';
  import Disclosure from './Disclosure.svelte';

  const { recipe }: { recipe: Recipe } = $props();
  const { warp, geometry, distortion } = $derived(recipe);
  const hasMapping = $derived(
    distortion.enabled ||
      Boolean(geometry?.detector.spline ?? geometry?.detector.offsets ?? geometry?.detector.fittedField) ||
      Boolean(geometry?.detector.panels.length),
  );
  const isBare = $derived(!hasMapping && !warp.shift && !warp.project);

  const described = new Latest(api.describeWarp);
  $effect(() =>
    described.ask(warp.enabled && !isBare && !compute.stopped ? { recipe, device: compute.device } : undefined),
  );
  const summary = $derived(described.answer?.result);

  const titles = { value: 'Warped', variance: 'Warped variance', flags: 'Warped flags' };
  const mapOf = (plane: keyof typeof titles): ShownMap => ({
    title: titles[plane],
    unit: plane === 'value' ? display.report?.unit : undefined,
    likeFrames: plane !== 'flags',
    source: { kind: 'computed', name: 'warp', settings: plane },
  });

  function edit(change: Partial<Recipe['warp']>, control?: string): void {
    workspace.edit({ warp: { ...warp, ...change } }, control);
  }

  /** It chooses no mapping by itself, or that would depend on what had been loaded by then. */
  function start(on: boolean): void {
    edit({ enabled: on });
    if (on && !isBare) display.showMap(mapOf('value'));
    else if (Object.values(titles).includes(display.map?.title ?? '')) display.closeMap();
  }

  const mapping = $derived(warp.shift ? 'shift' : warp.project ? 'project' : 'plane');
  const kernelName = (kernel: string): string =>
    kernel === 'area'
      ? 'By area: conserves counts'
      : kernel.replace(/^./, (initial) => initial.toUpperCase()).replace(/\d/, '-$&');
</script>

<Section title="Warp" toggle={{ on: warp.enabled, set: start }}>
  {#snippet actions()}{#if warp.enabled}<ViewMapButton {...mapOf('value')} />{/if}{/snippet}
  {#if warp.enabled}
    <select
      aria-label="Mapping"
      bind:value={
        () => mapping, (chosen) => edit({ project: chosen === 'project', shift: chosen === 'shift' ? [0, 0] : null })
      }
    >
      <option value="plane">Undo distortion and module shifts</option>
      <option value="project" disabled={!geometry}>
        {hasMapping ? 'That, and project' : 'Project'} normal to the beam
      </option>
      <option value="shift">Only shift</option>
    </select>
    {#if isBare}
      <NoticeList
        failure={{ message: 'There is nothing to undo yet. Load a distortion, or choose another mapping.' }}
      />
    {:else if warp.shift && hasMapping}
      <NoticeList failure={{ message: 'A shift leaves the distortion and the modules as they are.' }} />
    {/if}
    {#if warp.shift}
      {const [down, across] = $derived(warp.shift)}
      <NumberField
        label="Row shift"
        unit="px"
        least={-1e6}
        most={1e6}
        value={down}
        set={(value) => edit({ shift: [value, across] }, 'shift rows')}
      />
      <NumberField
        label="Column shift"
        unit="px"
        least={-1e6}
        most={1e6}
        value={across}
        set={(value) => edit({ shift: [down, value] }, 'shift columns')}
      />
    {/if}
    <label class="row">
      <span class="grow muted">Kernel</span>
      <select aria-label="Kernel" bind:value={() => warp.kernel, (kernel) => edit({ kernel })}>
        {#each warpKernels as kernel (kernel)}<option value={kernel}>{kernelName(kernel)}</option>{/each}
      </select>
    </label>
    <Disclosure summary="Flags, grid and flux">
      <label class="row">
        <span class="grow muted">Kernel of the flags</span>
        <select
          aria-label="Kernel of the flags"
          disabled={warp.kernel === 'area'}
          bind:value={() => warp.flagKernel, (flagKernel) => edit({ flagKernel })}
        >
          {#each flagKernels as kernel (kernel)}<option value={kernel}>{kernelName(kernel)}</option>{/each}
        </select>
      </label>
      <NumberField
        label="Grid pitch"
        unit="px"
        whole
        least={1}
        most={largestGridPitch}
        value={warp.gridPitch}
        set={(gridPitch) => edit({ gridPitch }, 'grid pitch')}
      />
      <label class="row" title="Keeps the flux. The solid angle and a flat allow for the areas by themselves.">
        <span class="grow muted">Scale by the areas</span>
        <select bind:value={() => warp.keepFlux, (keepFlux) => edit({ keepFlux })}>
          <option value={null}>Unless corrected</option>
          <option value={true}>Always</option>
          <option value={false}>Never</option>
        </select>
      </label>
      <label class="row muted">
        <input type="checkbox" bind:checked={() => warp.inverse, (inverse) => edit({ inverse })} />
        Inverse: from ideal pixels to the detector's
      </label>
      <div class="row">
        <div class="row tight grow"><span class="muted">Variance</span><ViewMapButton {...mapOf('variance')} /></div>
        <div class="row tight grow"><span class="muted">Flags</span><ViewMapButton {...mapOf('flags')} /></div>
      </div>
    </Disclosure>
    {#if summary}
      <dl>
        <dt>Position error</dt>
        <dd>
          {summary.gridPitch === 1 ? 'none: exact' : `${formatNumber(summary.maxPositionErrorPixels, 2)} px at most`}
        </dd>
        <dt>Without data</dt>
        <dd>{formatNumber(summary.pixelsWithoutData)} px</dd>
      </dl>
    {/if}
    <NoticeList failure={described.failure} notices={summary?.notices} />
    <p class="hint">The exported series is warped too.</p>
  {/if}
</Section>
