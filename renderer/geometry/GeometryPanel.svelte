<script lang="ts">
  import Warnings from '../common/Warnings.svelte';
  import type { Work } from '../workspace/workspace.svelte.ts';
  import CalibrateSection from './CalibrateSection.svelte';
  import EditSection from './EditSection.svelte';
  import HintsSection from './HintsSection.svelte';
  import ModulesSection from './ModulesSection.svelte';
  import OrientationChoice from './OrientationChoice.svelte';
  import OtherImages from './OtherImages.svelte';
  import ParallaxSection from './ParallaxSection.svelte';
  import Parameters from './Parameters.svelte';
  import { poniImport } from './poni-import.svelte.ts';
  import PoniSection from './PoniSection.svelte';
  import RingsSection from './RingsSection.svelte';

  const { recipe, series }: Work = $props();

  const candidate = $derived(poniImport.candidates[poniImport.previewed]);
  const geometry = $derived(candidate ?? recipe.geometry);
  const { locks } = $derived(recipe.calibration);
</script>

{#if candidate}<OrientationChoice />{:else}<CalibrateSection {recipe} {series} />{/if}
{#if geometry}
  <Warnings warnings={geometry.fit?.warnings ?? []} />
  <Parameters {geometry} {locks} shape={[series.rows, series.columns]} />
{/if}
{#if !candidate}
  {#if geometry}<EditSection {geometry} {locks} />{:else}<PoniSection {recipe} />{/if}
  <RingsSection {recipe} {series} />
  <HintsSection {recipe} {series} />
  <OtherImages {recipe} {series} />
  <ModulesSection {recipe} {series} />
  <ParallaxSection {recipe} {series} />
  {#if geometry}<PoniSection {recipe} />{/if}
{/if}
