<script lang="ts">
  import { formatsWith, type ExportOption, type ExportSettings } from '../../electron/model/exports.ts';
  import { exporting } from './exports.svelte.ts';

  const { settings } = $derived(exporting);
  const has = (option: ExportOption): boolean => formatsWith[option].includes(settings.format);
  const set = (change: Partial<ExportSettings>): void => void (exporting.settings = { ...settings, ...change });
</script>

{#if has('imageFormat')}
  <label class="row">
    <span class="grow">Mask and maps as</span>
    <select bind:value={() => settings.imageFormat ?? 'tiff', (imageFormat) => set({ imageFormat })}>
      <option value="tiff">TIFF</option>
      <option value="edf">EDF</option>
      <option value="npy">NumPy</option>
    </select>
  </label>
{/if}
{#if has('anyPyfai')}
  <label class="row">
    <input type="checkbox" bind:checked={() => settings.anyPyfai ?? false, (anyPyfai) => set({ anyPyfai })} />
    Same azimuth in any release of pyFAI
  </label>
{/if}
{#if has('panels')}
  <label class="row">
    <span class="grow">Panels</span>
    <select
      bind:value={
        () => settings.panels ?? 'usual', (chosen) => set({ panels: chosen === 'usual' ? undefined : chosen })
      }
    >
      <option value="usual">Automatic</option>
      <option value="one">One for the detector</option>
      <option value="modules">One for each module</option>
    </select>
  </label>
{/if}
{#if has('mirror')}
  <label class="row">
    <input type="checkbox" bind:checked={() => settings.mirror ?? false, (mirror) => set({ mirror })} />
    Mirror the geometry: exchange up and down
  </label>
{/if}
{#if has('flipRows')}
  <label class="row">
    <input type="checkbox" bind:checked={() => settings.flipRows ?? false, (flipRows) => set({ flipRows })} />
    Flip the rows, for TIFF frames
  </label>
{/if}
