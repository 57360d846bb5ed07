<script lang="ts">
  import 'uplot/dist/uPlot.min.css';
  import Download from '@lucide/svelte/icons/download';
  import Maximize from '@lucide/svelte/icons/maximize';
  import { untrack, type Snippet } from 'svelte';
  import { MediaQuery } from 'svelte/reactivity';
  import type uPlot from 'uplot';
  import { formatNumber } from '../common/format.ts';
  import Menu from '../common/Menu.svelte';
  import Swatch from '../common/Swatch.svelte';
  import { saveFile, saveImage } from '../workspace/save-file.ts';
  import { chartAsImage, chartData, createChart, type Range } from './chart.ts';
  import { plotAsCsv } from './csv.ts';
  import { axisTitle, extentOf, heightsWithin, type PlotData } from './model.ts';
  import { colourOf, palettes } from './palette.ts';

  interface Props extends PlotData {
    /** In CSS pixels. Without it the plot fills its parent, which must be a flex box or have a height. */
    height?: number;
    /** Gives the user a switch between a linear and a logarithmic y axis. */
    logSwitch?: boolean;
    /** Shown in place of the curves while there are none. */
    empty?: string;
    /** Keeps the room of curves that are on their way. */
    isWaiting?: boolean;
    onpick?: (x: number, y: number) => void;
    onhover?: (x: number | undefined, y: number | undefined) => void;
    /** More controls for the heading's row. */
    children?: Snippet;
  }
  const { title, x, y, series, markers, image, height, logSwitch, empty, isWaiting, onpick, onhover, children }: Props =
    $props();

  const isDark = new MediaQuery('prefers-color-scheme: dark');
  const palette = $derived(palettes[isDark.current ? 'dark' : 'light']);
  let chosenLog = $state<boolean>();
  let chart = $state.raw<uPlot>();
  let size = $state({ width: 0, height: 0 });
  let pointer = $state.raw<[number, number]>();
  let pressedAt = 0;

  const data: PlotData = $derived({ title, x, y: { ...y, log: chosenLog ?? y.log }, series, markers, image });
  const isEmpty = $derived(series.length === 0 && !image && Boolean(empty));
  const xTitle = $derived(axisTitle(x));
  // A zoom means nothing on another axis.
  let zoomed = $derived<Range | undefined>(void xTitle);
  const whole = $derived.by(() => {
    const hasPoints = series.some(({ kind }) => kind === 'points');
    const places = series.flatMap((one) => Array.from(one.x));
    return x.range ?? extentOf(places, x, hasPoints ? 0.03 : 0);
  });
  const ranges = $derived({
    x: zoomed ?? whole,
    y: y.range ?? extentOf(heightsWithin(series, zoomed ?? whole), data.y, 0.06),
  });
  const structure = $derived(
    JSON.stringify([xTitle, x.log, axisTitle(y), data.y.log, series.map(({ kind, colour }) => [kind, colour])]),
  );

  let builtFor: string | undefined;

  function mount(parent: HTMLElement): () => void {
    const colours = palette;
    builtFor = structure;
    const source = { data: () => data, ranges: () => ranges, onzoom: (range: Range) => (zoomed = range) };
    const made = untrack(() => createChart(parent, colours, source));
    chart = made;
    return () => {
      chart = undefined;
      made.destroy();
    };
  }
  $effect(() => chart?.setSize({ ...size }));
  $effect(() => {
    // A chart that is about to be replaced has other series than the data.
    if (!chart || builtFor !== structure) return;
    chart.setData(chartData(data));
    for (const [name, [min, max]] of Object.entries(ranges)) chart.setScale(name, { min, max });
  });

  function valuesAt({ clientX, clientY }: MouseEvent): [number, number] | undefined {
    const box = chart?.over.getBoundingClientRect();
    if (!chart || !box || clientX < box.left || clientX > box.right || clientY > box.bottom) return undefined;
    return [chart.posToVal(clientX - box.left, 'x'), chart.posToVal(clientY - box.top, 'y')];
  }

  function point(at: [number, number] | undefined): void {
    pointer = at;
    onhover?.(at?.[0], at?.[1]);
  }

  function show(from: number, to: number): void {
    const next: Range = [Math.max(whole[0], from), Math.min(whole[1], to)];
    if (next[1] - next[0] <= 1e-7 * (whole[1] - whole[0])) return;
    zoomed = next[0] === whole[0] && next[1] === whole[1] ? undefined : next;
  }

  function zoomBy(factor: number, about = (ranges.x[0] + ranges.x[1]) / 2): void {
    show(about + (ranges.x[0] - about) / factor, about + (ranges.x[1] - about) / factor);
  }

  function pan(share: number): void {
    const [from, to] = ranges.x;
    const step = Math.max(whole[0] - from, Math.min(whole[1] - to, share * (to - from)));
    show(from + step, to + step);
  }

  const keys: Partial<Record<string, () => unknown>> = {
    '+': () => zoomBy(1.5),
    '=': () => zoomBy(1.5),
    '-': () => zoomBy(1 / 1.5),
    '0': () => (zoomed = undefined),
    ArrowLeft: () => pan(-0.2),
    ArrowRight: () => pan(0.2),
  };

  const saving = $derived([
    { name: 'Save as PNG…', act: () => chart && saveImage(`${title}.png`, chartAsImage(chart, data, palette)) },
    ...(image ? [] : [{ name: 'Save as CSV…', act: () => saveFile(`${title}.csv`, plotAsCsv(data)) }]),
  ]);

  function onpointerup(event: PointerEvent): void {
    const at = valuesAt(event);
    if (at && event.button === 0 && Math.abs(event.clientX - pressedAt) <= 4) onpick?.(...at);
  }

  function onwheel(event: WheelEvent): void {
    // A plot of fixed height lies in a panel, which the wheel scrolls.
    if (height === undefined) zoomBy(Math.exp(-event.deltaY / 400), valuesAt(event)?.[0]);
  }
