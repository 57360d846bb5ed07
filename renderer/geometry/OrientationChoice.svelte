<script lang="ts">
  import { fileName } from '../common/format.ts';
  import Section from '../common/Section.svelte';
  import { poniImport } from './poni-import.svelte.ts';

  const options = ['As written, rows in file order', 'From Dioptas, rows flipped'];
  const guides = $derived(poniImport.guides.answer?.result ?? []);
  const shares = $derived(guides.length === options.length ? guides.map(({ ringShare }) => ringShare) : []);

  /** Only a clear lead is pointed out, and the choice stays the user's. */
  const fitsBetter = (share: number): boolean => share > 0.05 && share > 1.25 * Math.min(...shares);
</script>

<Section title="Which way do the rows run?">
  <p class="hint">
    {fileName(poniImport.candidates[0]?.source ?? '')} states no orientation, so either is an assumption. Choose the one whose
    dashed rings lie on the image's.
  </p>
  {#each options as option, index (option)}
    {const share = $derived(shares[index])}
    <label class={['row', { chosen: poniImport.previewed === index }]}>
      <input type="radio" name="orientation" value={index} bind:group={poniImport.previewed} />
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
    <button onclick={() => poniImport.dismiss()}>Cancel</button>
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
