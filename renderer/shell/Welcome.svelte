<script lang="ts">
  import FlaskConical from '@lucide/svelte/icons/flask-conical';
  import FolderOpen from '@lucide/svelte/icons/folder-open';
  import History from '@lucide/svelte/icons/history';
  import type { Input } from '../../electron/model/input.ts';
  import icon from '../../resources/icon.svg';
  import { api } from '../bridge/api.ts';
  import { openRecent } from '../series/open.ts';
  import { notices } from '../workspace/notices.svelte.ts';
  import { commands } from './commands.ts';

  const folderOf = (input?: Input): string | undefined => input?.file.replace(/\/[^/]*$/, '');
</script>

<div class="welcome">
  <img src={icon} alt="" width="64" height="64" />
  <h2>Open a detector's frames to begin</h2>
  <p class="muted">HDF5, TIFF, CBF, EDF and more. You can also drop files or a folder here.</p>
  <div class="row">
    <button class="primary" onclick={commands.open}><FolderOpen /> Open frames…</button>
    <button onclick={commands.openFolder}>Open a folder…</button>
    <button disabled={notices.activity === 'Simulating the demo'} onclick={commands.openDemo}>
      <FlaskConical /> Open the demo
    </button>
  </div>
  <p class="hint">The demo is simulated: CeO₂ powder rings, with their dark, flat and geometry.</p>
  {#await api.recentFiles() then recent}
    {#if recent.length > 0}
      <ul aria-label="Recent files">
        {#each recent.slice(0, 5) as { name, files }, index (index)}
          <li>
            <button class="quiet" title={files[0]?.file} onclick={() => openRecent(files)}>
              <span class="clip">{name}</span><span class="grow clip hint">{folderOf(files[0])}</span>
            </button>
          </li>
        {/each}
      </ul>
      <button class="quiet" onclick={commands.earlierWork}><History /> All earlier work…</button>
    {/if}
  {/await}
</div>

<style>
  .welcome {
    display: grid;
    flex: 1;
    place-content: center;
    justify-items: center;
    gap: 10px;
    padding: 24px;
    text-align: center;
  }

  h2 {
    font-size: 20px;
    font-weight: 600;
  }

  .row {
    margin: 10px 0;
  }

  ul {
    width: 440px;
    margin-top: 14px;
    padding-top: 8px;
    border-top: 1px solid var(--line);
  }

  li button {
    gap: 16px;
    width: 100%;
  }

  li .hint {
    text-align: right;
  }

  .row button {
    height: 34px;
    padding: 0 14px;
  }
</style>
