<script lang="ts">
  import { formatsWith, type ExportOption, type ExportSettings } from '../../electron/model/exports.ts';
  import { exporting } from './exports.svelte.ts';

  const { settings } = $derived(exporting);
  const has = (option: ExportOption): boolean => formatsWith[option].includes(settings.format);
  const set = (change: Partial<ExportSettings>): void => void (exporting.settings = { ...settings, ...change });
  const stated = (chosen: boolean | 'usual'): boolean | undefined => (chosen === 'usual' ? undefined : chosen);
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
    <span class="grow">Hand</span>
    <select bind:value={() => settings.mirror ?? 'usual', (chosen) => set({ mirror: stated(chosen) })}>
      <option value="usual">Automatic: the detector's usual one</option>
      <option value={false}>As the geometry states</option>
      <option value={true}>Mirrored: up and down exchanged</option>
    </select>
  </label>
{/if}
{#if has('flipRows')}
  <label class="row">
    <span class="grow">Rows</span>
    <select bind:value={() => settings.flipRows ?? 'usual', (chosen) => set({ flipRows: stated(chosen) })}>
      <option value="usual">
        Automatic: {settings.format === 'fit2d' ? 'flipped for TIFF frames' : "in the frames' order"}
      </option>
      <option value={false}>In the frames' order</option>
      <option value={true}>Flipped</option>
    </select>
  </label>
{/if}
