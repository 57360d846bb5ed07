<script lang="ts">
  import { formatInput, withChoice, type InputChoice } from '../../electron/model/input.ts';
  import { capitalised } from '../../electron/model/text/words.ts';
  import Dialog from '../common/Dialog.svelte';
  import { fileName } from '../common/format.ts';
  import type { Question } from './questions.svelte.ts';

  const { input, choices, answer }: Question = $props();

  const componentOf = (choice?: InputChoice): string | undefined =>
    choice?.read?.component && capitalised(choice.read.component);
  const panels = $derived(choices[0]?.read?.panels);
  const isColour = $derived(componentOf(choices[0]) !== undefined);
</script>

<Dialog
  title={panels ? 'A file for each panel?' : isColour ? 'Which colour?' : 'Which dataset?'}
  onclose={() => answer()}
>
  <p class="muted">
    {panels
      ? `${fileName(input)} has the shape of one panel, and the frames have that of ${panels}.`
      : isColour
        ? `${fileName(input)} holds colour frames. One of their components is calibrated at a time.`
        : 'This file holds several sets of images.'}
  </p>
  {#each choices as choice, index (index)}
    {const chosen = $derived(withChoice(input, choice))}
    <button title={formatInput(chosen)} onclick={() => answer(choice)}>
      <span class="clip">
        {panels ? `Read the files of all ${panels} panels` : (componentOf(choice) ?? fileName(chosen))}
      </span>
    </button>
  {/each}
</Dialog>
