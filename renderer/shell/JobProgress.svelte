<script lang="ts">
  import { api } from '../bridge/api.ts';
  import type { CallUnderWay } from '../workspace/jobs.svelte.ts';

  const { call, label, done, total, secondsLeft }: CallUnderWay = $props();
  const timeLeft = (seconds: number): string =>
    seconds < 90 ? `${Math.ceil(seconds)} s` : `${Math.round(seconds / 60)} min`;
</script>

<div class="row">
  <span>{label}</span>
  <progress aria-label={label} value={done ?? 0} max={total ?? 1}></progress>
  {#if total !== undefined}
    <span>{done} of {total}{secondsLeft === undefined ? '' : `, ${timeLeft(secondsLeft)} left`}</span>
  {/if}
  <button onclick={() => api.cancelJob(call)}>Cancel</button>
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
