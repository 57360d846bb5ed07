<script lang="ts">
  import type { Recipe } from '../../electron/model/recipe.ts';
  import FileField from '../common/FileField.svelte';
  import Section from '../common/Section.svelte';
  import ViewMapButton from '../viewer/ViewMapButton.svelte';
  import { display } from '../viewer/display.svelte.ts';
  import { chooseInput } from '../workspace/choose-input.svelte.ts';
  import { workspace } from '../workspace/workspace.svelte.ts';
  import { correctionMap } from './correction-maps.ts';
  import { tune } from './edit.ts';

  interface Props {
    role: 'dark' | 'flat';
    title: string;
    use: string;
    map: Recipe['dark'];
  }
  const { role, title, use, map }: Props = $props();

  async function load(change: Partial<Recipe['dark']>): Promise<void> {
    await workspace.editIfUsable((recipe) => ({ [role]: { ...recipe[role], ...change, enabled: true } }));
    display.showCorrections();
  }
  const note = $derived(display.report?.mapNotes[role]);
</script>

<Section {title} toggle={{ on: map.enabled, disabled: map.file === null, set: (on) => tune(role, 'enabled', on) }}>
  {#snippet actions()}{#if map.enabled}<ViewMapButton {...correctionMap(role)} />{/if}{/snippet}
  <FileField
    noun={role}
    file={map.file}
    choose={() => chooseInput(role, (file) => load({ file, variance: null }))}
    remove={() => workspace.edit({ [role]: { enabled: false, file: null, variance: null } })}
  />
  {#if map.file !== null}
    <details open={map.variance !== null}>
      <summary class="hint">{use}{note ? `: ${note}` : ''}</summary>
      <FileField
        noun="variance map"
        file={map.variance}
        choose={() => chooseInput('variance', (variance) => load({ variance }))}
        remove={() => tune(role, 'variance', null)}
      />
    </details>
  {/if}
</Section>

<style>
  summary {
    margin-left: 13px;
    list-style-position: outside;
  }

  details[open] summary {
    margin-bottom: 6px;
  }
</style>
