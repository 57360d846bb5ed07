<script lang="ts">
  import { adjustmentSchema, hasFreePanels } from '../../electron/model/geometry/detector.ts';
  import type { Recipe } from '../../electron/model/recipe.ts';
  import type { Fit } from '../../electron/model/summaries/fit.ts';
  import Section from '../common/Section.svelte';
  import { workspace } from '../workspace/workspace.svelte.ts';
  import AdjustmentTable from './AdjustmentTable.svelte';
  import { calibrator } from './calibration.svelte.ts';

  const { recipe, fit }: { recipe: Recipe; fit?: Fit } = $props();

  const { calibration, geometry } = $derived(recipe);
  const { panels = [], groups = [] } = $derived(geometry?.detector ?? { panels: undefined, groups: undefined });
  const count = $derived(panels.length || (calibrator.evidence?.modules.length ?? 0));
  const isMoved = ({ adjustment }: { adjustment: object }): boolean => Object.values(adjustment).some(Boolean);
  const [movesPanels, movesGroups] = $derived([panels.some(isMoved), groups.some(isMoved)]);

  function putBack(): void {
    if (!geometry) return;
    const adjustment = adjustmentSchema.parse({});
    const nominal = {
      ...geometry.detector,
      panels: panels.map((panel) => ({ ...panel, adjustment })),
      groups: groups.map((group) => ({ ...group, adjustment })),
    };
    // Modules that merely lie on the plane say nothing more than it does.
    const isPlain = !hasFreePanels(nominal) && panels.every(({ mask }) => mask === null);
    const detector = isPlain ? { ...nominal, panels: [] } : nominal;
    workspace.edit({ calibration: { ...calibration, modules: 'none' }, geometry: { ...geometry, detector } });
  }
</script>

<Section title="Modules" folded note={movesPanels || movesGroups ? 'moved' : undefined}>
  <label class="row">
    <span class="grow muted">Refine</span>
    <select bind:value={() => calibration.modules, (modules) => calibrator.edit({ modules })}>
      <option value="none">Nothing</option>
      <option value="shifts">Shifts</option>
      <option value="rotations">Shifts and rotations</option>
      <option value="poses">Whole poses</option>
      <option value="groups" disabled={groups.length === 0}>Poses of groups</option>
    </select>
  </label>
  {#if calibration.modules !== 'none'}
    <label class="row">
      <span class="grow muted">Hold fixed</span>
      <select bind:value={() => calibration.fixedModule, (fixedModule) => calibrator.edit({ fixedModule })}>
        <option value={null}>The best determined</option>
        {#each { length: count }, index (index)}
          <option value={index}>{panels[index]?.name ?? `Module ${index + 1}`}</option>
        {/each}
      </select>
    </label>
  {/if}
  {#if movesGroups}<AdjustmentTable noun="Group" members={groups} reports={fit?.groups} />{/if}
  {#if movesPanels}<AdjustmentTable noun="Module" members={panels} reports={fit?.modules} />{/if}
  {#if movesPanels || movesGroups}
    <div class="row"><button onclick={putBack}>Put the modules back</button></div>
  {:else}
    <p class="hint">Whole poses include tilts and heights. Rotations need more images, with the beam elsewhere.</p>
  {/if}
</Section>
