<script lang="ts">
  import ChevronDown from '@lucide/svelte/icons/chevron-down';
  import ChevronRight from '@lucide/svelte/icons/chevron-right';
  import X from '@lucide/svelte/icons/x';
  import type { Recipe } from '../../electron/model/recipe.ts';
  import type { BeamObject } from '../../electron/model/recipe/warp.ts';
  import type { SeriesSummary } from '../../electron/model/series.ts';
  import { api } from '../bridge/api.ts';
  import { Latest } from '../bridge/latest.svelte.ts';
  import IconButton from '../common/IconButton.svelte';
  import Menu from '../common/Menu.svelte';
  import Section from '../common/Section.svelte';
  import NoticeList from '../common/NoticeList.svelte';
  import { formatNumber } from '../common/format.ts';
  import { correctionMap } from '../correct/correction-maps.ts';
  import ViewMapButton from '../viewer/ViewMapButton.svelte';
  import { display } from '../viewer/display.svelte.ts';
  import { compute } from '../workspace/compute.svelte.ts';
  import { workspace } from '../workspace/workspace.svelte.ts';
  import ObjectFields from './ObjectFields.svelte';
  import { kindNames, newObject, titleOf } from './objects.ts';

  const { recipe, series }: { recipe: Recipe; series: SeriesSummary } = $props();
  const { geometry } = $derived(recipe);
  const { enabled, objects } = $derived(recipe.beamPath);
  let opened = $state<number>();

  const materials = new Latest(() => api.listMaterials());
  const described = new Latest(api.describeBeamPath);
  $effect(() => materials.ask(compute.stopped ? undefined : true));
  $effect(() => described.ask(enabled && !compute.stopped ? { recipe, device: compute.device } : undefined));
  const summary = $derived(described.answer?.result);

  function edit(list: BeamObject[], on: boolean, control?: string): void {
    workspace.edit({ beamPath: { enabled: on && list.length > 0, objects: list } }, control);
    if (!(on && list.length > 0) && display.map?.title === correctionMap('transmission').title) display.closeMap();
    display.showCorrections();
  }

  function change(index: number, values: Record<string, unknown>): void {
    const list = objects.map((object, i) => (i === index ? { ...object, ...values } : object));
    edit(list, enabled, `beam path ${index} ${Object.keys(values).join()}`);
  }

  function remove(index: number): void {
    opened = undefined;
    edit(
      objects.filter((_, i) => i !== index),
      enabled,
    );
  }

  const additions = $derived(
    (Object.keys(kindNames) as BeamObject['kind'][]).map((kind) => ({
      name: kindNames[kind],
      disabled: kind === 'sensor' && objects.some((object) => object.kind === kind),
      act: () => {
        opened = objects.length;
        if (geometry) edit([...objects, newObject(kind, geometry, series.header)], true);
      },
    })),
  );

  function shareOf({ kind }: BeamObject, index: number): string {
    const passed = summary?.objects[index]?.transmission;
    if (passed === null) return 'behind';
    if (passed === undefined || kind === 'beamstop') return '';
    return kind === 'sensor' ? `stops ${(100 * (1 - passed)).toFixed(1)}%` : `passes ${(100 * passed).toFixed(1)}%`;
  }
</script>

<Section
  title="Beam path"
  folded={!enabled}
  toggle={{ on: enabled, disabled: !enabled && (!geometry || objects.length === 0), set: (on) => edit(objects, on) }}
>
  {#snippet actions()}{#if enabled}<ViewMapButton {...correctionMap('transmission')} />{/if}{/snippet}
  {#each objects as object, index (index)}
    {const isOpen = $derived(opened === index)}
    <div role="group" aria-label={titleOf(object)} class={{ isOpen }}>
      <div class="row tight">
        <button class="quiet name" aria-expanded={isOpen} onclick={() => (opened = isOpen ? undefined : index)}>
          {#if isOpen}<ChevronDown />{:else}<ChevronRight />{/if}
          <span class="grow clip">{titleOf(object)}</span>
          <span class="hint">{shareOf(object, index)}</span>
        </button>
        <IconButton label="Remove {titleOf(object)}" icon={X} onclick={() => remove(index)} />
      </div>
      {#if isOpen}
        <ObjectFields
          {object}
          materials={materials.answer?.result ?? { elam: [], pyfai: [] }}
          mu={summary?.objects[index]?.mu}
          distance={geometry?.pose.distance ?? 0.1}
          change={(values) => change(index, values)}
        />
      {/if}
    </div>
  {/each}
  {#if geometry}
    <div class="row">
      <p class="hint grow">
        {objects.length === 0 ? 'What lies between sample and pixels.' : 'Distances decide the order.'}
      </p>
      <Menu label="Add" items={additions} />
    </div>
  {:else}
    <p class="hint">This needs a geometry.</p>
  {/if}
  {#if summary}
    <dl>
      {#if summary.energy}<dt>Energy</dt>
        <dd>{formatNumber(summary.energy)} keV</dd>{/if}
      <dt>Divisor</dt>
      <dd>{summary.lowest.toFixed(4)} to {summary.highest.toFixed(4)}</dd>
      <dt>In shadow</dt>
      <dd>{formatNumber(summary.shadowed)} px</dd>
    </dl>
  {/if}
  {#if described.failure}<NoticeList failure={described.failure} />{/if}
</Section>

<style>
  [role='group'] {
    display: flex;
    flex-direction: column;
    gap: 6px;
  }

  .isOpen {
    padding-bottom: 8px;
    border-bottom: 1px solid var(--line);
  }

  .name {
    flex: 1;
    gap: 3px;
    min-width: 0;
    padding: 0 2px;
    text-align: left;
  }
</style>
