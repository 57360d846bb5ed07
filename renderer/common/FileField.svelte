<script lang="ts">
  import FolderOpen from '@lucide/svelte/icons/folder-open';
  import X from '@lucide/svelte/icons/x';
  import { formatInput, isDerivedMap, type Input } from '../../electron/model/input.ts';
  import { fileName } from './format.ts';

  interface Props {
    /** What the file is, as in "Load a dark". */
    noun: string;
    file: Input | string | null;
    choose: () => unknown;
    remove: () => void;
  }
  const { noun, file, choose, remove }: Props = $props();

  const written = $derived(typeof file === 'string' ? file : file && formatInput(file));
</script>

<div class="row">
  {#if file === null}
    <button onclick={choose}><FolderOpen /> Load a {noun}…</button>
  {:else}
    <button class="grow" title={`${written}\nClick to choose another ${noun}.`} onclick={choose}>
      <FolderOpen /><span class="grow clip">
        {isDerivedMap(written ?? '') ? 'Made in the Maps step' : fileName(file)}
      </span>
    </button>
    <button class="icon quiet" aria-label="Remove the {noun}" title="Remove the {noun}" onclick={remove}><X /></button>
  {/if}
</div>

<style>
  button.grow {
    flex: 1;
    text-align: left;
  }
</style>
