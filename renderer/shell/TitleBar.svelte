<script lang="ts">
  import Redo from '@lucide/svelte/icons/redo-2';
  import Save from '@lucide/svelte/icons/save';
  import Share from '@lucide/svelte/icons/share';
  import Undo from '@lucide/svelte/icons/undo-2';
  import icon from '../../resources/icon.svg';
  import { counted, fileName } from '../common/format.ts';
  import Caveats from '../results/Caveats.svelte';
  import { display } from '../viewer/display.svelte.ts';
  import { workspace } from '../workspace/workspace.svelte.ts';
  import { commands } from './commands.ts';

  const { series, work } = $derived(workspace);
  const shownFile = $derived.by(() => {
    const { file, frame } = display.report ?? {};
    const isOneOfSeveral = file && series && fileName(file) !== series.name;
    return isOneOfSeveral && `Frame ${frame} is in ${fileName(file)}`;
  });
</script>

<svelte:head>
  <title>{series ? `${series.name}${series.simulated ? ' (simulated)' : ''} – ` : ''}Fiducial</title>
</svelte:head>

<header class="row">
  <img src={icon} alt="" width="24" height="24" />
  <h1 class="clip">{series?.name ?? 'Fiducial'}</h1>
  {#if series?.simulated}<span class="badge">Simulated data</span>{/if}
  <span class="grow clip muted" title={display.report?.file}>
    {series && [shownFile, series.detector, counted(series.frames, 'frame')].filter(Boolean).join(' · ')}
  </span>
  {#if work}<Caveats {...work} />{/if}
  {#if series}<span class="clip hint run">
      {workspace.isSaved ? `Saved as “${workspace.run?.name ?? ''}”` : 'Not saved'}
    </span>{/if}
  <button
    class="icon quiet"
    aria-label="Undo"
    title="Undo (Ctrl+Z)"
    disabled={!workspace.canUndo}
    onclick={commands.undo}
  >
    <Undo />
  </button>
  <button
    class="icon quiet"
    aria-label="Redo"
    title="Redo (Ctrl+Shift+Z)"
    disabled={!workspace.canRedo}
    onclick={commands.redo}
  >
    <Redo />
  </button>
  <button title="Ctrl+S" disabled={!series} onclick={commands.saveRun}><Save /> Save run</button>
  <button class="primary" title="Ctrl+E" disabled={!series} onclick={commands.export}><Share /> Export</button>
</header>

<style>
  header {
    grid-column: 1 / -1;
    padding: 8px 14px;
    border-bottom: 1px solid var(--line);
  }

  h1 {
    font-size: 14px;
    font-variant-numeric: normal;
    font-weight: 600;
  }

  .run {
    max-width: 240px;
  }
</style>
