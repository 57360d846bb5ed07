<script lang="ts">
  import Eraser from '@lucide/svelte/icons/eraser';
  import MousePointerClick from '@lucide/svelte/icons/mouse-pointer-click';
  import Plus from '@lucide/svelte/icons/plus';
  import X from '@lucide/svelte/icons/x';
  import { linesOf } from '../../electron/model/calibrants/calibrants.ts';
  import IconButton from '../common/IconButton.svelte';
  import NumberField from '../common/NumberField.svelte';
  import Section from '../common/Section.svelte';
  import { counted } from '../common/format.ts';
  import type { OpenRecipe } from '../workspace/workspace.svelte.ts';
  import { calibrator } from './calibration.svelte.ts';
  import { ringTool } from './ring-tool.svelte.ts';

  const { recipe, series }: OpenRecipe = $props();

  const { picks, removed, excludedLines } = $derived(recipe.calibration);
  const { calibrant } = $derived(calibrator);
  const lines = $derived(calibrant ? linesOf(calibrant).slice(0, 60) : []);
  const measured = $derived(calibrator.evidence?.rings ?? []);
  const listed = $derived([...new Set([...measured.map(({ line }) => line), ...excludedLines])].sort((a, b) => a - b));
  const note = $derived(
    [picks.length > 0 && counted(picks.length, 'pick'), removed.length + excludedLines.length > 0 && 'some left out']
      .filter(Boolean)
      .join(', '),
  );

  function include(line: number, isUsed: boolean): void {
    calibrator.edit({
      excludedLines: isUsed ? excludedLines.filter((other) => other !== line) : [...excludedLines, line],
    });
  }
</script>

<Section title="Rings" folded={!ringTool.mode} {note}>
  <div class="row">
    <button disabled={!calibrant} aria-pressed={ringTool.mode === 'pick'} onclick={() => ringTool.toggle('pick')}>
      <MousePointerClick /> Pick
    </button>
    <button aria-pressed={ringTool.mode === 'remove'} onclick={() => ringTool.toggle('remove')}>
      <Eraser /> Remove points
    </button>
  </div>
  {#if ringTool.mode === 'pick'}
    <div class="row">
      <select class="grow" aria-label="The ring to pick" bind:value={ringTool.line}>
        {#each lines as { label, spacing }, line (line)}<option value={line}>
            Ring {line + 1}: {label}, {spacing.toFixed(3)} Å
          </option>{/each}
      </select>
      <IconButton
        label="Add a pick by its numbers"
        icon={Plus}
        onclick={() => ringTool.addPick({ row: series.rows / 2, column: series.columns / 2 })}
      />
    </div>
    <p class="hint">
      Click on that ring, then calibrate. One click is enough; a very faint ring needs three or more, far apart.
    </p>
  {:else if ringTool.mode === 'remove'}
    <p class="hint">Click a point, or drag a circle over several. Then calibrate again.</p>
  {/if}
  {#each picks as pick, index (index)}
    <div class="row tight">
      <span class="grow muted clip">{lines[pick.line]?.label} at</span>
      {#each ['row', 'column'] as const as axis (axis)}
        <NumberField
          bare
          label="The {axis} of pick {index + 1}"
          unit="px"
          least={-1e6}
          most={1e6}
          value={pick[axis]}
          set={(value) => calibrator.edit({ picks: picks.with(index, { ...pick, [axis]: value }) }, `pick ${index}`)}
        />
      {/each}
      <span class="hint">px</span>
      <IconButton
        label="Remove pick {index + 1}"
        icon={X}
        onclick={() => calibrator.edit({ picks: picks.toSpliced(index, 1) })}
      />
    </div>
  {/each}
  {#if removed.length > 0}
    <div class="row">
      <span class="grow muted">Points removed in {counted(removed.length, 'place')}</span>
      <button onclick={() => calibrator.edit({ removed: [] })}>Restore</button>
    </div>
  {/if}
  {#if listed.length > 0}
    <table aria-label="Residuals of each ring">
      <thead><tr><th>Ring</th><th>Points</th><th>Mean (px)</th><th>RMS (px)</th></tr></thead>
      <tbody>
        {#each listed as line (line)}
          {const ring = $derived(measured.find((each) => each.line === line))}
          <tr>
            <td>
              <label class="row">
                <input
                  type="checkbox"
                  bind:checked={() => !excludedLines.includes(line), (isUsed) => include(line, isUsed)}
                />
                {line + 1}: {lines[line]?.label}
              </label>
            </td>
            <td>{ring?.points}</td>
            <td>{ring?.meanPixels.toFixed(3)}</td>
            <td>{ring?.rmsPixels.toFixed(3)}</td>
          </tr>
        {/each}
      </tbody>
    </table>
  {/if}
</Section>

<style>
  table {
    font-size: 12px;
    text-align: right;
  }

  th {
    color: var(--muted);
    font-weight: normal;
  }

  th:first-child {
    text-align: left;
  }
</style>
