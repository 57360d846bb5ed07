<script lang="ts">
  import BadgeCheck from '@lucide/svelte/icons/badge-check';
  import Ban from '@lucide/svelte/icons/ban';
  import FileText from '@lucide/svelte/icons/file-text';
  import FolderOpen from '@lucide/svelte/icons/folder-open';
  import GitBranch from '@lucide/svelte/icons/git-branch';
  import Package from '@lucide/svelte/icons/package';
  import Repeat from '@lucide/svelte/icons/repeat';
  import Share from '@lucide/svelte/icons/share';
  import Tag from '@lucide/svelte/icons/tag';
  import Trash from '@lucide/svelte/icons/trash-2';
  import Undo from '@lucide/svelte/icons/undo-2';
  import { isApproved, type RunSummary } from '../../electron/model/runs.ts';
  import { exporting } from '../export/exports.svelte.ts';
  import { jobs } from '../workspace/jobs.svelte.ts';
  import { workspace } from '../workspace/workspace.svelte.ts';
  import { runs } from './runs.svelte.ts';

  const { run }: { run: RunSummary } = $props();
  const { series } = $derived(workspace);
  const fitsOpenFrames = $derived(series?.rows === run.shape[0] && series.columns === run.shape[1]);
</script>

{#if run.deletedAt}
  <button class="primary" onclick={() => runs.setDeleted([run.id], false)}><Undo /> Restore</button>
{:else}
  <div>
    <button class="primary" onclick={() => runs.open(run.id)}><FolderOpen /> Reopen</button>
    <button title="Start new work from this run" onclick={() => runs.open(run.id, 'branch')}>
      <GitBranch /> Branch
    </button>
    <button
      title="Work it out again from its inputs, save that, and compare the two"
      disabled={jobs.isRunning('rerun')}
      onclick={() => runs.rerun(run)}
    >
      <Repeat /> Rerun
    </button>
    <button title="One page as PDF" onclick={() => runs.printReport(run.id)}><FileText /> Report…</button>
    <button title="One file for another workstation" onclick={() => runs.exportBundle([run.id])}>
      <Package /> Bundle…
    </button>
    <button title="For pyFAI, DIALS and other programs" onclick={() => exporting.open(run)}>
      <Share /> Export…
    </button>
    <button
      title="Make it its detector's reference"
      disabled={isApproved(run) || run.relation === 'rerun'}
      onclick={() => (runs.amending = { run, kind: 'approved' })}
    >
      <BadgeCheck /> Approve…
    </button>
    <button
      title="Mark it as one not to use"
      disabled={run.withdrawnAt !== null}
      onclick={() => (runs.amending = { run, kind: 'withdrawn' })}
    >
      <Ban /> Withdraw…
    </button>
    <button
      title="Correct its name, operator, serial number, tags or notes"
      onclick={() => (runs.amending = { run, kind: 'relabelled' })}
    >
      <Tag /> Relabel…
    </button>
    <button
      class="wide"
      title="Start a branch with this run's mask, geometry and corrections"
      disabled={!fitsOpenFrames}
      onclick={() => runs.open(run.id, 'branch with these frames')}
    >
      Apply to the open frames
    </button>
    <button title="Move it to the bin" onclick={() => runs.setDeleted([run.id], true)}><Trash /> Delete</button>
  </div>
{/if}

<style>
  div {
    display: grid;
    grid-template-columns: repeat(3, minmax(0, 1fr));
    gap: 6px;
  }

  .wide {
    grid-column: span 2;
  }

  div button {
    gap: 4px;
    padding: 0;
  }
</style>
