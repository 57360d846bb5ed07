<script lang="ts">
  import { beyondPoni, poniOf } from '../../electron/model/geometry/poni.ts';
  import type { Recipe } from '../../electron/model/recipe.ts';
  import type { Fit } from '../../electron/model/summaries/fit.ts';
  import { withSigma } from '../../electron/model/text/uncertain.ts';
  import Section from '../common/Section.svelte';
  import { calibrator } from './calibration.svelte.ts';

  const { recipe, fit }: { recipe: Recipe; fit?: Fit } = $props();

  const { calibration, geometry } = $derived(recipe);
  const modules = $derived((geometry && !beyondPoni(geometry) && poniOf(geometry).modules) || []);
  const count = $derived(modules.length || (calibrator.evidence?.modules.length ?? 0));
  const isTurned = $derived(modules.some(({ rotation }) => rotation !== 0));
</script>

<Section title="Modules" folded note={modules.length > 0 ? 'moved' : undefined}>
  <label class="row">
    <span class="grow muted">Refine</span>
    <select bind:value={() => calibration.modules, (modules) => calibrator.edit({ modules })}>
      <option value="none">Nothing</option>
      <option value="shifts">Shifts</option>
      <option value="rotations">Shifts and rotations</option>
    </select>
  </label>
  {#if calibration.modules !== 'none'}
    <label class="row">
      <span class="grow muted">Hold fixed</span>
      <select bind:value={() => calibration.fixedModule, (fixedModule) => calibrator.edit({ fixedModule })}>
        <option value={null}>The best determined</option>
        {#each { length: count }, index (index)}<option value={index}>Module {index + 1}</option>{/each}
      </select>
    </label>
  {/if}
  {#if modules.length > 0}
    <table aria-label="Shifts of the modules">
      <thead>
        <tr>
          <th>Module</th><th>Rows (px)</th><th>Columns (px)</th>{#if isTurned}<th>Turn (mrad)</th>{/if}
        </tr>
      </thead>
      <tbody>
        {#each modules as { shiftRow, shiftColumn, rotation }, index (index)}
          {const { sigma, held } = $derived(fit?.modules[index] ?? { sigma: undefined, held: null })}
          <tr>
            <td>{index + 1}</td>
            <td>{withSigma(shiftRow, sigma?.shiftRow, 3)}</td>
            <td>{withSigma(shiftColumn, sigma?.shiftColumn, 3)}</td>
            {#if isTurned}<td>{withSigma(rotation * 1e3, sigma && sigma.rotation * 1e3, 2)}</td>{/if}
          </tr>
          {#if held}<tr><td class="muted" colspan="4">Held: {held}</td></tr>{/if}
        {/each}
      </tbody>
    </table>
    <div class="row">
      <button onclick={() => calibrator.edit({ modules: 'none' }, '', { modules: [] })}>Put the modules back</button>
    </div>
  {:else}
    <p class="hint">Rotations need more images, with the beam elsewhere on the detector.</p>
  {/if}
</Section>

<style>
  table {
    font-size: 11px;
    text-align: right;
    white-space: nowrap;
  }

  th {
    color: var(--muted);
    font-weight: normal;
  }
</style>
