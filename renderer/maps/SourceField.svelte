<script lang="ts">
  import { framesIn } from '../../electron/model/frame-ranges.ts';
  import type { Input } from '../../electron/model/input.ts';
  import type { Recipe } from '../../electron/model/recipe.ts';
  import { api } from '../bridge/api.ts';
  import { counted } from '../common/format.ts';
  import FilesField from './FilesField.svelte';
  import { setMapSetting } from './maps.svelte.ts';

  const { role, label, recipe }: { role: 'darks' | 'flats'; label: string; recipe: Recipe } = $props();
  const { files, leftOut } = $derived(recipe.maps[role]);

  async function set(chosen: Input[]): Promise<void> {
    if (chosen.length > 0) await api.openSeries({ ...recipe.series, files: chosen, frames: null });
    setMapSetting(role, { files: chosen, frames: null, leftOut: [] });
  }

  function takeOpen(): void {
    setMapSetting(role, {
      files: recipe.series.files,
      frames: recipe.series.frames,
      leftOut: recipe.maps.statistics.leftOut,
    });
  }
</script>

<FilesField {label} noun={role} {files} isSeries {takeOpen} {set} />
{#if leftOut.length > 0}<p class="hint">Without {counted(framesIn(leftOut), 'frame')} of the {role}.</p>{/if}
