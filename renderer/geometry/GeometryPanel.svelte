<script lang="ts">
  import { poniOf } from '../../electron/model/geometry/poni.ts';
  import { evidenceOf, standingOf } from '../../electron/model/results/standing.ts';
  import { fitOf } from '../../electron/model/results/work.ts';
  import NoticeList from '../common/NoticeList.svelte';
  import StandingNote from '../results/StandingNote.svelte';
  import ScanSection from '../scan/ScanSection.svelte';
  import { display } from '../viewer/display.svelte.ts';
  import { jobs } from '../workspace/jobs.svelte.ts';
  import type { OpenWork } from '../workspace/workspace.svelte.ts';
  import AccuracySection from './AccuracySection.svelte';
  import CalibrateSection from './CalibrateSection.svelte';
  import EditSection from './EditSection.svelte';
  import FirstLocks from './FirstLocks.svelte';
  import HintsSection from './HintsSection.svelte';
  import ModulesSection from './ModulesSection.svelte';
  import OrientationChoice from './OrientationChoice.svelte';
  import OtherImages from './OtherImages.svelte';
  import ParallaxSection from './ParallaxSection.svelte';
  import Parameters from './Parameters.svelte';
  import PoniSection from './PoniSection.svelte';
  import RingsSection from './RingsSection.svelte';
  import { calibrator } from './calibration.svelte.ts';
  import { keepRingsMeasured } from './measure-rings.svelte.ts';
  import { poniImport } from './poni-import.svelte.ts';

  const work: OpenWork = $props();
  const { recipe, series } = $derived(work);
  keepRingsMeasured();

  const candidate = $derived(poniImport.candidates[poniImport.previewed]);
  const geometry = $derived(candidate ?? recipe.geometry);
  const result = $derived(candidate ? undefined : fitOf(work));
  const { errors, residuals } = $derived(candidate ? { errors: undefined, residuals: undefined } : evidenceOf(work));
  const ofGeometry = $derived(display.report?.notices.filter(({ code }) => code === 'pixel-size-differs') ?? []);
  /** What every fit assumes is told with its accuracy. */
  const ofFit = $derived(
    residuals?.notices.filter(({ code, severity }) => code !== 'assumed' || severity !== 'note') ?? [],
  );
  const isScanInReach = $derived(
    series.frames > 1 ||
      Boolean(geometry?.pose.motions.length ?? 0) ||
      (recipe.calibration.arm ?? recipe.calibration.stage) !== null,
  );
  const { locks } = $derived(recipe.calibration);
</script>

{#if candidate}<OrientationChoice />{:else}<CalibrateSection {...work} />{/if}
{#if !candidate && isScanInReach}<ScanSection {recipe} fit={errors} />{/if}
{#if geometry}
  {#if result}
    <StandingNote
      {result}
      {recipe}
      again={{ label: 'Fit again', disabled: jobs.isRunning('calibrate'), act: () => calibrator.run() }}
    />
  {/if}
  <NoticeList notices={[...ofFit, ...ofGeometry]} />
  <Parameters
    {geometry}
    fit={errors}
    standing={result && standingOf(result, recipe)}
    {locks}
    shape={[series.rows, series.columns]}
  />
  {#if errors?.angleSigma}<AccuracySection fit={errors} isOwn={residuals !== undefined} />{/if}
{/if}
{#if !candidate}
  {#if geometry}<EditSection geometry={poniOf(geometry)} {locks} />{:else}<PoniSection
      {recipe}
      isFitted={result !== undefined}
    />{/if}
  {#if !geometry}<FirstLocks {recipe} />{/if}
  <RingsSection {recipe} {series} />
  <HintsSection {recipe} {series} />
  <OtherImages {recipe} {series} />
  <ModulesSection {recipe} fit={errors} />
  <ParallaxSection {recipe} {series} />
  {#if geometry}<PoniSection {recipe} isFitted={result !== undefined} />{/if}
{/if}
