<script lang="ts">
  import { standingTitles, type Standing } from '../../electron/model/results/standing.ts';

  const { standing }: { standing: Standing | undefined } = $props();
</script>

{#each standing?.marks ?? [] as { kind, text } (kind)}
  <span class={['badge', kind]} title={text}>{standingTitles[kind]}</span>
{/each}

<style>
  .badge + .badge {
    margin-left: 4px;
  }

  .carried-over,
  .edited {
    background: var(--accent-wash);
    color: var(--accent);
  }
</style>
