<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import { evidenceOf } from '../../electron/model/results/standing.ts';
  import { fitOf } from '../../electron/model/results/work.ts';
  import { detectorLabel, maybeSameDetector, type DetectorIdentity } from '../../electron/model/runs.ts';
  import { api } from '../bridge/api.ts';
  import IconButton from '../common/IconButton.svelte';
  import Section from '../common/Section.svelte';
  import { when } from '../common/format.ts';
  import { detectorOf } from '../runs/open-detector.ts';
  import { runs } from '../runs/runs.svelte.ts';
  import { watch } from '../runs/watch.svelte.ts';
  import { workspace, type OpenWork } from '../workspace/workspace.svelte.ts';
  import RefitResult from './RefitResult.svelte';
  import { daily } from './daily.svelte.ts';

  const work: OpenWork = $props();

  const { piece = '', step } = $derived(workspace);
  const refitOf = $derived(workspace.moment?.refitOf);
  const detector = $derived(JSON.stringify(detectorOf(work.series)));
  const approved = watch(api.approvedRuns, () => JSON.parse(detector) as DetectorIdentity);
  const reference = watch(api.describeRun, () => refitOf);

  /** Some beamlines write each day's calibrant into the same file. */
  const isRewritten = $derived(fitOf(work)?.inputs.some(({ key, isChanged }) => key === 'series.files' && isChanged));
  /** Frames that have a current fit of their own, or that came with a run, need no offer. */
  const isDue = $derived(
    isRewritten || (!evidenceOf(work).residuals && !runs.origin && !workspace.isSaved && refitOf === undefined),
  );
  const isOffered = $derived(
    isDue && !daily.isBusy && (step === 'Series' || step === 'Geometry' || !workspace.moment?.isEdited),
  );
  const offers = $derived(
    isOffered ? (approved.result ?? []).filter((run) => maybeSameDetector(run, detectorOf(work.series))) : [],
  );
</script>

{#snippet close()}
  <IconButton label="Close the daily calibration" icon={X} onclick={() => (daily.closed = [...daily.closed, piece])} />
{/snippet}

{#if !daily.closed.includes(piece)}
  <div>
    {#if refitOf !== undefined && offers.length === 0}
      {#if step === 'Geometry' && reference.result?.run.id === refitOf}
        <Section title="Daily calibration" actions={close}><RefitResult {work} from={reference.result.run} /></Section>
      {/if}
    {:else if offers.length > 0}
      <Section title="Daily calibration" actions={close}>
        {#each offers as run (run.id)}
          <div class="row">
            <p class="grow">
              <strong>{detectorLabel(run)}</strong>
              <span class="hint">Last approved: “{run.name}”, saved {when(run.createdAt)}</span>
            </p>
            <button class="primary" aria-label="Refit from {run.name}" onclick={() => daily.refit(run)}> Refit </button>
          </div>
        {/each}
        <p class="hint">
          {offers.length > 1 ? 'These frames state no serial number, so choose their detector. ' : ''}
          For frames of the calibrant: takes that run's mask, maps and calibrant, and fits from its geometry.
        </p>
      </Section>
    {/if}
  </div>
{/if}

<style>
  div > :global(section) {
    border-left: 4px solid var(--accent);
    padding-left: 10px;
  }

  p {
    overflow-wrap: anywhere;
  }

  strong {
    display: block;
    font-weight: 600;
  }
</style>
