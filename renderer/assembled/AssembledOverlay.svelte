<script lang="ts">
  import { mostRings } from '../../electron/contract/calls/assembled.ts';
  import { linesOf, twoThetaOfLine } from '../../electron/model/calibrants/calibrants.ts';
  import { calibrator } from '../geometry/calibration.svelte.ts';
  import DrawnRings from '../geometry/DrawnRings.svelte';
  import { maskTool } from '../mask/mask-tool.svelte.ts';
  import MaskOverlay from '../mask/MaskOverlay.svelte';
  import { camera } from '../viewer/camera.svelte.ts';
  import { display } from '../viewer/display.svelte.ts';
  import { screenPoints } from '../viewer/svg.ts';
  import { workspace } from '../workspace/workspace.svelte.ts';
  import { assembled } from './assembled.svelte.ts';

  const showsRings = $derived(workspace.step === 'Geometry');

  /** Without a calibrant, the rings are drawn where the image's strongest ones should lie. */
  function ringsOf(wavelength: number | null | undefined): number[] | 'strongest' {
    const { calibrant } = calibrator;
    if (!showsRings) return [];
    if (!calibrant || !wavelength) return 'strongest';
    const angles = linesOf(calibrant).map(({ spacing }) => twoThetaOfLine(spacing, wavelength));
    return angles.filter(Number.isFinite).slice(0, mostRings);
  }

  // They follow the picture on show, so that they never lie on the cells of another geometry.
  $effect(() => {
    const { recipe, frame = 0, device = 'cpu' } = display.picture.answer?.request ?? {};
    assembled.outlines.ask(recipe && { recipe, frame, device, rings: ringsOf(recipe.geometry?.beam.wavelength) });
  });
  $effect(() => {
    // Corners that were clicked on the array mean nothing on the cells, nor the other way round.
    maskTool.vertices = [];
    return () => {
      maskTool.vertices = [];
      assembled.outlines.ask(undefined);
    };
  });

  const outlines = $derived(assembled.outlines.answer?.result);
  /** Names would hide panels that are smaller than this on the screen, in CSS pixels. */
  const leastRoom = 45;
  const showsNames = $derived(
    camera.zoom * Math.sqrt((camera.rows * camera.columns) / (outlines?.panels.length ?? 1)) > leastRoom,
  );
</script>

{#if outlines}
  {#each outlines.panels as { name, middle, border }, index (index)}
    {#each border as path, part (part)}<polyline points={screenPoints(path)} />{/each}
    {#if middle && showsNames}<text class="panel-name" {...camera.toScreen(middle)}>{name}</text>{/if}
  {/each}
  {#if showsRings}<DrawnRings arcs={outlines.arcs} beam={outlines.beam} />{/if}
  <text class="caption" x={camera.width - 10} y={camera.height - 10}>
    {outlines.isNominal
      ? 'Nominal layout, without a geometry'
      : outlines.projection === 'plane'
        ? "Projected onto the detector's plane"
        : 'Stereographic projection'}
  </text>
{/if}
{#if workspace.step === 'Mask'}<MaskOverlay />{/if}

<style>
  polyline {
    stroke: #fff;
    stroke-opacity: 0.35;
  }

  text {
    fill: #fff;
    stroke: #000;
    stroke-width: 3;
    paint-order: stroke;
    font-size: 12px;
  }

  .panel-name {
    font-weight: 600;
    text-anchor: middle;
    dominant-baseline: middle;
  }

  .caption {
    text-anchor: end;
  }
</style>
