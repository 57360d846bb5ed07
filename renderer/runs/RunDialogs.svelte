<script lang="ts">
  import { runs } from './runs.svelte.ts';
  import SaveRunDialog from './SaveRunDialog.svelte';
</script>

{#if runs.isNaming}<SaveRunDialog />{/if}
