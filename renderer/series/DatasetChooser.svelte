<script lang="ts">
  import { writtenOptions } from '../../electron/contract/read-options.ts';
  import Dialog from '../common/Dialog.svelte';
  import { fileName } from '../common/format.ts';
  import { suffixOf, type Question } from './questions.svelte.ts';

  const { input, choices, answer }: Question = $props();

  const componentOf = (choice = ''): string | undefined =>
    writtenOptions(suffixOf(choice)).written.component?.replace(/^./, (initial) => initial.toUpperCase());
  const isColour = $derived(componentOf(choices[0]) !== undefined);
</script>

<Dialog title={isColour ? 'Which colour?' : 'Which dataset?'} onclose={() => answer()}>
  <p class="muted">
    {isColour
      ? `${fileName(input)} holds colour frames. One of their components is calibrated at a time.`
      : 'This file holds several sets of images.'}
  </p>
  {#each choices as choice (choice)}
    <button title={choice} onclick={() => answer(suffixOf(choice))}>
      <span class="clip">{componentOf(choice) ?? fileName(choice)}</span>
    </button>
  {/each}
</Dialog>
