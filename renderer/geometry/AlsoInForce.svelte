<script lang="ts">
  import type { Recipe } from '../../electron/model/recipe.ts';
  import { calibrationSchema } from '../../electron/model/recipe/geometry.ts';
  import { listed } from '../../electron/model/text/words.ts';
  import { counted } from '../common/format.ts';
  import { calibrator } from './calibration.svelte.ts';
  import { locksOf } from './given.ts';
  import { shownAs } from './pose.ts';

  const { recipe }: { recipe: Recipe } = $props();

  const inForce = $derived.by(() => {
    const { picks, removed, excludedLines, roughDistance, roughCentre, others, modules, orientation, arm, stage } =
      recipe.calibration;
    const locks = locksOf(recipe);
    const locked = locks.filter((name) => name !== 'wavelength').map((name) => shownAs[name].title);
    return [
      locked.length > 0 && `a lock on ${listed(locked)}`,
      !locks.includes('wavelength') && 'a free wavelength',
      picks.length > 0 && counted(picks.length, 'pick'),
      removed.length > 0 && 'removed points',
      excludedLines.length > 0 && `${counted(excludedLines.length, 'ring')} left out`,
      roughDistance !== null && 'a rough distance',
      roughCentre !== null && 'a rough beam centre',
      others.length > 0 && counted(others.length, 'more image'),
      modules !== 'none' && "the modules' refinement",
      // A geometry that moves shows its own motions.
      !recipe.geometry?.pose.motions.length && arm !== null && 'an arm',
      !recipe.geometry?.pose.motions.length && stage !== null && 'a stage',
      !recipe.geometry && (orientation ?? 3) !== 3 && `orientation ${orientation}`,
    ].filter((part) => typeof part === 'string');
  });

  function clear(): void {
    const plain = calibrationSchema.parse({});
    const { locks, picks, removed, excludedLines, roughDistance, roughCentre, others, modules } = plain;
    const { orientation } = recipe.geometry ? recipe.calibration : plain;
    const { arm, stage } = recipe.geometry?.pose.motions.length ? recipe.calibration : plain;
    const hints = { picks, roughDistance, roughCentre, orientation };
    calibrator.edit({ ...hints, locks, removed, excludedLines, others, modules, arm, stage });
  }
</script>

<!-- These are set further down, where they are folded away or out of sight. -->
{#if inForce.length > 0}
  <div class="row" role="group" aria-label="Also in force">
    <p class="hint grow">Also in force: {listed(inForce)}.</p>
    <button onclick={clear}>Clear</button>
  </div>
{/if}
