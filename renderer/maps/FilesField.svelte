<script lang="ts">
  import Film from '@lucide/svelte/icons/film';
  import FolderOpen from '@lucide/svelte/icons/folder-open';
  import X from '@lucide/svelte/icons/x';
  import { formatInput, type Input } from '../../electron/model/input.ts';
  import { nameOfInputs } from '../../electron/model/results/standing.ts';
  import IconButton from '../common/IconButton.svelte';
  import { inPanelsAsOpen } from '../series/panels.ts';
  import { chooseInputs } from '../workspace/choose-input.svelte.ts';

  interface Props {
    label: string;
    /** As in "Choose the darks". */
    noun: string;
    files: Input[];
    extensions?: string[];
    /** Offers a folder too. */
    isSeries?: boolean;
    /** Offers the open series too. */
    takeOpen?: () => void;
    /** Throws if the files will not do. */
    set: (files: Input[]) => Promise<void> | void;
  }
  const { label, noun, files, extensions, isSeries = false, takeOpen, set }: Props = $props();

  const choose = (folder: boolean): Promise<void> =>
    chooseInputs({ title: `Choose the ${noun}`, extensions, multiple: true, folder }, async (chosen) =>
      set(isSeries ? inPanelsAsOpen(chosen) : chosen),
    );
  const shown = $derived(nameOfInputs(files) || undefined);
</script>

<div class="row tight">
  <span class="muted">{label}</span>
  <button
    class="grow"
    aria-label="Choose the {noun}"
    title={files.slice(0, 20).map(formatInput).join('\n')}
    onclick={() => choose(false)}
  >
    <span class="grow clip">{shown ?? 'Choose files…'}</span>
  </button>
  {#if files.length > 0}
    <IconButton label="Remove the {noun}" icon={X} onclick={() => set([])} />
  {:else}
    {#if isSeries}<IconButton label="Choose a folder of {noun}" icon={FolderOpen} onclick={() => choose(true)} />{/if}
    {#if takeOpen}<IconButton label="Take the open series as the {noun}" icon={Film} onclick={takeOpen} />{/if}
  {/if}
</div>

<style>
  .muted {
    flex: none;
    width: 66px;
  }

  button {
    flex: 1;
    text-align: left;
  }
</style>
