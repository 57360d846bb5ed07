<script lang="ts" module>
  import type { CustomDetector } from '../../electron/model/recipe/series.ts';

  /** A custom detector that is being described, for each piece of work. It takes effect when it is applied. */
  const drafts = $state<Partial<Record<string, CustomDetector & { pixelSize: number }>>>({});
</script>

<script lang="ts">
  import { isSame } from '../../electron/model/same.ts';
  import { api } from '../bridge/api.ts';
  import NumberField from '../common/NumberField.svelte';
  import Section from '../common/Section.svelte';
  import { site } from '../workspace/site.svelte.ts';
  import { workspace, type OpenRecipe } from '../workspace/workspace.svelte.ts';
  import { changeSeries } from './open.ts';

  const { series, recipe }: OpenRecipe = $props();

  const { detector } = $derived(recipe.series);
  let others = $state.raw<{ name: string; family: string }[]>([]);
  const piece = $derived(workspace.piece ?? '');
  const draft = $derived(drafts[piece]);
  /** Shown while the choice is tried, so that one which is refused springs back. */
  let tried = $state<string>();

  /** The recipe's copy counts as a custom detector once the site file says something else. */
  const ofSite = $derived(site.offer.detectors.find((each) => isSame(each, detector)));
  const inForce = $derived(
    typeof detector === 'object' ? (ofSite?.name ?? 'custom') : detector && (series.model ?? 'none'),
  );
  const families = $derived([...new Set(others.map(({ family }) => family))]);

  $effect(() => {
    api.listDetectors().then(
      (all) => (others = all),
      () => undefined,
    );
  });

  function describe(): void {
    const start: CustomDetector =
      typeof detector === 'object' ? structuredClone(detector) : { module: [series.rows, series.columns], gap: [0, 0] };
    const { module, gap, pixelSize } = start;
    drafts[piece] = { module, gap, pixelSize: pixelSize ?? series.header.pixelWidth?.value ?? 1e-4 };
  }

  async function choose(name: string): Promise<void> {
    drafts[piece] = undefined;
    if (name === 'custom') return describe();
    tried = name;
    await changeSeries({ detector: site.offer.detectors.find((each) => each.name === name) ?? (name || undefined) });
    tried = undefined;
  }

  async function apply(): Promise<void> {
    if (await changeSeries({ detector: $state.snapshot(draft) })) drafts[piece] = undefined;
  }
</script>

<Section title="Detector">
  <select aria-label="Detector model" bind:value={() => (draft ? 'custom' : (tried ?? inForce ?? '')), choose}>
    <option value="">{detector ? 'Automatic' : `Automatic: ${series.model ?? 'none recognised'}`}</option>
    <option value="none">No modules or gaps</option>
    <option value="custom">Custom…</option>
    {#if site.offer.detectors.length > 0}
      <optgroup label="This site's">
        {#each site.offer.detectors as { name } (name)}<option value={name}>{name}</option>{/each}
      </optgroup>
    {/if}
    {#if series.fittingModels.length > 0}
      <optgroup label="Of this shape">
        {#each series.fittingModels as name (name)}<option>{name}</option>{/each}
      </optgroup>
    {/if}
    {#each families as family (family)}
      <optgroup label={family}>
        {#each others.filter((other) => other.family === family && !series.fittingModels.includes(other.name)) as { name } (name)}
          <option>{name}</option>
        {/each}
      </optgroup>
    {/each}
  </select>
  {#if draft}
    {const custom = $derived(draft)}
    {#each [[0, 'height'], [1, 'width']] as const as [axis, side] (axis)}
      <NumberField
        label="Module {side}"
        unit="px"
        whole
        least={1}
        value={custom.module[axis]}
        set={(n) => (custom.module[axis] = n)}
      />
      <NumberField
        label="Gap {side}"
        unit="px"
        whole
        least={0}
        value={custom.gap[axis]}
        set={(n) => (custom.gap[axis] = n)}
      />
    {/each}
    <NumberField
      label="Pixel size"
      unit="µm"
      least={0.01}
      value={custom.pixelSize * 1e6}
      set={(n) => (custom.pixelSize = n / 1e6)}
    />
    <button onclick={apply}>Use this detector</button>
  {:else if typeof detector === 'object'}
    {#if detector.name && !ofSite}
      <p class="hint">
        This is the {detector.name} as the work took it from a site file. This site has no such entry now.
      </p>
    {/if}
    <div class="row">
      <span class="grow hint">Modules of {detector.module.join(' × ')}, gaps of {detector.gap.join(' × ')}</span>
      <button onclick={describe}>Edit</button>
    </div>
  {/if}
</Section>
