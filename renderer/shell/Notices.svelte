<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import SettingLink from '../common/SettingLink.svelte';
  import { compute } from '../workspace/compute.svelte.ts';
  import { notices } from '../workspace/notices.svelte.ts';
</script>

<!-- At the foot of the panel they cover nothing, and neither the picture nor a control moves when one comes or goes. -->
<div class="notices">
  {#if compute.stopped}
    <div class="notice error" role="alert">
      <p>The compute engine stopped. Your mask and settings are safe.</p>
      <div class="row">
        <button class="primary" onclick={() => compute.resumeOn('cpu')}>Continue on the CPU</button>
        {#if compute.device !== 'cpu'}<button onclick={() => compute.resumeOn(compute.device)}>
            Try the same device
          </button>{/if}
      </div>
    </div>
  {/if}
  {#each notices.list.toReversed() as { id, kind, text, remedy } (id)}
    <div class="notice {kind}" role={kind === 'done' ? 'status' : 'alert'}>
      <p>
        {text}
        {#if typeof remedy === 'string'}<SettingLink setting={remedy} />{/if}
      </p>
      <button class="icon quiet" aria-label="Dismiss" onclick={() => notices.dismiss(id)}><X /></button>
      {#if typeof remedy === 'object'}
        <div class="row"><button onclick={() => (notices.dismiss(id), remedy.act())}>{remedy.label}</button></div>
      {/if}
    </div>
  {/each}
</div>

<style>
  .notices {
    flex: none;
    max-height: 32vh;
    overflow-y: auto;
  }

  .notice {
    display: grid;
    grid-template-columns: minmax(0, 1fr) auto;
    align-items: start;
    padding: 2px 2px 2px 10px;
    border-top: 1px solid var(--line);
    border-left: 4px solid var(--good);
    background: var(--sunken);
    font-size: 12px;
    overflow-wrap: anywhere;
  }

  p {
    padding: 5px 0;
  }

  .row {
    grid-column: 1 / -1;
    padding-bottom: 6px;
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
