<script lang="ts">
  import Check from '@lucide/svelte/icons/check';
  import { steps, workspace } from '../workspace/workspace.svelte.ts';
  import { stepNamed } from './features.ts';
</script>

<nav aria-label="Steps">
  {#each steps.flatMap((name) => stepNamed(name) ?? []) as { name: step, icon: Icon, isDone } (step)}
    <button class="quiet" aria-pressed={workspace.step === step} onclick={() => (workspace.step = step)}>
      <Icon />
      <span class="grow">{step}</span>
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