</script>

<figure
  aria-label={title}
  style:height={height === undefined ? undefined : `${height}px`}
  class={{ fills: !height, idle: isEmpty && !isWaiting }}
>
  <div class="row heading">
    <strong class="clip" {title}>{title}</strong>
    <span class="grow clip hint">
      {#if pointer}
        {x.time ? new Date(pointer[0]).toLocaleString('en-GB') : formatNumber(pointer[0])}
        {x.unit}, {formatNumber(pointer[1], 4)}
        {y.unit}
      {:else if series.length > 1}
        {#each series as one, index (index)}
          <span class="entry"><Swatch colour={colourOf(palette, one, index)} />{one.name}</span>
        {/each}
      {/if}
    </span>
    {#if zoomed}
      <button class="icon quiet" aria-label="Show the whole plot" title="Show all (0)" onclick={keys['0']}>
        <Maximize />
      </button>
    {/if}
    {@render children?.()}
    {#if logSwitch}
      <button class="quiet" aria-pressed={data.y.log ?? false} onclick={() => (chosenLog = !data.y.log)}>Log</button>
    {/if}
    {#if series.length > 0 || image}
      <Menu label="Save the plot" icon={Download} items={saving} />
    {/if}
  </div>
  <!-- The application role is interactive, although Svelte's checks do not count it so. -->
  <!-- svelte-ignore a11y_no_noninteractive_tabindex, a11y_no_noninteractive_element_interactions -->
  <div
    class="area"
    role="application"
    aria-label="{axisTitle(y)} against {xTitle}"
    aria-keyshortcuts="Plus - 0 ArrowLeft ArrowRight"
    tabindex="0"
    bind:clientWidth={size.width}
    bind:clientHeight={size.height}
    onpointerdown={({ clientX }) => (pressedAt = clientX)}
    onpointermove={(event) => point(valuesAt(event))}
    onpointerleave={() => point(undefined)}
    ondblclick={keys['0']}
    onkeydown={({ key }) => keys[key]?.()}
    {onpointerup}
    {onwheel}
  >
    {#if !isEmpty}
      <div class="chart" {@attach mount}></div>
    {:else}
      <p class="hint">{empty}</p>
    {/if}
  </div>
</figure>

<style>
  figure {
    display: flex;
    flex: none;
    flex-direction: column;
    min-width: 0;
    margin: 0;
  }

  .fills {
    flex: 1;
    height: 100%;
    min-height: 120px;
  }

  .heading {
    flex: none;
    gap: 6px;
    height: 30px;
    font-size: 12px;
  }

  .fills .heading {
    padding: 0 6px 0 12px;
  }

  .heading > :global(:is(button, select)) {
    height: 24px;
  }

  strong {
    margin-right: 6px;
    font-weight: 600;
  }

  .entry {
    margin-right: 12px;
  }

  .area {
    position: relative;
    display: grid;
    flex: 1;
    place-content: center;
    overflow: hidden;
    outline-offset: -2px;
  }

  .idle {
    min-height: 0;
  }

  .idle .area {
    flex: none;
    place-content: start;
    padding: 0 12px 6px;
  }

  .chart {
    position: absolute;
    inset: 0;
  }

  .chart :global(.u-select) {
    background: color-mix(in srgb, var(--accent) 18%, transparent);
  }
</style>
