<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import SettingLink from '../common/SettingLink.svelte';
  import { compute } from '../workspace/compute.svelte.ts';
  import { notices } from '../workspace/notices.svelte.ts';
</script>

<div class="notices">
  {#if compute.stopped}
    <div class="notice row error" role="alert">
      <p class="grow">The compute engine stopped. Your mask and settings are safe.</p>
      <button class="primary" onclick={() => compute.resumeOn('cpu')}>Continue on the CPU</button>
      {#if compute.device !== 'cpu'}<button onclick={() => compute.resumeOn(compute.device)}>
          Try the same device
        </button>{/if}
    </div>
  {/if}
  {#each notices.list as { id, kind, text, remedy } (id)}
    <div class="notice row {kind}" role={kind === 'done' ? 'status' : 'alert'}>
      <p class="grow">
        {text}
        {#if typeof remedy === 'string'}<SettingLink setting={remedy} />{/if}
      </p>
      {#if typeof remedy === 'object'}
        <button onclick={() => (notices.dismiss(id), remedy.act())}>{remedy.label}</button>
      {/if}
      <button class="icon quiet" aria-label="Dismiss" onclick={() => notices.dismiss(id)}><X /></button>
    </div>
  {/each}
</div>

<style>
  .notices {
    position: absolute;
    bottom: 52px;
    left: 50%;
    display: grid;
    gap: 6px;
    width: min(640px, 90%);
    translate: -50%;
  }

  .notice {
    padding: 6px 6px 6px 12px;
    border: 1px solid var(--line);
    border-left: 4px solid var(--good);
    border-radius: var(--radius);
    background: var(--surface);
    box-shadow: var(--shadow);
    overflow-wrap: anywhere;
  }

  .warning {
    border-left-color: var(--warning);
    background: var(--warning-wash);
  }

  .error {
    border-left-color: var(--danger);
    background: var(--danger-wash);
  }
</style>
