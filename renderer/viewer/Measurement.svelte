<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import type { Point } from '../../electron/model/recipe.ts';
  import { capitalised } from '../../electron/model/text/words.ts';
  import { api } from '../bridge/api.ts';
  import { Latest } from '../bridge/latest.svelte.ts';
  import IconButton from '../common/IconButton.svelte';
  import NumberField from '../common/NumberField.svelte';
  import { formatNumber } from '../common/format.ts';
  import Plot from '../plot/Plot.svelte';
  import { display } from './display.svelte.ts';
  import { measure } from './measure.svelte.ts';
  import { aboutSubject } from './subject-calls.ts';

  const profile = new Latest(aboutSubject(api.measureProfile));
  const region = new Latest(aboutSubject(api.measureRegion));

  $effect(() => {
    const { subject } = display;
    if (display.picture.busy) return;
    // The flags have no values of their own.
    const request = subject && { ...subject, ...measure.ends, ...(display.showsFlags && { layer: 'raw' as const }) };
    profile.ask(request && measure.kind === 'profile' ? { ...request, width: measure.width } : undefined);
    region.ask(measure.kind === 'region' ? request : undefined);
  });

  const quantity = $derived(capitalised(display.showsFlags ? 'raw' : display.title));
  const series = $derived.by(() => {
    const { distance, value } = profile.answer?.result ?? {};
    return distance && value ? [{ name: quantity, x: distance, y: value }] : [];
  });
  const statistics = [
    ['mean', 'Mean'],
    ['deviation', 'Standard deviation'],
    ['median', 'Median'],
    ['min', 'Least'],
    ['max', 'Greatest'],
    ['sum', 'Sum'],
  ] as const;
  const axes: (keyof Point)[] = ['row', 'column'];
  const close = (): undefined => (measure.kind = undefined);
</script>

<section aria-label={measure.kind === 'profile' ? 'Line profile' : 'Region statistics'} class={measure.kind}>
  <div class="ends hint">
    <span></span>
    <span>Row</span>
    <span>Column</span>
    {#each ['from', 'to'] as const as end (end)}
      <span>{capitalised(end)}</span>
      {#each axes as axis (axis)}
        {const point = $derived(measure.ends[end])}
        <NumberField
          bare
          whole
          label="{capitalised(end)} {axis}"
          least={0}
          value={Math.floor(point[axis])}
          set={(value) => (measure.ends = { ...measure.ends, [end]: measure.snapped({ ...point, [axis]: value }) })}
        />
      {/each}
    {/each}
    {#if measure.kind === 'profile'}
      <span>Width</span>
      <NumberField
        bare
        whole
        label="Line width"
        least={1}
        most={999}
        value={measure.width}
        set={(to) => (measure.width = to)}
      />
      <span>px</span>
      <p>Drag on the image for a new line.</p>
    {/if}
  </div>
  {#if measure.kind === 'profile'}
    <Plot
      title="Line profile"
      x={{ label: 'Distance', unit: 'px' }}
      y={{ label: quantity, unit: display.unit }}
      {series}
      logSwitch
    />
  {:else}
    <div class="grow figures">
      {#if region.answer}
        {const figures = $derived(region.answer.result)}
        <p>
          <strong>{quantity}{display.unit ? ` in ${display.unit}` : ''}</strong>
          <span class="muted">{formatNumber(figures.valid)} valid pixels of {formatNumber(figures.pixels)}</span>
        </p>
        <dl>
          {#each statistics as [key, name] (key)}
            <dt>{name}</dt>
            <dd>{Number.isNaN(figures[key]) ? '–' : formatNumber(figures[key], 6)}</dd>
          {/each}
        </dl>
      {/if}
    </div>
  {/if}
  <IconButton label="Stop measuring" keys="Escape" icon={X} onclick={close} />
</section>

<style>
  section {
    display: flex;
    flex: none;
    border-top: 1px solid var(--line);
  }

  .profile {
    height: var(--dock);
  }

  .region {
    height: 96px;
  }

  section > :global(button) {
    margin: 1px 6px 0 0;
  }

  .ends {
    display: grid;
    grid-template-columns: repeat(3, auto);
    place-content: start;
    align-items: center;
    gap: 4px 6px;
    padding: 8px 12px;
  }

  .ends :global(input) {
    width: 58px;
    height: 24px;
    color: var(--text);
  }

  .ends p {
    grid-column: 1 / -1;
    width: 150px;
  }

  .figures {
    padding: 8px 12px;
    font-size: 12px;
  }

  strong {
    margin-right: 8px;
    font-weight: 600;
  }

  dl {
    grid-template: auto auto / repeat(6, auto);
    grid-auto-flow: column;
    justify-content: start;
    gap: 2px 26px;
    margin-top: 8px;
  }

  dd {
    font-size: 13px;
    text-align: left;
  }
</style>
