<script lang="ts">
  import type { Component } from 'svelte';
  import type { WorkComponent } from './feature.ts';
  import type { OpenWork } from './workspace.svelte.ts';

  const { component, work }: { component: WorkComponent; work: OpenWork } = $props();

  // One that takes no properties ignores them.
  const Shown = $derived(component as Component<OpenWork>);
</script>

<Shown {...work} />
