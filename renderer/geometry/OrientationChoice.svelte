<script lang="ts">
  import { fileName } from '../common/format.ts';
  import Section from '../common/Section.svelte';
  import { notices } from '../workspace/notices.svelte.ts';
  import { poniImport } from './poni-import.svelte.ts';

  const options = ['As written, rows in file order', 'From Dioptas, rows flipped'];
  const isStated = $derived(poniImport.candidates[0]?.detector.orientationSource === 'stated');
  const guides = $derived(poniImport.guides.answer?.result ?? []);
  const shares = $derived(guides.length === options.length ? guides.map(({ ringShare }) => ringShare) : []);

  /** Only a clear lead is pointed out, and the choice stays the user's. */
  const fitsBetter = (share: number): boolean => share > 0.05 && share > 1.25 * Math.min(...shares);
</script>

<Section title="Which way do the rows run?">
  <p class="hint">
    {fileName(poniImport.candidates[0]?.source ?? '')}
    {isStated
      ? "states an orientation that the image's rings contradict."
      : "states no orientation, and the image's rings do not settle it."}
  </p>
  {#if !isStated}
    <label class={['row', { chosen: poniImport.answer === 'unknown' }]}>
      <input type="radio" name="orientation" value="unknown" bind:group={poniImport.answer} />
      <span class="grow">
        Not known
        <span class="hint">File order is assumed, as in pyFAI, until frames with rings are opened</span>
      </span>
    </label>
  {/if}
  {#each options as option, index (option)}
    {const share = $derived(shares[index])}
    <label class={['row', { chosen: poniImport.answer === index }]}>
      <input type="radio" name="orientation" value={index} bind:group={poniImport.answer} />
      <span class="grow">
        {option}
        <span class="hint">
          {#if share === undefined}
            Measuring…
          {:else}
            Rings explain {Math.round(100 * share)}% of the contrast
            {#if fitsBetter(share)}<strong>Fits better</strong>{/if}
          {/if}
        </span>
      </span>
    </label>
  {/each}
  <div class="row">
    <button class="primary" onclick={() => poniImport.accept()}>Use this geometry</button>
    <button onclick={() => (notices.clearErrors(), poniImport.dismiss())}>Cancel</button>
  </div>
</Section>

<style>
  label {
    padding: 7px 9px;
    border: 1px solid var(--outline);
    border-radius: var(--radius);
    cursor: pointer;
  }

  .chosen {
    border-color: var(--accent);
    background: var(--accent-wash);
  }

  label .hint,
  strong {
    display: block;
  }

  strong {
    color: var(--good);
  }
</style>
