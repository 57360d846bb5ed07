<script lang="ts">
  import Link from '@lucide/svelte/icons/link';
  import type { RunDetails } from '../../electron/contract/calls/runs.ts';
  import { isDerivedMap } from '../../electron/model/input.ts';
  import { isWhole } from '../../electron/model/runs.ts';
  import { counted, fileName, formatNumber } from '../common/format.ts';
  import Section from '../common/Section.svelte';
  import { runs } from './runs.svelte.ts';

  const { run, inputs, inputCount, unhashed }: RunDetails = $props();
  const hasProblem = $derived(!inputs.every(isWhole));
</script>

<Section title="Inputs" note={counted(inputCount, 'file')}>
  {#if hasProblem}<button onclick={() => runs.relink(run.id)}><Link /> Relink from a folder…</button>{/if}
  <ul>
    {#each inputs as { path, movedTo, size, sha256, state } (path)}
      <li title={[path, movedTo && `Now ${movedTo}`, sha256 && `SHA-256 ${sha256}`].filter(Boolean).join('\n')}>
        <div class="row">
          <span class="grow clip">{isDerivedMap(path) ? 'Maps made by Fiducial' : fileName(movedTo ?? path)}</span>
          {#if state === 'kept'}<span class="hint">kept in the run</span>{:else if state !== 'unchanged'}<span
              class="badge"
            >
              {state}
            </span>{:else if movedTo}<span class="hint"> relinked </span>{/if}
        </div>
        <span class="hint">{formatNumber(size)} bytes · {sha256?.slice(0, 12) ?? 'not hashed'}</span>
      </li>
    {/each}
  </ul>
  {#if inputCount > inputs.length}<p class="hint">{counted(inputCount - inputs.length, 'more file')}.</p>{/if}
  {#if unhashed > 0}<p class="hint">No hash yet for {counted(unhashed, 'file')}: size and time are compared.</p>{/if}
</Section>

<style>
  ul {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 5px;
  }
</style>
