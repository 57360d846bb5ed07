<script lang="ts">
  import { knownCalibrant, titleOf } from '../../electron/model/calibrants/catalogue.ts';
  import {
    knownCalibrants,
    rarerNames,
    standardNames,
    type CalibrantName,
    type Phase,
  } from '../../electron/model/recipe/calibrant.ts';
  import { api } from '../bridge/api.ts';
  import { chooseInput } from '../workspace/choose-input.svelte.ts';
  import { notices } from '../workspace/notices.svelte.ts';
  import { site } from '../workspace/site.svelte.ts';

  interface Props {
    label: string;
    phase: Phase | undefined;
    use: (phase: Phase) => void;
    /** For a further part of a mixture, which can be taken out again but cannot be a typed cell. */
    remove?: () => void;
    /** For the first part, which the rings can tell. */
    recognise?: () => void;
  }
  const { label, phase, use, remove, recognise }: Props = $props();

  const groups: [string, readonly CalibrantName[]][] = [
    ['Common', Object.keys(knownCalibrants) as CalibrantName[]],
    ['NIST standards', standardNames],
    ['Others', rarerNames.toSorted((a, b) => titleOf(a).localeCompare(titleOf(b)))],
  ];
  const extensions = ['cif', 'CIF', 'jcpds', 'JCPDS', 'D', 'd', 'txt'];
  const ofSite = 'site:';
  const selected = $derived(phase?.kind === 'known' ? phase.name : (phase?.kind ?? ''));

  function choose(select: HTMLSelectElement): void {
    const { value } = select;
    select.value = selected;
    if (value === '') (remove ?? recognise)?.();
    else if (value === 'cell')
      use({ kind: 'cell', name: 'your cell', cell: { edges: [4, 4, 4], angles: [90, 90, 90], symmetry: 'P' } });
    else if (value === 'file')
      void chooseInput({ title: "A calibrant's structure or spacings", extensions }, async ({ file }) =>
        use(await api.readCalibrantFile(file)),
      );
    else if (value.startsWith(ofSite))
      void notices.attempt('Reading the calibrant', async () =>
        use(await api.siteCalibrant(value.slice(ofSite.length))),
      );
    else use(knownCalibrant(value as CalibrantName));
  }
</script>

<label class="row">
  <span class="grow muted">{label}</span>
  <select value={selected} onchange={({ currentTarget }) => choose(currentTarget)}>
    <option value="">{remove ? 'Nothing' : 'Recognise it'}</option>
    {#if phase?.kind === 'list'}<option value="list">{phase.name}</option>{/if}
    <option value="file">From a CIF, JCPDS or .D file…</option>
    {#if !remove || phase?.kind === 'cell'}<option value="cell">Your own cell</option>{/if}
    {#if site.offer.calibrants.length > 0}
      <optgroup label="This site's">
        {#each site.offer.calibrants as name (name)}<option value={ofSite + name}>{name}</option>{/each}
      </optgroup>
    {/if}
    {#each groups as [title, names] (title)}
      <optgroup label={title}>
        {#each names as name (name)}<option value={name}>{titleOf(name)}</option>{/each}
      </optgroup>
    {/each}
  </select>
</label>

<style>
  select {
    width: 172px;
  }
</style>
