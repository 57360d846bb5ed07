<script lang="ts">
  import Check from '@lucide/svelte/icons/check';
  import CornerDownRight from '@lucide/svelte/icons/corner-down-right';
  import History from '@lucide/svelte/icons/history';
  import Pencil from '@lucide/svelte/icons/pencil';
  import TriangleAlert from '@lucide/svelte/icons/triangle-alert';
  import { standingTitles } from '../../electron/model/results/standing.ts';
  import { jointStanding } from '../results/caveats.ts';
  import { steps, workspace } from '../workspace/workspace.svelte.ts';
  import { stepNamed } from './features.ts';

  const { work } = $derived(workspace);
  const signs = { 'out-of-date': History, doubtful: TriangleAlert, edited: Pencil, 'carried-over': CornerDownRight };
</script>

<nav aria-label="Steps">
  {#each steps.flatMap((name) => stepNamed(name) ?? []) as { name: step, icon: Icon, isDone, results } (step)}
    {const standing = $derived(work && results && jointStanding(results(work), work.recipe))}
    {const mark = $derived(standing?.marks[0])}
    <button class="quiet" aria-pressed={workspace.step === step} onclick={() => (workspace.step = step)}>
      <Icon />
      {step}
      {#if mark}
        {const Sign = $derived(signs[mark.kind])}
        <span
          class={['done', mark.kind]}
          role="img"
          aria-label={standingTitles[mark.kind].toLowerCase()}
          title={mark.text}
        >
          <Sign />
        </span>
      {:else if work && isDone(work.recipe, work.results)}<span class="done" role="img" aria-label="done">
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
    padding: 6px 4px;
    border-right: 1px solid var(--line);
    background: var(--sunken);
  }

  button {
    position: relative;
    flex-direction: column;
    gap: 3px;
    height: 56px;
    padding: 0;
    font-size: 12px;
  }

  button > :global(svg) {
    width: 20px;
    height: 20px;
  }

  .done {
    position: absolute;
    top: 5px;
    right: 7px;
    display: flex;
    color: var(--good);
  }

  .done :global(svg) {
    width: 13px;
    height: 13px;
    stroke-width: 3;
  }

  .out-of-date,
  .doubtful {
    color: var(--warning);
  }

  .edited,
  .carried-over {
    color: var(--accent);
  }
</style>
