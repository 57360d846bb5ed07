<script lang="ts">
  import Check from '@lucide/svelte/icons/check';
  import Crosshair from '@lucide/svelte/icons/crosshair';
  import History from '@lucide/svelte/icons/history';
  import Images from '@lucide/svelte/icons/images';
  import Shapes from '@lucide/svelte/icons/shapes';
  import Sliders from '@lucide/svelte/icons/sliders-horizontal';
  import type { Recipe } from '../../electron/contract/recipe.ts';
  import { steps, workspace, type Step } from '../workspace/workspace.svelte.ts';

  const icons = { Series: Images, Mask: Shapes, Correct: Sliders, Geometry: Crosshair, Runs: History };
  const isDone: Record<Step, (recipe: Recipe) => boolean> = {
    Series: () => true,
    Mask: ({ mask }) => mask.shapes.length > 0 || mask.file !== null,
    Correct: ({ dark, flat, solidAngle, polarization }) =>
      [dark, flat, solidAngle, polarization].some(({ enabled }) => enabled),
    Geometry: ({ geometry }) => geometry !== null,
    Runs: () => workspace.isSaved,
  };
</script>

<nav aria-label="Steps">
  {#each steps as step (step)}
    {const Icon = $derived(icons[step])}
    <button class="quiet" aria-pressed={workspace.step === step} onclick={() => (workspace.step = step)}>
      <Icon />
      <span class="grow">{step}</span>
      {#if workspace.work && isDone[step](workspace.work.recipe)}<span class="done" role="img" aria-label="done">
          <Check />
        </span>{/if}
    </button>
  {/each}
</nav>

<style>
  nav {
    display: flex;
    flex-direction: column;
    gap: 2px;
    padding: 6px;
    border-right: 1px solid var(--line);
    background: var(--sunken);
  }

  button {
    height: 36px;
    padding: 0 6px 0 9px;
    text-align: left;
  }

  button[aria-pressed='true'] {
    border-color: transparent;
    background: var(--accent-wash);
    font-weight: 600;
  }

  .done {
    display: flex;
    color: var(--good);
  }
</style>
