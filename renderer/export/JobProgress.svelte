<script lang="ts">
  import { api } from '../bridge/api.ts';
  import { exporting } from './exports.svelte.ts';

  const { done, total, secondsLeft } = $derived(exporting.job ?? {});
  const timeLeft = (seconds: number): string =>
    seconds < 90 ? `${Math.ceil(seconds)} s` : `${Math.round(seconds / 60)} min`;
</script>

<div class="row">
  <progress aria-label="Correcting the series" value={done ?? 0} max={total ?? 1}></progress>
  {#if total !== undefined}
    <span>Frame {done} of {total}{secondsLeft === undefined ? '' : `, ${timeLeft(secondsLeft)} left`}</span>
  {/if}
  <button onclick={() => api.cancelJob()}>Cancel</button>
</div>

<style>
  progress {
    width: 110px;
    accent-color: var(--accent);
  }

  button {
    height: 22px;
  }
</style>
