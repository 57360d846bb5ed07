<script lang="ts">
  import AmendDialog from './AmendDialog.svelte';
  import { history } from './history.svelte.ts';
  import { runs } from './runs.svelte.ts';
  import SaveRunDialog from './SaveRunDialog.svelte';
</script>

<!-- A command may have saved a run in the meantime. -->
<svelte:window onfocus={() => history.changes++} />

{#if runs.isNaming}<SaveRunDialog />{/if}
{#if runs.amending}<AmendDialog {...runs.amending} />{/if}
