<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import { formatNumber } from '../common/format.ts';
  import IconButton from '../common/IconButton.svelte';
  import { display } from './display.svelte.ts';
  import { reasonsOf } from './reasons.ts';

  const pixel = $derived(display.pinnedPixel.answer?.result);
</script>

{#if pixel && pixel.panel !== null}
  {const chain = $derived(display.hasFramesPixels ? pixel.chain : undefined)}
  <section aria-label="This pixel">
    <div class="row">
      <h3 class="grow">Row {pixel.row}, column {pixel.column}{pixel.panel && `, in ${pixel.panel}`}</h3>
      <IconButton label="Unpin the pixel" keys="Escape" icon={X} onclick={() => (display.pinned = undefined)} />
    </div>
    <dl>
      {#if display.map}
        <dt class="clip">{display.map.title}</dt>
        <dd class="wide">{formatNumber(pixel.shown, 6)} {display.map.unit}</dd>
      {/if}
      {#if chain}
        <dt>Raw</dt>
        <dd class="wide">{formatNumber(chain.raw, 7)} ADU</dd>
        {#each chain.steps as { name, by, unit, gives } (name)}
          <dt>{name}</dt>
          <dd>{formatNumber(by, 6)} {unit}</dd>
          <dd class="muted">= {formatNumber(gives, 6)}</dd>
        {/each}
        <dt>{chain.flags ? 'No result' : 'Result'}</dt>
        <dd class="wide result">
          {chain.flags
            ? reasonsOf(chain)
            : `${formatNumber(chain.value, 6)} ± ${formatNumber(Math.sqrt(chain.variance), 3)} ${display.report?.unit ?? ''}`}
        </dd>
      {/if}
    </dl>
  </section>
{/if}

<style>
  section {
    flex: none;
    padding: 2px 14px 10px;
    border-top: 1px solid var(--line);
    background: var(--sunken);
    font-size: 12px;
  }

  .row {
    margin-right: -6px;
  }

  h3,
  .result {
    font-size: 12px;
    font-weight: 600;
  }

  dl {
    grid-template-columns: auto 1fr auto;
    row-gap: 2px;
  }

  .wide {
    grid-column: span 2;
  }
</style>
