<script lang="ts">
  import DatasetChooser from './DatasetChooser.svelte';
  import LayoutDialog from './LayoutDialog.svelte';
  import { asking } from './questions.svelte.ts';
  import { keepUpToDate } from './upkeep.svelte.ts';

  keepUpToDate();
</script>

{#if asking.question?.choices.length}
  <DatasetChooser {...asking.question} />
{:else if asking.question}
  <LayoutDialog {...asking.question} />
{/if}
