<script lang="ts">
  import FlaskConical from '@lucide/svelte/icons/flask-conical';
  import FolderOpen from '@lucide/svelte/icons/folder-open';
  import icon from '../../resources/icon.svg';
  import { notices } from '../workspace/notices.svelte.ts';
  import { commands } from './commands.ts';
</script>

<div class="welcome">
  <img src={icon} alt="" width="64" height="64" />
  <h2>Open a detector's frames to begin</h2>
  <p class="muted">TIFF files, an HDF5 or NeXus file, or an EIGER master.</p>
  <div class="row">
    <button class="primary" onclick={commands.open}><FolderOpen /> Open frames…</button>
    <button onclick={commands.openFolder}>Open a folder…</button>
    <button disabled={notices.activity === 'Simulating the demo'} onclick={commands.openDemo}>
      <FlaskConical /> Open the demo
    </button>
  </div>
  <p class="hint">The demo is simulated: CeO₂ powder rings, with their dark, flat and geometry.</p>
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

  button {
    height: 34px;
    padding: 0 14px;
  }
</style>
