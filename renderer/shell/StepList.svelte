<script lang="ts">
  import Check from '@lucide/svelte/icons/check';
  import { steps, workspace } from '../workspace/workspace.svelte.ts';
  import { stepNamed } from './features.ts';
</script>

<nav aria-label="Steps">
  {#each steps.flatMap((name) => stepNamed(name) ?? []) as { name: step, icon: Icon, isDone } (step)}
    <button class="quiet" aria-pressed={workspace.step === step} onclick={() => (workspace.step = step)}>
      <Icon />
      {step}
      {#if workspace.work && isDone(workspace.work.recipe)}<span class="done" role="img" aria-label="done">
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
</style>
