<script lang="ts">
  import type { Projection } from '../../electron/contract/calls/view.ts';
  import { newRecipe, type Recipe } from '../../electron/model/recipe.ts';
  import { emptyMask } from '../../electron/model/recipe/mask.ts';
  import { isSame } from '../../electron/model/same.ts';
  import { formatNumber } from '../common/format.ts';
  import { compute } from '../workspace/compute.svelte.ts';
  import { jobs } from '../workspace/jobs.svelte.ts';
  import { looks } from '../workspace/looks.svelte.ts';
  import { workspace } from '../workspace/workspace.svelte.ts';
  import { display, type ShownMap } from './display.svelte.ts';

  const names = { sum: 'Sum', max: 'Maximum' };
  let made = $state.raw<{ projection: Projection; isRaw: boolean; changes: number; map: ShownMap }>();
  const shown = $derived(made && display.map?.title.startsWith(made.map.title) ? made : undefined);

  /** What the values rest on. The mask is laid over them afterwards, so that it can be drawn on this view. */
  function recipeFor(recipe: Recipe, isRaw: boolean): Recipe {
    const { series, markers, dummy, saturation } = recipe;
    const plain = { ...newRecipe(series.files.slice(0, 1)), series, markers, dummy, saturation };
    const { calibration, integration, maps } = plain;
    return isRaw ? plain : { ...recipe, calibration, integration, maps, mask: emptyMask };
  }

  async function toggle(kind: Projection['kind']): Promise<void> {
    const { work } = workspace;
    if (!work || shown?.projection.kind === kind) return display.closeMap();
    const isRaw = display.layer === 'raw';
    const projection = { kind, recipe: recipeFor(work.recipe, isRaw), device: compute.device };
    const result = await jobs.run(`${names[kind]} of the frames`, 'projectSeries', projection);
    if (!result || workspace.work?.recipe.series !== work.recipe.series) return;
    const map: ShownMap = {
      title: `${names[kind]} of ${formatNumber(result.frames)} ${isRaw ? 'raw' : 'corrected'} frames`,
      unit: isRaw ? 'ADU' : display.report?.unit,
      likeFrames: true,
      masked: true,
      source: { kind: 'computed', name: 'projection', settings: projection },
    };
    made = { projection, isRaw, changes: looks.changes, map };
    display.showMap(map);
  }

  // Its files have changed, and showing it again would read the whole series unasked.
  $effect(() => {
    if (shown && shown.changes !== looks.changes) display.closeMap();
  });

  // A series takes too long to follow each edit, so the view says when it is out of date.
  $effect(() => {
    if (!shown || !workspace.work) return;
    const now = recipeFor(workspace.work.recipe, shown.isRaw);
    const isCurrent = isSame(now, shown.projection.recipe);
    const title = `${shown.map.title}${isCurrent ? '' : ', from before your last edit'}`;
    if (display.map?.title !== title) display.map = { ...shown.map, title };
  });
</script>

<div class="row tight" role="group" aria-label="All frames at once">
  {#each ['sum', 'max'] as const as kind (kind)}
    <button
      class="quiet"
      title="Each pixel's {names[kind].toLowerCase()} over all frames"
      aria-pressed={shown?.projection.kind === kind}
      onclick={() => toggle(kind)}
    >
      {kind === 'sum' ? 'Sum' : 'Max'}
    </button>
  {/each}
</div>
