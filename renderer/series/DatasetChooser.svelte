<script lang="ts">
  import Dialog from '../common/Dialog.svelte';
  import { fileName } from '../common/format.ts';
  import { datasetQuestion } from '../workspace/choose-input.svelte.ts';
</script>

{#if datasetQuestion.choices.length > 0}
  <Dialog title="Which dataset?" onclose={() => datasetQuestion.answer()}>
    <p class="muted">This file holds several sets of images.</p>
    {#each datasetQuestion.choices as choice (choice)}
      <button title={choice} onclick={() => datasetQuestion.answer(choice)}>
        <span class="clip">{fileName(choice)}</span>
      </button>
    {/each}
  </Dialog>
{/if}
